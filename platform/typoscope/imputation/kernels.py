"""How alike two languages are in descent, place and vectors."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import Lect, Typology
from typoscope.imputation.settings import ImputerSettings

Matrix = NDArray[np.float32]

_EARTH_RADIUS, _NOWHERE = 6371, 1e5  # km; a language with no place is that far from all others
_NEIGHBOURS, _BANDWIDTHS = 15, (30, 3000)  # A bandwidth is the km to the 15th neighbour.


@dataclass(frozen=True, eq=False)
class Kernels:
    """Each is [the table's languages, others]."""

    genus: Matrix
    subfamily: Matrix
    family: Matrix
    macroarea: Matrix
    local: Matrix  # falls over the two languages' bandwidths, short where languages are dense
    regional: Matrix  # falls by a factor of e over 800 km
    continental: Matrix  # the same over 4,000 km
    vectors: Matrix  # the cosine, or 0 if either has no vector

    @classmethod
    def between(
        cls, table: Typology, vectors: Matrix, bandwidth: Matrix, others: Typology, theirs: Matrix
    ) -> Self:
        km = distances(table, others)
        first, second = bandwidth[:, None], bandwidth_of(km)
        # Paciorek's form keeps a kernel whose range varies positive definite.
        spread = (first**2 + second**2) / 2
        local = (first * second / spread) ** 1.5 * np.exp(-km / np.sqrt(spread))
        genus, subfamily, family, macroarea = same_groups(table, others)
        near = np.exp(-km / 800), np.exp(-km / 4000)
        return cls(genus, subfamily, family, macroarea, local, *near, vectors @ theirs.T)

    def kernel(self, settings: ImputerSettings) -> Matrix:
        kin = 0.45 * self.genus + 0.15 * self.subfamily + self.family * (0.3 + 0.2 * self.regional)
        near = 0.5 * self.local + 0.15 * self.regional + 0.3 * self.continental
        place = settings.geography * (near + 0.15 * self.macroarea)
        return settings.kinship * kin + place + settings.vectors * self.vectors

    def neighbourhoods(self) -> list[Matrix]:
        """Weights for the votes of kin and neighbours."""
        close_kin = self.family * (self.local + self.genus * self.regional)
        return [self.genus, self.family, self.local, self.regional, close_kin]


def distances(first: Typology, second: Typology) -> Matrix:
    """In km, along the chord."""
    chords = np.sqrt((2 - 2 * _points(first) @ _points(second).T).clip(0)) * _EARTH_RADIUS
    return np.nan_to_num(chords.astype(np.float32), nan=_NOWHERE)


def bandwidth_of(km: Matrix) -> Matrix:
    """[others] From their distances [the table's languages, others]."""
    rank = min(_NEIGHBOURS, len(km) - 1)
    return np.partition(km, rank, axis=0)[rank].clip(*_BANDWIDTHS)


def same_groups(first: Typology, second: Typology) -> list[Matrix]:
    """1 for the same genus, subfamily, family and macroarea."""
    ours, theirs = (np.array([_groups(lect) for lect in t.lects]).T for t in (first, second))
    return [_same(a, b) for a, b in zip(ours, theirs, strict=True)]


def unit_vectors(vectors: Matrix) -> Matrix:
    centred = vectors - vectors.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-12)


def _groups(lect: Lect) -> tuple[str, str, str, str]:
    return lect.genus, lect.subfamily or lect.genus, lect.family, lect.macroarea


def _same(first: NDArray[np.str_], second: NDArray[np.str_]) -> Matrix:
    numbers = np.unique(np.concatenate([first, second]), return_inverse=True)[1]
    same = numbers[: len(first), None] == numbers[len(first) :]
    return (same & (first != "")[:, None]).astype(np.float32)


def _points(table: Typology) -> NDArray[np.float64]:
    """[languages, 3] On the unit sphere, or NaN."""
    latitude, longitude = np.radians([(lect.latitude, lect.longitude) for lect in table.lects]).T
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])
