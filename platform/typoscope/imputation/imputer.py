"""An imputer: a table, and what was learnt from it."""

from collections.abc import Iterator, Sequence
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
from typoscope.imputation.context import Witnesses
from typoscope.imputation.counts import Counts, Indices, Mask, Matrix, Values
from typoscope.imputation.descent import clade_of
from typoscope.imputation.evidence import Evidence, chunks
from typoscope.imputation.masks import training_masks
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.stacker import fit_stacker, stack

# A stacker learns from fifths of the languages, held out in turn, until it has enough examples.
_FOLDS, _ENOUGH = 5, 120_000
_UNPLACED = 0.04  # the share of those that hide their descent, and again their place, and both

_Example = tuple[Matrix, Indices]  # the evidence on some cells of a feature, and the right values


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
    """The table's values are consulted for each answer, and the arrays hold none of them."""

    table: Typology
    settings: ImputerSettings
    arrays: Arrays

    @classmethod
    def fit(
        cls,
        table: Typology,
        settings: ImputerSettings,
        vectors: Matrix | None = None,
        targets: Sequence[str] | None = None,
    ) -> Self:
        """To impute the sources that are `targets`, or else all of the table's."""
        vectors = no_vectors(table) if vectors is None else vectors
        examples = {source: list[_Example]() for source in targets or table.sources}
        random = np.random.default_rng(0)
        with one_thread(), track("Learning to impute", _FOLDS + 1) as advance:
            for fold in np.array_split(random.permutation(len(vectors)), _FOLDS):
                wanted = [key for key, found in examples.items() if _size(found) < _ENOUGH]
                rest = np.setdiff1d(np.arange(len(vectors)), fold)
                if wanted and len(fold) and (table.values[rest] != MISSING).any():
                    evidence = Evidence.fit(table.select(rest), vectors[rest], settings)
                    held_out = table.select(fold), vectors[fold]
                    for key in wanted:
                        examples[key] += _examples(evidence, *held_out, key, random)
                advance(1)
            evidence = Evidence.fit(table, vectors, settings)
            arrays = {**evidence.arrays, **learn_constraints(table.features, evidence.counts)}
            for key, found in examples.items():
                arrays |= {f"{key}/{n}": a for n, a in fit_stacker(found, settings).items()}
        return cls(table, settings, arrays)

    @cached_property
    def counts(self) -> Counts:
        return Counts(self.table.values)

    @cached_property
    def consistency(self) -> Consistency:
        constraints = constraints_of(self.table.features, self.counts, self.arrays)
        return Consistency(self.table.features, self.counts, constraints)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(Witnesses(self.table, self.counts, self.settings), self.arrays)

    @cached_property
    def _stackers(self) -> dict[str, Arrays]:
        found = {source: dict[str, Matrix]() for source in self.table.sources}
        for key, array in self.arrays.items():
            if "/" in key:
                found[key.rpartition("/")[0]][key.rpartition("/")[2]] = array
        return dict(found)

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
        result = np.zeros((len(asked.lects), len(self.counts.owners)))
        with _one_pool():
            # Kin go together, so that each family's tree is walked once.
            order = np.array(sorted(range(len(result)), key=lambda row: clade_of(asked.lects[row])))
            for part in map(order.take, chunks(len(result))):
                # A language may be asked about many times, with different values.
                keys = [id(asked.lects[row]) for row in part]
                _, firsts, lects = np.unique(keys, return_index=True, return_inverse=True)
                wanted = np.tile(gaps[part].any(axis=0), (len(firsts), 1))
                context = self._evidence.witnesses.about(asked.select(part[firsts]), wanted)
                question = context.select(lects), asked.values[part], vectors[part], gaps[part]
                for feature, rows, found in self._evidence.about(*question):
                    weights = self._stackers[self.table.features[feature].source]
                    result[part[rows], self.counts.spans[feature]] = stack(weights, found)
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


def _one_pool() -> threadpool_limits:
    """The matrices are small, and on a busy machine a pool of threads is many times slower."""
    import scipy.linalg  # noqa: F401  (A limit holds only for libraries that are loaded.)

    return threadpool_limits(1)


@contextmanager
def one_thread() -> Iterator[None]:
    """For fitting, which uses torch too."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _one_pool():
            yield
    finally:
        torch.set_num_threads(threads)


def _size(examples: Sequence[_Example]) -> int:
    return sum(len(right) for _, right in examples)


def _examples(
    evidence: Evidence, fold: Typology, vectors: Matrix, source: str, random: np.random.Generator
) -> Iterator[_Example]:
    """What the other languages say of a fold's values in one source, and which value is right."""
    counts, features = evidence.counts, fold.sources[source]
    marks = counts.one_hot(fold.values)
    answerable = counts.by_feature(marks) > 0
    if not len(having := np.flatnonzero(answerable[:, features].any(axis=1))):
        return
    asked = fold.select(having)
    asked = replace(asked, lects=tuple(_unplace(lect, random) for lect in asked.lects))
    wanted = np.zeros(asked.values.shape, bool)
    wanted[:, features] = True
    context = evidence.witnesses.about(asked, wanted)
    siblings = evidence.arrays["siblings"]
    rows, hidden, scored = training_masks(
        answerable[having], counts.known, features, siblings, random
    )
    for part in chunks(len(rows)):
        own = having[rows[part]]
        shown = np.where(hidden[part], MISSING, fold.values[own])
        question = context.select(rows[part]), shown, vectors[own], scored[part]
        for feature, cells, found in evidence.about(*question):
            yield found, marks[own[cells], counts.spans[feature]].argmax(axis=1)


def _unplace(lect: Lect, random: np.random.Generator) -> Lect:
    """A user's language may come with no descent or no place."""
    draw = random.random() / _UNPLACED
    if draw < 2:
        lect = replace(lect, family="", subfamily="", genus="", lineage=())
    if 1 <= draw < 3:
        lect = replace(lect, macroarea="", latitude=np.nan, longitude=np.nan)
    return lect
