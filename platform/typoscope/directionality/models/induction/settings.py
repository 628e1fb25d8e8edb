"""The settings of grammar induction."""

from typing import Literal

from pydantic import Field, PositiveInt

from typoscope.directionality.gold import Labels
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.sizes import MAX_LENGTH


class InductionSettings(ModelSettings):
    kind: Literal["induction"] = "induction"
    bias: Literal["reducibility", "rules"]
    """Mareček & Straka's stop probabilities, or Naseem et al.'s universal rules."""
    strength: float = Field(0.8, ge=0, lt=1)
    """The weight of the stop estimates, or the share of arcs that must follow a rule."""
    max_length: int = Field(15, ge=2, le=MAX_LENGTH)
    """The grammar is learnt from sentences up to this long."""
    iterations: PositiveInt = 30

    def check_relations(self, relations: Labels) -> None:
        if relations != "tag_pairs":
            raise ValueError("it induces unlabelled trees, so set relations to tag_pairs")

    def model_class(self) -> type[Predictor]:
        from typoscope.directionality.models.induction.model import Induction

        return Induction
