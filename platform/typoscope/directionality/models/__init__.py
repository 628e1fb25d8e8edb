"""Training any kind of model from its settings, and storing it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

import typoscope
from typoscope.core.errors import TyposcopeError
from typoscope.core.plugins import MANUAL, CodeName
from typoscope.directionality.models.predictor import Predictor, Vocabulary
from typoscope.directionality.models.registry import MODELS
from typoscope.directionality.release import Release
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.training_set import TrainingSet
from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address

FORMAT = ModelFormat("typoscope-directionality-model/1")
SHIPPED = Path(typoscope.__file__).with_name("model")


def fit_model(settings: ModelSettings, training: TrainingSet, *, seed: int = 0) -> Predictor:
    """The model is made anew from what would be stored, so that it is this that gets scored."""
    model_class = settings.model_class()
    model = model_class.fit(settings, training, seed=seed)
    if isinstance(model, Predictor) and isinstance(model.arrays, Mapping):
        # safetensors takes an array's memory as it lies, so a transposed one would be scrambled.
        arrays = {name: np.asarray(array, order="C") for name, array in model.arrays.items()}
        if all(array.dtype.kind in "biuf" for array in arrays.values()):
            return model_class(settings, model.vocabulary, arrays)
    raise TyposcopeError(
        f"{settings.kind}: fit must return cls(settings, Vocabulary.of(training), arrays), with "
        f"all that it learnt in a dict of NumPy arrays of numbers; see {MANUAL}."
    )


def save_model(model: Predictor, folder: Address) -> None:
    parts = {"vocabulary": model.vocabulary, "release": model.release}
    description = {name: part.model_dump(mode="json") for name, part in parts.items() if part}
    FORMAT.write(folder, MODELS.stored("settings", model.settings) | description, model.arrays)


def load_model(folder: Address = SHIPPED, *, code: CodeName = None) -> Predictor:
    """A model of a user's kind needs its `code` named, unless this process has already run it."""
    return FORMAT.read(folder, lambda description, arrays: _build(description, arrays, code))


def _build(description: dict[str, Any], arrays: Arrays, code: CodeName) -> Predictor:
    settings = MODELS.restored("settings", description, code)
    model = settings.model_class()(settings, Vocabulary(**description["vocabulary"]), arrays)
    if "release" in description:
        # Version 0.1.0 stored a table of agreement with WALS, which only its own model used.
        description["release"].pop("agreement", None)
        model.release = Release(**description["release"])
    return model
