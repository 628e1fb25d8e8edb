"""A source's score for a target, in points of accuracy, as a sum of parts that can be explained.

    score = weights · similarities + Σ over types of the target's membership × the source's effect

A *type* of target is a corner of the cube of TRAITS, such as "familiar, head-initial, Latin". A
source's effect is a slope on its PROPERTIES, plus its own record if it has one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from typoscope.transfer.ranking.library import TRAITS, Library
from typoscope.transfer.ranking.similarities import SIMILARITIES, similarities
from typoscope.transfer.ranking.summaries import Floats, Summary, View

TYPES = np.array(list(product((0, 1), repeat=len(TRAITS))))  # [types, TRAITS]
PROPERTIES = ("size", "pretraining", "period")  # of a source
RECORD = "record"

# The published results have hardly any smaller source. Below it, a cost is assumed, not fitted.
FEW_SENTENCES, _POINTS_A_HALVING = 400, 2

_USUAL_SENTENCES = 5000  # for a source of unknown size


@dataclass(frozen=True, eq=False)
class Comparison:
    """Some targets beside some sources."""

    similarities: Floats  # [targets, sources, SIMILARITIES]
    traits: Floats  # [targets, TRAITS]
    properties: Floats  # [sources, PROPERTIES]
    keys: Sequence[str]  # [sources], of their languages, or ""

    @classmethod
    def of(cls, targets: Sequence[Summary], sources: Sequence[Summary], library: Library) -> Self:
        sizes = np.log([source.sentences or _USUAL_SENTENCES for source in sources])
        familiar = library.traits(sources)[:, TRAITS.index("familiar")]
        living = [source.language is None or source.language.is_living for source in sources]
        return cls(
            similarities(targets, sources, library.shares),
            library.traits(targets),
            np.column_stack([sizes, familiar, living]),
            [source.language.key if source.language else "" for source in sources],
        )


@dataclass(frozen=True, eq=False)
class Ranker:
    weights: Floats  # [SIMILARITIES]
    slopes: Floats  # [types, PROPERTIES]
    records: Mapping[str, Floats]  # [types], by the key of a source's language

    def parts(self, comparison: Comparison, target: int = 0) -> dict[str, Floats]:
        """[sources] What each factor adds to the scores for one target."""
        found: dict[str, Floats] = {}
        points = np.nan_to_num(comparison.similarities[target]) * self.weights
        for (factor, _), column in zip(SIMILARITIES.values(), points.T, strict=True):
            found[factor] = found.get(factor, 0) + column
        membership = memberships(comparison.traits[target])
        found |= zip(
            PROPERTIES, (comparison.properties * (membership @ self.slopes)).T, strict=True
        )
        shortfall = np.log(FEW_SENTENCES) - comparison.properties[:, PROPERTIES.index("size")]
        found["size"] -= _POINTS_A_HALVING * shortfall.clip(0) / np.log(2)
        none = np.zeros(len(TYPES))
        found[RECORD] = np.array([self.records.get(k, none) for k in comparison.keys]) @ membership
        return found

    def scores(self, comparison: Comparison, target: int = 0) -> Floats:
        """[sources]"""
        return np.sum(list(self.parts(comparison, target).values()), axis=0)


def memberships(traits: Floats) -> Floats:
    """[..., types] from [..., TRAITS]. They sum to 1."""
    return (1 - abs(traits[..., None, :] - TYPES)).prod(axis=-1)


def shared_views(target: Summary, sources: Sequence[Summary]) -> frozenset[View]:
    """What all can be compared by, since a source must not gain or lose by lacking a view."""
    return target.views.intersection(*(source.views for source in sources))
