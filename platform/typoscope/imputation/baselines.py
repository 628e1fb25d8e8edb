"""Simple imputers to measure against. Each guesses some cells of `asked` from a table."""

from collections.abc import Callable

import numpy as np

from typoscope.core.typology import MISSING, Lect, Typology
from typoscope.datasets.wals import siblings
from typoscope.imputation.counts import Counts, Mask, Matrix, Values
from typoscope.imputation.descent import Clade, shared_clades
from typoscope.imputation.geography import distances

_NEIGHBOURS = 15
_ROUNDS, _SHRINKAGE = 40, 0.1  # SoftImpute's; the second is a share of the first singular value


def most_frequent(table: Typology, _: Typology, cells: Mask) -> Values:
    counts = Counts(table.values)
    return _likeliest(counts, np.zeros((1, len(counts.owners)), np.float32), cells)


def kernel_ridge(table: Typology, asked: Typology, cells: Mask) -> Values:
    """A regression for each feature's centred one-hot values.

    The kernel adds shared ancestry, exp(-distance / 800 km), and the cosine and squared cosine of
    the other known values. A language is compared on the siblings of a feature only if it shows
    one, and on values only if any language shows some, so that the regression is not left leaning
    on values that are hidden.
    """
    from scipy.linalg.lapack import sposv

    counts = Counts(table.values)
    own, theirs = counts.centred(table.values), counts.centred(asked.values)
    among = _context(table, table) + np.eye(len(own), dtype=np.float32)
    across, fits = _context(asked, table), np.zeros_like(theirs)
    for feature, group in enumerate(siblings(table.features)):
        examples, span = counts.examples(feature), counts.spans[feature]
        shows_sibling = (asked.values[:, group] != MISSING).any(axis=1)
        for some, unused in (
            (~shows_sibling, group),
            (shows_sibling, np.arange(len(group)) == feature),
        ):
            if len(examples) and len(rows := np.flatnonzero(cells[:, feature] & some)):
                kernel, other = (k.take(examples, axis=1) for k in (among[examples], across[rows]))
                if theirs[rows].any():
                    used = ~unused[counts.owners]
                    first, second = _unit(own[examples] * used), _unit(theirs[rows] * used)
                    kernel += _polynomial(first @ first.T)
                    other += _polynomial(second @ first.T)
                weights = sposv(kernel.T, own[examples, span], lower=True, overwrite_a=True)[1]
                fits[rows, span] = other @ weights
    return _likeliest(counts, fits, cells)


def nearest_neighbours(table: Typology, asked: Typology, cells: Mask) -> Values:
    """The vote of the 15 languages with the feature whose known values have the highest cosine.

    Ancestry and distance break ties, and so choose the neighbours of one that shows no value.
    """
    counts = Counts(table.values)
    own, theirs = counts.centred(table.values), counts.centred(asked.values)
    nearness, fits = _unit(theirs) @ _unit(own).T + _context(asked, table) / 1000, 0 * theirs
    for feature, span in enumerate(counts.spans):
        rows, examples = np.flatnonzero(cells[:, feature]), counts.examples(feature)
        if count := min(_NEIGHBOURS, len(examples)):
            nearest = np.argpartition(-nearness[rows].take(examples, axis=1), count - 1)[:, :count]
            fits[rows, span] = own[examples, span][nearest].mean(axis=1)
    return _likeliest(counts, fits, cells)


def soft_impute(table: Typology, asked: Typology, cells: Mask) -> Values:
    """Mazumder, Hastie & Tibshirani 2010: fill the centred one-hot values, by a shrunken SVD."""
    counts, values = Counts(table.values), np.vstack([table.values, asked.values])
    centred, known = counts.centred(values), (values != MISSING)[:, counts.owners]
    fits, shrinkage = np.zeros_like(centred), 0.0
    for _ in range(_ROUNDS):
        filled = np.where(known, centred, fits)
        squares, axes = np.linalg.eigh(filled.T @ filled)
        singular = np.sqrt(squares.clip(1e-6))
        shrinkage = shrinkage or _SHRINKAGE * singular[-1]
        fits = filled @ ((axes * (1 - shrinkage / singular).clip(0)) @ axes.T)
    return _likeliest(counts, fits[len(table.lects) :], cells)


BASELINES: dict[str, Callable[[Typology, Typology, Mask], Values]] = {
    "baseline": most_frequent,
    "ridge": kernel_ridge,
    "neighbours": nearest_neighbours,
    "softimpute": soft_impute,
}


def _likeliest(counts: Counts, fits: Matrix, cells: Mask) -> Values:
    """From one-hot values less their priors."""
    answers = np.full(cells.shape, MISSING, np.int16)
    for feature, (numbers, span) in enumerate(zip(counts.numbers, counts.spans, strict=True)):
        if len(numbers):
            answers[:, feature] = numbers[(counts.priors[span] + fits[:, span]).argmax(axis=1)]
    return np.where(cells, answers, np.int16(MISSING))


def _context(first: Typology, second: Typology) -> Matrix:
    """Ancestry is the cosine of Glottolog's clades, or else a sum over WALS's three levels."""
    if any(lect.lineage for lect in second.lects):
        ours, theirs = ([lect.lineage for lect in table.lects] for table in (first, second))
        lengths = (np.sqrt([*map(len, part)], dtype=np.float32).clip(1) for part in (ours, theirs))
        kin = _in_common(ours, theirs) / np.outer(*lengths)
    else:
        kin = _in_common([*map(_levels, first.lects)], [*map(_levels, second.lects)]) / 4
    return (kin + np.exp(-distances(first.lects, second.lects) / 800)) / 2


def _in_common(first: list[Clade], second: list[Clade]) -> Matrix:
    """[first, second] The number of clades that each two languages share."""
    ours, theirs = (
        [[path[: n + 1] for n in range(len(path))] for path in paths] for paths in (first, second)
    )
    return shared_clades(ours, theirs, len)


def _levels(lect: Lect) -> Clade:
    """The genus counts twice."""
    names = lect.family, lect.subfamily or lect.genus, lect.genus, lect.genus
    return tuple(filter(None, names))


def _unit(rows: Matrix) -> Matrix:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)


def _polynomial(cosines: Matrix) -> Matrix:
    return cosines * (1 + cosines) / 2
