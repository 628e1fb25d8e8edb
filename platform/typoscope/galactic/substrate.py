"""A treebank prepared for reordering, and the synthetic languages drawn from it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.kernels import kernel
from typoscope.galactic.lattice import MAX_SUB_BAGS
from typoscope.galactic.model import OrderingModel
from typoscope.galactic.names import HEAD_KINDS, HeadKind, Language
from typoscope.galactic.nodes import Nodes, heads_of_kind, sub_bag_counts
from typoscope.galactic.sampling import draw_offsets
from typoscope.galactic.trees import crossed_arcs, depths, item_counts, subtree_sizes
from typoscope.galactic.weights import mixture

Orderings = Mapping[tuple[str, HeadKind], OrderingModel]

RELEASE_MAX_ITEMS = 7


def usable_sentences(
    treebank: Treebank, *, release_filter: bool
) -> tuple[NDArray[np.bool_], dict[str, int]]:
    """Which sentences [sentences] take part in synthesis, and how many do not, by reason."""

    def count(words: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.add.reduceat(words, treebank.starts[:-1], dtype=np.int64)

    faults = {"several roots": count(treebank.heads == NO_HEAD) > 1}
    if release_filter:
        crowded = item_counts(treebank) > RELEASE_MAX_ITEMS
        faults[f"a word with over {RELEASE_MAX_ITEMS - 1} dependents"] = count(crowded) > 0
        faults["crossing arcs"] = count(crossed_arcs(treebank.heads)) > 0
    else:
        reordered = heads_of_kind(treebank, "N") | heads_of_kind(treebank, "V")
        crowded = reordered & (sub_bag_counts(treebank) > MAX_SUB_BAGS)
        faults["too many different dependents to order exactly"] = count(crowded) > 0
    keep, left_out = np.ones(treebank.sentences, np.bool_), {}
    for reason, faulty in faults.items():
        if number := int((keep & faulty).sum()):
            left_out[reason] = number
        keep &= ~faulty
    return keep, left_out


class _Layout(NamedTuple):
    """Words with each head before its dependents. A slot is an item's place in a row of offsets."""

    words: NDArray[np.uint32]
    parents: NDArray[np.uint32]  # the head, or for a root the word count plus its sentence's number
    dependent_slots: NDArray[np.uint32]  # where the word's subtree starts in its head's span
    head_slots: NDArray[np.uint32]  # where the word stands in its own span


class Substrate:
    """The trees that a family of synthetic languages shares. Give it usable sentences only."""

    def __init__(self, treebank: Treebank) -> None:
        self.treebank = treebank
        sentences = treebank.sentence_of_word()
        top_down = np.lexsort((depths(treebank), sentences))
        subtrees = subtree_sizes(treebank.heads, top_down)
        groups = [heads_of_kind(treebank, kind) for kind in HEAD_KINDS]
        groups.append(~np.any(groups, axis=0))  # Other heads keep their real order.
        # Slot 0 holds offset 0, which serves roots as dependents and leaves as heads.
        slots = np.zeros((2, treebank.words), np.uint32)  # [as dependent | as head, words]
        real_offsets = [np.zeros(1, np.int64)]
        self._parts: list[tuple[Nodes, NDArray[np.int32], slice]] = []
        for chosen in groups:
            nodes = Nodes.of(treebank, chosen)
            words, node_starts = nodes.bags.words, nodes.bags.node_starts
            is_head = np.zeros(len(words), np.int64)
            is_head[node_starts[:-1]] = 1
            sizes = np.where(is_head, 1, subtrees[words]).astype(np.int32)
            first_slot = sum(map(len, real_offsets))
            slots[is_head, words] = first_slot + np.arange(len(words))
            order, offsets = nodes.real_order(), np.empty(len(words), np.int64)
            before = np.cumsum(sizes[order]) - sizes[order]
            offsets[order] = before - np.repeat(before[node_starts[:-1]], np.diff(node_starts))
            real_offsets.append(offsets)
            self._parts.append((nodes, sizes, slice(first_slot, first_slot + len(words))))
        self._real_offsets = np.concatenate(real_offsets).astype(np.uint16)
        parents = np.where(treebank.heads == NO_HEAD, treebank.words + sentences, treebank.heads)
        columns = (top_down, parents[top_down], slots[0, top_down], slots[1, top_down])
        self._layout = _Layout(*(column.astype(np.uint32) for column in columns))

    def positions(
        self, languages: Sequence[Language], orderings: Orderings, *, seed: int = 0
    ) -> Iterator[NDArray[np.int32]]:
        """For each language, the place [words] that each word of the substrate moves to.

        A language's draw depends only on its name and the seed. Languages with a superstrate in
        common share most of the work, and each takes about 3 bytes a word while this runs.
        """
        offsets = np.tile(self._real_offsets, (len(languages), 1))  # [languages, slots]
        for kind, (nodes, sizes, slots) in zip(HEAD_KINDS, self._parts, strict=False):
            sharing = defaultdict(list)
            for row, language in enumerate(languages):
                if superstrate := language.superstrate(kind):
                    sharing[superstrate, language.substrate].append(row)
            for (superstrate, substrate), rows in sharing.items():
                models = orderings[superstrate, kind], orderings[substrate, kind]
                keys = np.array([_key(languages[row], kind, seed) for row in rows], np.uint64)
                weights = mixture(*models, nodes.alphabet)
                draw_offsets(weights, nodes.bags, sizes, keys, np.array(rows), offsets, slots.start)
        for row_of_offsets in offsets:
            yield _linearize(self._layout, self.treebank.starts, row_of_offsets)


def _key(language: Language, kind: HeadKind, seed: int) -> int:
    return int.from_bytes(
        hashlib.blake2b(f"{language} {kind} {seed}".encode(), digest_size=8).digest()
    )


@kernel
def _linearize(
    layout: _Layout, sentence_starts: NDArray[np.int64], offsets: NDArray[np.uint16]
) -> NDArray[np.int32]:
    words = len(layout.words)
    span_starts = np.empty(words + len(sentence_starts), np.int32)
    for sentence in range(len(sentence_starts)):
        span_starts[words + sentence] = sentence_starts[sentence]
    positions = np.empty(words, np.int32)
    for index in range(words):
        start = span_starts[layout.parents[index]] + offsets[layout.dependent_slots[index]]
        span_starts[layout.words[index]] = start
        positions[layout.words[index]] = start + offsets[layout.head_slots[index]]
    return positions
