"""Ordering models as dense tables over one alphabet, ready for the lattice."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.kernels import kernel
from typoscope.galactic.model import (
    LONGEST_RUN,
    NO_SYMBOL,
    PAIR_TEMPLATES,
    SHORTEST_RUN,
    OrderingModel,
)
from typoscope.galactic.nodes import BOS, Alphabet

SUPERSTRATE_SHARE = 0.95


class Automaton(NamedTuple):
    """An Aho-Corasick matcher of HI features. Its nodes are their prefixes, and every symbol."""

    step: NDArray[np.int32]  # [nodes, symbols], the node reached by reading a symbol
    context: NDArray[np.int32]  # [nodes], the longest suffix that later features depend on
    fired: NDArray[np.int32]  # [LONGEST_RUN + 1, nodes], the suffix of each length, or the root
    node_of_run: NDArray[np.int32]  # [runs]
    start: int  # the context after the leading BOS


class Weights(NamedTuple):
    spellings_of: NDArray[np.int32]  # [symbols, 3]
    pairs: NDArray[np.float64]  # [spellings, spellings, PAIR_TEMPLATES]
    # [LONGEST_RUN + 1, nodes]: exp of the HI weights of at most each length that a node fires
    run_factors: NDArray[np.float64]
    automaton: Automaton


def mixture(superstrate: OrderingModel, substrate: OrderingModel, alphabet: Alphabet) -> Weights:
    """The weights that order a synthetic language: mostly the superstrate's."""
    return tabulate(
        [(superstrate, SUPERSTRATE_SHARE), (substrate, 1 - SUPERSTRATE_SHARE)], alphabet
    )


def tabulate(shares: Sequence[tuple[OrderingModel, float]], alphabet: Alphabet) -> Weights:
    """A weighted sum of models, without the features that cannot fire in this alphabet."""
    size, symbols = len(alphabet.spellings), len(alphabet.spellings_of)
    index = {spelling: number for number, spelling in enumerate(alphabet.spellings)}
    pairs = np.zeros((size, size, len(PAIR_TEMPLATES)))
    runs, run_weights = [], []
    for model, share in shares:
        # `size` marks what the alphabet lacks; the spare last cell maps NO_SYMBOL to itself.
        known = [index.get(spelling, size) for spelling in model.spellings]
        translate = np.array([*known, NO_SYMBOL], np.int32)
        _add_pairs(pairs, translate, model.pairs, model.pair_weights, share)
        translated = translate[model.runs]
        possible = translated.max(axis=1) < symbols
        runs.append(translated[possible])
        run_weights.append(share * model.run_weights[possible])
    automaton = build_automaton(np.concatenate(runs), symbols)
    factors = run_factors(automaton, np.concatenate(run_weights))
    return Weights(alphabet.spellings_of, pairs, factors, automaton)


def run_factors(automaton: Automaton, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """`Weights.run_factors` from the weight of each of the automaton's runs."""
    by_node = np.bincount(automaton.node_of_run, weights, minlength=len(automaton.context))
    return np.cumprod(np.exp(by_node)[automaton.fired], axis=0, dtype=np.float64)


def run_counts(automaton: Automaton, visits: NDArray[np.float64]) -> NDArray[np.float64]:
    """[runs] How often each run fires, given visits laid out like `Weights.run_factors`."""
    at_least = np.cumsum(visits[::-1], axis=0)[::-1]
    by_node = np.bincount(automaton.fired.ravel(), at_least.ravel(), minlength=visits.shape[1])
    return by_node[automaton.node_of_run].astype(np.float64)


@kernel
def _add_pairs(
    table: NDArray[np.float64],
    translate: NDArray[np.int32],
    pairs: NDArray[np.int32],
    weights: NDArray[np.float64],
    share: float,
) -> None:
    for feature in range(len(pairs)):
        first, second = translate[pairs[feature, 1]], translate[pairs[feature, 2]]
        if max(first, second) < len(table):
            table[first, second, pairs[feature, 0]] += share * weights[feature]


@kernel
def build_automaton(runs: NDArray[np.int32], symbols: int) -> Automaton:
    capacity = 1 + symbols + len(runs) * (LONGEST_RUN - 1)
    step = np.empty((capacity, symbols), np.int32)  # Rows past the last node are never touched.
    shorter = np.zeros(capacity, np.int32)  # the longest proper suffix that is a node
    length = np.ones(capacity, np.int32)
    extends = np.zeros(capacity, np.bool_)
    length[0] = 0
    for symbol in range(symbols):
        step[0, symbol] = 1 + symbol
    # The trie grows one length at a time, so a new node's suffixes are complete before it is.
    node_of_run = (1 + runs[:, 0]).astype(np.int32)
    first, count = 1, 1 + symbols
    for place in range(1, LONGEST_RUN + 1):
        for node in range(first, count):
            for symbol in range(symbols):
                step[node, symbol] = step[shorter[node], symbol]
        first = count
        for run in range(len(runs)):
            if place == LONGEST_RUN or runs[run, place] == NO_SYMBOL:
                continue
            parent, symbol = node_of_run[run], runs[run, place]
            if step[parent, symbol] < first:
                shorter[count], length[count] = step[parent, symbol], place + 1
                step[parent, symbol], extends[parent] = count, True
                count += 1
            node_of_run[run] = step[parent, symbol]
    context = np.zeros(count, np.int32)
    fired = np.zeros((LONGEST_RUN + 1, count), np.int32)
    for node in range(1, count):
        context[node] = node if extends[node] or length[node] == 1 else context[shorter[node]]
        for size in range(SHORTEST_RUN, LONGEST_RUN + 1):
            fired[size, node] = node if size == length[node] else fired[size, shorter[node]]
    start = 0
    for _ in range(LONGEST_RUN - 1):
        start = context[step[start, BOS]]
    return Automaton(step[:count], context, fired, node_of_run, start)
