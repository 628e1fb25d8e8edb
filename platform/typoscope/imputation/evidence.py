"""What a table says for each value of a feature, in a language that is not among its examples.

A language's context is its descent, place and vector. A kernel regression on context predicts
every feature. Two more also compare the languages' other features, with and without the feature's
siblings. Where one of those is missing its prediction stands in, so that a regression never sees
which are missing. Beside these are the votes of kin and neighbours, and implications.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import MISSING, Typology
from typoscope.datasets.wals import chapters, siblings
from typoscope.formats.model_files import Arrays
from typoscope.imputation.counts import Counts, Indices, Mask, Values
from typoscope.imputation.kernels import Kernels, Matrix, bandwidth_of, distances
from typoscope.imputation.settings import ImputerSettings

_FLOOR = 0.02  # A regression's output is no probability, and may be negative.
_PREDICTORS = 32  # the most other features that a regression compares
_STRONG = 0.25  # an association


class Context(NamedTuple):
    """That of some languages, against the table's."""

    kernel: Matrix  # [the table's languages, languages]
    predicted: Matrix  # [languages, columns], less the priors
    votes: Matrix  # [neighbourhoods, languages, columns]


class _Predictors(NamedTuple):
    columns: Indices
    scales: Matrix  # [columns]


@dataclass(frozen=True, eq=False)
class Evidence:
    table: Typology
    vectors: Matrix  # [the table's languages, dimensions], of length 1, or 0 if it has none
    settings: ImputerSettings
    counts: Counts
    arrays: Arrays

    @classmethod
    def fit(
        cls,
        table: Typology,
        vectors: Matrix,
        settings: ImputerSettings,
        advance: Callable[[int], None],
    ) -> Self:
        counts, bandwidth = Counts(table.values), bandwidth_of(distances(table, table))
        context = Kernels.between(table, vectors, bandwidth, table, vectors).kernel(settings)
        centred, weights = counts.centred(table.values), np.zeros((3, *counts.marks.shape), "f4")
        features = [(n, counts.examples(n), span) for n, span in enumerate(counts.spans)]
        for _, rows, span in features:
            weights[0, rows, span] = ridge(context[rows][:, rows], centred[rows, span])
        profiles = np.where(counts.known[:, counts.owners], centred, context @ weights[0])
        arrays: dict[str, NDArray[Any]] = {
            "reach": bandwidth,
            "profiles": profiles.astype(np.float16),
            "associations": counts.associations,
            "siblings": _siblings(table, counts),
        }
        evidence = cls(table, vectors, settings, counts, arrays)
        for feature, rows, span in features:
            among = context[rows][:, rows]
            for n, predictors in enumerate(evidence._predictors(feature), start=1):
                own = evidence._profiles(rows, predictors)
                kernel = evidence._kernel(own, own, among)
                weights[n, rows, span] = ridge(kernel, centred[rows, span])
            advance(1)
        # Only an example has weights.
        arrays["weights"] = np.ascontiguousarray(weights[:, counts.known[:, counts.owners]])
        return evidence

    def context(self, asked: Typology, vectors: Matrix) -> Context:
        kernels = Kernels.between(self.table, self.vectors, self.arrays["reach"], asked, vectors)
        kernel = kernels.kernel(self.settings)
        votes = np.array([weights.T @ self.counts.marks for weights in kernels.neighbourhoods()])
        return Context(kernel, kernel.T @ self._weights[0], votes)

    def about(self, feature: int, context: Context, rows: Indices, shown: Values) -> Matrix:
        """[rows, the feature's values, kinds] For these rows of `context`, with `shown` values."""
        counts, span = self.counts, self.counts.spans[feature]
        examples, prior = counts.examples(feature), counts.priors[span]
        weights, targets = self._weights[:, examples, span], counts.marks[examples, span] - prior
        known, associations = shown != MISSING, self.arrays["associations"][feature]
        of_siblings = associations * self.arrays["siblings"][feature]
        apart = self._regress(feature, 1, context, rows, shown)
        fits = [context.predicted[rows, span], apart, apart.copy()]
        # The last regression is for the languages that show a sibling.
        if len(some := np.flatnonzero(known @ of_siblings)):
            fits[2][some] = self._regress(feature, 2, context, rows[some], shown[some])
        kinds = [np.log((prior + fit).clip(0) + _FLOOR) for fit in reversed(fits)]
        kinds += [4 * (prior + fit) for fit in fits]
        kinds += [np.log(prior), np.log(len(examples)) - 5]
        # A weight is also a residual, so this is the share of variance that is left as noise.
        kinds += [*(4 * ((weights * targets).sum(axis=(1, 2)) / (np.square(targets).sum() + 1)))]
        for strengths in (associations - of_siblings, of_siblings):
            squares = np.square(strengths)
            kinds += [np.log(known @ squares + 1e-3)[:, None] / 2, np.log(squares.sum() + 1e-3) / 2]
        for votes in context.votes[:, :, span][:, rows]:
            total = votes.sum(axis=1, keepdims=True)
            kinds += [np.log((votes + prior) / (total + 1) / prior), np.log1p(total) / 2]
        kinds += self._implications(feature, shown)
        found = np.empty((len(rows), len(prior), len(kinds)), np.float32)
        for n, kind in enumerate(kinds):
            found[..., n] = kind
        return found

    @cached_property
    def _weights(self) -> Matrix:
        """[regressions, the table's languages, columns]"""
        weights = np.zeros((3, *self.counts.marks.shape), np.float32)
        weights[:, self.counts.known[:, self.counts.owners]] = self.arrays["weights"]
        return weights

    @cached_property
    def _all_profiles(self) -> Matrix:
        """[columns, the table's languages] Values or else predictions, less the priors."""
        return np.ascontiguousarray(self.arrays["profiles"].T, np.float32)

    def _regress(
        self, feature: int, regression: int, context: Context, rows: Indices, shown: Values
    ) -> Matrix:
        counts, predictors = self.counts, self._predictors(feature)[regression - 1]
        columns, examples = predictors.columns, counts.examples(feature)
        profiles = predictors.scales * np.where(
            (shown != MISSING)[:, counts.owners[columns]],
            counts.one_hot(shown, columns) - counts.priors[columns],
            context.predicted[rows][:, columns],
        )
        theirs = self._profiles(examples, predictors)
        kernel = self._kernel(theirs, profiles, context.kernel[examples].take(rows, axis=1))
        return kernel.T @ self._weights[regression, examples, counts.spans[feature]]

    def _predictors(self, feature: int) -> list[_Predictors]:
        """The features most associated with this one: without its siblings, then with any."""
        associations = self.arrays["associations"][feature]
        apart = associations * ~self.arrays["siblings"][feature]
        found = []
        for strengths in [apart] if np.array_equal(apart, associations) else [apart, associations]:
            columns = self._strongest(strengths, _PREDICTORS)
            emphasis = (5 * strengths[self.counts.owners[columns]]) ** (1.7 * self.settings.focus)
            found.append(_Predictors(columns, np.sqrt(0.2 * emphasis)))
        return found

    def _strongest(self, strengths: Matrix, count: int) -> Indices:
        """The columns of the features of greatest strength."""
        chosen = np.zeros(len(strengths), bool)
        chosen[np.argsort(-strengths, kind="stable")[:count]] = True
        return np.flatnonzero((chosen & (strengths > 0))[self.counts.owners])

    def _profiles(self, rows: Indices, predictors: _Predictors) -> Matrix:
        return self._all_profiles[predictors.columns].take(rows, axis=1).T * predictors.scales

    def _kernel(self, first: Matrix, second: Matrix, context: Matrix) -> Matrix:
        """Of context, of two sets of profiles, and of their product."""
        weight, linear = self.settings.features, first @ second.T
        lengths = [2.5 * np.square(profiles).sum(axis=1) for profiles in (first, second)]
        # In place, because these are the largest arrays.
        kernel = 5 * linear
        kernel -= lengths[0][:, None]
        kernel -= lengths[1]
        np.exp(kernel, out=kernel)
        kernel *= 0.8 * weight
        kernel += context
        linear *= (0.6 * weight) * (linear + 4 * context + 2)
        kernel += linear
        return kernel

    def _implications(self, feature: int, shown: Values) -> list[Matrix]:
        """Summaries of p(value | another feature's value), over the features that are shown."""
        counts, span = self.counts, self.counts.spans[feature]
        associations, prior = self.arrays["associations"][feature], counts.priors[span]
        columns = self._strongest(associations, 2 * _PREDICTORS)
        together = counts.together[columns, span]
        totals, marks = together.sum(axis=1, keepdims=True), counts.one_hot(shown, columns)
        conditionals = (together + 2 * prior) / (totals + 2)
        ratios = np.log(conditionals / prior)
        information = (conditionals * ratios).sum(axis=1, keepdims=True) * totals / (totals + 10)
        # High powers of small numbers would be subnormal, which is slow.
        information, conditionals = information.clip(1e-4), conditionals.clip(1e-3)
        number = marks.sum(axis=1, keepdims=True) + 1
        # Sums of powers are smooth maxima, which one product of matrices gives for every language.
        kinds = [np.log1p(marks @ np.exp(power * ratios)) / 4 for power in (4, -4)]
        kinds += [3 * (marks @ conditionals**8) ** (1 / 8), 2 * (marks @ information**4) ** (1 / 4)]
        strengths = associations[counts.owners[columns], None]
        for weights, least in ((information, 1e-2), (information**3, 1e-5), (strengths**2, 1e-3)):
            kinds.append(marks @ (weights * ratios) / (marks @ weights + least))
        return [*kinds, marks @ ratios / np.sqrt(number), np.log(number) - 2]


def _siblings(table: Typology, counts: Counts) -> Mask:
    """WALS's own, and for a feature from elsewhere, those that nearly give its value away."""
    foreign = chapters(table.features)[:, None] < 0
    found: Mask = siblings(table.features) | (foreign & (counts.associations >= _STRONG))
    return found


def ridge(kernel: Matrix, targets: Matrix) -> Matrix:
    """The weights of a kernel regression with noise of 1."""
    from scipy.linalg import lu_factor, lu_solve  # NumPy would solve in double precision.

    noisy = kernel + np.eye(len(kernel), dtype=np.float32)
    weights: Matrix = lu_solve(lu_factor(noisy.T, overwrite_a=True), targets)
    return weights
