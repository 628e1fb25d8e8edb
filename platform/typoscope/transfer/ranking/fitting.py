"""Fit a ranker to a table of accuracies.

The model is partially linear, and is fitted as Robinson's is. The weights explain what is left of
each accuracy once the same source's results on similar targets have been taken off. The sources'
effects are then smoothed from what the weights leave over. Only the top of a ranking matters, so
this is repeated with more weight on the sources that the last pass ranked high.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, PositiveFloat

from typoscope.core.settings import Settings
from typoscope.transfer.ranking.ranker import PROPERTIES, TYPES, Comparison, Ranker, memberships
from typoscope.transfer.ranking.similarities import SIMILARITIES
from typoscope.transfer.ranking.summaries import Floats, View

_PASSES = 3
_PRIOR_TARGETS = 0.3  # the weight of the average target in each type's effects
_PENALTY = 10  # a light ridge on the weights of standardised similarities
_LEAST_ATTENTION, _TINY = 1e-6, 1e-9


class RankerSettings(Settings):
    temperature: PositiveFloat = 5
    """In points. A source that is ranked this far below a target's best counts 1/e as much."""
    locality: NonNegativeFloat = 3
    """How fast a target's say in a type's effects falls with each trait in which it differs."""
    standardise: bool = False
    """Whether to give every target's accuracies the same spread."""
    shrinkage: float = Field(0, ge=0, le=1)
    """The share of each source's own record that is taken to be chance."""


@dataclass(frozen=True, eq=False)
class _Training:
    values: Floats  # [the accuracy and then each similarity, targets, sources], or 0
    known: NDArray[np.bool_]  # [targets, sources]
    traits: Floats  # [targets, TRAITS]
    importance: Floats  # [targets]


def fit_ranker(
    comparison: Comparison,
    accuracies: Floats,
    families: Sequence[str],
    views: Collection[View],
    grid: Sequence[RankerSettings],
) -> Ranker:
    """The mean of the rankers with these settings: the targets are too few to choose among them.

    `accuracies` [targets, sources] are NaN where unknown or held out. Only the similarities that
    `views` allow are used. A family of n targets counts as √n.
    """
    from scipy.optimize import nnls

    used = np.array([view is None or view in views for _, view in SIMILARITIES.values()])
    values = np.concatenate([accuracies[None], comparison.similarities.transpose(2, 0, 1)[used]])
    known = ~np.isnan(values).any(axis=0)
    rows = known.sum(axis=1) > 1
    weights, seen = np.zeros(len(used)), known[rows].any(axis=0)
    if not rows.any():
        return Ranker(weights, np.zeros((len(TYPES), len(PROPERTIES))), {})
    _, members, sizes = np.unique(np.array(families)[rows], return_inverse=True, return_counts=True)
    cells, importance = np.where(known, values, 0)[:, rows][:, :, seen], 1 / np.sqrt(sizes[members])
    training = _Training(cells, known[np.ix_(rows, seen)], comparison.traits[rows], importance)
    properties = comparison.properties[seen] - comparison.properties[seen].mean(axis=0)
    fits = []
    for settings in grid:
        fitted, effects = _weights_and_effects(training, settings)
        slopes = np.array([nnls(properties, effect)[0] for effect in effects])
        own = (1 - settings.shrinkage) * (effects.T - properties @ slopes.T)
        fits.append((fitted, slopes, own))
    weights[used], slopes, records = (np.mean(part, axis=0) for part in zip(*fits, strict=True))
    keys = np.array(comparison.keys)[seen].tolist()
    return Ranker(weights, slopes, dict(zip(keys, records, strict=True)))


def _weights_and_effects(training: _Training, settings: RankerSettings) -> tuple[Floats, Floats]:
    """[similarities] and [types, sources]"""
    known, importance, given = training.known, training.importance, training.values.copy()
    attention: Floats = known.astype(float)  # [targets, sources]

    def mean(cells: Floats) -> Floats:
        """[..., targets, 1] Over each target's sources."""
        return ((cells * attention).sum(axis=-1) / attention.sum(axis=-1))[..., None]

    if settings.standardise:
        spreads = np.sqrt(mean((given[0] - mean(given[0])) ** 2)) + _TINY
        given[0] *= spreads.mean() / spreads
    nearness = np.exp(-settings.locality * abs(TYPES[:, None] - training.traits).sum(axis=2))
    kernel = importance * (nearness + _PRIOR_TARGETS / importance.sum())  # [types, targets]
    membership, smoothed = memberships(training.traits), np.zeros((len(given), 1, 1))
    for _ in range(_PASSES):
        values = given - mean(given - smoothed)  # A target's own level is of no interest.
        sums, counts = kernel @ (values * attention), kernel @ attention
        effects = sums / counts  # [values, types, sources]
        smoothed = membership @ effects
        # The same without each target's own results.
        own = kernel[:, :, None] * attention  # [types, targets, sources]
        shares = membership.T[:, :, None] / (counts[:, None] - own + _TINY)
        others = np.einsum("vks,kts->vts", sums, shares) - values * (own * shares).sum(axis=0)
        surprises = values - others
        roots = np.sqrt(attention * (importance / importance.mean())[:, None])
        weights = _non_negative_ridge(((surprises - mean(surprises)) * roots)[:, known])
        scores = np.where(known, others[0] + np.tensordot(weights, surprises[1:], 1), -np.inf)
        attention = np.exp((scores - scores.max(axis=1, keepdims=True)) / settings.temperature)
        attention += _LEAST_ATTENTION * known
        attention *= (known.sum(axis=1) / attention.sum(axis=1))[:, None]
    left = effects[0] - np.tensordot(weights, effects[1:], 1)
    return weights, left - left.mean(axis=1, keepdims=True)


def _non_negative_ridge(columns: Floats) -> Floats:
    """The first of `columns` [1 + inputs, cases] from the others. Likeness can only help."""
    from scipy.optimize import nnls

    wanted, inputs = columns[0], columns[1:]
    scales = np.sqrt((inputs**2).mean(axis=1)) + _TINY
    design = np.vstack([inputs.T / scales, np.sqrt(_PENALTY) * np.eye(len(inputs))])
    return nnls(design, np.append(wanted, np.zeros(len(inputs))))[0] / scales
