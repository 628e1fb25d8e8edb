"""The trees of all the substrates, and the projective trees by which their words move."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank, starts_of
from typoscope.core.errors import TyposcopeError
from typoscope.core.kernels import kernel
from typoscope.galactic.substrate import usable_sentences
from typoscope.galactic.trees import item_counts

MAX_WORDS = 120  # in a sentence
PART_WORDS = 250_000  # Sorting and tallying take some 150 bytes a word, so they go part by part.


@dataclass(frozen=True, eq=False)
class ProjectivizedTrees:
    trees: Treebank
    first_sentences: NDArray[np.int64]  # [languages + 1]
    origins: NDArray[np.int32]  # [words], each word's place in the treebanks laid end to end
    lifted_heads: NDArray[np.int32]  # [words], the word that each moves with: its head, as a rule
    extraposed: NDArray[np.bool_]  # [words], lifted to an ancestor since its own arc crosses

    @classmethod
    def of(cls, treebanks: Mapping[str, Treebank]) -> Self:
        usable = [_usable(code, treebank) for code, treebank in treebanks.items()]
        bare = (replace(t, case_markers=None, demonstratives=None) for t in treebanks.values())
        pairs = list(zip(bare, usable, strict=True))
        trees = Treebank.joined([treebank.select(keep) for treebank, keep in pairs])
        kept = np.concatenate([np.repeat(keep, treebank.lengths) for treebank, keep in pairs])
        origins = np.arange(len(kept), dtype=np.int32)[kept]
        first_sentences = starts_of(np.array([keep.sum() for keep in usable]))
        lifted_heads = _lifted(trees.heads, trees.starts)
        projective = cls(trees, first_sentences, origins, lifted_heads, lifted_heads != trees.heads)
        for _, words, part in projective.parts():
            _attach_separators(part.trees, part.lifted_heads)
            lifted_heads[words] = _shifted(part.lifted_heads, words.start)
        return projective

    def parts(self) -> Iterator[tuple[int, slice, Self]]:
        """In order, runs of one language's sentences: the language, its words, and their trees."""
        trees = self.trees
        cuts = np.searchsorted(trees.starts, np.arange(0, trees.words, PART_WORDS))
        for first, end in pairwise(np.union1d(self.first_sentences, cuts).tolist()):
            words = slice(start := int(trees.starts[first]), int(trees.starts[end]))
            own = Treebank(
                trees.tags[words],
                trees.starts[first : end + 1] - start,
                _shifted(trees.heads[words], -start),
                trees.relations[words],
                trees.relation_names,
            )
            lifted_heads, whole = (
                _shifted(self.lifted_heads[words], -start),
                np.array([0, own.sentences]),
            )
            part = type(self)(own, whole, self.origins[words], lifted_heads, self.extraposed[words])
            yield int(np.searchsorted(self.first_sentences, first, side="right")) - 1, words, part

    @property
    def sizes(self) -> NDArray[np.int64]:
        """[languages] Words."""
        return np.diff(self.trees.starts[self.first_sentences])

    @property
    def right(self) -> NDArray[np.bool_]:
        """[words] Which follow their lifted head."""
        return (np.arange(self.trees.words) > self.lifted_heads) & (self.lifted_heads != NO_HEAD)


def outwards(lifted_heads: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The dependents, each side of each lifted head from the inside out, and a number a side."""
    words = np.flatnonzero(lifted_heads != NO_HEAD)
    sides = 2 * lifted_heads[words].astype(np.int64) + (words > lifted_heads[words])
    order = np.lexsort((abs(words - lifted_heads[words]), sides))
    return words[order], sides[order]


def separators(trees: Treebank) -> NDArray[np.bool_]:
    return trees.labelled("punct", "cc") & (item_counts(trees) == 1) & (trees.heads != NO_HEAD)


def _shifted(heads: NDArray[np.int32], by: int) -> NDArray[np.int32]:
    return np.where(heads == NO_HEAD, NO_HEAD, heads + by)


def _usable(code: str, treebank: Treebank) -> NDArray[np.bool_]:
    keep = usable_sentences(treebank, release_filter=False)[0] & (treebank.lengths <= MAX_WORDS)
    if not keep.any():
        raise TyposcopeError(
            f"{code} has no sentence with one root and at most {MAX_WORDS} words. Leave it out."
        )
    return keep


def _attach_separators(trees: Treebank, lifted_heads: NDArray[np.int32]) -> None:
    """A comma or conjunction moves with the phrase that it sets off, the next one outwards."""
    words, sides = outwards(lifted_heads)
    inner, outer, separates = words[:-1], words[1:], separators(trees)
    phrase = ~separates[outer] & ~trees.labelled("punct")[outer]
    chosen = (sides[:-1] == sides[1:]) & separates[inner] & phrase
    lifted_heads[inner[chosen]] = outer[chosen]


@kernel
def _lifted(heads: NDArray[np.int32], starts: NDArray[np.int64]) -> NDArray[np.int32]:
    """Raise the shortest arc that crosses another to its grandparent, until none does."""
    lifted_heads = heads.copy()
    for sentence in range(len(starts) - 1):
        while True:
            chosen, shortest = NO_HEAD, MAX_WORDS
            for word in range(starts[sentence], starts[sentence + 1]):
                lifted_head = lifted_heads[word]
                if lifted_head == NO_HEAD or abs(lifted_head - word) >= shortest:
                    continue
                for inner in range(min(lifted_head, word) + 1, max(lifted_head, word)):
                    ancestor = lifted_heads[inner]
                    while ancestor != NO_HEAD and ancestor != lifted_head:
                        ancestor = lifted_heads[ancestor]
                    if ancestor == NO_HEAD:
                        chosen, shortest = word, abs(lifted_head - word)
                        break
            if chosen == NO_HEAD:
                break
            lifted_heads[chosen] = lifted_heads[lifted_heads[chosen]]
    return lifted_heads
