"""How profiles become vectors."""

from pydantic import Field, NonNegativeFloat, PositiveInt

from typoscope.core.settings import Settings


class PhonologySettings(Settings):
    dimensions: PositiveInt = 32
    neighbours: PositiveInt = 20
    """Forty words miss rare sounds, so a profile is smoothed over those with the nearest words."""
    borrowing: float = Field(0.6, ge=0, le=1)
    """The weight of the neighbours in that nearest-neighbour smoothing."""
    details: NonNegativeFloat = 0.4
    """The weight of syllable shapes, complex sounds and word edges, against 1 for plain sounds."""
    summaries: NonNegativeFloat = 8.0
    """The weight of inventory sizes and word length."""


class MorphologySettings(Settings):
    """Each weight is against 1 for the paradigms."""

    borrowing: float = Field(0.5, ge=0, le=1)
    """The strength of nearest-neighbour smoothing over the languages with similar words."""
    inflections: NonNegativeFloat = 1.0
    text: NonNegativeFloat = 0.7
    syntax: NonNegativeFloat = 0.7
    lexicon: NonNegativeFloat = 0.8
    sounds: NonNegativeFloat = 0.4
