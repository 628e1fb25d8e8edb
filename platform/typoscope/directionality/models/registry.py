"""The kinds of directionality model."""

from typing import Annotated, get_args

from typoscope.core.errors import TyposcopeError
from typoscope.core.plugins import MANUAL, Registry, require_methods
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.settings import ModelSettings


def _settings_class(named: object) -> type[ModelSettings]:
    """A kind names its settings, or else its model, as a subclass of `Predictor[ItsSettings]`."""
    if isinstance(named, type) and issubclass(named, ModelSettings):
        return named
    if not isinstance(named, type) or not issubclass(named, Predictor):
        raise TyposcopeError(f"it is not a subclass of typoscope.extend.Predictor; see {MANUAL}")
    require_methods(named)
    bases = (base for cls in named.__mro__ for base in vars(cls).get("__orig_bases__", ()))
    given = (argument for base in bases for argument in get_args(base))
    settings = next((argument for argument in given if isinstance(argument, type)), ModelSettings)
    if not issubclass(settings, ModelSettings):
        raise TyposcopeError(f"derive {settings.__name__} from typoscope.extend.ModelSettings")
    namespace = {"__module__": named.__module__, "model_class": lambda _: named}
    return type(settings.__name__, (settings,), namespace)


MODELS = Registry(
    "model",
    "typoscope.models",
    {
        "constant": "typoscope.directionality.models.constant:ConstantSettings",
        "expected_count": "typoscope.directionality.models.expected_count.settings:ExpectedCountSettings",  # noqa: E501
        "gru": "typoscope.directionality.models.gru.settings:GruSettings",
        "hand": "typoscope.directionality.models.hand.settings:HandSettings",
        "induction": "typoscope.directionality.models.induction.settings:InductionSettings",
        "labeller": "typoscope.directionality.models.labeller.settings:LabellerSettings",
        "product": "typoscope.directionality.models.product.settings:ProductSettings",
    },
    _settings_class,
)
AnyModel = Annotated[ModelSettings, MODELS]
