"""Which languages a probe learns from, and which it is tested on."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Protocol = Literal["strict", "family", "one-family", "random"]
Rows = NDArray[np.int64]

FOLDS, MIN_LANGUAGES, MIN_FAMILIES = 3, 6, 3
MIN_STRICT_FAMILIES = 6


def splits(
    protocol: Protocol, families: Rows, macroareas: NDArray[np.str_], seed: int
) -> list[tuple[Rows, Rows]]:
    """Training and test rows, or none if there are too few languages."""
    if not _enough(families):
        return []
    if protocol == "strict":
        found = list(_across_macroareas(families, macroareas))
        tested = len({family for _, test in found for family in families[test]})
        return found if tested >= max(MIN_STRICT_FAMILIES, len(set(families)) / 2) else []
    if protocol == "one-family":
        inside = families == np.unique(families)[:, None]
        return [(np.flatnonzero(~members), np.flatnonzero(members)) for members in inside]

    from sklearn.model_selection import GroupKFold, KFold

    if protocol == "random":
        return list(KFold(FOLDS, shuffle=True, random_state=seed).split(families))
    # GroupKFold balances the folds' sizes. Renumbering the families changes how it breaks ties.
    names, numbers = np.unique(families, return_inverse=True)
    groups = np.random.default_rng(seed).permutation(len(names))[numbers]
    return list(GroupKFold(FOLDS).split(families, groups=groups))


def family_weights(families: Rows) -> NDArray[np.float64]:
    """Each family's languages share a weight of 1."""
    return 1 / np.bincount(families)[families]


def shuffled_by_family(
    values: NDArray[np.int16], families: Rows, seed: list[int]
) -> NDArray[np.int16]:
    """Deal the values out in another order of families, so that relatives still tend to agree."""
    random, shuffled = np.random.default_rng(seed), np.empty_like(values)
    giving, taking = (
        np.argsort(random.random(families.max() + 1)[families], kind="stable") for _ in range(2)
    )
    shuffled[taking] = values[giving]
    return shuffled


def _enough(families: Rows) -> bool:
    return len(families) >= MIN_LANGUAGES and len(set(families)) >= MIN_FAMILIES


def _across_macroareas(families: Rows, macroareas: NDArray[np.str_]) -> Iterator[tuple[Rows, Rows]]:
    """After Östling & Kurfalı 2023: no relative or neighbour of a test language is trained on."""
    placed = macroareas != ""
    for macroarea in np.unique(macroareas[placed]):
        inside = macroareas == macroarea
        outside = placed & ~inside
        # Families that reach beyond the area are tested together, apart from those within it.
        reaching = np.isin(families, families[outside])
        for test in (inside & ~reaching, inside & reaching):
            train = outside & ~np.isin(families, families[test])
            if test.any() and _enough(families[train]):
                yield np.flatnonzero(train), np.flatnonzero(test)
