"""How language vectors resemble one another, and how far that follows descent (§5.1, §7.1)."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import cosine, squareform

from typoscope.core.languages import match_languages
from typoscope.core.vectors import LanguageVectors


def cosine_similarity(vectors: LanguageVectors, first: str, second: str) -> float:
    return 1 - float(cosine(*vectors.select([first, second]).values))


def upgma(vectors: LanguageVectors) -> NDArray[np.float64]:
    """Average-linkage clustering by cosine distance, as SciPy's linkage matrix."""
    return linkage(vectors.values.astype(np.float64), "average", "cosine")


def triplet_distance(
    vectors: LanguageVectors, lineages: Mapping[str, Sequence[str]]
) -> float | None:
    """Of the triples in which two languages are closer kin than the third, the share whose UPGMA
    tree does not join those two first. A random tree scores 2/3; None if there is no such triple.

    Unlike the Robinson-Foulds distance, it does not count against a tree the splits that it must
    make where the genealogy has many branches at once.
    """
    matches = match_languages(vectors.languages, lineages)
    if len(matches) < 3:
        return None
    joined_at = squareform(cophenet(upgma(vectors.select(matches))))
    ancestors = [set(lineages[code]) for code in matches.values()]
    wrong = total = 0
    for first, own in enumerate(ancestors):
        shared = np.array([len(own & other) for other in ancestors])
        kin = np.flatnonzero(shared)
        kin = kin[kin > first]
        closer = shared[kin, None] > shared  # [kin, third language]
        total += closer.sum()
        wrong += (closer & (joined_at[first, kin, None] >= joined_at[first])).sum()
    return float(wrong / total) if total else None
