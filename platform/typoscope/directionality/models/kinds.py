"""The class of each kind of model. torch takes over a second to load, so imports wait."""

from typing import assert_never

from typoscope.directionality import settings as kinds
from typoscope.directionality.models.predictor import Predictor


def model_class(settings: kinds.ModelSettings) -> type[Predictor]:
    match settings:
        case kinds.ConstantSettings():
            from typoscope.directionality.models.constant import Constant

            return Constant
        case kinds.ExpectedCountSettings():
            from typoscope.directionality.models.expected_count import ExpectedCount

            return ExpectedCount
        case kinds.InductionSettings():
            from typoscope.directionality.models.induction.model import Induction

            return Induction
        case kinds.HandSettings():
            from typoscope.directionality.models.hand import HandModel

            return HandModel
        case kinds.GruSettings():
            from typoscope.directionality.models.gru import GruModel

            return GruModel
        case kinds.ProductSettings():
            from typoscope.directionality.models.product import Product

            return Product
        case kinds.LabellerSettings():
            from typoscope.directionality.models.labeller.model import Labeller

            return Labeller
        case _:
            assert_never(settings)
