"""The settings of every kind of model. They stand apart so that reading a job loads no torch."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator

from typoscope.core.settings import Settings
from typoscope.directionality.sizes import (
    LABELLED_LENGTH,
    MAX_LENGTH,
    SHORT_LENGTH,
    SYMBOLS,
    WIDTHS,
)
from typoscope.galactic.variants.settings import VariantSettings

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


class ConstantSettings(Settings):
    kind: Literal["constant"] = "constant"


class ExpectedCountSettings(Settings):
    kind: Literal["expected_count"] = "expected_count"
    window: Annotated[int, Field(ge=2)] | None = 8
    """Two words are near if they are fewer than this many places apart; null for any distance."""


class InductionSettings(Settings):
    kind: Literal["induction"] = "induction"
    bias: Literal["reducibility", "rules"]
    """Mareček & Straka's stop probabilities, or Naseem et al.'s universal rules."""
    strength: float = Field(0.8, ge=0, lt=1)
    """The weight of the stop estimates, or the share of arcs that must follow a rule."""
    max_length: int = Field(15, ge=2, le=MAX_LENGTH)
    """The grammar is learnt from sentences up to this long."""
    iterations: PositiveInt = 30


class NetworkSettings(Settings):
    depth: int = Field(1, ge=0, le=16)
    """Hidden layers. Depth 0 is logistic regression."""
    hidden: int = Field(128, ge=1, le=8192)
    activation: Literal["sigmoid", "tanh", "relu"] = "relu"
    dropout: float = Field(0.2, ge=0, lt=1)


class TrainingSettings(Settings):
    optimizer: Literal["adam", "sgd", "rmsprop"] = "adam"
    learning_rate: PositiveFloat = 5e-4
    decay: bool = True
    """Warm the rate up, then lower it linearly to zero."""
    epochs: PositiveFloat = 6
    batch_size: PositiveInt = 64
    """Languages in a step."""
    l2: NonNegativeFloat = 0.0
    precision: Literal["auto", "float32"] = "auto"
    """`auto` multiplies in bfloat16 on processors that do so natively."""


class HandSettings(Settings):
    kind: Literal["hand"] = "hand"
    features: FeatureSet = FeatureSet()
    network: NetworkSettings = NetworkSettings()
    training: TrainingSettings = TrainingSettings()


class GruSettings(Settings):
    kind: Literal["gru"] = "gru"
    embedding: int = Field(128, ge=1, le=4096)
    recurrent: int = Field(32, ge=1, le=4096)
    """The size of the GRU's state."""
    powers: tuple[float, ...] = Field((-4, -2, -1, 0, 1, 2, 4), min_length=1)
    """β of equation 10."""
    sentences: int = Field(64, ge=1, le=10_000)
    """How many fresh sentences stand for a language each time that training visits it."""
    network: NetworkSettings = NetworkSettings()
    training: TrainingSettings = TrainingSettings()


Expert = Annotated[HandSettings | GruSettings, Field(discriminator="kind")]


class ProductSettings(Settings):
    kind: Literal["product"] = "product"
    alpha: float = Field(0.7, ge=0, le=1)
    """The weight of the first expert's scores (equation 11)."""
    experts: tuple[Expert, Expert] = (HandSettings(), GruSettings())


class LabellerSettings(Settings):
    kind: Literal["labeller"] = "labeller"
    variants: VariantSettings = VariantSettings()
    languages: PositiveInt = 100_000
    """The variants that it is trained on."""
    window: int = Field(128, ge=32, le=4096)
    """How many of each variant's words it learns to label."""
    tag_units: int = Field(128, ge=4, le=2048)
    tag_layers: int = Field(2, ge=0, le=16)
    word_units: int = Field(128, ge=1, le=2048)
    word_layers: int = Field(5, ge=0, le=32)
    """With none, no word is labelled, and the prediction is the guess from the statistics."""
    hedged: bool = False
    """Keep predictions from 0.1 to 0.9. That can only lower the paper's loss, but says less."""
    learning_rate: PositiveFloat = 3e-3
    weight_decay: NonNegativeFloat = 0.05
    batch_size: PositiveInt = 64
    precision: Literal["auto", "float32"] = "auto"


ModelSettings = Annotated[
    ConstantSettings
    | ExpectedCountSettings
    | InductionSettings
    | HandSettings
    | GruSettings
    | ProductSettings
    | LabellerSettings,
    Field(discriminator="kind"),
]


def lengths_read(settings: ModelSettings) -> set[int]:
    """The length thresholds whose stored statistics a model trains on."""
    if isinstance(settings, ProductSettings):
        return {length for expert in settings.experts for length in lengths_read(expert)}
    return set(settings.features.lengths) if isinstance(settings, HandSettings) else set()


def longest_read(settings: ModelSettings) -> int:
    """A model, or one of its experts, sees nothing of a corpus whose sentences are all longer."""
    if isinstance(settings, ProductSettings):
        return min(map(longest_read, settings.experts))
    if isinstance(settings, LabellerSettings):
        return LABELLED_LENGTH
    return max(lengths_read(settings), default=MAX_LENGTH)
