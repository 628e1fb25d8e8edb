"""Which of the hand-engineered features a model reads."""

from typing import Literal

from pydantic import Field, PositiveFloat, field_validator

from typoscope.core.settings import Settings
from typoscope.directionality.sizes import MAX_LENGTH, SHORT_LENGTH, SYMBOLS, WIDTHS

FeatureClass = Literal["prevalence", "conditional", "joint", "pmi", "asymmetry"]
CLASS_SIZES: dict[FeatureClass, int] = {
    "prevalence": SYMBOLS,
    "conditional": SYMBOLS**2,
    "joint": SYMBOLS**2,
    "pmi": 2 * SYMBOLS**2,
    "asymmetry": SYMBOLS**2,
}


class FeatureSet(Settings):
    """Which features a model reads. The defaults are the paper's choice: Table 4, row 8."""

    classes: tuple[FeatureClass, ...] = Field(("pmi", "asymmetry"), min_length=1)
    thresholds: bool = True
    """Add the versions that ask for at least one and at least two copies of a tag ("b")."""
    truncated: bool = True
    """Add the versions whose windows stop at the boundary or at the anchor's own tag ("t")."""
    lengths: tuple[int, ...] = Field((MAX_LENGTH,), min_length=1)
    """Features are taken from the sentences up to each length: 40, 10 or both (§6.4)."""
    smoothing: PositiveFloat = 1.0
    """λ of footnote 6."""

    @field_validator("lengths")
    @classmethod
    def _stored(cls, lengths: tuple[int, ...]) -> tuple[int, ...]:
        if not set(lengths) <= {SHORT_LENGTH, MAX_LENGTH}:
            raise ValueError(f"each length should be {SHORT_LENGTH} or {MAX_LENGTH}")
        return lengths

    @property
    def size(self) -> int:
        windows = 2 * (1 + len(WIDTHS)) * (1 + self.truncated) * (1 + 2 * self.thresholds)
        return len(self.lengths) * windows * sum(CLASS_SIZES[name] for name in set(self.classes))
