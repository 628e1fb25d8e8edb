"""A table with its gaps filled, in which what was known stays apart from what was predicted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.data.typology import MISSING, Feature, Lect, Typology
from typoscope.probing.imputation.imputer import Guesses, Imputer
from typoscope.probing.imputation.likeness import Matrix

Status = Literal["attested", "given", "predicted"]  # by WALS, by the user, by the imputer

_CONFIDENT = 0.8  # A reading of a corpus that is this likely helps to predict the other features.


class Observation(NamedTuple):
    """Uncertain evidence on one feature, such as a corpus gives."""

    likelihoods: Mapping[int, float]  # p(value | evidence) / p(value), by each value's number


class Value(NamedTuple):
    lect: Lect
    feature: Feature
    number: int
    name: str
    status: Status
    probability: float | None


@dataclass(frozen=True, eq=False)
class Completion:
    known: Typology
    given: NDArray[np.bool_]  # [languages, features]
    guesses: Mapping[int, Guesses]  # by feature

    def values(self) -> Iterator[Value]:
        numbers, chances = self.known.values.copy(), np.zeros(self.known.values.shape)
        for column, each in self.guesses.items():
            numbers[each.rows, column] = each.best
            chances[each.rows, column] = each.probabilities.max(axis=1)
        statuses = np.select([chances > 0, self.given], ["predicted", "given"], "attested")
        names = [dict(feature.values) for feature in self.known.features]
        for lect, *row in zip(self.known.lects, numbers, statuses, chances.round(4), strict=True):
            cells = zip(self.known.features, names, *(each.tolist() for each in row), strict=True)
            for feature, name, number, status, chance in cells:
                if number != MISSING:
                    yield Value(lect, feature, number, name[number], status, chance or None)


def complete(
    imputer: Imputer,
    known: Typology,
    given: NDArray[np.bool_],
    vectors: Matrix,
    observed: Mapping[int, Observation],
) -> Completion:
    """`observed` is about the first language, by feature."""
    guesses = {each.feature: each for each in imputer.guess(known, vectors)}
    updated = {
        column: _after(guesses[column], seen)
        for column, seen in observed.items()
        if known.values[0, column] == MISSING
    }
    if updated:
        assumed = known.values.copy()
        for column, each in updated.items():
            if each.probabilities[0].max() >= _CONFIDENT:
                assumed[0, column] = each.best[0]
        again = imputer.guess(replace(known, values=assumed), vectors)
        guesses = {each.feature: each for each in again} | updated
    return Completion(known, given, guesses)


def _after(guesses: Guesses, seen: Observation) -> Guesses:
    """Bayes' rule, for the first language."""
    chances = guesses.probabilities.copy()
    chances[0] *= [seen.likelihoods[number] for number in guesses.numbers.tolist()]
    return replace(guesses, probabilities=chances / chances.sum(axis=1, keepdims=True))
