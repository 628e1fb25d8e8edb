"""The ways in which a source can be like a target. In each, more is more alike."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from typoscope.directionality.sizes import SYMBOLS
from typoscope.transfer.ranking.languages import Language, kilometres, kinship
from typoscope.transfer.ranking.spelling import Spelling
from typoscope.transfer.ranking.summaries import Floats, Summary, View

TAG_SMOOTHING = 0.05 / SYMBOLS**3

_SIDE_SMOOTHING = 0.02
_RELATED_SPELLING = 0.5  # Unrelated languages in one script are about this much alike.
_NEAR_KM = 1500


class Similarity(NamedTuple):
    factor: str  # the reason that it counts towards
    view: View | None  # what it needs of both summaries


SIMILARITIES = {
    "same side": Similarity("word order", None),
    "side likelihood": Similarity("word order", None),
    "tag likelihood": Similarity("tags", "tags"),
    "spelling": Similarity("spelling", "spelling"),
    "close spelling": Similarity("spelling", "spelling"),
    "kinship": Similarity("family", "language"),
    "nearness": Similarity("geography", "language"),
}


def similarities(targets: Sequence[Summary], sources: Sequence[Summary], shares: Floats) -> Floats:
    """[targets, sources, SIMILARITIES], or NaN where a summary cannot tell.

    `shares` [RELATIONS] stand in for those of a target that has none.
    """

    def where_known(view: View, compare: Callable[[Any, Any], Any]) -> Floats:
        found = np.full((len(targets), len(sources)), np.nan)
        values = [[getattr(summary, view) for summary in side] for side in (targets, sources)]
        known = [[part for part in side if part is not None] for side in values]
        if all(known):
            cells = np.ix_(*(np.array([part is not None for part in side]) for side in values))
            found[cells] = compare(*known)
        return found

    weights = np.array([shares if target.shares is None else target.shares for target in targets])
    weights[[not target.ordered for target in targets]] = np.nan
    own, other = (np.array([summary.right for summary in side]) for side in (targets, sources))
    spelling = where_known("spelling", spelling_similarity)
    columns = {
        "same side": 1 - (weights[:, None] * abs(own[:, None] - other)).sum(axis=2),
        # A parser suffers most from an order that the target uses and the source never shows.
        "side likelihood": (weights * own) @ np.log(other.T + _SIDE_SMOOTHING)
        + (weights * (1 - own)) @ np.log(1 - other.T + _SIDE_SMOOTHING),
        "tag likelihood": where_known("tags", _tag_likelihood),
        "spelling": spelling,
        "close spelling": np.maximum(spelling - _RELATED_SPELLING, 0),
        "kinship": where_known("language", kinship),
        "nearness": where_known("language", _nearness),
    }
    return np.stack([columns[name] for name in SIMILARITIES], axis=2)


def spelling_similarity(targets: Sequence[Spelling], sources: Sequence[Spelling]) -> Floats:
    """[targets, sources]"""
    first, second = (np.array([part.sketch for part in side]) for side in (targets, sources))
    return (first @ second.T).astype(np.float64).clip(0, 1)


def _tag_likelihood(targets: Sequence[Floats], sources: Sequence[Floats]) -> Floats:
    """Less the Kullback-Leibler divergence of the trigrams, which is known as KLcpos3."""
    own, other = np.array(targets), np.array(sources)
    entropy = -(own * np.log(own + TAG_SMOOTHING)).sum(axis=1, keepdims=True)
    return own @ np.log(other.T + TAG_SMOOTHING) + entropy


def _nearness(targets: Sequence[Language], sources: Sequence[Language]) -> Floats:
    return np.exp(-kilometres(targets, sources) / _NEAR_KM)
