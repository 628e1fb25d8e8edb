"""The exact likelihood of observed orders under an ordering model, and its gradient."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.kernels import inner_kernel, kernel
from typoscope.galactic.lattice import (
    HEAD,
    NO_EDGE,
    Lattice,
    build,
    pair_spellings,
    place_next,
    step_pairs,
    with_lattice,
)
from typoscope.galactic.model import AFT, BFR, BI, BTW, LONGEST_RUN, PRE
from typoscope.galactic.nodes import EOS, Bags
from typoscope.galactic.weights import Weights


class Likelihood(NamedTuple):
    log_probabilities: NDArray[np.float64]  # [nodes], of each node's sequence of symbols
    log_normalizers: NDArray[np.float64]  # [bags]
    # Expected minus observed feature counts: the gradient of the negative log-likelihood.
    pair_surplus: NDArray[np.float64]  # laid out like Weights.pairs
    run_surplus: NDArray[np.float64]  # laid out like Weights.run_factors


def likelihood(weights: Weights, bags: Bags, observed: NDArray[np.int32]) -> Likelihood:
    """`observed` [items] holds each node's symbols in the order that they were seen in."""
    return with_lattice(_likelihood, weights, bags, observed)


@kernel
def _likelihood(
    lattice: Lattice, weights: Weights, bags: Bags, observed: NDArray[np.int32]
) -> Likelihood:
    result = Likelihood(
        np.zeros(len(bags.node_starts) - 1),
        np.zeros(len(bags.bag_starts) - 1),
        np.zeros_like(weights.pairs),
        np.zeros_like(weights.run_factors),
    )
    flows = np.empty(len(lattice.edges))
    path = np.empty(len(lattice.sub_bags) + 1, np.int32)
    states, edges = lattice.states, lattice.edges
    for bag in range(len(bags.bag_starts) - 1):
        first_node, last_node = bags.bag_starts[bag], bags.bag_starts[bag + 1]
        start, end = bags.node_starts[first_node], bags.node_starts[first_node + 1]
        width, size, final = build(lattice, weights, bags.symbols[start:end])
        if lattice.full[0]:
            break
        scale = lattice.sub_bags[size - 1]["scale"]
        result.log_normalizers[bag] = scale + math.log(states[final]["mass"])
        # Each node sends one unit back along all paths by their probability, and takes one from
        # the path that it was seen to follow.
        for state in range(final):
            states[state]["flow"] = 0.0
        states[final]["flow"] = last_node - first_node
        for state in range(final, 0, -1):
            share = states[state]["flow"] / max(states[state]["mass"], 1e-300)
            edge = states[state]["last_edge"]
            while edge != NO_EDGE:
                flows[edge] = share * edges[edge]["mass"]
                states[edges[edge]["source"]]["flow"] += flows[edge]
                edge = edges[edge]["previous"]
        for node in range(first_node, last_node):
            order = observed[bags.node_starts[node] : bags.node_starts[node + 1]]
            result.log_probabilities[node] = _follow(lattice, weights, order, final, path, flows)
        _count_features(lattice, weights, end - start, width, size, flows, result)
    return result


@inner_kernel
def _follow(
    lattice: Lattice,
    weights: Weights,
    order: NDArray[np.int32],
    final: int,
    contexts: NDArray[np.int32],
    flows: NDArray[np.float64],
) -> float:
    """Take a unit of flow from each edge on an order's path, and return its log probability."""
    states, edges, automaton = lattice.states, lattice.edges, weights.automaton
    contexts[0] = automaton.start
    for place in range(len(order)):
        contexts[place + 1] = automaton.context[automaton.step[contexts[place], order[place]]]
    state, log_probability = final, 0.0
    for place in range(len(order), -1, -1):
        # The sources of a state share a sub-bag, so their contexts tell them apart.
        edge = states[state]["last_edge"]
        while states[edges[edge]["source"]]["context"] != contexts[place]:
            edge = edges[edge]["previous"]
        flows[edge] -= 1.0
        log_probability += math.log(max(edges[edge]["mass"], 1e-300))
        log_probability -= math.log(max(states[state]["mass"], 1e-300))
        state = edges[edge]["source"]
    return log_probability


@inner_kernel
def _count_features(
    lattice: Lattice,
    weights: Weights,
    items: int,
    width: int,
    size: int,
    flows: NDArray[np.float64],
    result: Likelihood,
) -> None:
    """Add each edge's flow to the features that it fires. The bag's tables become counts."""
    choices, states, edges = lattice.choices, lattice.states, lattice.edges
    longest = min(items, LONGEST_RUN)
    for first in range(width + 1):
        for second in range(width + 1):
            lattice.neighbours[first, second] = 0.0
            for template in range(AFT + 1 if max(first, second) < width else 0):
                lattice.pairs[template, first, second] = 0.0
        choices[first]["placed"] = 0
    for sub_bag in range(1, size + 1):  # The one past the last holds the final state.
        ends = sub_bag == size
        first_state = lattice.sub_bags[sub_bag]["first_state"]
        last_state = first_state + 1 if ends else lattice.sub_bags[sub_bag + 1]["first_state"]
        for choice in range(width + 1):
            choices[choice]["score"] = 0.0
        for state in range(first_state, last_state):
            choice, edge = states[state]["choice"], states[state]["last_edge"]
            while edge != NO_EDGE:
                source = states[edges[edge]["source"]]
                choices[choice]["score"] += flows[edge]
                lattice.neighbours[source["choice"], choice] += flows[edge]
                node = source["context"]
                for _ in range(longest - 1 if ends else 1):
                    node = weights.automaton.step[node, EOS if ends else choices[choice]["symbol"]]
                    result.run_surplus[longest, node] += flows[edge]
                edge = edges[edge]["previous"]
        if not ends:
            place_next(choices)
            for choice in range(width):
                if choices[choice]["placed"]:
                    step_pairs(lattice.pairs, choices, width, choice, choices[choice]["score"])
    for first in range(width + 1):
        for second in range(width + 1):
            for form in range(3):
                a, b = pair_spellings(choices, weights, width, first, second, form)
                result.pair_surplus[a, b, BI] += lattice.neighbours[first, second]
                for template in (BFR, BTW, AFT):
                    if max(first, second) < width:
                        count = lattice.pairs[template, first, second]
                        result.pair_surplus[a, b, PRE] += count
                        result.pair_surplus[a, b, template] += count * (min(first, second) != HEAD)
