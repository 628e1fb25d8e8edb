"""Directionalities, as the atlas measured them in text, and predicted where it has none."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import Lect
from typoscope.transfer.estimates import Dimension, Estimates, Matrix, Status
from typoscope.transfer.languages import Finder
from typoscope.transfer.metric import Pairs

# The others hardly vary between languages, or are too rare in a text to be measured well.
RELATIONS = {
    "nsubj": "a subject", "obj": "an object", "obl": "an oblique", "advmod": "an adverb",
    "aux": "an auxiliary", "cop": "a copula", "mark": "a subordinator",
    "advcl": "an adverbial clause", "ccomp": "a complement clause",
    "xcomp": "a complement clause with no subject", "case": "an adposition",
    "nmod": "a genitive or other noun modifier", "amod": "an adjective", "det": "a determiner",
    "acl": "a relative or other adnominal clause", "compound": "the modifier in a compound",
}  # fmt: skip

_KIN, _NOISE = 0.3, 0.2  # beside a weight of 1 for the same word order


@dataclass(frozen=True, eq=False)
class Measured:
    lects: list[Lect]
    values: Matrix  # [lects, RELATIONS], or NaN

    @classmethod
    def from_atlas(cls, finder: Finder) -> Self:
        """A language's texts are averaged by length, and its dialects' stand in if it has none."""
        from typoscope.prediction.atlas.table import SHIPPED_ATLAS, read_table

        atlas = read_table(SHIPPED_ATLAS)
        found = np.array([atlas[name].to_pylist() for name in RELATIONS], np.float32).T
        words = np.array(atlas["words"].to_pylist(), np.float32)
        own, pooled = defaultdict[Lect, list[int]](list), defaultdict[Lect, list[int]](list)
        for row, code in enumerate(atlas["iso639_3"].to_pylist()):
            if not np.isnan(found[row]).all() and (lect := finder.coded(code)):
                own[lect].append(row)
                pooled[finder.glottolog.language_of(lect)].append(row)
        texts, weights = pooled | own, words[:, None] * ~np.isnan(found)
        weighted = np.nan_to_num(found) * weights
        with np.errstate(invalid="ignore"):
            means = [weighted[r].sum(axis=0) / weights[r].sum(axis=0) for r in texts.values()]
        return cls(list(texts), np.array(means))

    def of(self, lects: Sequence[Lect], language_of: Callable[[Lect], Lect]) -> Matrix:
        """[lects, RELATIONS] A dialect with no text has its language's."""
        rows = {lect.id: row for row, lect in enumerate(self.lects)}
        chosen = [rows.get(lect.id, rows.get(language_of(lect).id, -1)) for lect in lects]
        return np.vstack([self.values, np.full((1, len(RELATIONS)), np.nan, np.float32)])[chosen]


def similarity(word_order: Estimates, family: Matrix, count: int) -> Matrix:
    """[the first `count` languages, languages] A kernel, which is 1 for a language and itself."""
    pairs = Pairs(word_order)
    norms = np.linalg.norm(np.hstack([pairs.means, pairs.deviations]), axis=1).clip(1e-9)
    agreement = (pairs.means[:count] / norms[:count, None]) @ (pairs.means.T / norms)
    kernel = (agreement**3 + _KIN * (1 - family)) / (1 + _KIN)
    np.fill_diagonal(kernel, 1)
    return kernel


def regress(kernel: Matrix, measured: Matrix) -> tuple[Matrix, Matrix]:
    """A Gaussian process's means and variances, for the languages after the measured ones."""
    count = len(measured)
    means, variances = np.zeros((2, kernel.shape[1] - count, measured.shape[1]), np.float32)
    patterns, groups = np.unique(~np.isnan(measured), axis=1, return_inverse=True)
    for group, known in enumerate(patterns.T):
        columns, rows = groups == group, np.flatnonzero(known)
        targets = measured[np.ix_(rows, columns)]
        centre, across = targets.mean(axis=0), kernel[rows, count:]
        inverse = np.linalg.inv(kernel[np.ix_(rows, rows)] + _NOISE * np.eye(len(rows)))
        duals = inverse @ (targets - centre)
        means[:, columns] = centre + across.T @ duals
        unexplained = 1 + _NOISE - (across * (inverse.astype(np.float32) @ across)).sum(axis=0)
        variances[:, columns] = np.outer(unexplained, ((targets - centre) * duals).mean(axis=0))
    means = means.clip(0, 1)
    return means, variances.clip(0, means * (1 - means))


def text_estimates(
    measured: Matrix, means: Matrix, variances: Matrix, spoken: NDArray[np.bool_]
) -> Estimates:
    has_text = ~np.isnan(measured)
    predicted = ~has_text & spoken[:, None]
    status = np.select(
        [has_text, predicted], [Status.MEASURED, Status.PREDICTED], Status.INAPPLICABLE
    )
    return Estimates(
        [Dimension(name, f"How often {what} follows its head") for name, what in RELATIONS.items()],
        np.arange(len(RELATIONS)),
        np.where(has_text, measured, means * predicted),
        status.astype(np.int8),
        variances * predicted,
        np.ones(len(RELATIONS), np.float32),
    )
