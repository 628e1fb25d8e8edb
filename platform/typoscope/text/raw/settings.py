"""The settings of the model that reads plain text."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from typoscope.core.settings import Settings
from typoscope.galactic.variants.settings import Probability, VariantSettings


class WritingSettings(Settings):
    """How far the writing of a training text strays from its treebank's."""

    affixing: Probability = 0.3
    """That some kinds of function word become affixes of the words beside them."""
    stemming: Probability = 0
    """That words are cut short, and so lose the suffixes that went with their real order."""
    inflecting: Probability = 0
    """That nouns and verbs gain invented affixes."""
    unbinding: Probability = 0.3
    """That each of the treebank's words is written apart, clitics included."""
    reversing: Probability = 0.1
    """That words are spelt backwards, which makes prefixes of suffixes."""
    eroding: Probability = 0.3
    """That some of the alphabet is left unwritten, as vowels are in an abjad."""
    uncasing: Probability = 0.35
    """That there are no capitals."""


class RawSettings(Settings):
    variants: VariantSettings = VariantSettings(mixing=0, words=10_000)
    writing: WritingSettings = WritingSettings()
    real_orders: Probability = 0.15
    """The share of training texts whose sentences are left as they are."""
    balancing: NonNegativeFloat = 1
    """How much more often a treebank is drawn when few others have its word order."""
    harmony: float = Field(0.75, ge=0, le=0.95)
    """That a variant is refused for each improbable pair of orders that it has."""
    shortening: Probability = 0.3
    """That a training text has only the shorter sentences, as fieldwork often has."""
    steps: PositiveInt = 2400
    batch_size: PositiveInt = 16
    window: int = Field(256, ge=32, le=4096)
    """How many words in a row are labelled at once."""
    windows: PositiveInt = 4
    """How many windows are taken from each training text."""
    units: int = Field(96, ge=4, le=1024)
    layers: int = Field(4, ge=1, le=16)
    dropout: float = Field(0.1, ge=0, lt=1)
    """The share of the statistics that are hidden throughout a window."""
    learning_rate: PositiveFloat = 4e-3
    weight_decay: NonNegativeFloat = 0.1
    precision: Literal["auto", "float32"] = "auto"
