"""Fit an ordering model to a treebank by penalized maximum likelihood."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from typoscope.core.corpus import Treebank
from typoscope.core.settings import Settings
from typoscope.galactic.likelihood import likelihood
from typoscope.galactic.model import (
    LONGEST_RUN,
    MAX_WEIGHT,
    NO_SYMBOL,
    PAIR_TEMPLATES,
    SHORTEST_RUN,
    OrderingModel,
)
from typoscope.galactic.names import HeadKind
from typoscope.galactic.nodes import BOS, EOS, Bags, Nodes, heads_of_kind
from typoscope.galactic.trees import item_counts
from typoscope.galactic.weights import (
    Weights,
    build_automaton,
    run_counts,
    run_factors,
)

_MAX_RUNS = 20_000  # bounds the automaton's memory on the largest treebanks


class FitSettings(Settings):
    max_items: int = 6
    """Larger nodes are left out, as they were for the released models."""
    min_run_count: int = 3
    """An HI feature is kept if it fires this often in the treebank."""
    l2: float = 6.0
    """The precision of a Gaussian prior on each weight."""
    tolerance: float = 3e-4
    """Fitting stops when a step gains less than this share of the objective."""


DEFAULT_FIT = FitSettings()


def fit_ordering(
    treebank: Treebank, kind: HeadKind, settings: FitSettings = DEFAULT_FIT
) -> OrderingModel:
    """Learn how a treebank orders the dependents of its nouns (N) or verbs (V)."""
    nodes, observed = observed_orders(treebank, kind, settings.max_items)
    alphabet = nodes.alphabet
    runs, run_frequencies = _frequent_runs(nodes.bags, observed, settings.min_run_count)
    automaton = build_automaton(runs, len(alphabet.spellings_of))
    together = _cooccurrences(nodes)
    table = np.zeros((*together.shape, len(PAIR_TEMPLATES)))
    frequencies = np.broadcast_to(together[..., None], table.shape).ravel()
    cells = np.flatnonzero(frequencies)
    # Frequent features have steep gradients; evening them out saves most of the iterations.
    scale = (settings.l2 + 0.03 * np.concatenate([frequencies[cells], run_frequencies])) ** -0.5

    def objective(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        values = (scaled * scale).clip(-MAX_WEIGHT, MAX_WEIGHT)
        table.ravel()[cells] = values[: len(cells)]
        factors = run_factors(automaton, values[len(cells) :])
        weights = Weights(alphabet.spellings_of, table, factors, automaton)
        result = likelihood(weights, nodes.bags, observed)
        surplus = [result.pair_surplus.ravel()[cells], run_counts(automaton, result.run_surplus)]
        loss = settings.l2 / 2 * values @ values - result.log_probabilities.sum()
        return loss, (np.concatenate(surplus) + settings.l2 * values) * scale

    values = np.zeros(len(scale))
    if len(values):
        # One thread gives the same sums, and so the same model, whatever the number of cores.
        with threadpool_limits(1):
            options = {"ftol": settings.tolerance, "maxcor": 5}
            found = minimize(objective, values, jac=True, method="L-BFGS-B", options=options)
        values = (found.x * scale).clip(-MAX_WEIGHT, MAX_WEIGHT).round(5)
    first, second, template = np.unravel_index(cells, table.shape)
    pairs = np.column_stack([template, first, second]).astype(np.int32)
    pair_weights, used = values[: len(cells)], values[: len(cells)] != 0
    return OrderingModel(
        alphabet.spellings, pairs[used], pair_weights[used], runs, values[len(cells) :]
    )


def observed_orders(
    treebank: Treebank, kind: HeadKind, max_items: int
) -> tuple[Nodes, NDArray[np.int32]]:
    chosen = heads_of_kind(treebank, kind) & (item_counts(treebank) <= max_items)
    nodes = Nodes.of(treebank, chosen)
    return nodes, nodes.bags.symbols[nodes.real_order()]


def _by_length(bags: Bags, symbols: NDArray[np.int32]) -> list[NDArray[np.int32]]:
    """The nodes' symbols as one [nodes, n] array for each number of items n."""
    lengths = np.diff(bags.node_starts)
    return [
        symbols[bags.node_starts[:-1][lengths == n, None] + np.arange(n)]
        for n in np.unique(lengths)
    ]


def _cooccurrences(nodes: Nodes) -> NDArray[np.float64]:
    """[spellings, spellings] How often two spellings, BOS and EOS included, share a node."""
    size = len(nodes.alphabet.spellings)
    together = np.zeros(size * size)
    for symbols in _by_length(nodes.bags, nodes.bags.symbols):
        padded = np.pad(symbols, ((0, 0), (1, 1)), constant_values=((0, 0), (BOS, EOS)))
        spelt = nodes.alphabet.spellings_of[padded]  # [nodes, n + 2, 3]
        first, second = np.nonzero(~np.eye(padded.shape[1], dtype=bool))
        together += np.bincount((spelt[:, first] * size + spelt[:, second]).ravel(), None, size**2)
    return together.reshape(size, size)


def _frequent_runs(
    bags: Bags, observed: NDArray[np.int32], min_count: int
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The HI features [runs, LONGEST_RUN] that fire often enough, and how often."""
    seen = [np.empty((0, LONGEST_RUN), np.int32)]
    for orders in _by_length(bags, observed):
        longest = min(orders.shape[1], LONGEST_RUN)
        for size in range(SHORTEST_RUN, longest + 1):
            padding = ((0, 0), (size - 1, longest - 1))
            padded = np.pad(orders, padding, constant_values=((0, 0), (BOS, EOS)))
            runs = np.lib.stride_tricks.sliding_window_view(padded, size, axis=1).reshape(-1, size)
            runs = runs[runs[:, 0] != EOS]  # These fire alike in every order.
            seen.append(np.pad(runs, ((0, 0), (0, LONGEST_RUN - size)), constant_values=NO_SYMBOL))
    runs = np.concatenate(seen)
    keys = (runs + 1).astype(np.int64) @ (2**12) ** np.arange(LONGEST_RUN)
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    kept = np.argsort(-counts, kind="stable")[: min((counts >= min_count).sum(), _MAX_RUNS)]
    return runs[first[kept]], counts[kept]
