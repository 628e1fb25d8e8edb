"""A labeller's outputs on held-out treebanks, whole, cut short and badly tagged."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from typoscope.core.corpus import Corpus, Treebank
from typoscope.core.tags import TAGS
from typoscope.directionality.evaluation import beside_truth
from typoscope.directionality.models.labeller.output import LabellerOutput
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.directionality.sizes import LABELLED_LENGTH, MIN_SENTENCES
from typoscope.directionality.word_order import count_patterns, word_order

WHOLE, WRONG_TAGS = "whole", "wrong_tags"
SAMPLES = {f"{size}_sentences": size for size in (300, 100, 30, MIN_SENTENCES)}
CONDITIONS = (WHOLE, *SAMPLES, WRONG_TAGS)
WRONG_SHARE = 0.2
_DRAWS = 3


def assess(
    read: Callable[[Corpus], LabellerOutput],
    vocabulary: Vocabulary,
    treebanks: Mapping[str, Treebank],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows as from `evaluate`, with a `condition` and the evidence; and each one's word order.

    The truth is always the whole treebank's. A condition's draws divide its shares among them.
    """
    relations, orders = [], []
    for language, treebank in treebanks.items():
        measured = word_order(count_patterns(treebank))
        for condition, corpora in _conditions(treebank):
            for output in map(read, corpora):
                table = beside_truth(language, treebank, vocabulary, output.evidence)
                shares = table["share"] / len(corpora)
                shown = {"condition": condition, "ordered": output.ordered}
                relations.append(table.assign(share=shares, **shown))
                orders += [
                    {
                        "language": language,
                        "condition": condition,
                        "feature": feature,
                        "counts": counts,
                        "predicted": output.word_order.get(feature),
                        "measured": measured.get(feature),
                    }
                    for feature, counts in output.examples.items()
                ]
    return pd.concat(relations, ignore_index=True), pd.DataFrame(orders)


def with_wrong_tags(corpus: Corpus, share: float, random: np.random.Generator) -> Corpus:
    """Each chosen word takes one of the other tags, all equally likely."""
    steps = random.integers(1, len(TAGS), corpus.words) * (random.random(corpus.words) < share)
    return Corpus(((corpus.tags + steps) % len(TAGS)).astype(np.uint8), corpus.starts)


def _conditions(treebank: Treebank) -> Iterator[tuple[str, list[Corpus]]]:
    random, readable = np.random.default_rng(0), np.flatnonzero(treebank.lengths <= LABELLED_LENGTH)
    yield WHOLE, [treebank.tags_only()]
    for condition, size in SAMPLES.items():
        draws = (random.permutation(readable)[:size] for _ in range(_DRAWS))
        yield condition, [treebank.sentences_at(draw) for draw in draws]
    yield WRONG_TAGS, [with_wrong_tags(treebank, WRONG_SHARE, random)]
