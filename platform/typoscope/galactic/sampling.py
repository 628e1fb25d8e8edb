"""Draw the orders of nodes exactly, for many languages that share one set of weights."""

import numpy as np
from numpy.typing import NDArray

from typoscope.core.kernels import inner_kernel, kernel
from typoscope.galactic.lattice import NO_EDGE, Lattice, build, with_lattice
from typoscope.galactic.nodes import Bags
from typoscope.galactic.random_bits import GOLDEN_GAMMA, scramble
from typoscope.galactic.weights import Weights


def draw_offsets(
    weights: Weights,
    bags: Bags,
    sizes: NDArray[np.int32],
    keys: NDArray[np.uint64],
    rows: NDArray[np.int64],
    offsets: NDArray[np.uint16],
    first_slot: int,
) -> None:
    """Order every node once for each key, and write where its items start within its span.

    `sizes` [items] counts the words that move with each item. The draw for `keys[i]` goes to
    `offsets[rows[i], first_slot:]`, and depends on no other key.
    """
    with_lattice(_draw, weights, bags, sizes, keys, rows, offsets, first_slot)


@kernel
def _draw(
    lattice: Lattice,
    weights: Weights,
    bags: Bags,
    sizes: NDArray[np.int32],
    keys: NDArray[np.uint64],
    rows: NDArray[np.int64],
    offsets: NDArray[np.uint16],
    first_slot: int,
) -> None:
    states, edges, choices = lattice.states, lattice.edges, lattice.choices
    waiting = np.empty(len(lattice.sub_bags), np.int32)
    for bag in range(len(bags.bag_starts) - 1):
        first_node, last_node = bags.bag_starts[bag], bags.bag_starts[bag + 1]
        start, end = bags.node_starts[first_node], bags.node_starts[first_node + 1]
        width, _, final = build(lattice, weights, bags.symbols[start:end])
        if lattice.full[0]:
            break
        items = end - start
        for node in range(first_node, last_node):
            start = bags.node_starts[node]
            span = 0
            for item in range(start, start + items):
                span += sizes[item]
            for language in range(len(keys)):
                counter = keys[language] + np.uint64(start) * np.uint64(2**20) * GOLDEN_GAMMA
                if width < items:
                    _reset_twins(choices, width, waiting)
                # Walk back from the final state, placing items from right to left.
                state, cursor, row = final, span, rows[language]
                for _ in range(items):
                    counter += GOLDEN_GAMMA
                    edge = states[state]["last_edge"]
                    mass = _uniform(counter) * states[state]["mass"] - edges[edge]["mass"]
                    while mass >= 0 and edges[edge]["previous"] != NO_EDGE:
                        edge = edges[edge]["previous"]
                        mass -= edges[edge]["mass"]
                    state = edges[edge]["source"]
                    choice = choices[states[state]["choice"]]
                    item = choice["first"]
                    if choice["copies"] > 1:
                        counter += GOLDEN_GAMMA
                        item = _take_twin(choice, waiting, _uniform(counter))
                    cursor -= sizes[start + item]
                    offsets[row, first_slot + start + item] = cursor


@inner_kernel
def _reset_twins(choices: NDArray[np.void], width: int, waiting: NDArray[np.int32]) -> None:
    for index in range(width):
        choice = choices[index]
        choice["placed"] = 0
        for item in range(choice["first"], choice["first"] + choice["copies"]):
            waiting[item] = item


@inner_kernel
def _take_twin(choice: np.void, waiting: NDArray[np.int32], uniform: float) -> int:
    """The model cannot tell items with one symbol apart, so any that is left is as likely."""
    first = choice["first"] + choice["placed"]
    taken = first + int(uniform * (choice["copies"] - choice["placed"]))
    item, waiting[taken] = waiting[taken], waiting[first]
    choice["placed"] += 1
    return item


@inner_kernel
def _uniform(counter: np.uint64) -> float:
    return float(np.int64(scramble(counter) >> np.uint64(11))) * 2.0**-53
