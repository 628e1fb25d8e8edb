"""The labeller's settings."""

from collections.abc import Collection, Iterable
from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from typoscope.core.corpus import Treebank
from typoscope.directionality.gold import Labels
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.sizes import LABELLED_LENGTH
from typoscope.galactic.variants.settings import VariantSettings


class LabellerSettings(ModelSettings):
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

    reads_galaxy = False  # It draws variants of its own.

    @property
    def longest_read(self) -> int:
        return LABELLED_LENGTH

    def memory_needed(self, treebanks: Iterable[Treebank]) -> int:
        from typoscope.galactic.sources import labeller_memory

        return labeller_memory(treebanks)

    def check_relations(self, relations: Labels) -> None:
        if relations == "tag_pairs":
            raise ValueError("it labels relations, so do not set relations to tag_pairs")

    def check_release(self, searched: Collection[str]) -> None:
        if self.hedged or not self.word_layers:
            raise ValueError("a release's last system is an unhedged labeller of words")
        if {"hedged", "word_layers"} & set(searched):
            raise ValueError("a release cannot search over hedged or word_layers")

    def model_class(self) -> type[Predictor]:
        from typoscope.directionality.models.labeller.model import Labeller

        return Labeller
