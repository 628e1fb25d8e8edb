"""What is known and what is predicted of one language."""

from dataclasses import dataclass, field

from typoscope.core.results import Record, Result
from typoscope.datasets.wals import is_conditional

COLUMNS = (
    "language", "iso639_3", "glottocode", "wals_code", "feature", "name", "value", "status",
    "probability", "conditional",
)  # fmt: skip


@dataclass(frozen=True)
class AttestedValue:
    """A value that the data set or the user gives."""

    name: str  # the feature's
    value: str
    source: str  # WALS, Grambank, the path of another data set, or user
    replaces: str | None = None  # the data set's value, if the user gave another
    references: list[str] = field(default_factory=list)  # the works that the data set cites for it


@dataclass(frozen=True)
class PredictedValue:
    """The likeliest value of a feature that nobody gives."""

    name: str
    value: str
    probability: float
    probabilities: dict[str, float]  # of every value, the likeliest first
    conditional: bool  # The feature is only for some languages, and this may not be one.


@dataclass(frozen=True, repr=False)
class Imputation(Result):
    """One language's values. `to_frame()` has a row for each feature."""

    language: str
    iso639_3: str  # of the language that was asked for, whose entry may stand for others too
    glottocode: str
    wals_id: str  # empty if WALS does not have the language, or another data set is completed
    family: str
    genus: str
    attested: dict[str, AttestedValue] = field(default_factory=dict)  # by feature
    predicted: dict[str, PredictedValue] = field(default_factory=dict)
    requested: str = ""  # the code or name as it was given
    informed_by: list[str] = field(default_factory=list)  # the data sets behind the predictions

    def records(self) -> list[Record]:
        names = self.language, self.iso639_3, self.glottocode, self.wals_id
        records = []
        for feature, found in (self.attested | self.predicted).items():
            standing = (
                ("predicted", found.probability)
                if isinstance(found, PredictedValue)
                else ("given" if found.source == "user" else "attested", None)
            )
            cells = *names, feature, found.name, found.value, *standing, is_conditional(feature)
            records.append(dict(zip(COLUMNS, cells, strict=True), requested=self.requested))
        return records

    def _summary(self) -> str:
        return f"{self.language}: {len(self.attested)} attested, {len(self.predicted)} predicted"
