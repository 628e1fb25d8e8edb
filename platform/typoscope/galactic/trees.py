"""The shape of dependency trees: depths, subtree sizes and crossing arcs."""

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.kernels import kernel


def item_counts(treebank: Treebank) -> NDArray[np.int64]:
    """[words] Each word's items: itself and its dependents."""
    return 1 + np.bincount(treebank.heads[treebank.heads != NO_HEAD], minlength=treebank.words)


def depths(treebank: Treebank) -> NDArray[np.int64]:
    """[words] Each word's distance from its root."""
    # The spare last cell is where NO_HEAD points.
    ancestors = np.append(treebank.heads, NO_HEAD)
    depth = (ancestors != NO_HEAD).astype(np.int64)
    while ancestors.max() != NO_HEAD:
        depth += depth[ancestors]
        ancestors = ancestors[ancestors]
    return depth[:-1]


@kernel
def subtree_sizes(heads: NDArray[np.int32], top_down: NDArray[np.int64]) -> NDArray[np.int32]:
    """[words] The words under each word, itself included. `top_down` lists heads first."""
    sizes = np.ones(len(heads), np.int32)
    for word in top_down[::-1]:
        if heads[word] != NO_HEAD:
            sizes[heads[word]] += sizes[word]
    return sizes


@kernel
def crossed_arcs(heads: NDArray[np.int32]) -> NDArray[np.bool_]:
    """[words] Whether another arc crosses the one to each word's head. Roots have no arc."""
    leftmost, rightmost = np.arange(len(heads)), np.arange(len(heads))
    for word, head in enumerate(heads):
        if head != NO_HEAD:
            left, right = min(word, head), max(word, head)
            rightmost[left] = max(rightmost[left], right)
            leftmost[right] = min(leftmost[right], left)
    crossed = np.zeros(len(heads), np.bool_)
    for word, head in enumerate(heads):
        if head != NO_HEAD:
            left, right = min(word, head), max(word, head)
            for inner in range(left + 1, right):
                if leftmost[inner] < left or rightmost[inner] > right:
                    crossed[word] = True
                    break
    return crossed
