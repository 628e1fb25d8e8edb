"""Infer a language's typology from its text.

Each command is a function here, beside the types of its results. A name's module, and the libraries
that it needs, load when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from typoscope.core.errors import TyposcopeError

__version__ = "0.1.0"
__all__ = [
    "AttestedValue",
    "Cleaning",
    "DataSetEntry",
    "Difference",
    "Distances",
    "Example",
    "FamilyResult",
    "FeatureProfile",
    "FeatureResult",
    "FeatureVectors",
    "Featurized",
    "Imputation",
    "JobResults",
    "LanguageVectors",
    "Location",
    "MeasuredRelation",
    "Measurement",
    "NearLanguage",
    "Neighbour",
    "PredictedFeature",
    "PredictedRelation",
    "PredictedValue",
    "Prediction",
    "ProbeResult",
    "Profile",
    "RankedSource",
    "Reason",
    "Results",
    "Statement",
    "SyntheticTreebank",
    "TextFinding",
    "TyposcopeError",
    "WorkspacePart",
    "clean",
    "describe",
    "distances",
    "export",
    "featurize",
    "fetch",
    "impute",
    "list_data",
    "measure",
    "predict",
    "probe",
    "rank",
    "read_atlas",
    "run",
    "synthesize",
    "ui",
    "vectors",
]

if TYPE_CHECKING:
    from typoscope.core.results import Results
    from typoscope.core.vectors import LanguageVectors
    from typoscope.datasets.download import fetch
    from typoscope.datasets.listing import DataSetEntry, list_data
    from typoscope.directionality.measure import MeasuredRelation, Measurement, measure
    from typoscope.directionality.store.featurize import featurize
    from typoscope.directionality.store.filling import Featurized
    from typoscope.embeddings.export import export
    from typoscope.formats.storage import Location
    from typoscope.galactic.synthesize import SyntheticTreebank, synthesize
    from typoscope.imputation.impute import impute
    from typoscope.imputation.results import AttestedValue, Imputation, PredictedValue
    from typoscope.jobs.launch import JobResults
    from typoscope.jobs.run import run
    from typoscope.prediction.atlas.table import read_atlas
    from typoscope.prediction.predict import predict
    from typoscope.prediction.quoting import Example
    from typoscope.prediction.results import (
        Neighbour,
        PredictedFeature,
        PredictedRelation,
        Prediction,
    )
    from typoscope.probing.probe import probe
    from typoscope.probing.results import FamilyResult, FeatureResult, ProbeResult
    from typoscope.probing.scores import Difference
    from typoscope.profile.describe import describe
    from typoscope.profile.results import (
        FeatureProfile,
        NearLanguage,
        Profile,
        Statement,
        TextFinding,
    )
    from typoscope.runtime.cleaning import Cleaning, WorkspacePart, clean
    from typoscope.runtime.ui import ui
    from typoscope.transfer.distances import distances
    from typoscope.transfer.ranking.rank import rank
    from typoscope.transfer.ranking.results import RankedSource, Reason
    from typoscope.transfer.results import Distances, FeatureVectors
    from typoscope.transfer.vectors import vectors

_MODULES = {
    "AttestedValue": "imputation.results",
    "Cleaning": "runtime.cleaning",
    "DataSetEntry": "datasets.listing",
    "Difference": "probing.scores",
    "Distances": "transfer.results",
    "Example": "prediction.quoting",
    "FamilyResult": "probing.results",
    "FeatureProfile": "profile.results",
    "FeatureResult": "probing.results",
    "FeatureVectors": "transfer.results",
    "Featurized": "directionality.store.filling",
    "Imputation": "imputation.results",
    "JobResults": "jobs.launch",
    "LanguageVectors": "core.vectors",
    "Location": "formats.storage",
    "MeasuredRelation": "directionality.measure",
    "Measurement": "directionality.measure",
    "NearLanguage": "profile.results",
    "Neighbour": "prediction.results",
    "PredictedFeature": "prediction.results",
    "PredictedRelation": "prediction.results",
    "PredictedValue": "imputation.results",
    "Prediction": "prediction.results",
    "ProbeResult": "probing.results",
    "Profile": "profile.results",
    "RankedSource": "transfer.ranking.results",
    "Reason": "transfer.ranking.results",
    "Results": "core.results",
    "Statement": "profile.results",
    "TextFinding": "profile.results",
    "SyntheticTreebank": "galactic.synthesize",
    "WorkspacePart": "runtime.cleaning",
    "clean": "runtime.cleaning",
    "describe": "profile.describe",
    "distances": "transfer.distances",
    "export": "embeddings.export",
    "featurize": "directionality.store.featurize",
    "fetch": "datasets.download",
    "impute": "imputation.impute",
    "list_data": "datasets.listing",
    "measure": "directionality.measure",
    "predict": "prediction.predict",
    "probe": "probing.probe",
    "rank": "transfer.ranking.rank",
    "read_atlas": "prediction.atlas.table",
    "run": "jobs.run",
    "synthesize": "galactic.synthesize",
    "ui": "runtime.ui",
    "vectors": "transfer.vectors",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'typoscope' has no attribute {name!r}")
    return getattr(import_module(f"typoscope.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
