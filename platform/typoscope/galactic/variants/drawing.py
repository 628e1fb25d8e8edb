"""Draw the sentences of variants."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import NO_HEAD, Treebank
from typoscope.core.kernels import inner_kernel, kernel
from typoscope.core.tags import TAGS
from typoscope.galactic.random_bits import GOLDEN_GAMMA, scramble
from typoscope.galactic.variants.classes import Classes
from typoscope.galactic.variants.ordering_parameters import OrderingParameters
from typoscope.galactic.variants.plans import Plans, draw_plans
from typoscope.galactic.variants.projectivized import MAX_WORDS, ProjectivizedTrees
from typoscope.galactic.variants.settings import VariantSettings
from typoscope.galactic.variants.token_table import FREE, HINGED, TokenTable, make_token_table

_TAGS = len(TAGS)
_END = -1
_CLEARANCE = np.float32(100)  # keeps a dependent's key clear of its lifted head's, which is 0


@dataclass(frozen=True, eq=False)
class Variants:
    trees: Treebank  # of all the variants, one after another
    first_sentences: NDArray[np.int64]  # [variants + 1]
    origins: NDArray[np.int32]  # [words], each word's place in the treebanks laid end to end


class VariantSource:
    """Variants that derive from these treebanks and nothing else."""

    def __init__(
        self, treebanks: Mapping[str, Treebank], settings: VariantSettings, *, seed: int = 0
    ) -> None:
        projective = ProjectivizedTrees.of(treebanks)
        self.settings, self.relation_names = settings, projective.trees.relation_names
        self._sizes, self._classes = projective.sizes, Classes.of(projective)
        self._parameters = OrderingParameters.of(projective, self._classes)
        self._tokens = make_token_table(
            projective, self._classes, self._parameters, np.random.default_rng(seed)
        )

    def draw(self, count: int, random: np.random.Generator) -> Variants:
        plans = draw_plans(
            count, self.settings, self._sizes, self._classes, self._parameters, random
        )
        room = int(plans.words.sum()) + count * MAX_WORDS
        types = np.uint8, np.int32, np.uint16, np.int32, np.int64
        out = _Output(*(np.empty(room, dtype) for dtype in types))  # type: ignore[arg-type]
        firsts = _draw(self._tokens, plans, out)
        starts = out.starts[: firsts[-1] + 1]
        used = slice(starts[-1])
        columns = out.tags[used], starts, out.heads[used], out.relations[used]
        return Variants(Treebank(*columns, self.relation_names), firsts, out.origins[used])


class _Output(NamedTuple):
    tags: NDArray[np.uint8]
    heads: NDArray[np.int32]
    relations: NDArray[np.uint16]
    origins: NDArray[np.int32]
    starts: NDArray[np.int64]


class _Grammar(NamedTuple):
    """One variant's rules [classes]."""

    right: NDArray[np.float32]
    distances: NDArray[np.float32]  # [classes, left | right]
    drops: NDArray[np.float32]
    labels: NDArray[np.int64]  # or _END, to keep each word's own


class _Scratch(NamedTuple):
    """One sentence. The items of a head are sorted by key; item MAX_WORDS + i is i itself."""

    sizes: NDArray[np.int64]  # 0 for a word that is dropped
    turned: NDArray[np.bool_]
    first_items: NDArray[np.int64]
    next_items: NDArray[np.int64]
    keys: NDArray[np.float32]
    places: NDArray[np.int64]  # where each item starts


@kernel
def _draw(tokens: TokenTable, plans: Plans, out: _Output) -> NDArray[np.int64]:
    classes, items = len(tokens.groups), 2 * MAX_WORDS
    grammar = _Grammar(
        np.empty(classes, np.float32),
        np.empty((classes, 2), np.float32),
        np.empty(classes, np.float32),
        np.empty(classes, np.int64),
    )
    scratch = _Scratch(
        np.zeros(items, np.int64),
        np.zeros(items, np.bool_),
        np.zeros(items, np.int64),
        np.zeros(items, np.int64),
        np.zeros(items, np.float32),
        np.zeros(items, np.int64),
    )
    firsts = np.zeros(len(plans.seeds) + 1, np.int64)
    sentences = filled = out.starts[0] = 0
    for variant in range(len(plans.seeds)):
        _write_grammar(tokens, plans, variant, grammar)
        counter, enough = plans.seeds[variant], filled + plans.words[variant]
        while filled < enough:
            counter += GOLDEN_GAMMA
            bits = scramble(counter)
            second = _draw_from(bits, 0) < plans.second_shares[variant]
            language = plans.substrates[variant, int(second)]
            first, last = tokens.first_sentences[language], tokens.first_sentences[language + 1]
            sentence = first + np.int64((bits >> np.uint64(16)) % np.uint64(last - first))
            words = tokens.words[tokens.starts[sentence] : tokens.starts[sentence + 1]]
            neighbours = tokens.words[tokens.starts[first] : tokens.starts[last]]
            _order(words, grammar, bits, scratch)
            _place(words, filled, scratch)
            _write(words, neighbours, plans, variant, grammar, ~bits, scratch, out)
            filled += scratch.sizes[0]
            sentences += 1
            out.starts[sentences] = filled
        firsts[variant + 1] = sentences
    return firsts


@inner_kernel
def _draw_from(bits: np.uint64, part: int) -> np.float32:
    """One of the four uniform numbers that 64 random bits hold."""
    sixteen = np.int64((bits >> np.uint64(16 * part)) & np.uint64(0xFFFF))
    return (np.float32(sixteen) + np.float32(0.5)) * np.float32(2**-16)


@inner_kernel
def _write_grammar(tokens: TokenTable, plans: Plans, variant: int, grammar: _Grammar) -> None:
    orders, edits = plans.orders, plans.edits
    for member, group in enumerate(tokens.groups):
        donor, mirrored = orders.donors[variant, group], int(orders.mirrored[variant, group])
        log_odds = tokens.log_odds[donor, member] * orders.strictness[variant] * (1 - 2 * mirrored)
        odds_against = np.exp(np.float32(-log_odds - orders.side_shifts[variant, group]))
        grammar.right[member] = np.float32(1) / (np.float32(1) + odds_against)
        for side in range(2):
            distance = tokens.distances[donor, member, side ^ mirrored]
            grammar.distances[member, side] = distance + orders.distance_shifts[variant, group]
        unspoken = edits.pronoun_drops[variant] * tokens.is_pronoun_argument[member]
        grammar.drops[member] = max(edits.drops[variant, group], unspoken)
        bits = scramble(plans.seeds[variant] - np.uint64(member) * GOLDEN_GAMMA)
        label = _END
        if _draw_from(bits, 0) < edits.relabelling[variant] and tokens.other_labels[member, -1]:
            label = 0
            while tokens.other_labels[member, label] < _draw_from(bits, 1):
                label += 1
        grammar.labels[member] = label


@inner_kernel
def _order(
    words: NDArray[np.void], grammar: _Grammar, counter: np.uint64, scratch: _Scratch
) -> None:
    """Choose the words to keep, and sort each into its lifted head's items."""
    sizes, turned, first_items, next_items, keys, _ = scratch
    for number in range(len(words)):
        word, counter = words[number], counter + GOLDEN_GAMMA
        bits, member, lifted_head = scramble(counter), word["class"], word["lifted_head"]
        sizes[number], first_items[number] = 1, MAX_WORDS + number
        next_items[MAX_WORDS + number] = _END
        if number == 0:
            continue
        orphaned = sizes[lifted_head] == 0 or sizes[word["head"]] == 0
        if orphaned or _draw_from(bits, 0) < grammar.drops[member]:
            sizes[number] = 0
            continue
        distance = word["distance"]
        if word["motion"] == FREE:
            draw = word["least_draw"] + word["draw_range"] * _draw_from(bits, 1)
            right = draw < grammar.right[member]
            distance += grammar.distances[member, int(right)]
        else:
            right = word["right"] != (word["motion"] == HINGED and turned[lifted_head])
        turned[number] = right != word["right"]
        key = keys[number] = _CLEARANCE + distance if right else -_CLEARANCE - distance
        item = first_items[lifted_head]
        if key < keys[item]:
            next_items[number], first_items[lifted_head] = item, number
            continue
        while next_items[item] != _END and keys[next_items[item]] < key:
            item = next_items[item]
        next_items[number], next_items[item] = next_items[item], number


@inner_kernel
def _place(words: NDArray[np.void], start: int, scratch: _Scratch) -> None:
    sizes, _, first_items, next_items, _, places = scratch
    for number in range(len(words) - 1, 0, -1):
        sizes[words[number]["lifted_head"]] += sizes[number]
    places[0] = start
    for number in range(len(words)):
        place, item = places[number], first_items[number]
        while sizes[number] and item != _END:
            places[item] = place
            place += 1 if item >= MAX_WORDS else sizes[item]
            item = next_items[item]


@inner_kernel
def _write(
    words: NDArray[np.void],
    neighbours: NDArray[np.void],
    plans: Plans,
    variant: int,
    grammar: _Grammar,
    counter: np.uint64,
    scratch: _Scratch,
    out: _Output,
) -> None:
    edits, places = plans.edits, scratch.places
    trailing = plans.orders.trailing_punctuation[variant]
    for number in range(len(words)):
        if scratch.sizes[number] == 0:
            continue
        word, counter = words[number], counter + GOLDEN_GAMMA
        bits, tag, label = scramble(counter), word["tag"], grammar.labels[word["class"]]
        if _draw_from(bits, 0) < edits.merges[variant, tag]:
            tag = edits.merged_into[variant, tag]
        if _draw_from(bits, 1) < edits.noise[variant]:
            other = scramble(bits)
            tag = neighbours[other % np.uint64(len(neighbours))]["tag"]
            tag = np.uint8(other % np.uint64(_TAGS)) if edits.uniform_noise[variant] else tag
        place = places[MAX_WORDS + number]
        head = places[MAX_WORDS + word["head"]] if number else NO_HEAD
        if word["is_comma"] and places[0] < place < head and _draw_from(bits, 2) < trailing:
            head = place - 1
        out.tags[place], out.heads[place], out.origins[place] = tag, head, word["origin"]
        out.relations[place] = word["relation"] if label == _END else label
