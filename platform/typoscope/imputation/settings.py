"""The imputer's settings."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from typoscope.core.settings import Settings


class ImputerSettings(Settings):
    """The first four say how far each kind of evidence is trusted, and 0 leaves it out."""

    features: NonNegativeFloat = 0.6
    kinship: NonNegativeFloat = 0.4
    geography: NonNegativeFloat = 0.5
    vectors: NonNegativeFloat = 0.5
    focus: PositiveFloat = 1.0
    """How strongly the features most associated with the target are favoured."""
    hidden: int = Field(64, ge=1, le=1024)
    epochs: PositiveInt = 16
