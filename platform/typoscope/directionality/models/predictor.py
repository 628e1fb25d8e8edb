"""What every directionality model offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus, Treebank
from typoscope.core.settings import Settings
from typoscope.directionality.gold import Directions, Labels
from typoscope.directionality.release import Release
from typoscope.directionality.settings import ModelSettings
from typoscope.directionality.training_set import TrainingSet
from typoscope.formats.model_files import Arrays

if TYPE_CHECKING:
    import pandas as pd

SettingsT = TypeVar("SettingsT", bound=ModelSettings)


class Vocabulary(Settings):
    """The relations that a model predicts: those seen in training, then UNKNOWN."""

    labels: Labels
    relations: tuple[str, ...]
    shares: tuple[float, ...]
    """Each relation's mean share of a training language's arcs."""

    @classmethod
    def of(cls, training: TrainingSet) -> Self:
        targets = training.targets
        shares = targets.shares.mean(axis=0).tolist()
        return cls(labels=training.labels, relations=targets.relations, shares=shares)

    @classmethod
    def counted(cls, treebanks: Iterable[Treebank]) -> Self:
        """The universal relations of some treebanks."""
        counts = [Directions.count(treebank, "universal") for treebank in treebanks]
        relations = sorted({name for counted in counts for name in counted.relations})
        aligned = [counted.over(relations) for counted in counts]
        totals = np.sum([counted.totals[0] for counted in aligned], axis=0)
        shares = (totals / totals.sum()).tolist()
        return cls(labels="universal", relations=aligned[0].relations, shares=shares)


class Predictor(ABC, Generic[SettingsT]):
    """A trained model is its settings, its vocabulary and its arrays."""

    release: Release | None = None

    def __init__(self, settings: SettingsT, vocabulary: Vocabulary, arrays: Arrays) -> None:
        self.settings = settings
        self.vocabulary = vocabulary
        self.arrays = arrays

    @property
    def relations(self) -> tuple[str, ...]:
        return self.vocabulary.relations

    @classmethod
    @abstractmethod
    def fit(cls, settings: SettingsT, training: TrainingSet, *, seed: int = 0) -> Self:
        """Learn from a training set."""

    @abstractmethod
    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        """p̂(→ | r, L) [corpora, relations], from tags alone."""

    def embed(self, corpora: Sequence[Corpus]) -> NDArray[np.float32] | None:
        """The last hidden layer [corpora, units], or None if the model has none."""
        return None

    def assess(self, treebanks: Mapping[str, Treebank]) -> Sequence["pd.DataFrame"]:
        """The tables on held-out treebanks that a release needs, if the model can be released."""
        return ()
