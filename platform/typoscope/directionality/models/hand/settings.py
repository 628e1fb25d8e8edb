"""The hand-feature model's settings."""

from typing import Literal

from typoscope.directionality.models.network_settings import NetworkSettings, TrainingSettings
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.statistics.feature_set import FeatureSet


class HandSettings(ModelSettings):
    kind: Literal["hand"] = "hand"
    features: FeatureSet = FeatureSet()
    network: NetworkSettings = NetworkSettings()
    training: TrainingSettings = TrainingSettings()

    can_be_expert = True

    @property
    def lengths_read(self) -> frozenset[int]:
        return frozenset(self.features.lengths)

    def model_class(self) -> type[Predictor]:
        from typoscope.directionality.models.hand.model import HandModel

        return HandModel
