"""What a job needs to know of any kind of model, without loading the model's libraries."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Treebank
from typoscope.core.plugins import Pluggable
from typoscope.directionality.gold import Labels
from typoscope.directionality.sizes import MAX_LENGTH

if TYPE_CHECKING:
    from typoscope.directionality.models.predictor import Predictor


class ModelSettings(Pluggable):
    """A kind's subclass adds its settings as fields, and overrides what differs."""

    reads_galaxy: ClassVar[bool] = True
    """Whether it learns from the job's synthetic languages, which are otherwise not made."""
    can_be_expert: ClassVar[bool] = False
    """Whether a product may combine it with another model."""
    is_baseline: ClassVar[bool] = False
    """Whether it uses no features, so that a report plots the main system's losses against its."""

    @abstractmethod
    def model_class(self) -> type["Predictor"]:
        """Import it here, if its libraries are slow to load."""

    @property
    def parts(self) -> tuple["ModelSettings", ...]:
        return ()

    @property
    def lengths_read(self) -> frozenset[int]:
        """The length thresholds whose stored statistics it trains on."""
        return frozenset(length for part in self.parts for length in part.lengths_read)

    @property
    def longest_read(self) -> int:
        """It, or one of its parts, sees nothing of a corpus whose sentences are all longer."""
        own = max(self.lengths_read, default=MAX_LENGTH)
        return min((part.longest_read for part in self.parts), default=own)

    def memory_needed(self, treebanks: Iterable[Treebank]) -> int:
        """The bytes to reserve for a fit on these treebanks, if it needs many."""
        return 0

    def check_relations(self, relations: Labels) -> None:
        """Raise ValueError, with the remedy, if it cannot predict a job's relations."""

    def check_release(self, searched: Collection[str]) -> None:
        """Raise ValueError, unless it can be released after a search over these settings."""
        raise ValueError("a release's last system is an unhedged labeller of words")


class CombinationSettings(ModelSettings):
    """A model that can be put together from other systems' trained models."""

    @abstractmethod
    def mix(self, predictions: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
        """Its own predictions, from those of its parts."""

    @abstractmethod
    def join(self, experts: Sequence["Predictor"]) -> "Predictor":
        """The model, from parts that were trained on the same languages."""


def longest_read(settings: ModelSettings) -> int:
    """The script stored in a model that 0.1.0 logged calls this."""
    return settings.longest_read
