"""Simple imputers to measure against."""

import numpy as np

from typoscope.core.typology import MISSING, Typology
from typoscope.datasets.wals import siblings
from typoscope.imputation.counts import Counts, Mask, Values
from typoscope.imputation.evidence import ridge
from typoscope.imputation.kernels import Matrix, distances, same_groups


def most_frequent(table: Typology, cells: Mask) -> Values:
    counts = Counts(table.values)
    modes = [
        numbers[counts.priors[span].argmax()] if len(numbers) else MISSING
        for numbers, span in zip(counts.numbers, counts.spans, strict=True)
    ]
    return np.where(cells, modes, MISSING).astype(np.int16)


def kernel_ridge(table: Typology, asked: Typology, cells: Mask) -> Values:
    """A regression for each feature's centred one-hot values.

    The kernel adds shared ancestry, exp(-distance / 800 km), and the cosine and squared cosine of
    the other known values. A language is compared on the siblings of a feature only if it shows
    one, so the regression is not left leaning on values that are hidden.
    """
    counts, answers = Counts(table.values), np.full(cells.shape, MISSING, np.int16)
    own, theirs = counts.centred(table.values), counts.centred(asked.values)
    among, across = _context(table, table), _context(asked, table)
    for feature, group in enumerate(siblings(table.features)):
        examples, span = counts.examples(feature), counts.spans[feature]
        shows_sibling = (asked.values[:, group] != MISSING).any(axis=1)
        for some, unused in (
            (~shows_sibling, group),
            (shows_sibling, np.arange(len(group)) == feature),
        ):
            if len(examples) and len(rows := np.flatnonzero(cells[:, feature] & some)):
                used = ~unused[counts.owners]
                first, second = _unit(own[examples] * used), _unit(theirs[rows] * used)
                kernel = among[examples][:, examples] + _polynomial(first @ first.T)
                fit = (across[rows][:, examples] + _polynomial(second @ first.T)) @ ridge(
                    kernel, own[examples, span]
                )
                best = (counts.priors[span] + fit).argmax(axis=1)
                answers[rows, feature] = counts.numbers[feature][best]
    return answers


def _context(first: Typology, second: Typology) -> Matrix:
    genus, subfamily, family, _ = same_groups(first, second)
    kin = genus / 4 + (subfamily + family) / 8
    return np.asarray(kin + np.exp(-distances(first, second) / 800) / 2, np.float32)


def _unit(rows: Matrix) -> Matrix:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)


def _polynomial(cosines: Matrix) -> Matrix:
    return cosines * (1 + cosines) / 2
