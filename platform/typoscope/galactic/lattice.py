"""Every order of a bag of items as a path through a small weighted graph.

A state is the sub-bag of items placed so far, with the context that later features depend on.
Pair features are charged to steps so that each depends on the sub-bag alone: BFR when the second
of the pair is placed, BTW with the head, AFT with the first of the pair. Sampling, likelihood and
gradient are all exact, in about 2ⁿn² steps for n different items where enumeration takes n!.

Within a bag its distinct symbols are numbered as *choices*. Choice 0 is the head, and the number
after the last stands for BOS or EOS.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from typoscope.core.kernels import inner_kernel
from typoscope.galactic.model import AFT, BFR, BI, BTW, LONGEST_RUN, PRE
from typoscope.galactic.nodes import BOS, EOS, Bags
from typoscope.galactic.weights import Weights

MAX_SUB_BAGS = 2**12  # 12 different items, or many more with repeats
MAX_CHOICES = 12
HEAD = 0
NO_EDGE = -1
_FEW_ITEMS, _FEW_EDGES, _MANY_EDGES = 7, 2**16, 2**21  # The first attempt is nearly always enough.

Result = TypeVar("Result")

_CHOICE = np.dtype(
    [("symbol", "i4"), ("first", "i4"), ("copies", "i4"), ("placed", "i4"), ("stride", "i8"),
     ("score", "f8")]
)  # fmt: skip
# A state's true mass is its stored mass times exp(scale) of its sub-bag.
_SUB_BAG = np.dtype([("first_state", "i8"), ("scale", "f8"), ("level", "f8"), ("shrink", "f8")])
_STATE = np.dtype(
    [("mass", "f8"), ("context", "i4"), ("choice", "i4"), ("last_edge", "i4"), ("flow", "f8")],
    align=True,
)
_EDGE = np.dtype([("mass", "f8"), ("source", "i4"), ("previous", "i4")])


class Lattice(NamedTuple):
    """Working memory, filled anew for each bag. State 0 is the start."""

    choices: NDArray[np.void]
    sub_bags: NDArray[np.void]  # numbered in mixed radix by the copies placed of each choice
    states: NDArray[np.void]
    edges: NDArray[np.void]  # those into a state form a list, linked by `previous`
    state_of_context: NDArray[np.int32]
    pairs: NDArray[np.float64]  # [BFR | BTW | AFT, choices, choices] scores, PRE included
    neighbours: NDArray[np.float64]  # [choices + 1, choices + 1], exp of the BI scores
    # [1] A bag needed more edges. Raising instead would leak every array that the kernel was given.
    full: NDArray[np.bool_]


def with_lattice(work: Callable[..., Result], weights: Weights, bags: Bags, *rest: Any) -> Result:
    """Call the kernel `work(lattice, weights, bags, *rest)`, again with more room if need be."""
    few = np.diff(bags.node_starts).max(initial=0) <= _FEW_ITEMS
    capacity = _FEW_EDGES if few else _MANY_EDGES
    while True:
        lattice = Lattice(
            np.zeros(MAX_CHOICES + 1, _CHOICE),
            np.empty(MAX_SUB_BAGS + 1, _SUB_BAG),
            np.empty(capacity + 1, _STATE),
            np.empty(capacity, _EDGE),
            np.zeros(len(weights.automaton.context), np.int32),
            np.zeros((AFT + 1, MAX_CHOICES, MAX_CHOICES)),
            np.zeros((MAX_CHOICES + 1, MAX_CHOICES + 1)),
            np.zeros(1, np.bool_),
        )
        result = work(lattice, weights, bags, *rest)
        if not lattice.full[0]:
            return result
        capacity *= 8


@inner_kernel
def build(lattice: Lattice, weights: Weights, symbols: NDArray[np.int32]) -> tuple[int, int, int]:
    """Fill the lattice for a bag's symbols. Return its choices, sub-bags and final state.

    If that leaves the lattice `full`, the caller must stop.
    """
    choices, sub_bags = lattice.choices, lattice.sub_bags
    states, edges = lattice.states, lattice.edges
    step, context_of = weights.automaton.step, weights.automaton.context
    longest = min(len(symbols), LONGEST_RUN)
    width, size = _number_choices(choices, symbols)
    _look_up_scores(lattice, weights, width)
    start = _open_state(states, 0, weights.automaton.start, width)
    start["mass"] = 1.0
    _close_sub_bag(sub_bags, 0, 0.0, 1.0, 1)
    sub_bags[0]["first_state"] = 0
    state_count, edge_count = 1, 0
    for sub_bag in range(1, size):
        place_next(choices)
        scale = -math.inf
        for choice in range(width):
            if choices[choice]["placed"]:
                score = sub_bags[sub_bag - choices[choice]["stride"]]["level"]
                score += step_pairs(lattice.pairs, choices, width, choice, 0.0)
                choices[choice]["score"], scale = score, max(scale, score)
        total = 0.0
        for choice in range(width):
            if not choices[choice]["placed"]:
                continue
            before, symbol = sub_bag - choices[choice]["stride"], choices[choice]["symbol"]
            factor = math.exp(choices[choice]["score"] - scale) * sub_bags[before]["shrink"]
            first, last = sub_bags[before]["first_state"], sub_bags[before + 1]["first_state"]
            if edge_count + last - first > len(edges):
                lattice.full[0] = True
                return 0, 0, 0
            first_target = state_count
            for source in range(first, last):
                node = step[states[source]["context"], symbol]
                context = context_of[node]
                mass = states[source]["mass"] * factor * weights.run_factors[longest, node]
                mass *= lattice.neighbours[states[source]["choice"], choice]
                # Entries left by earlier steps fail this check, so the table is never cleared.
                target = lattice.state_of_context[context]
                if not (
                    first_target <= target < state_count and states[target]["context"] == context
                ):
                    target = lattice.state_of_context[context] = state_count
                    _open_state(states, target, context, choice)
                    state_count += 1
                _add_edge(lattice, edge_count, source, target, mass)
                edge_count += 1
                total += mass
        _close_sub_bag(sub_bags, sub_bag, scale, total, state_count)
    first = sub_bags[size - 1]["first_state"]
    if edge_count + state_count - first > len(edges):
        lattice.full[0] = True
        return 0, 0, 0
    _open_state(states, state_count, 0, width)
    for source in range(first, state_count):
        mass = states[source]["mass"] * lattice.neighbours[states[source]["choice"], width]
        node = states[source]["context"]
        for _ in range(longest - 1):
            node = step[node, EOS]
            mass *= weights.run_factors[longest, node]
        _add_edge(lattice, edge_count + source - first, source, state_count, mass)
    return width, size, state_count


@inner_kernel
def place_next(choices: NDArray[np.void]) -> None:
    """Count the copies placed up to the next sub-bag."""
    choice = 0
    while choices[choice]["placed"] == choices[choice]["copies"]:
        choices[choice]["placed"] = 0
        choice += 1
    choices[choice]["placed"] += 1


@inner_kernel
def step_pairs(
    pairs: NDArray[np.float64], choices: NDArray[np.void], width: int, choice: int, flow: float
) -> float:
    """Sum the cells of `pairs` that fire when `choice` completes the sub-bag now placed.

    A non-zero `flow` is added to those cells as often as they fire, which gives the gradient.
    """
    total = 0.0
    if choice == HEAD:
        for first in range(width):
            if choices[first]["placed"]:
                for second in range(first == HEAD, width):
                    after = choices[second]["copies"] - choices[second]["placed"] + (second == HEAD)
                    total += _visit(
                        pairs, BTW, first, second, choices[first]["placed"] * after, flow
                    )
    elif choices[HEAD]["placed"]:
        for other in range(1, width):
            after = choices[other]["copies"] - choices[other]["placed"]
            total += _visit(pairs, AFT, choice, other, after, flow)
    else:
        for other in range(1, width):
            before = choices[other]["placed"] - (other == choice)
            total += _visit(pairs, BFR, other, choice, before, flow)
    return total


@inner_kernel
def _visit(
    pairs: NDArray[np.float64], template: int, first: int, second: int, times: int, flow: float
) -> float:
    if flow != 0.0:
        pairs[template, first, second] += times * flow
    return times * pairs[template, first, second]


@inner_kernel
def pair_spellings(
    choices: NDArray[np.void], weights: Weights, width: int, first: int, second: int, form: int
) -> tuple[int, int]:
    """One of the three spellings of two choices."""
    left = choices[first]["symbol"] if first < width else BOS
    right = choices[second]["symbol"] if second < width else EOS
    return weights.spellings_of[left, form], weights.spellings_of[right, form]


@inner_kernel
def _number_choices(choices: NDArray[np.void], symbols: NDArray[np.int32]) -> tuple[int, int]:
    width, size, first = 0, 1, 0
    for item in range(1, len(symbols) + 1):
        if item == len(symbols) or symbols[item] != symbols[first]:
            choice = choices[width]
            choice["symbol"], choice["first"], choice["copies"] = (
                symbols[first],
                first,
                item - first,
            )
            choice["placed"], choice["stride"] = 0, size
            width, size, first = width + 1, size * (item - first + 1), item
            if size > MAX_SUB_BAGS:
                raise ValueError("A node has too many different dependents to order exactly.")
    return width, size


@inner_kernel
def _look_up_scores(lattice: Lattice, weights: Weights, width: int) -> None:
    table = weights.pairs
    for first in range(width + 1):
        for second in range(width + 1):
            before = between = after = precedes = neighbours = 0.0
            for form in range(3):
                a, b = pair_spellings(lattice.choices, weights, width, first, second, form)
                before += table[a, b, BFR]
                between += table[a, b, BTW]
                after += table[a, b, AFT]
                precedes += table[a, b, PRE]
                neighbours += table[a, b, BI]
            lattice.neighbours[first, second] = math.exp(neighbours)
            if max(first, second) < width:
                dependents = min(first, second) != HEAD
                lattice.pairs[BFR, first, second] = precedes + dependents * before
                lattice.pairs[BTW, first, second] = precedes + dependents * between
                lattice.pairs[AFT, first, second] = precedes + dependents * after


@inner_kernel
def _open_state(states: NDArray[np.void], index: int, context: int, choice: int) -> np.void:
    state = states[index]
    state["mass"], state["context"], state["choice"] = 0.0, context, choice
    state["last_edge"] = NO_EDGE
    return state


@inner_kernel
def _add_edge(lattice: Lattice, index: int, source: int, target: int, mass: float) -> None:
    edge, state = lattice.edges[index], lattice.states[target]
    edge["mass"], edge["source"], edge["previous"] = mass, source, state["last_edge"]
    state["mass"] += mass
    state["last_edge"] = index


@inner_kernel
def _close_sub_bag(
    sub_bags: NDArray[np.void], index: int, scale: float, total: float, state_count: int
) -> None:
    sub_bag = sub_bags[index]
    sub_bag["scale"], sub_bag["level"], sub_bag["shrink"] = scale, scale, 1.0
    if not 1e-30 < total < 1e30:  # Later steps rescale these masses, so that none overflows.
        sub_bag["level"], sub_bag["shrink"] = scale + math.log(total), 1 / total
    sub_bags[index + 1]["first_state"] = state_count
