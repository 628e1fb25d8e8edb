"""What a language's kin and neighbours say of each value, whatever its own values are."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from typoscope.core.typology import Typology
from typoscope.imputation.counts import Counts, Indices, Mask, Matrix
from typoscope.imputation.descent import Trees, clade_of
from typoscope.imputation.geography import distances, falling
from typoscope.imputation.kriging import Kriging
from typoscope.imputation.settings import ImputerSettings

_NEAR, _FAR = 300, 1200  # the km over which a vote's weight falls by a factor of e
_LEANING = 20  # the penalty on a feature's own weights for its witnesses


class Context(NamedTuple):
    """The witnesses are the family tree, and the votes of near neighbours and of far ones."""

    shares: Matrix  # [witnesses, columns, languages], less the priors
    weights: Matrix  # [witnesses, features, languages], the log of how much each has seen
    kriged: Matrix  # [columns, languages], less the priors, or NaN; only for missing values

    def select(self, rows: Indices) -> "Context":
        return Context(*(part.take(rows, axis=-1) for part in self))

    def mean(self, counts: Counts, blend: Matrix) -> Matrix:
        """[columns, languages] The witnesses' shares, weighed as `fit_blend` says."""
        trust = np.tanh(self.weights[0])
        mean = np.zeros(self.shares.shape[1:], np.float32)
        for share, (fixed, varying) in zip(self.shares, blend[..., None], strict=True):
            mean += share * (fixed + varying * trust).take(counts.owners, axis=0)
        return mean


def fit_blend(context: Context, counts: Counts, sources: Iterable[slice]) -> Matrix:
    """[witnesses, 2, features] Each one's weight, and its change with how much the tree has seen.

    `context` is that of the table's own languages. A feature's weights lean towards its source's.
    """
    size, features = 2 * len(context.shares), len(counts.spans)
    grams, sums = np.zeros((features, size, size)), np.zeros((features, size, 1))
    for feature, span in enumerate(counts.spans):
        rows = counts.examples(feature)
        shares, trust = context.shares[:, span, rows], np.tanh(context.weights[0, feature, rows])
        inputs = np.stack([shares, shares * trust], axis=1).reshape(size, -1)
        grams[feature] = inputs @ inputs.T
        sums[feature, :, 0] = inputs @ (counts.marks[rows, span] - counts.priors[span]).T.ravel()
    blend = np.zeros_like(sums)
    for own in sources:
        pooled = np.linalg.solve(grams[own].sum(axis=0) + np.eye(size), sums[own].sum(axis=0))
        blend[own] = np.linalg.solve(
            grams[own] + _LEANING * np.eye(size), sums[own] + _LEANING * pooled
        )
    return np.ascontiguousarray(blend.T.reshape(-1, 2, features), np.float32)


@dataclass(frozen=True, eq=False)
class Witnesses:
    table: Typology
    counts: Counts
    settings: ImputerSettings

    def about(self, asked: Typology, wanted: Mask) -> Context:
        """A lect with the ID of one of the table's is that one, and is no witness to itself.

        `wanted` [languages, features] says what to krige.
        """
        selves = np.array([self._rows.get(lect.id, -1) for lect in asked.lects], np.int64)
        shares = np.zeros((3, len(self.counts.owners), len(selves)), np.float32)
        weights = np.zeros((3, len(self.counts.spans), len(selves)), np.float32)
        means, variances = self._trees.posterior(asked.lects, selves)
        shares[0], weights[0] = means.T, -2 * np.log(variances.T.clip(0) + 0.1)
        km = distances(self.table.lects, asked.lects)
        km[selves[selves >= 0], np.flatnonzero(selves >= 0)] = np.inf
        for rows, features, columns, centred, known in self._sources:
            own = km[rows]
            kernels = falling(own, _NEAR), falling(own, _FAR) * self._shares_of_family[rows, None]
            for n, kernel in enumerate(kernels, start=1):
                totals = 2 * self.settings.geography * (known @ kernel)
                scales = 2 * self.settings.geography / (totals + 1)
                owners = self.counts.owners[columns] - features.start
                shares[n, columns] = (centred @ kernel) * scales[owners]
                weights[n, features] = np.log1p(totals) / 2
        return Context(shares, weights, self._kriging.predict(asked, wanted))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {lect.id: row for row, lect in enumerate(self.table.lects)}

    @cached_property
    def _trees(self) -> Trees:
        return Trees(self.table.lects, self.counts, 2.8 * self.settings.kinship)

    @cached_property
    def _kriging(self) -> Kriging:
        return Kriging(self.table, self.counts, self._trees, self.settings)

    @cached_property
    def _shares_of_family(self) -> Matrix:
        """The many languages of one family say less of a region than as many isolates."""
        families = [clade_of(lect)[:1] or (lect.id,) for lect in self.table.lects]
        sizes = Counter(families)
        return np.array([sizes[family] ** -0.6 for family in families], np.float32)

    @cached_property
    def _sources(self) -> list[tuple[Indices, slice, slice, Matrix, Matrix]]:
        """Each source's rows, features and columns, and its centred values and where it has any."""
        counts, found = self.counts, []
        for features in self.table.sources.values():
            rows = np.flatnonzero(counts.known[:, features].any(axis=1))
            columns = counts.columns(features)
            known = counts.known[rows].take(counts.owners[columns], axis=1)
            centred = (counts.marks[rows, columns] - counts.priors[columns]) * known
            if len(rows):
                seen = counts.known[rows, features].T.astype(np.float32)
                found.append((rows, features, columns, centred.T, seen))
        return found
