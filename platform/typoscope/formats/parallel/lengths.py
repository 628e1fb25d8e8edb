"""Pair the paragraphs of a short passage by their lengths, after Gale & Church (1993)."""

import math
from collections.abc import Sequence
from itertools import accumulate, product

MAX_PARAGRAPHS = 30  # A longer passage is one pair.
_VARIANCE = 6.8  # of a translation's length, for each character: Gale & Church's figure
_JOINING_COST = 3.0  # for each paragraph joined to another, in nats


def pair_by_length(left: Sequence[int], right: Sequence[int]) -> list[tuple[slice, slice]]:
    """Runs that cover both sides in order. Each has one paragraph on at least one side."""
    rows, columns = len(left), len(right)
    if min(rows, columns) == 1 or max(rows, columns) > MAX_PARAGRAPHS:
        return [(slice(0, rows), slice(0, columns))]
    scale = sum(right) / sum(left)
    left_ends = [scale * end for end in accumulate(left, initial=0)]
    right_ends = list(accumulate(right, initial=0))
    best = {(0, 0): (0.0, (0, 0))}  # for each pair of ends: the cost, and where its last run starts

    def cost(start: tuple[int, int], end: tuple[int, int]) -> float:
        one = left_ends[end[0]] - left_ends[start[0]]
        other = right_ends[end[1]] - right_ends[start[1]]
        misfit = (one - other) ** 2 / (_VARIANCE * (one + other))
        joined = sum(end) - sum(start) - 2
        return best.get(start, (math.inf,))[0] + misfit + _JOINING_COST * joined

    for row, column in product(range(1, rows + 1), range(1, columns + 1)):
        starts = {*product(range(row), [column - 1]), *product([row - 1], range(column))}
        best[row, column] = min((cost(start, (row, column)), start) for start in starts)
    runs, end = [], (rows, columns)
    while end != (0, 0):
        start = best[end][1]
        runs.append((slice(start[0], end[0]), slice(start[1], end[1])))
        end = start
    return runs[::-1]
