"""The neural-feature model's settings."""

from typing import Literal

from pydantic import Field

from typoscope.directionality.models.network_settings import NetworkSettings, TrainingSettings
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import ModelSettings


class GruSettings(ModelSettings):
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

    can_be_expert = True

    def model_class(self) -> type[Predictor]:
        from typoscope.directionality.models.gru.model import GruModel

        return GruModel
