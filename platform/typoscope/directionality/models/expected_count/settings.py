"""The expected-count baseline's settings."""

from typing import Annotated, Literal

from pydantic import Field

from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import ModelSettings


class ExpectedCountSettings(ModelSettings):
    kind: Literal["expected_count"] = "expected_count"
    window: Annotated[int, Field(ge=2)] | None = 8
    """Two words are near if they are fewer than this many places apart; null for any distance."""

    def model_class(self) -> type[Predictor]:
        from typoscope.directionality.models.expected_count.model import ExpectedCount

        return ExpectedCount
