"""The model that finds word order in plain text alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.softmax import softmax
from typoscope.directionality.word_order import PATTERNS
from typoscope.formats.model_files import Arrays, ModelFormat
from typoscope.formats.storage import Address
from typoscope.text.evidence import RELATIONS, Evidence
from typoscope.text.raw.graph import Graph, incidence, nodes_of
from typoscope.text.raw.network import (
    ARCS,
    PATTERNS_OR_NONE,
    SAME_FEATURE,
    WORD_TAGS,
    GraphNetwork,
    label_words,
    layer_sizes,
    read,
)
from typoscope.text.raw.output import Labels, evidence_of, logistic
from typoscope.text.raw.permutation import order_deviations
from typoscope.text.raw.sample import Sample
from typoscope.text.raw.settings import RawSettings
from typoscope.text.raw.spelling import Text
from typoscope.text.raw.statistics import Features, Statistics

if TYPE_CHECKING:
    from typoscope.text.raw.treebanks import WrittenTreebank

# The version changes with the statistics, the network's shape or the splitting of words.
FORMAT = ModelFormat("typoscope-raw/2")
_PART_TOKENS = 8000


@dataclass(frozen=True, eq=False)
class RawModel:
    settings: RawSettings
    arrays: Arrays

    @classmethod
    def fit(
        cls, settings: RawSettings, treebanks: Mapping[str, "WrittenTreebank"], seed: int = 0
    ) -> Self:
        """Train on these treebanks and nothing else. `read_written_treebank` reads one."""
        from typoscope.text.raw.examples import Examples
        from typoscope.text.raw.training import train

        arrays: dict[str, NDArray[Any]] = {}
        for member in range(len(settings.members)):
            own_seed = seed * len(settings.members) + member
            examples = iter(Examples(treebanks, settings, member, own_seed))
            weights = train(examples, settings, member, own_seed)
            arrays |= {f"{member}/{name}": array for name, array in weights.items()}
        return cls(settings, arrays)

    def save(self, folder: Address) -> None:
        FORMAT.write(folder, {"settings": self.settings.model_dump(mode="json")}, self.arrays)

    @classmethod
    def load(cls, folder: Address) -> "RawModel":
        def build(description: dict[str, Any], arrays: Arrays) -> RawModel:
            settings = RawSettings.model_validate(description["settings"])
            for member in range(len(settings.members)):
                for name, sizes in layer_sizes(settings, member).items():
                    if arrays[f"{member}/{name}.weight"].shape != sizes[::-1]:
                        raise ValueError(f"the layer {name} does not have the size of its settings")
            return cls(settings, arrays)

        return FORMAT.read(folder, build)

    def evidence(self, segments: Sequence[str]) -> Evidence:
        """What some sentences or paragraphs show. Of a long text, a sample is read."""
        sample = Sample.of(segments)
        return evidence_of(sample, self.label(sample), order_deviations(sample))

    def label(self, sample: Sample) -> Labels:
        """A long text is read in parts, each the size of a long training text."""
        if not sample.words:
            return _NO_LABELS
        parts = sample.text.parts(_PART_TOKENS)
        words, *of_parts = zip(*map(self._score, parts), strict=True)
        right, odds = (np.average(rows, 0, [len(own) for own in words]) for rows in of_parts)
        scores = np.concatenate(words)
        sizes = np.exp(scores[:, -1:])
        patterns = sizes * softmax(scores[:, PATTERNS_OR_NONE])[:, :-1]
        # The words say how many examples a feature has, and the summary how they divide.
        totals, shares = patterns.sum(axis=0), np.exp(odds) / (np.exp(odds) @ SAME_FEATURE)
        patterns *= shares * (totals @ SAME_FEATURE) / totals
        return Labels(
            (sizes * softmax(scores[:, ARCS])).reshape(len(scores), -1, 2),
            patterns,
            scores[:, WORD_TAGS].argmax(axis=-1).astype(np.uint8),
            logistic(right).astype(np.float64),
        )

    def _score(self, text: Text) -> tuple[Features, Features, Features]:
        """The words' scores, and the ensemble's mean for the text's sides and for its patterns."""
        statistics = Statistics(text)
        memberships = nodes_of(statistics)
        graph = Graph(*(array[None] for array in Graph.of(statistics, memberships)))
        readings = [read(network, self.settings.layers, graph) for network in self._networks]
        words = statistics.of_words(np.arange(len(text.shapes)))[None], incidence(memberships)[None]
        return (
            label_words(self._networks[0], readings[0], *words)[0, text.words],
            np.mean([reading.right[0] for reading in readings], axis=0),
            np.mean([reading.patterns[0] for reading in readings], axis=0),
        )

    @cached_property
    def _networks(self) -> list[GraphNetwork]:
        members: list[dict[str, Features]] = [{} for _ in self.settings.members]
        for key, array in self.arrays.items():
            member, name = key.split("/")
            members[int(member)][name] = array.astype(np.float32)
        return [*map(GraphNetwork, members)]


_NO_LABELS = Labels(
    np.zeros((0, len(RELATIONS), 2), np.float32),
    np.zeros((0, len(PATTERNS)), np.float32),
    np.zeros(0, np.uint8),
    np.full(len(RELATIONS), 0.5),
)
