"""The probes. Each takes a fold's training languages and predicts its test languages."""

import inspect
import json
from abc import abstractmethod
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, create_model

from typoscope.core.errors import TyposcopeError
from typoscope.core.plugins import MANUAL, Pluggable, Registry
from typoscope.probing.folds import Rows

Classifier = Literal["logistic", "1nn"]  # those that are built in
Values = NDArray[np.int16]
Predict = Callable[[Rows, Values, NDArray[np.float64], Rows], Values]  # train, y, weights, test

_C = 0.05
_SCALARS = (bool, int, float, str)


class ClassifierSettings(Pluggable):
    def __str__(self) -> str:
        return self.kind

    @abstractmethod
    def over(self, vectors: NDArray[np.float32]) -> Predict:
        """The classifier of rows of these vectors. Work that all folds share is done here."""


class NearestNeighbour(ClassifierSettings):
    """Bjerva & Augenstein 2018, §4: Euclidean distance on the raw vectors."""

    kind: Literal["1nn"] = "1nn"

    def over(self, vectors: NDArray[np.float32]) -> Predict:
        from scipy.spatial.distance import pdist, squareform

        distances = squareform(pdist(vectors))
        return lambda train, values, _, test: values[distances[np.ix_(test, train)].argmin(axis=1)]


class Logistic(ClassifierSettings):
    """On centred vectors divided by their mean standard deviation."""

    kind: Literal["logistic"] = "logistic"

    def over(self, vectors: NDArray[np.float32]) -> Predict:
        from sklearn import config_context
        from sklearn.linear_model import LogisticRegression

        centred = vectors - vectors.mean(axis=0, dtype=np.float64)
        inputs = centred / (centred.std(axis=0).mean() or 1)
        if inputs.shape[1] > len(inputs):  # A rotation changes no prediction, and spares the time.
            inputs = np.linalg.qr(inputs.T).R.T

        def predict(train: Rows, values: Values, weights: NDArray[Any], test: Rows) -> Values:
            if (values == values[0]).all():
                return np.full(len(test), values[0])
            # A dimension that is constant in training, as most one-hot ones are, gets no weight.
            varied = np.ptp(known := inputs[train], axis=0) > 0
            varied[0] = True
            # Checking the arguments would take longer than most of these small fits.
            with config_context(assume_finite=True, skip_parameter_validation=True):
                model = LogisticRegression(C=_C, max_iter=1000).fit(
                    known[:, varied], values, weights
                )
                return model.predict(inputs[test][:, varied])

        return predict


class _Estimator(ClassifierSettings):
    """Anything with scikit-learn's `fit` and `predict`, on the raw vectors."""

    @abstractmethod
    def unfitted(self) -> Any: ...

    def over(self, vectors: NDArray[np.float32]) -> Predict:
        weighted = "sample_weight" in inspect.signature(self.unfitted().fit).parameters

        def predict(train: Rows, values: Values, weights: NDArray[Any], test: Rows) -> Values:
            if (values == values[0]).all():
                return np.full(len(test), values[0])
            model = _seeded(self.unfitted())
            try:
                model.fit(
                    vectors[train], values, **({"sample_weight": weights} if weighted else {})
                )
                answers = np.asarray(model.predict(vectors[test]))
            except ValueError as error:  # It is how scikit-learn refuses its settings or its data.
                raise TyposcopeError(
                    f"The classifier {self} failed on {len(train)} languages: {error}"
                ) from error
            if answers.shape != test.shape or not np.isin(answers, values).all():
                raise TyposcopeError(
                    f"The classifier {self} must predict, for each row, one of the labels that it "
                    "was fitted on. Give a classifier, and not a regressor."
                )
            return answers.astype(np.int16)

        return predict


class _GivenEstimator(_Estimator):
    estimator: Any = Field(exclude=True)

    def unfitted(self) -> Any:
        return _copy_of(self.estimator)


class _NamedEstimator(_Estimator):
    named: ClassVar[Any]  # a class, whose arguments are the fields, or an object

    def unfitted(self) -> Any:
        if not isinstance(self.named, type):
            return _copy_of(self.named)
        return self.named(**{name: getattr(self, name) for name in _arguments(self.named)})


def _copy_of(estimator: Any) -> Any:
    from sklearn.base import clone

    return clone(estimator, safe=False)


def _seeded(estimator: Any) -> Any:
    """So that a probe gives the same scores each time."""
    settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
    unset = [key for key in settings if key.endswith("random_state") and settings[key] is None]
    return estimator.set_params(**dict.fromkeys(unset, 0)) if unset else estimator


def _is_estimator(value: object) -> bool:
    return hasattr(value, "fit") and hasattr(value, "predict")


def _as_json(value: object) -> object:
    """A job file's values are text until a type reads them, and scikit-learn declares none."""
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return {"True": True, "False": False}.get(str(value), value)


_Untyped = Annotated[Any, BeforeValidator(_as_json)]


def _arguments(estimator: type) -> dict[str, Any]:
    """The constructor's arguments that a job can give, as pydantic's fields."""
    return {
        name: (
            given.annotation if given.annotation in _SCALARS else _Untyped,
            ... if given.default is given.empty else given.default,
        )
        for name, given in inspect.signature(estimator).parameters.items()
        if given.kind in (given.POSITIONAL_OR_KEYWORD, given.KEYWORD_ONLY)
        and (given.default is given.empty or isinstance(given.default, (*_SCALARS, type(None))))
        and name != "kind"
        and not hasattr(_NamedEstimator, name)
    }


def _settings_class(named: object) -> type[ClassifierSettings]:
    if isinstance(named, type) and issubclass(named, ClassifierSettings):
        return named
    if not _is_estimator(named):
        raise TyposcopeError(f"it needs fit and predict, as in scikit-learn; see {MANUAL}")
    fields = _arguments(named) if isinstance(named, type) else {}
    settings_class = create_model("Estimator", __base__=_NamedEstimator, **fields)
    settings_class.named = named
    return settings_class


CLASSIFIERS = Registry(
    "classifier",
    "typoscope.classifiers",
    {
        "1nn": "typoscope.probing.classifiers:NearestNeighbour",
        "logistic": "typoscope.probing.classifiers:Logistic",
    },
    _settings_class,
    bare=True,
)
AnyClassifier = Annotated[ClassifierSettings, CLASSIFIERS]


def classifier_named(spec: object) -> ClassifierSettings:
    """From a kind, a mapping with a `kind`, or a scikit-learn estimator. Its `kind` names it."""
    if not _is_estimator(spec):
        return CLASSIFIERS.settings(spec)
    estimator = spec() if isinstance(spec, type) else spec
    has_own_repr = type(estimator).__repr__ is not object.__repr__
    name = " ".join(repr(estimator).split()) if has_own_repr else type(estimator).__name__
    return _GivenEstimator(kind=name, estimator=estimator)
