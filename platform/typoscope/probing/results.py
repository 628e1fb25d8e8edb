"""How well some vectors predict typological features."""

from dataclasses import asdict, dataclass, field

from typoscope.core.results import Record, Result
from typoscope.probing.kinship import KINSHIP
from typoscope.probing.scores import Difference


@dataclass(frozen=True)
class FeatureResult:
    """The scores on one feature."""

    feature: str
    name: str
    area: str
    languages: int
    accuracy: float
    baseline: float
    f1: float
    f1_baseline: float
    f1_control: float | None = None
    kinship_and_place: float | None = None  # that control's score, in the protocol's metric


@dataclass(frozen=True)
class FamilyResult:
    """The scores on one family's languages, over all features."""

    family: str
    accuracy: float
    baseline: float
    languages: int


@dataclass(repr=False)
class ProbeResult(Result):
    """Scores are means over features, from 0 to 1. They are None if they are not estimable.

    `to_frame()` has a row for each feature, for these vectors and for the `others`.
    """

    vectors: str
    settings: dict[str, str | int]
    languages: int  # those that were probed
    unmatched: list[str]  # those that have no features
    not_estimable: str | None = None  # why
    accuracy: float | None = None
    baseline: float | None = None  # of the most frequent value
    control: float | None = None  # of the same probe with shuffled labels, if strict
    f1: float | None = None  # macro-averaged
    f1_baseline: float | None = None
    f1_control: float | None = None
    low: float | None = None  # a 95% interval for the protocol's metric
    high: float | None = None
    # In that metric, the score of vectors that know only family, genus and place
    kinship_and_place: float | None = None
    # The baseline or, if strict, the control; `kinship_and_place`; and the other sets of vectors
    against: dict[str, Difference] = field(default_factory=dict)
    features: list[FeatureResult] = field(default_factory=list)
    families: list[FamilyResult] = field(default_factory=list)
    others: list["ProbeResult"] = field(default_factory=list)  # for the sets after the first

    def records(self) -> list[Record]:
        return [
            {"vectors": result.vectors, **asdict(feature)}
            for result in (self, *self.others)
            for feature in result.features
        ]

    def _summary(self) -> str:
        if self.not_estimable:
            return f"{self.vectors}: not estimable from {self.languages} languages"
        metric, reference = str(self.settings["metric"]), next(iter(self.against))
        return (
            f"{self.vectors}: {metric} {getattr(self, metric):.3f}, "
            f"{self.against[reference].gain:+.3f} on its {reference}, "
            f"{self.against[KINSHIP].gain:+.3f} on kinship and place, "
            f"{len(self.features)} features of {self.languages} languages"
            + f", compared with {len(self.others)} more"
            * bool(self.others)
        )
