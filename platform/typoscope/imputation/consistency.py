"""Choose values that agree with what is known and with each other."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import MISSING, Feature
from typoscope.datasets.wals import PARENTS
from typoscope.imputation.constraints import Constraint
from typoscope.imputation.counts import Counts, Indices, Mask, Values

Probabilities = NDArray[np.float64]  # [languages, columns], or [languages, one feature's values]
Scores = NDArray[np.float64]

# Log scores for breaking a constraint, by unit of its support, and for changing a settled value.
_BROKEN, _FIXED = -4, -1e6
_CERTAIN = 300  # More support than this could leave no value any probability.
_PLAUSIBLE = 0.05  # A sub-map is left out sooner than be given a value less likely than this.
_APPLIES = 1 / 4  # A sub-map is for a value of its parent if this share of such languages have it.
_LEAD = 1e-3  # of a chosen value over any that it has overtaken


class Consistency:
    def __init__(
        self, features: Sequence[Feature], counts: Counts, constraints: Sequence[Constraint]
    ) -> None:
        self._counts, self._constraints = counts, constraints
        # Each feature's constraints, turned so that it comes first.
        self._of = defaultdict[int, list[Constraint]](list)
        for members, support, _ in constraints:
            for axis, feature in enumerate(members):
                others = members[:axis] + members[axis + 1 :]
                self._of[feature].append(Constraint(others, np.moveaxis(support, axis, 0)))
        columns = {feature.id: column for column, feature in enumerate(features)}
        self._parents = {
            column: columns[PARENTS[key]]
            for key, column in columns.items()
            if PARENTS.get(key) in columns
        }

    def contradictions(self, values: Values) -> Indices:
        """[languages] The number of constraints that each breaks."""
        places, broken = self._places(values), np.zeros(len(values), np.int64)
        for members, support, _ in self._constraints:
            theirs = places[:, members]
            broken += (theirs != MISSING).all(axis=1) & (support[*theirs.T] > 0)
        return broken

    def given(self, probabilities: Probabilities, values: Values) -> Probabilities:
        """Make derived features follow their sources, and all but rule out what known values do."""
        places, spans, result = self._places(values), self._counts.spans, probabilities.copy()
        for members, support, derives in self._constraints:
            if derives:
                self._derive(members, support, places, result)
        for feature in self._of:
            rows = np.flatnonzero(result[:, spans[feature]].any(axis=1))
            # The probability of seeing no language with both values, had they been independent.
            against = self._against(feature, places[rows]).clip(max=_CERTAIN)
            distributions = result[rows, spans[feature]] * np.exp(-against)
            result[rows, spans[feature]] = distributions / distributions.sum(axis=1, keepdims=True)
        return result

    def choose(self, probabilities: Probabilities, values: Values, gaps: Mask) -> Values:
        """Fill the gaps, bar those of sub-maps that the other values leave no room for.

        Each feature gets its likeliest value unless that clashes with another's. Features are
        settled in turn, the best attested first, and a sub-map has no say in the others.
        """
        counts, places = self._counts, self._places(values)
        order = np.argsort(-counts.known.sum(axis=0), kind="stable").tolist()
        main = [f for f in order if f not in self._parents and gaps[:, f].any()]
        scores, unsettled = _FIXED * (1 - counts.one_hot(values)).astype(float), gaps.copy()
        for feature in main:
            rows, span = np.flatnonzero(gaps[:, feature]), counts.spans[feature]
            scores[rows, span] = self._scores(feature, probabilities[rows, span], places[rows])
        for feature in main:
            rows = np.flatnonzero(gaps[:, feature])
            places[rows, feature] = scores[rows, counts.spans[feature]].argmax(axis=1)
        for feature in main:
            self._settle(feature, scores, places, unsettled)
        for feature in self._parents:
            if len(rows := np.flatnonzero(gaps[:, feature])):
                distributions = probabilities[rows, counts.spans[feature]]
                places[rows, feature] = self._sub_map(feature, distributions, places[rows])
        chosen = values.copy()
        for feature, numbers in enumerate(counts.numbers):
            rows = np.flatnonzero(gaps[:, feature] & (places[:, feature] != MISSING))
            chosen[rows, feature] = numbers[places[rows, feature]]
        return chosen

    def _places(self, values: Values) -> Indices:
        """Each value's index among its feature's, or MISSING if the table has no example of it."""
        places, counts = np.full(values.shape, MISSING), self._counts
        rows, columns = np.nonzero(counts.one_hot(values))
        features = counts.owners[columns]
        places[rows, features] = columns - np.searchsorted(counts.owners, features)
        return places

    def _derive(
        self, members: tuple[int, ...], support: Scores, places: Indices, result: Probabilities
    ) -> None:
        """Where one source is known. Two unknown ones are correlated, and cannot be multiplied."""
        *sources, derived = (result[:, self._counts.spans[feature]] for feature in members)
        first, second = (
            distributions + (places[:, [feature]] == np.arange(distributions.shape[1]))
            for distributions, feature in zip(sources, members, strict=False)
        )
        rows = (places[:, members[:2]] != MISSING).any(axis=1)
        rows &= first.any(axis=1) & second.any(axis=1) & derived.any(axis=1)
        function = (support == 0) / (support == 0).sum(axis=2, keepdims=True)
        derived[rows] = np.einsum("la,lb,abc->lc", first[rows], second[rows], function)

    def _against(self, feature: int, places: Indices) -> Scores:
        """[languages, values] The support of the constraints that each value would break."""
        against = np.zeros((len(places), len(self._counts.numbers[feature])))
        for others, support, _ in self._of.get(feature, ()):
            theirs = places[:, others]
            rows = np.flatnonzero((theirs != MISSING).all(axis=1))
            against[rows] += support[:, *theirs[rows].T].T
        return against

    def _scores(self, feature: int, distributions: Probabilities, places: Indices) -> Scores:
        return np.log(distributions.clip(1e-300)) + _BROKEN * self._against(feature, places)

    def _settle(self, feature: int, scores: Scores, places: Indices, unsettled: Mask) -> None:
        """Fix a feature at its best value, counting what the unsettled ones would lose by it."""
        spans, constraints = self._counts.spans, self._of.get(feature, [])
        rows = np.flatnonzero(unsettled[:, feature])
        against = self._against(feature, places[rows])
        if len(disputed := rows[against[np.arange(len(rows)), places[rows, feature]] > 0]):
            totals = scores[disputed, spans[feature]]
            for others, support, _ in constraints:
                bound = (places[np.ix_(disputed, others)] != MISSING).all(axis=1)
                if len(others) == 1:  # What a settled one rules out is in the scores already.
                    bound &= unsettled[disputed, others[0]]
                joint = _BROKEN * support[None]
                for other in reversed(others):
                    theirs = scores[disputed[bound], spans[other]]
                    joint = joint + np.expand_dims(theirs, tuple(range(1, joint.ndim - 1)))
                    joint = joint.max(axis=-1)
                totals[bound] += joint
            places[disputed, feature] = totals.argmax(axis=1)
        chosen, unsettled[:, feature] = places[rows, feature], False
        scores[rows, spans[feature]] = _FIXED * (np.arange(against.shape[1]) != chosen[:, None])
        for others, support, _ in constraints:
            if len(others) == 1:
                scores[rows, spans[others[0]]] += _BROKEN * support[chosen]

    def _sub_map(self, feature: int, distributions: Probabilities, places: Indices) -> Indices:
        """The likeliest value that breaks no constraint, if the sub-map applies; else MISSING."""
        counts, parent = self._counts, self._parents[feature]
        marks = counts.marks[:, counts.spans[parent]]
        shares = marks[counts.examples(feature)].sum(axis=0) / (marks.sum(axis=0) + 1)
        applies = np.isin(places[:, parent], np.flatnonzero(shares >= _APPLIES))
        allowed = distributions * (self._against(feature, places) == 0)
        applies &= allowed.max(axis=1) >= _PLAUSIBLE
        return np.where(applies, allowed.argmax(axis=1), MISSING)


def promote(probabilities: Probabilities, chosen: Indices) -> Probabilities:
    """The nearest distributions in which the chosen values are the likeliest.

    The chosen value shares equally with those above it. Conditioning on the other choices instead
    would make a guess that follows from a guess look certain.
    """
    result = probabilities.copy()
    rows = np.flatnonzero(probabilities.argmax(axis=1) != chosen)
    others, own = result[rows], result[rows, chosen[rows]]
    others[np.arange(len(rows)), chosen[rows]] = 0
    sums = np.cumsum(-np.sort(-others, axis=1), axis=1) + own[:, None]
    level = (sums / np.arange(2, others.shape[1] + 2)).max(axis=1, keepdims=True)
    result[rows] = np.minimum(others, level * (1 - _LEAD))
    result[rows, chosen[rows]] = 1 - result[rows].sum(axis=1)
    return result
