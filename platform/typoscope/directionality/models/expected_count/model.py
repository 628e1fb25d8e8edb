"""The expected-count baseline of Wang & Eisner 2017, §5: nearby tags vote for a direction."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.core.kernels import kernel
from typoscope.core.tags import TAGS
from typoscope.directionality.gold import Arcs
from typoscope.directionality.models.expected_count.settings import ExpectedCountSettings
from typoscope.directionality.models.predictor import Predictor, Vocabulary
from typoscope.directionality.models.sentences import reorderings
from typoscope.directionality.statistics.records import move_tags
from typoscope.directionality.training_set import TrainingSet

_TAGS = len(TAGS)
_ANY_DISTANCE = 2**30


class ExpectedCount(Predictor[ExpectedCountSettings]):
    @classmethod
    def fit(cls, settings: ExpectedCountSettings, training: TrainingSet, *, seed: int = 0) -> Self:
        """Equation 5."""
        vocabulary, window = Vocabulary.of(training), settings.window or _ANY_DISTANCE
        index = {relation: number for number, relation in enumerate(vocabulary.relations)}
        pairs = np.zeros((_TAGS, _TAGS))  # [earlier tag, later tag]
        links = np.zeros((2, len(index), _TAGS, _TAGS))  # [left | right, relation, earlier, later]
        current = None
        for _, treebank, positions in reorderings(training, seed=seed):
            if treebank is not current:
                current, arcs = treebank, Arcs.of(treebank, training.labels)
                labels = np.array(
                    [index.get(name, len(index) - 1) for name in arcs.relations], np.int64
                )[arcs.labels]
            tags = move_tags(treebank.tags, positions)
            near = _near_pairs(tags, treebank.starts, window)
            weight = 1 / max(near.sum(), 1)
            pairs += weight * near
            _add_links(links, weight, tags, positions, arcs.heads, arcs.dependents, labels, window)
        votes = np.divide(links, pairs, out=np.zeros_like(links), where=pairs > 0)
        return cls(settings, vocabulary, {"votes": votes})

    def predict(self, corpora: Sequence[Corpus]) -> NDArray[np.float64]:
        """Equations 2 to 4. A relation that gets no vote is given one half."""
        window = self.settings.window or _ANY_DISTANCE
        near = np.array([_near_pairs(corpus.tags, corpus.starts, window) for corpus in corpora])
        left, right = np.einsum("drab,cab->dcr", self.arrays["votes"], near)
        return np.divide(right, left + right, out=np.full_like(right, 0.5), where=left + right > 0)


@kernel
def _near_pairs(
    tags: NDArray[np.uint8], starts: NDArray[np.int64], window: int
) -> NDArray[np.int64]:
    """[earlier tag, later tag] The pairs in a sentence that are under `window` places apart."""
    pairs = np.zeros((_TAGS, _TAGS), np.int64)
    for sentence in range(len(starts) - 1):
        words = tags[starts[sentence] : starts[sentence + 1]]
        for distance in range(1, min(window, len(words))):
            later = words[distance:]
            for place in range(len(later)):
                pairs[words[place], later[place]] += 1
    return pairs


@kernel
def _add_links(
    links: NDArray[np.float64],
    weight: float,
    tags: NDArray[np.uint8],
    positions: NDArray[np.int32],
    heads: NDArray[np.uint32],
    dependents: NDArray[np.uint32],
    labels: NDArray[np.int64],
    window: int,
) -> None:
    for arc in range(len(labels)):
        head, dependent = positions[heads[arc]], positions[dependents[arc]]
        earlier, later = min(head, dependent), max(head, dependent)
        if later - earlier < window:
            links[int(dependent > head), labels[arc], tags[earlier], tags[later]] += weight
