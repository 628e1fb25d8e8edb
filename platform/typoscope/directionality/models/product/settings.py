"""A product's settings."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import AfterValidator, Field, WithJsonSchema

from typoscope.directionality.models.gru.settings import GruSettings
from typoscope.directionality.models.hand.settings import HandSettings
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.models.registry import AnyModel
from typoscope.directionality.settings import CombinationSettings, ModelSettings

_CERTAINTY = 1e-15  # keeps the score of a saturated probability finite


def _as_expert(model: ModelSettings) -> ModelSettings:
    if not model.can_be_expert:
        raise ValueError("an expert is a hand or gru model, or your own that sets can_be_expert")
    return model


# Spelt out, its JSON schema would hold a product's, and so itself.
Expert = Annotated[AnyModel, AfterValidator(_as_expert), WithJsonSchema({"type": "object"})]


class ProductSettings(CombinationSettings):
    kind: Literal["product"] = "product"
    alpha: float = Field(0.7, ge=0, le=1)
    """The weight of the first expert's scores (equation 11)."""
    experts: tuple[Expert, Expert] = (HandSettings(), GruSettings())

    @property
    def parts(self) -> tuple[ModelSettings, ...]:
        return self.experts

    def mix(self, predictions: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
        """The experts' probabilities, averaged as scores."""
        from scipy.special import expit, logit

        first, second = (logit(right.clip(_CERTAINTY, 1 - _CERTAINTY)) for right in predictions)
        return expit(self.alpha * first + (1 - self.alpha) * second)

    def join(self, experts: Sequence[Predictor]) -> Predictor:
        arrays = {
            f"{number}/{name}": array
            for number, expert in enumerate(experts)
            for name, array in expert.arrays.items()
        }
        return self.model_class()(self, experts[0].vocabulary, arrays)

    def model_class(self) -> type[Predictor]:
        from typoscope.directionality.models.product.model import Product

        return Product
