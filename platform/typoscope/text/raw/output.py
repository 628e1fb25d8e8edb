"""From the expected labels of words to evidence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.directionality.word_order import VALUES, by_feature
from typoscope.text.evidence import RELATIONS, Arcs, Evidence, Examples
from typoscope.text.raw.permutation import LEAST_DEVIATIONS
from typoscope.text.raw.sample import Sample

_ROWS = 4  # that are kept for each arc or example that is expected
_TINY = 1e-6
_WIDEST_SHIFT, _HALVINGS = 32.0, 24


class Labels(NamedTuple):
    """A word that holds a clitic has two arcs, so these are expected counts."""

    arcs: NDArray[np.float32]  # [words, relations, left | right]
    patterns: NDArray[np.float32]  # [words, PATTERNS]
    tags: NDArray[np.uint8]  # [words], the likeliest
    right: NDArray[np.float64]  # [relations], the text's directionalities


def evidence_of(sample: Sample, labels: Labels, deviations: float) -> Evidence:
    sentences = sample.sentence_of_word()
    examples = {}
    for feature, by_value in by_feature(labels.patterns.T).items():
        values, words, weights = _heaviest(by_value)
        spans = sample.spans[words, None]
        examples[feature] = Examples(VALUES[feature], values, sentences[words], spans, weights)

    totals = labels.arcs.sum(axis=-1)
    totals[:, RELATIONS.index("root")] = 0  # The root has no side, and so no arc.
    relations, words, weights = _heaviest(totals.T)
    left, right = np.log(labels.arcs[words, relations] + _TINY).T
    sides = _shifted(right - left, relations, weights, labels.right)
    return Evidence(
        sentences=sample.sentences,
        translations=None,
        words=sample.words,
        arcs=Arcs(sentences[words], relations, sides, weights),
        examples=examples,
        tags=Corpus(labels.tags, sample.starts),
        nearness=deviations,
        ordered=deviations >= LEAST_DEVIATIONS,
    )


def _heaviest(
    counts: NDArray[np.number],
) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.float32]]:
    """The labels, words and weights of the heaviest cells of [labels, words].

    The cells that are left out pass their weight to the others, so each label keeps its total.
    """
    words, weights = [], []
    for row in counts:
        total = row.sum(dtype=np.float64)
        heaviest = np.argsort(-row)[: int(np.ceil(_ROWS * total))]
        own = row[heaviest].clip(max=1).astype(np.float64)
        spare = min((total - own.sum()) / max((1 - own).sum(), _TINY), 1)
        words.append(heaviest)
        weights.append((own + spare * (1 - own)).clip(0, 1))
    labels = np.arange(len(counts), dtype=np.uint8).repeat([len(part) for part in words])
    return labels, np.concatenate(words), np.concatenate(weights, dtype=np.float32)


def _shifted(
    odds: NDArray[np.float32],
    relations: NDArray[np.uint8],
    weights: NDArray[np.float32],
    targets: NDArray[np.float64],
) -> NDArray[np.float32]:
    """Probabilities from log-odds, moved by a constant for each relation to average its target."""
    wanted = targets * np.bincount(relations, weights, len(targets))
    shifts, step = np.zeros(len(targets), np.float32), _WIDEST_SHIFT
    for _ in range(_HALVINGS):
        right = logistic(odds + shifts[relations])
        shifts += (step := step / 2) * np.sign(
            wanted - np.bincount(relations, weights * right, len(targets))
        )
    return right


def logistic(odds: NDArray[np.float32]) -> NDArray[np.float32]:
    return (0.5 + 0.5 * np.tanh(odds / 2)).astype(np.float32)
