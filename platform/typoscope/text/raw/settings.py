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
    alternating: Probability = 0
    """That function words have several forms, which agree with their heads."""
    splitting: Probability = 0
    """That long words are written in pieces, as syllables are in Vietnamese."""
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
    members: tuple[WritingSettings, ...] = Field(
        (
            WritingSettings(stemming=0.15, inflecting=0.25, alternating=0.25, splitting=0.04),
            WritingSettings(),
        ),
        min_length=1,
    )
    """The ensemble has a network for each of these ways to write its training texts."""
    real_orders: Probability = 0.15
    """The share of training texts whose sentences are left as they are."""
    balancing: NonNegativeFloat = 1
    """How much more often a treebank is drawn when few others have its word order."""
    harmony: float = Field(0.75, ge=0, le=0.95)
    """That a variant is refused for each improbable pair of orders that it has."""
    shortening: Probability = 0.3
    """That a training text has only the shorter sentences, as fieldwork often has."""
    steps: PositiveInt = 1700
    """For each member."""
    batch_size: PositiveInt = 32
    new_texts: PositiveInt = 4
    """How many texts are made at each step. The rest of a batch has been seen before."""
    window: int = Field(48, ge=8, le=1024)
    """How many of a text's words, in a row, are labelled one by one."""
    layers: int = Field(4, ge=1, le=16)
    units: int = Field(96, ge=4, le=1024)
    """For each node of a text's graph."""
    summary_units: int = Field(128, ge=4, le=1024)
    word_units: int = Field(64, ge=4, le=1024)
    dropout: float = Field(0.3, ge=0, lt=1)
    """The share of the statistics that are hidden throughout a text."""
    learning_rate: PositiveFloat = 7e-3
    weight_decay: NonNegativeFloat = 0.2
    precision: Literal["auto", "float32"] = "auto"
