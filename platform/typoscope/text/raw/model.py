"""The model that finds word order in plain text alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.directionality.models.labeller.network import Network
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.word_order import PATTERNS
from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address
from typoscope.text.evidence import RELATIONS, Evidence
from typoscope.text.raw.network import layer_sizes, score
from typoscope.text.raw.output import Labels, evidence_of, logistic
from typoscope.text.raw.permutation import order_deviations
from typoscope.text.raw.sample import Sample
from typoscope.text.raw.settings import RawSettings
from typoscope.text.raw.statistics import Statistics

if TYPE_CHECKING:
    from typoscope.text.raw.treebanks import WrittenTreebank

# The version changes with the statistics, the network's shape or the splitting of words.
FORMAT = ModelFormat("typoscope-raw/1")


@dataclass(frozen=True, eq=False)
class RawModel:
    settings: RawSettings
    arrays: Arrays

    @classmethod
    def fit(
        cls, settings: RawSettings, treebanks: Mapping[str, "WrittenTreebank"], seed: int = 0
    ) -> Self:
        """Train on these treebanks and nothing else. `read_written_treebank` reads one."""
        from typoscope.text.raw.batches import Batches
        from typoscope.text.raw.training import train

        return cls(settings, train(Batches(treebanks, settings, seed), settings, seed))

    def save(self, folder: Address) -> None:
        FORMAT.write(folder, {"settings": self.settings.model_dump(mode="json")}, self.arrays)

    @classmethod
    def load(cls, folder: Address) -> "RawModel":
        def build(description: dict[str, Any], arrays: Arrays) -> RawModel:
            settings = RawSettings.model_validate(description["settings"])
            for name, sizes in layer_sizes(settings).items():
                if arrays[f"{name}.weight"].shape != sizes[::-1]:
                    raise ValueError(f"the layer {name} does not have the size of its settings")
            return cls(settings, arrays)

        return FORMAT.read(folder, build)

    def evidence(self, segments: Sequence[str]) -> Evidence:
        """What some sentences or paragraphs show. Of a long text, a sample is read."""
        sample = Sample.of(segments)
        return evidence_of(sample, self.label(sample), order_deviations(sample))

    def label(self, sample: Sample) -> Labels:
        """All at once, since statistics from more text give better labels."""
        if not sample.words:
            return _NO_LABELS
        text = sample.text
        statistics, words, tokens = Statistics(text), text.words, np.arange(len(text.shapes))
        features = statistics.of_words(tokens)[None], statistics.of_text()[None]
        scores = score(self._network, self.settings.layers, *features)
        sizes = np.exp(scores.sizes[0, words, None])
        return Labels(
            (sizes * _softmax(scores.arcs[0, words])).reshape(len(words), -1, 2),
            sizes * _softmax(scores.patterns[0, words])[:, :-1],
            scores.tags[0, words].argmax(axis=-1).astype(np.uint8),
            logistic(scores.right[0]).astype(np.float64),
        )

    @cached_property
    def _network(self) -> Network:
        weights = {name: array.astype(np.float32) for name, array in self.arrays.items()}
        return Network(LabellerSettings(), weights)


_NO_LABELS = Labels(
    np.zeros((0, len(RELATIONS), 2), np.float32),
    np.zeros((0, len(PATTERNS)), np.float32),
    np.zeros(0, np.uint8),
    np.full(len(RELATIONS), 0.5),
)


def _softmax(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)
