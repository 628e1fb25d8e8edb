"""Infer a language's typology from its text.

Each command is a function here. A function's module, and the libraries that it needs, load when
it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from typoscope.core.errors import TyposcopeError

__version__ = "0.1.0"
__all__ = [
    "TyposcopeError",
    "export",
    "featurize",
    "fetch",
    "impute",
    "list_data",
    "measure",
    "predict",
    "probe",
    "run",
    "synthesize",
    "ui",
]

if TYPE_CHECKING:
    from typoscope.datasets.catalogue import list_data
    from typoscope.datasets.download import fetch
    from typoscope.directionality.measure import measure
    from typoscope.directionality.store.featurize import featurize
    from typoscope.galactic.synthesize import synthesize
    from typoscope.imputation.impute import impute
    from typoscope.jobs.run import run
    from typoscope.prediction.predict import predict
    from typoscope.probing.probe import probe
    from typoscope.runtime.recorded import export
    from typoscope.runtime.ui import ui

_MODULES = {
    "export": "runtime.recorded",
    "featurize": "directionality.store.featurize",
    "fetch": "datasets.download",
    "impute": "imputation.impute",
    "list_data": "datasets.catalogue",
    "measure": "directionality.measure",
    "predict": "prediction.predict",
    "probe": "probing.probe",
    "run": "jobs.run",
    "synthesize": "galactic.synthesize",
    "ui": "runtime.ui",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'typoscope' has no attribute {name!r}")
    return getattr(import_module(f"typoscope.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
