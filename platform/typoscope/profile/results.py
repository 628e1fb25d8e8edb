"""A language's profile: what its text, WALS and Grambank each say."""

from dataclasses import dataclass, field

from typoscope.core.results import Record, Result
from typoscope.prediction.quoting import Example
from typoscope.prediction.results import PredictedRelation

IMPUTED = "imputed"


@dataclass(frozen=True)
class Statement:
    """One feature's value, as a database has it or, where it has none, as it is imputed."""

    feature: str
    name: str
    value: str
    source: str  # WALS, Grambank or imputed
    probability: float | None = None  # of an imputed value
    references: list[str] = field(default_factory=list)  # that the database gives for the value


@dataclass(frozen=True)
class TextFinding:
    """What a text shows of one feature."""

    value: str
    probability: float | None
    counts: dict[str, float] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)


@dataclass(frozen=True)
class FeatureProfile:
    """A feature of WALS that a text can show, from every source."""

    feature: str
    name: str
    text: TextFinding | None
    wals: Statement | None
    grambank: list[Statement]  # its features on the same subject
    disagreements: list[str]  # a sentence each


@dataclass(frozen=True)
class NearLanguage:
    """A language whose syntax is like the profile's."""

    language: str
    family: str
    distance: float
    predicted: float  # the share of the distance that rests on imputed values


@dataclass(frozen=True, repr=False)
class Profile(Result):
    """One language. `to_frame()` has a row for each thing that a source says of a feature."""

    language: str
    iso639_3: str
    glottocode: str
    family: str
    text: str  # its name, or empty if there is none
    evidence: str  # as in a prediction, or `atlas`
    words: int
    features: list[FeatureProfile]  # those with disagreements first
    relations: dict[str, PredictedRelation]
    nearest: list[NearLanguage]
    wals: list[Statement]  # all of its features
    grambank: list[Statement]
    versions: dict[str, str]  # of typoscope, its models and the databases
    citation: str

    def records(self) -> list[Record]:
        disputes = {found.feature: " ".join(found.disagreements) for found in self.features}
        shown = [
            Statement(found.feature, found.name, found.text.value, "text", found.text.probability)
            for found in self.features
            if found.text
        ]
        return [
            {
                "language": self.language,
                **vars(statement),
                "references": "; ".join(statement.references),
                "disagreements": disputes.get(statement.feature, ""),
            }
            for statement in (*shown, *self.wals, *self.grambank)
        ]

    def _summary(self) -> str:
        disputed = sum(bool(found.disagreements) for found in self.features)
        return f"of {self.language}: the sources disagree on {disputed} features"
