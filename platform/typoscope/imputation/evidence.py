"""What speaks for each value of a feature: the context, the language's residuals, implications."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from typoscope.core.typology import MISSING, Typology
from typoscope.datasets.wals import chapters, siblings
from typoscope.formats.model_files import Arrays
from typoscope.imputation.context import Context, Witnesses, fit_blend
from typoscope.imputation.counts import Counts, Indices, Mask, Matrix, Values
from typoscope.imputation.residuals import Residuals
from typoscope.imputation.settings import ImputerSettings

_FLOOR = 0.02  # A regression's output is no probability, and may be negative.
_IMPLYING = 64  # the most other features whose implications count
_STRONG = 0.25  # an association
_CHUNK = 1024  # languages at a time, which bounds memory


@dataclass(frozen=True, eq=False)
class Evidence:
    witnesses: Witnesses
    arrays: Arrays

    @classmethod
    def fit(cls, table: Typology, vectors: Matrix, settings: ImputerSettings) -> Self:
        witnesses = Witnesses(table, counts := Counts(table.values), settings)
        nothing = np.zeros_like(counts.known)
        parts = [
            witnesses.about(table.select(rows), nothing[rows]) for rows in chunks(len(vectors))
        ]
        context = Context(*(np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)))
        mean = context.mean(counts, blend := fit_blend(context, counts, table.sources.values()))
        residuals = Residuals.fit(counts, mean, vectors, _siblings(table, counts), settings)
        centred = (counts.marks - counts.priors).T * (known := counts.known.T[counts.owners])
        left, whole = (np.square(part).sum(axis=1) for part in (centred - mean * known, centred))
        unexplained = counts.by_feature(left) / (counts.by_feature(whole) + 1)
        return cls(witnesses, {**residuals.arrays, "blend": blend, "unexplained": unexplained})

    @property
    def counts(self) -> Counts:
        return self.witnesses.counts

    def about(
        self, context: Context, shown: Values, vectors: Matrix, cells: Mask
    ) -> Iterator[tuple[int, Indices, Matrix]]:
        """Each feature with some of the `cells`, their rows, and [kinds, its values, rows]."""
        counts, known = self.counts, shown != MISSING
        marks = np.ascontiguousarray(counts.one_hot(shown).T)
        mean = context.mean(counts, self.arrays["blend"])
        residuals = self._residuals.predict(marks, known, mean, vectors)
        means = np.array([mean, np.where(np.isnan(context.kriged), mean, context.kriged)])
        squares = np.square(self._associations)
        of_siblings = squares * self.arrays["siblings"]
        strengths = np.array([squares - of_siblings, of_siblings])
        examples = counts.known.sum(axis=0)
        in_view = strengths @ known.T.astype(np.float32)  # [2, features, languages]
        for feature in np.flatnonzero(cells.any(axis=0)).tolist():
            rows, span = np.flatnonzero(cells[:, feature]), counts.spans[feature]
            prior, seen = counts.priors[span, None], in_view[:, feature].take(rows, axis=1)
            plain, kriged = prior + means[:, span].take(rows, axis=2)
            conditioned, apart, together = (
                0.3 * plain + 0.7 * kriged + residuals[:, span].take(rows, axis=2)
            )
            # The regression with siblings is for the languages that show one.
            fits = np.array(
                [np.where(seen[1] > 0, together, apart), apart, conditioned, plain, kriged]
            )
            shares = prior + context.shares[:, span].take(rows, axis=2)
            kinds = [
                *np.log(fits.clip(0) + _FLOOR),
                *4 * fits,
                *np.log(shares.clip(0.003) / prior.clip(0.003)),
                *context.weights[:, feature].take(rows, axis=1),
                *np.log(seen + 1e-3) / 2,
                *np.log(strengths[:, feature].sum(axis=1) + 1e-3) / 2,
                np.log(prior),
                np.log(examples[feature]) - 5,
                4 * self.arrays["unexplained"][feature] - 3,
                *self._implications(feature, marks, rows),
            ]
            found = np.empty((len(kinds), len(prior), len(rows)), np.float32)
            for n, kind in enumerate(kinds):
                found[n] = kind
            yield feature, rows, found

    @cached_property
    def _residuals(self) -> Residuals:
        return Residuals(self.counts, self.arrays)

    @cached_property
    def _associations(self) -> Matrix:
        return self.arrays["associations"].astype(np.float32)

    def _implications(self, feature: int, marks: Matrix, rows: Indices) -> list[Matrix]:
        """Summaries of p(value | another feature's value), over the features that are shown."""
        counts, span = self.counts, self.counts.spans[feature]
        associations, prior = self._associations[feature].copy(), counts.priors[span, None]
        associations[np.argsort(-associations, kind="stable")[_IMPLYING:]] = 0
        columns = np.flatnonzero(associations[counts.owners])
        together, strengths = counts.together[span, columns], associations[counts.owners[columns]]
        totals = together.sum(axis=0)
        conditionals = (together + 2 * prior) / (totals + 2)
        ratios = np.log(conditionals / prior)
        information = (conditionals * ratios).sum(axis=0) * totals / (totals + 10)
        # High powers of small numbers would be subnormal, which is slow.
        information, conditionals = information.clip(1e-4), conditionals.clip(1e-3)
        weights = np.array([information, information**3, strengths**2, np.ones_like(strengths)])
        # Sums of powers are smooth maxima, which one product of matrices gives for every language.
        terms = [
            np.exp(4 * ratios),
            np.exp(-4 * ratios),
            conditionals**8,
            *weights[:, None] * ratios,
        ]
        sums = np.vstack([information**4, weights, *terms]) @ marks[columns].take(rows, axis=1)
        best, totals = sums[0], sums[1:5]
        most, least, surest, *weighted = sums[5:].reshape(len(terms), len(prior), len(rows))
        return [
            *(np.log1p(most) / 4, np.log1p(least) / 4, 3 * surest**0.125, 2 * best**0.25),
            *(weighted[n] / (totals[n] + floor) for n, floor in enumerate((1e-2, 1e-5, 1e-3))),
            *(weighted[3] / np.sqrt(totals[3] + 1), np.log(totals[3] + 1) - 2),
        ]


def chunks(size: int) -> list[Indices]:
    return [np.arange(start, min(start + _CHUNK, size)) for start in range(0, size, _CHUNK)]


def _siblings(table: Typology, counts: Counts) -> Mask:
    """WALS's own, and for any other feature, those of its source that nearly give it away."""
    sources = np.array([feature.source for feature in table.features])
    telling = (counts.associations >= _STRONG) & (sources[:, None] == sources)
    found: Mask = siblings(table.features) | (telling & (chapters(table.features)[:, None] < 0))
    return found
