"""The imputer's settings."""

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from typoscope.core.settings import Settings


class ImputerSettings(Settings):
    """The first four weigh kinds of similarity between two languages, against noise of 1."""

    features: NonNegativeFloat = 0.6
    kinship: NonNegativeFloat = 0.4
    geography: NonNegativeFloat = 0.5
    vectors: NonNegativeFloat = 0.5
    focus: PositiveFloat = 1.0
    """How strongly the features most associated with the target are favoured."""
    hidden: int = Field(64, ge=1, le=1024)
    epochs: PositiveInt = 16
