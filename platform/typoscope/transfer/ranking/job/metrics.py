"""How good a ranking is, given each source's true accuracy. Arrays are [sources]."""

import numpy as np

from typoscope.transfer.ranking.summaries import Floats

_DEPTH, _BEST_RELEVANCE = 3, 10


def ndcg(scores: Floats, accuracies: Floats) -> float:
    """LangRank's NDCG@3. The best source has relevance 10, the tenth 1, and a gain is 2^r - 1."""
    better = (accuracies > accuracies[:, None]).sum(axis=1)
    gains = 2.0 ** np.maximum(_BEST_RELEVANCE - better, 0) - 1
    chosen, ideal = gains[np.argsort(-scores, kind="stable")], np.sort(gains)[::-1]
    discounts = 1 / np.log2(np.arange(len(gains))[:_DEPTH] + 2)
    return float(chosen[:_DEPTH] @ discounts / (ideal[:_DEPTH] @ discounts))


def regret(scores: Floats, accuracies: Floats) -> float:
    """The points that the first source loses against the best one."""
    return float(accuracies.max() - accuracies[scores.argmax()])
