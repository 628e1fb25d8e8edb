"""Array operations on runs of varying length, which stand in for loops over words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]


def expand(firsts: NDArray[Any], lengths: NDArray[Any]) -> tuple[Indices, Indices]:
    """The members of some ranges, end to end: the range that each is from, and the member."""
    starts = starts_of(lengths)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return owners, np.arange(starts[-1]) + (firsts - starts[:-1])[owners]


def members(starts: Indices, groups: NDArray[Any]) -> tuple[Indices, Indices]:
    """As `expand`, for some of the groups whose boundaries are `starts`."""
    return expand(starts[groups], starts[groups + 1] - starts[groups])


def group_starts(groups: NDArray[Any], count: int) -> Indices:
    """The boundaries [count + 1] of the groups, given each item's group in ascending order."""
    return starts_of(np.bincount(groups, minlength=count))


def run_starts(values: NDArray[Any]) -> Indices:
    """The boundaries [runs + 1] of the runs of equal values."""
    changes = np.ones(len(values) + 1, bool)
    changes[1:-1] = values[1:] != values[:-1]
    return np.flatnonzero(changes)


def sums(groups: NDArray[Any], values: NDArray[Any], count: int = 0) -> Floats:
    """[groups] The total of each one's values."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def maxima(groups: NDArray[Any], values: NDArray[Any], count: int) -> Floats:
    """[groups] The greatest of each one's values, or 0."""
    greatest = np.zeros(count)
    np.maximum.at(greatest, groups, values)
    return greatest


def best_of(groups: NDArray[Any], values: NDArray[Any]) -> Indices:
    """The item with the greatest value in each group, by ascending group."""
    order = np.lexsort((-values, groups))
    return order[run_starts(groups[order])[:-1]]


def distinct(values: Indices) -> Indices:
    """In ascending order. `np.unique` hashes them, which is many times slower than sorting."""
    ordered = np.sort(values)
    return ordered[run_starts(ordered)[:-1]]


def numbered(keys: NDArray[Any]) -> Indices:
    """The keys renumbered from 0, with equal keys alike."""
    return np.unique(keys, return_inverse=True)[1]


def interned(strings: list[str]) -> tuple[list[str], Indices]:
    """The distinct strings in sorted order, and each string's place among them."""
    ordered = sorted(set(strings))
    index = {string: number for number, string in enumerate(ordered)}
    return ordered, np.fromiter(map(index.__getitem__, strings), np.int64, len(strings))


def code_points(text: str) -> Indices:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
