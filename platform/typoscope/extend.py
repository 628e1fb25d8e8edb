"""The names that your own model or task is written with. See docs/own-models.md."""

from typoscope.core.corpus import Corpus, Treebank
from typoscope.core.settings import Settings
from typoscope.core.tags import TAGS
from typoscope.directionality.models.predictor import Predictor, Vocabulary
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.training_set import TrainingSet
from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Task, letters, matching_symbols
from typoscope.formats.storage import Location

__all__ = [
    "TAGS",
    "Corpus",
    "Example",
    "Location",
    "ModelSettings",
    "Predictor",
    "Settings",
    "Splits",
    "Task",
    "TrainingSet",
    "Treebank",
    "Vocabulary",
    "letters",
    "matching_symbols",
    "split_by_source",
]
