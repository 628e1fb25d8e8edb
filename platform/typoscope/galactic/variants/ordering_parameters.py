"""A real language's ordering parameters: each dependent's side, and how far out it stands."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from typoscope.core.tags import TAGS
from typoscope.galactic.variants.classes import FIXED, Classes
from typoscope.galactic.variants.projectivized import ProjectivizedTrees, outwards

_BACKOFF = 3  # examples' worth of trust in the broader class
_SUREST = 0.998
_ENOUGH_EXAMPLES = 10
_STAND_INS = 3
_NEWTON_STEPS = 12


@dataclass(frozen=True, eq=False)
class OrderingParameters:
    log_odds: NDArray[np.float32]  # [languages, classes], of following the head
    distances: NDArray[np.float32]  # [languages, classes, left | right]; the greater stands outside
    right: NDArray[np.float64]  # [languages, groups]
    donors: NDArray[np.int64]  # [languages, groups, choices]: itself, or those that stand in

    @classmethod
    def of(cls, projective: ProjectivizedTrees, classes: Classes) -> Self:
        counts = np.zeros((len(projective.sizes), len(classes.groups), 2), np.int64)  # left | right
        for language, words, part in projective.parts():
            np.add.at(counts[language].reshape(-1), _sided(classes.of_words[words], part), 1)

        def tally(cells: NDArray[np.int64]) -> tuple[NDArray, NDArray]:
            """Dependents [languages, classes] in each class's cell, and those on the right."""
            pooled = np.zeros((len(counts), cells.max() + 1, 2), np.int64)
            np.add.at(pooled.swapaxes(0, 1), cells, counts.swapaxes(0, 1))
            return pooled.sum(axis=2)[:, cells], pooled[:, cells, 1]

        totals, rights = tally(classes.groups)
        right = (rights + 0.2) / (totals + 0.4)
        firsts = np.unique(classes.groups, return_index=True)[1]
        group_totals, group_right = totals[:, firsts], right[:, firsts]
        for cells in (classes.groups * len(TAGS) + classes.tags, np.arange(len(classes.groups))):
            totals, rights = tally(cells)
            right = (rights + _BACKOFF * right) / (totals + _BACKOFF)
        return cls(
            logit(right.clip(1 - _SUREST, _SUREST)).astype(np.float32),
            _fit_distances(projective, classes),
            group_right,
            _donors(classes, group_totals, group_right),
        )


def _sided(of_words: NDArray[np.uint16], part: ProjectivizedTrees) -> NDArray[np.int64]:
    """[words] Each one's place in an array [classes, left | right]."""
    return 2 * of_words.astype(np.int64) + part.right


def _donors(
    classes: Classes, totals: NDArray[np.int64], right: NDArray[np.float64]
) -> NDArray[np.int64]:
    """For a relation that it lacks, a language defers to those that are ordered most like it."""
    known = totals >= _ENOUGH_EXAMPLES
    weights = (totals / totals.sum(axis=1, keepdims=True)).mean(axis=0) * ~classes.named(*FIXED)
    donors = np.empty((*totals.shape, min(_STAND_INS, len(totals))), np.int64)
    for nominal in (False, True):
        part = classes.nominal == nominal
        shared = weights * np.where(part, 1, 0.3) * known[:, None] * known[None]
        distances = (shared * abs(right[:, None] - right[None])).sum(-1) / shared.sum(-1).clip(1e-9)
        unsuitable = distances[:, None] + 2 * ~known.T[None, part]  # [languages, groups, donors]
        nearest = np.argsort(unsuitable, kind="stable")[..., :_STAND_INS]
        able = np.take_along_axis(unsuitable, nearest, -1) < 2
        donors[:, part] = np.where(able, nearest, nearest[..., :1])
    defers = ~known & known.any(axis=0)
    return np.where(defers[..., None], donors, np.arange(len(totals))[:, None, None])


def _sibling_pairs(
    projective: ProjectivizedTrees, classes: Classes
) -> tuple[NDArray, NDArray, NDArray]:
    """Inner and outer siblings, as cells of [languages, classes, left | right], and how many."""
    width, tallies = 2 * len(classes.groups), []
    size = len(projective.sizes) * width
    for language, words, part in projective.parts():
        dependents, sides = outwards(part.lifted_heads)
        cells = language * width + _sided(classes.of_words[words], part)[dependents]
        pairs = [(cells[:-n] * size + cells[n:])[sides[:-n] == sides[n:]] for n in (1, 2, 3)]
        tallies.append(np.unique(np.concatenate(pairs), return_counts=True))
    keys, counts = map(np.concatenate, zip(*tallies, strict=True))
    distinct, places = np.unique(keys, return_inverse=True)
    return *np.divmod(distinct, size), np.bincount(places, counts)


def _fit_distances(projective: ProjectivizedTrees, classes: Classes) -> NDArray[np.float32]:
    """A Bradley-Terry model of which of two siblings stands further out.

    Each level of detail explains what the broader ones leave, so a class that a language never
    puts on one side still has a likely place there.
    """
    shape = len(projective.sizes), len(classes.groups), 2
    size = math.prod(shape)
    inner, outer, counts = _sibling_pairs(projective, classes)
    language, member, side = np.unravel_index(np.arange(size), shape)
    group = classes.groups[member]
    levels_and_priors = (
        (group, 1),
        (2 * group + side, 30),
        (member, 10),
        (2 * (language * len(classes.relations) + group) + side, 5),
        (np.arange(size), 10),
    )
    distances = np.zeros(size)
    for level, prior in levels_and_priors:
        differ = level[inner] != level[outer]
        near, far, weight = level[inner[differ]], level[outer[differ]], counts[differ]
        lead, scores = (distances[outer] - distances[inner])[differ], np.zeros(level.max() + 1)
        for _ in range(_NEWTON_STEPS):  # damped, with the Hessian's diagonal
            error = expit(scores[near] - scores[far] - lead)
            slope, bend = weight * error, weight * (error * (1 - error) + 0.02)
            rise = np.bincount(far, slope, len(scores)) - np.bincount(near, slope, len(scores))
            curve = np.bincount(far, bend, len(scores)) + np.bincount(near, bend, len(scores))
            scores += 0.6 * (rise - prior * scores) / (curve + prior)
        distances += scores[level]
    return distances.reshape(shape).astype(np.float32)
