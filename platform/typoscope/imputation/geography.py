"""How far apart languages are spoken."""

from collections.abc import Sequence

import numpy as np

from typoscope.core.geography import sphere_points
from typoscope.core.typology import Lect
from typoscope.imputation.counts import Matrix

_EARTH_RADIUS, NOWHERE = 6371, 1e5  # km; a language with no place is that far from all others
_NEIGHBOURS, _BANDWIDTHS = 15, (30, 3000)  # A bandwidth is the km to the 15th neighbour.
_FAINTEST = -30  # A smaller exponent could give subnormal numbers, which are slow.


def distances(first: Sequence[Lect], second: Sequence[Lect]) -> Matrix:
    """In km, along the chord."""
    ours, theirs = sphere_points(first), sphere_points(second)
    squares = (2 - 2 * ours @ theirs.T).astype(np.float32)
    km: Matrix = np.sqrt(squares.clip(0, out=squares), out=squares)
    km *= _EARTH_RADIUS
    km[np.isnan(ours).any(axis=1)] = km[:, np.isnan(theirs).any(axis=1)] = NOWHERE
    return km


def bandwidth_of(km: Matrix) -> Matrix:
    """[others] From their distances [the table's languages, others]. Short where they are dense."""
    rank = min(_NEIGHBOURS, len(km) - 1)
    return np.partition(km.T, rank, axis=1)[:, rank].clip(*_BANDWIDTHS)


def falling(km: Matrix, reach: float | Matrix) -> Matrix:
    """A weight that falls from 1 by a factor of e over each `reach`."""
    exponents = np.maximum(km / -reach, _FAINTEST)
    return np.exp(exponents, out=exponents)
