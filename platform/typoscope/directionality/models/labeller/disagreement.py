"""Whether a corpus has parts with different word orders, as when it holds two languages."""

from dataclasses import dataclass

import numpy as np

from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.output import LabellerOutput
from typoscope.directionality.models.labeller.sample import Sample
from typoscope.directionality.parts import change_point, clusters, gain, sentence_bigrams
from typoscope.directionality.sizes import MIN_SENTENCES

_COMPARED_WORDS, _READ_WORDS = 16_000, 2000
# What a split must gain, in nats a word. One language's sentences also fall into kinds, and chance
# adds to that: more in a small text, and more when the split is freely chosen.
_LEAST_GAIN, _CHANCE_OF_CUT, _CHANCE_OF_CLUSTERS = 0.05, 2.0, 3.3
_CLEAR_SHARE, _CLEAR_EXAMPLES = 0.75, 5


@dataclass(frozen=True)
class Part:
    share: float  # of the corpus's different sentences
    examples: list[int]  # the numbers of a few of its sentences, counting from 1
    word_order: dict[str, str]  # by WALS feature


def disagreeing_parts(model: Labeller, whole: Sample, of_whole: LabellerOutput) -> list[Part]:
    """Two parts, if one clearly has the opposite order to the other or to the whole."""
    sample = whole.first(_COMPARED_WORDS)
    if sample.text.sentences < 2 * MIN_SENTENCES:
        return []
    bigrams = sentence_bigrams(sample.text)
    for split, chance in (
        (change_point(bigrams, sample.origins), _CHANCE_OF_CUT),
        (clusters(bigrams), _CHANCE_OF_CLUSTERS),
    ):
        if gain(bigrams, split) <= _LEAST_GAIN + chance / np.sqrt(sample.text.words):
            continue
        sides = [sample.select(np.flatnonzero(side)) for side in (split, ~split)]
        sides.sort(key=lambda side: np.median(side.origins))
        outputs = [model.read_sample(side.first(_READ_WORDS)) for side in sides]
        orders = {order for output in (*outputs, of_whole) for order in _clear_orders(output)}
        if len(orders) > len({feature for feature, _ in orders}):
            return [
                Part(side.text.sentences / len(split), _examples(side), output.word_order)
                for side, output in zip(sides, outputs, strict=True)
            ]
    return []


def _clear_orders(output: LabellerOutput) -> set[tuple[str, str]]:
    counts = output.examples
    return {
        (feature, value)
        for feature, value in output.word_order.items()
        if (total := counts[feature].sum()) >= _CLEAR_EXAMPLES
        and counts[feature].max() >= _CLEAR_SHARE * total
    }


def _examples(part: Sample) -> list[int]:
    return (np.quantile(part.origins, [0.25, 0.5, 0.75], method="lower") + 1).tolist()
