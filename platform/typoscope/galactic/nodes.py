"""The nodes of a treebank that ordering models order, grouped by their bags of items."""

import re
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank, starts_of
from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import TAGS
from typoscope.galactic.names import HeadKind
from typoscope.galactic.trees import item_counts

BOS, EOS = 0, 1  # the first two symbols of every alphabet
MAX_SYMBOLS = 2_000
_HEAD_TAGS = {"N": ("NOUN", "PROPN", "PRON"), "V": ("VERB",)}


def heads_of_kind(treebank: Treebank, kind: HeadKind) -> NDArray[np.bool_]:
    """[words] Which words are nouns (N) or verbs (V)."""
    return treebank.tagged(*_HEAD_TAGS[kind])


@dataclass(frozen=True, eq=False)
class Alphabet:
    """The symbols (full spellings) of items, and the two shorter spellings of each."""

    spellings: tuple[str, ...]  # the symbols first, then tags and relations
    spellings_of: NDArray[np.int32]  # [symbols, 3] indices into spellings

    @classmethod
    def of(cls, symbols: list[str]) -> Self:
        """Symbols look like `NOUN&nsubj` and `@VERB&@`. They take the numbers from 2 on."""
        if len(symbols) > MAX_SYMBOLS:
            raise TyposcopeError(
                f"A treebank pairs tags and relations in {len(symbols):,} ways, over the limit of "
                f"{MAX_SYMBOLS:,}. Remove the subtypes from its relations."
            )
        index = {symbol: number for number, symbol in enumerate(["BOS", "EOS", *symbols])}
        spellings_of = [[BOS] * 3, [EOS] * 3] + [
            [index.setdefault(part, len(index)) for part in (symbol, *symbol.split("&", 1))]
            for symbol in symbols
        ]
        return cls(tuple(index), np.array(spellings_of, np.int32))


class Bags(NamedTuple):
    """Nodes as runs of items. Nodes with the same bag of symbols stand together.

    Within a node the head comes first, then the dependents by symbol.
    """

    bag_starts: NDArray[np.int64]  # [bags + 1], into nodes
    node_starts: NDArray[np.int64]  # [nodes + 1], into items
    symbols: NDArray[np.int32]  # [items]
    words: NDArray[np.int32]  # [items], each item's word in the treebank


@dataclass(frozen=True, eq=False)
class Nodes:
    alphabet: Alphabet
    bags: Bags

    @classmethod
    def of(cls, treebank: Treebank, chosen: NDArray[np.bool_]) -> Self:
        """The nodes headed by the `chosen` [words], leaving out words with no dependents."""
        is_node = np.append(chosen & (item_counts(treebank) > 1), False)  # last: NO_HEAD
        heads, dependents = np.flatnonzero(is_node), np.flatnonzero(is_node[treebank.heads])
        words = np.concatenate([heads, dependents])
        owners = np.concatenate([heads, treebank.heads[dependents]])
        roles = np.concatenate([np.zeros_like(heads), treebank.relations[dependents] + 1])
        codes, symbols = np.unique(roles * len(TAGS) + treebank.tags[words], return_inverse=True)
        names = [_symbol(treebank, *divmod(code, len(TAGS))) for code in codes.tolist()]
        # A sum of random keys names a bag whatever the order of its items.
        keys = np.random.default_rng(0).integers(2**64, size=len(codes), dtype=np.uint64)
        bag_of_word = np.zeros(treebank.words, np.uint64)
        np.add.at(bag_of_word, owners, keys[symbols])
        order = np.lexsort((symbols, owners, bag_of_word[owners]))
        node_starts = _run_starts(owners[order])
        bag_starts = _run_starts(bag_of_word[owners[order][node_starts[:-1]]])
        numbered = (symbols[order] + EOS + 1).astype(np.int32)
        bags = Bags(bag_starts, node_starts, numbered, words[order].astype(np.int32))
        return cls(Alphabet.of(names), bags)

    def real_order(self) -> NDArray[np.int64]:
        """[items] Each node's items in the order of their words in the treebank."""
        lengths = np.diff(self.bags.node_starts)
        return np.lexsort((self.bags.words, np.repeat(np.arange(len(lengths)), lengths)))


def sub_bag_counts(treebank: Treebank) -> NDArray[np.float64]:
    """[words] How many sub-bags each word's items have, which is the cost of ordering them."""
    dependents = np.flatnonzero(treebank.heads != NO_HEAD)
    width = len(TAGS) * len(treebank.relation_names)
    symbols = (
        treebank.relations[dependents].astype(np.int64) * len(TAGS) + treebank.tags[dependents]
    )
    keys = treebank.heads[dependents].astype(np.int64) * width + symbols
    keys, twins = np.unique(keys, return_counts=True)
    bits = 1 + np.bincount(keys // width, np.log2(twins + 1), minlength=treebank.words)
    return np.rint(np.exp2(bits.clip(max=64)))


def _symbol(treebank: Treebank, role: int, tag: int) -> str:
    if role == 0:
        return f"@{TAGS[tag]}&@"
    # Underscores and spaces separate the parts of a line in an .orm file.
    relation = re.sub(r"[_\s%]", lambda m: f"%{ord(m[0]):x}", treebank.relation_names[role - 1])
    return f"{TAGS[tag]}&{relation}"


def _run_starts(values: NDArray[np.integer]) -> NDArray[np.int64]:
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return starts_of(np.diff(changes, prepend=0, append=len(values))[: len(values)])
