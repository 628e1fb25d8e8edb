"""An imputer: a table, and what was learnt from it."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from typoscope.core.progress import track
from typoscope.core.typology import MISSING, Lect, Typology
from typoscope.datasets.wals import applicable
from typoscope.formats.model_files import Arrays
from typoscope.imputation.consistency import Consistency, Probabilities, promote
from typoscope.imputation.constraints import constraints_of, learn_constraints
from typoscope.imputation.counts import Counts, Indices, Mask, Values
from typoscope.imputation.evidence import Evidence
from typoscope.imputation.kernels import Matrix
from typoscope.imputation.masks import training_masks
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.stacker import fit_stacker, stack

# The stacker learns from fifths of the languages, held out in turn, until it has enough values.
_FOLDS, _ENOUGH = 5, 30_000
_UNPLACED = 0.04  # the share of those that hide their descent, and again their place, and both
_CHUNK = 1024  # languages at a time, which bounds memory


@dataclass(frozen=True, eq=False)
class Posterior:
    """The probabilities of one feature's values, where it is missing and applies."""

    feature: int
    rows: Indices
    numbers: NDArray[np.int16]  # [values]
    probabilities: Probabilities  # [rows, values]

    @property
    def best(self) -> NDArray[np.int16]:
        return self.numbers[self.probabilities.argmax(axis=1)]


@dataclass(frozen=True, eq=False)
class Imputer:
    table: Typology
    vectors: Matrix
    settings: ImputerSettings
    arrays: Arrays

    @classmethod
    def fit(cls, table: Typology, settings: ImputerSettings, vectors: Matrix | None = None) -> Self:
        vectors = no_vectors(table) if vectors is None else vectors
        random = np.random.default_rng(0)
        values = max(int(np.count_nonzero(table.values != MISSING)), 1)
        folds = np.array_split(random.permutation(len(table.lects)), _FOLDS)
        folds = [rows for rows in folds if 0 < len(rows) < len(table.lects)]
        folds = folds[: math.ceil(_FOLDS * _ENOUGH / values)]
        steps = (len(folds) + 1) * len(table.features)
        with one_thread(), track("Learning to impute", steps) as advance:
            examples = [
                example
                for rows in folds
                for example in _held_out(table, vectors, settings, rows, random, advance)
            ]
            evidence = Evidence.fit(table, vectors, settings, advance)
            constraints = learn_constraints(table.features, evidence.counts)
            weights = fit_stacker(examples, settings)
        return cls(table, vectors, settings, {**evidence.arrays, **constraints, **weights})

    @cached_property
    def counts(self) -> Counts:
        return Counts(self.table.values)

    @cached_property
    def consistency(self) -> Consistency:
        constraints = constraints_of(self.counts, self.arrays)
        return Consistency(self.table.features, self.counts, constraints)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.table, self.vectors, self.settings, self.counts, self.arrays)

    def gaps(self, asked: Typology) -> Mask:
        """The missing values that may apply, of the features of which the table has an example."""
        gaps: Mask = (asked.values == MISSING) & applicable(asked) & self.counts.known.any(axis=0)
        return gaps

    def answer(self, asked: Typology, cells: Mask) -> Iterator[Posterior]:
        """Guess these missing values, even of a sub-map that seems not to apply."""
        cells = cells & self.counts.known.any(axis=0)
        probabilities = self.probabilities(asked, no_vectors(asked), cells)
        chosen = self.consistency.choose(probabilities, asked.values, cells)
        return self.guesses(probabilities, chosen, cells)

    def probabilities(self, asked: Typology, vectors: Matrix, gaps: Mask) -> Probabilities:
        """[languages, columns] Of each gap's values, given what is known; elsewhere 0."""
        spans = self.counts.spans
        result = np.zeros((len(asked.lects), len(self.counts.owners)))
        with threadpool_limits(1):
            for start in range(0, len(result), _CHUNK):
                part = np.arange(start, min(start + _CHUNK, len(result)))
                # A language may be asked about many times, with different values.
                keys = [id(asked.lects[row]) for row in part]
                _, firsts, lects = np.unique(keys, return_index=True, return_inverse=True)
                context = self._evidence.context(asked.select(part[firsts]), vectors[part[firsts]])
                for feature in np.flatnonzero(gaps[part].any(axis=0)).tolist():
                    rows = part[gaps[part, feature]]
                    shown = asked.values[rows]
                    found = self._evidence.about(feature, context, lects[rows - start], shown)
                    result[rows, spans[feature]] = stack(self.arrays, found)
            return self.consistency.given(result, asked.values)

    def guesses(
        self, probabilities: Probabilities, chosen: Values, cells: Mask
    ) -> Iterator[Posterior]:
        """For these cells, each with any value that was chosen for it as the likeliest."""
        for feature in np.flatnonzero(cells.any(axis=0)).tolist():
            rows, numbers = np.flatnonzero(cells[:, feature]), self.counts.numbers[feature]
            distributions, values = (
                probabilities[rows, self.counts.spans[feature]],
                chosen[rows, feature],
            )
            best = np.where(
                values == MISSING, distributions.argmax(axis=1), numbers.searchsorted(values)
            )
            yield Posterior(feature, rows, numbers, promote(distributions, best))


def no_vectors(table: Typology) -> Matrix:
    return np.zeros((len(table.lects), 0), np.float32)


@contextmanager
def one_thread() -> Iterator[None]:
    """For fitting. The matrices are small, and on a busy machine a pool is many times slower."""
    import scipy.linalg  # noqa: F401  (A limit holds only for libraries that are loaded.)
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1):
            yield
    finally:
        torch.set_num_threads(threads)


def _held_out(
    table: Typology,
    vectors: Matrix,
    settings: ImputerSettings,
    rows: Indices,
    random: np.random.Generator,
    advance: Callable[[int], None],
) -> Iterator[tuple[Matrix, Indices]]:
    """By feature, what the other languages say of these rows' values, and which value is right."""
    others = np.setdiff1d(np.arange(len(table.lects)), rows)
    evidence = Evidence.fit(table.select(others), vectors[others], settings, advance)
    asked, counts = table.select(rows), evidence.counts
    asked = replace(asked, lects=tuple(_unplace(lect, random) for lect in asked.lects))
    context = evidence.context(asked, vectors[rows])
    marks = counts.one_hot(asked.values)
    for feature, span in enumerate(counts.spans):
        if len(having := np.flatnonzero(marks[:, span].any(axis=1))):
            siblings = evidence.arrays["siblings"][feature]
            masks = training_masks(counts.known, feature, siblings, len(having), random)
            having = np.resize(having, len(masks))
            shown = np.where(masks, asked.values[having], MISSING)
            yield (
                evidence.about(feature, context, having, shown),
                marks[having, span].argmax(axis=1),
            )


def _unplace(lect: Lect, random: np.random.Generator) -> Lect:
    """A user's language may come with no descent or no place."""
    draw = random.random() / _UNPLACED
    if draw < 2:
        lect = replace(lect, family="", subfamily="", genus="")
    if 1 <= draw < 3:
        lect = replace(lect, macroarea="", latitude=np.nan, longitude=np.nan)
    return lect
