"""What a language's kin say of it, if values drift along the family tree as in Brownian motion.

Belief propagation (Felsenstein 1973) gives the exact posterior of each clade. Unlike a vote, it
counts fifty close sisters as little more than one witness to their distant cousin.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np

from typoscope.core.typology import Lect
from typoscope.imputation.counts import Counts, Indices, Matrix

Clade = tuple[str, ...]  # its ancestors, from the family down, and then itself
Node = TypeVar("Node", int, str, Clade)


def _shared(depth: float, size: int) -> float:
    """The covariance of two languages that part at a clade. Deep and small clades are young."""
    return float(0.25 + 1.1 * (1 - 0.9**depth) + 0.5 * size**-0.45)


_UNRELATED = _shared(np.inf, 1)  # the variance of a language that has no kin


def clade_of(lect: Lect) -> Clade:
    """A genus lies about as deep in its family as the seventh of Glottolog's branchings."""
    if lect.lineage or not (lect.family or lect.genus):
        return lect.lineage
    subfamily = lect.subfamily or lect.genus
    return (lect.family or lect.genus, *[subfamily] * 2, *[lect.genus] * 4)[: 7 if subfamily else 1]


def common_clade(lects: Sequence[Lect]) -> Clade:
    """The smallest that holds most of the lects that have a lineage."""
    lineages = [lect.lineage for lect in lects if lect.lineage]
    # A prefix that over half of some sorted sequences share is the middle one's too.
    middle = sorted(lineages)[len(lineages) // 2] if lineages else ()
    while middle and 2 * sum(own[: len(middle)] == middle for own in lineages) <= len(lineages):
        middle = middle[:-1]
    return middle


def shared_clades(
    first: Sequence[Sequence[Node]],
    second: Sequence[Sequence[Node]],
    value: Callable[[Node], float],
) -> Matrix:
    """[first, second] The value of the smallest clade that holds both languages, or else 0.

    A language is given as its clades, from its family down. A clade always has the same parent.
    """
    (rows, ours), (columns, theirs) = side_by_side(first), side_by_side(second)
    found = np.zeros((len(first), len(second)), np.float32)
    for clade, span in ours.items():
        if clade in theirs:
            found[span, theirs[clade]] = value(clade)
    return found.take(rows.argsort(), axis=0).take(columns.argsort(), axis=1)


def side_by_side(paths: Sequence[Sequence[Node]]) -> tuple[Indices, dict[Node, slice]]:
    """An order of the languages, and each clade's span in it, before those of its subclades."""
    order = sorted(range(len(paths)), key=lambda row: tuple(paths[row]))
    starts, ends = dict[Node, int](), dict[Node, int]()
    for place, row in enumerate(order):
        for clade in paths[row]:
            starts.setdefault(clade, place)
            ends[clade] = place + 1
    spans = {clade: slice(start, ends[clade]) for clade, start in starts.items()}
    return np.array(order, np.int64), spans


class Trees:
    """Those of a table's languages. A belief is [2, columns]: precision times mean; precision."""

    def __init__(self, lects: Sequence[Lect], counts: Counts, precision: float) -> None:
        self._counts, self._precision = counts, np.float32(precision)
        # Node 0 lies above all families, and every other comes after its parent.
        self._nodes = dict[tuple[int, str], int]()
        for lect in lects:
            node = 0
            for name in clade_of(lect):
                node = self._nodes.setdefault((node, name), len(self._nodes) + 1)
        self._paths = [self._path(lect) for lect in lects]
        self._parents = [0, *(parent for parent, _ in self._nodes)]
        depths, self._members = [0] * len(self._parents), defaultdict[int, list[int]](list)
        for row, path in enumerate(self._paths):
            for depth, node in enumerate(path, start=1):
                depths[node] = depth
                self._members[node].append(row)
        self._variances = [0.0] + [
            _shared(depths[node], len(self._members[node])) for node in self._nodes.values()
        ]
        self._drifts = np.subtract(
            self._variances, np.take(self._variances, self._parents), dtype="f4"
        )

    def posterior(self, lects: Sequence[Lect], selves: Indices) -> tuple[Matrix, Matrix]:
        """Means less the priors [lects, columns], and variances [lects, features].

        `selves` has each lect's own row in the table, whose values are left out, or -1.
        """
        counts, by_family = self._counts, defaultdict(list)
        means = np.zeros((len(lects), len(counts.owners)), np.float32)
        variances = np.full((len(lects), len(counts.spans)), _UNRELATED, np.float32)
        for row, path in enumerate(map(self._path, lects)):
            if path:
                by_family[path[0]].append((row, path[-1]))
        for family, asked in by_family.items():
            beliefs = self._beliefs(family, [node for _, node in asked])
            for row, node in asked:
                belief = beliefs[node]
                if selves[row] >= 0 and self._paths[selves[row]][-1:] == [node]:
                    belief = belief - self._observed(selves[row])
                means[row] = belief[0] / belief[1]
                variances[row] += 1 / belief[1].take(counts.first_columns) - self._variances[node]
        return means, variances

    def covariance(self, rows: Indices, others: Sequence[Lect]) -> Matrix:
        """[rows, others] The drift that some of the table's lects share with any others."""
        paths = [self._paths[row] for row in rows], [self._path(lect) for lect in others]
        return shared_clades(*paths, self._variances.__getitem__)

    def _path(self, lect: Lect) -> list[int]:
        """From its family down to the smallest of the table's clades that holds it."""
        path = [0]
        for name in clade_of(lect):
            if (node := self._nodes.get((path[-1], name))) is None:
                break
            path.append(node)
        return path[1:]

    def _beliefs(self, family: int, wanted: Sequence[int]) -> dict[int, Matrix]:
        """Of some clades of a family and those above them, given all of the family's values."""
        upward, sent = dict[int, Matrix](), {}

        def add(node: int, belief: Matrix) -> None:
            upward[node] = upward[node] + belief if node in upward else belief

        for row in self._members[family]:
            add(self._paths[row][-1], self._observed(row))
        below = {node for row in self._members[family] for node in self._paths[row][1:]}
        for node in sorted(below, reverse=True):
            sent[node] = self._along(node, upward[node])
            add(self._parents[node], sent[node])
        prior = np.array([[0], [1 / self._variances[family]]], np.float32)
        beliefs = {family: upward[family] + prior}
        for node in wanted:
            path = self._paths[self._members[node][0]]
            for parent, child in pairwise(path[: path.index(node) + 1]):
                if child not in beliefs:
                    beliefs[child] = upward[child] + self._along(
                        child, beliefs[parent] - sent[child]
                    )
        return beliefs

    def _observed(self, row: int) -> Matrix:
        counts = self._counts
        belief = np.empty((2, len(counts.owners)), np.float32)
        np.multiply(counts.known[row].take(counts.owners), self._precision, out=belief[1])
        np.multiply(counts.marks[row] - counts.priors, belief[1], out=belief[0])
        return belief

    def _along(self, node: int, belief: Matrix) -> Matrix:
        """A belief about one end of the branch above a clade, as one about the other."""
        return belief / (1 + self._drifts[node] * belief[1])
