"""Training any kind of model from its settings, and storing it."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter

import typoscope
from typoscope.directionality.models.kinds import model_class
from typoscope.directionality.models.predictor import Predictor, Vocabulary
from typoscope.directionality.release import Release
from typoscope.directionality.settings import ModelSettings
from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address

if TYPE_CHECKING:
    from typoscope.directionality.training_set import TrainingSet

FORMAT = ModelFormat("typoscope-directionality-model/1")
SHIPPED = Path(typoscope.__file__).with_name("model")


def fit_model(settings: ModelSettings, training: "TrainingSet", *, seed: int = 0) -> Predictor:
    return model_class(settings).fit(settings, training, seed=seed)


def save_model(model: Predictor, folder: Address) -> None:
    parts = {"settings": model.settings, "vocabulary": model.vocabulary, "release": model.release}
    description = {name: part.model_dump(mode="json") for name, part in parts.items() if part}
    FORMAT.write(folder, description, model.arrays)


def load_model(folder: Address = SHIPPED) -> Predictor:
    return FORMAT.read(folder, _build)


def _build(description: dict[str, Any], arrays: Arrays) -> Predictor:
    settings: ModelSettings = TypeAdapter(ModelSettings).validate_python(description["settings"])
    model = model_class(settings)(settings, Vocabulary(**description["vocabulary"]), arrays)
    if "release" in description:
        # Version 0.1.0 stored a table of agreement with WALS, which only its own model used.
        description["release"].pop("agreement", None)
        model.release = Release(**description["release"])
    return model
