"""The dependency model with valence (Klein & Manning 2004), and its inside-outside algorithm.

The root takes one word. Then each word, on each side and working outward, either stops or takes
another dependent; whether it stops depends on whether it has one on that side already.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.kernels import kernel
from typoscope.core.tags import TAGS

LEFT, RIGHT = 0, 1
GO, STOP = 0, 1
_TAGS = len(TAGS)
_BOOST = 30.0  # Each arc is scaled up by this, so that long sentences do not underflow.


class Grammar(NamedTuple):
    """Weights of the model's decisions, or their expected counts."""

    root: NDArray[np.float64]  # [tag]
    attach: NDArray[np.float64]  # [side, head, dependent]
    decide: NDArray[np.float64]  # [side, head, has a dependent there, GO | STOP]

    def normalized(self, smoothing: float) -> "Grammar":
        """Counts as probabilities."""
        return Grammar(*((t + smoothing) / (t + smoothing).sum(-1, keepdims=True) for t in self))


@kernel
def expected_counts(
    grammar: Grammar, tags: NDArray[np.uint8], starts: NDArray[np.int64], max_length: int
) -> tuple[Grammar, float]:
    """Posterior counts over the projective trees of the sentences up to `max_length` words, and
    the log of their total weight."""
    counts = Grammar(np.zeros(_TAGS), np.zeros((2, _TAGS, _TAGS)), np.zeros((2, _TAGS, 2, 2)))
    # Each chart is [side, head, end]. `open_` is a head's half tree up to `end`, `closed` the same
    # after it stops, and `arc` a half tree whose last dependent is `end`, less that one's far half.
    shape = (3, 2, max_length, max_length)
    inside, outside = np.zeros(shape), np.zeros(shape)
    open_, closed, arc = inside[0], inside[1], inside[2]
    open_out, closed_out, arc_out = outside[0], outside[1], outside[2]
    decide, log_weight = grammar.decide, 0.0
    for sentence in range(len(starts) - 1):
        words = tags[starts[sentence] : starts[sentence + 1]]
        n = len(words)
        if n > max_length:
            continue
        for span in range(n):
            for side in range(2):
                step = 2 * side - 1
                for head in range(span * (1 - side), n - span * side):
                    end, tag = head + step * span, words[head]
                    total = 1.0
                    if span:
                        total = 0.0
                        for split in range(head, end, step):
                            go = decide[side, tag, int(split != head), GO]
                            total += (
                                open_[side, head, split] * go * closed[1 - side, end, split + step]
                            )
                        arc[side, head, end] = (
                            total * grammar.attach[side, tag, words[end]] * _BOOST
                        )
                        total = 0.0
                        for last in range(head + step, end + step, step):
                            total += arc[side, head, last] * closed[side, last, end]
                    open_[side, head, end] = total
                    closed[side, head, end] = total * decide[side, tag, int(span > 0), STOP]
                    open_out[side, head, end] = closed_out[side, head, end] = 0.0
                    arc_out[side, head, end] = 0.0
        weight = 0.0
        for head in range(n):
            weight += grammar.root[words[head]] * closed[LEFT, head, 0] * closed[RIGHT, head, n - 1]
        if not weight > 0:
            continue
        log_weight += math.log(weight) - (n - 1) * math.log(_BOOST)
        for head in range(n):
            share = grammar.root[words[head]] / weight
            closed_out[LEFT, head, 0] = share * closed[RIGHT, head, n - 1]
            closed_out[RIGHT, head, n - 1] = share * closed[LEFT, head, 0]
            counts.root[words[head]] += closed_out[LEFT, head, 0] * closed[LEFT, head, 0]
        # The same steps in reverse, passing each item's outside weight to its parts.
        for span in range(n - 1, -1, -1):
            for side in range(2):
                step = 2 * side - 1
                for head in range(span * (1 - side), n - span * side):
                    end, tag, valence = head + step * span, words[head], int(span > 0)
                    above = closed_out[side, head, end]
                    counts.decide[side, tag, valence, STOP] += above * closed[side, head, end]
                    if not span:
                        continue
                    above = open_out[side, head, end] + above * decide[side, tag, valence, STOP]
                    for last in range(head + step, end + step, step):
                        arc_out[side, head, last] += above * closed[side, last, end]
                        closed_out[side, last, end] += above * arc[side, head, last]
                    above = arc_out[side, head, end]
                    counts.attach[side, tag, words[end]] += above * arc[side, head, end]
                    above *= grammar.attach[side, tag, words[end]] * _BOOST
                    for split in range(head, end, step):
                        going = above * decide[side, tag, int(split != head), GO]
                        near, far = open_[side, head, split], closed[1 - side, end, split + step]
                        open_out[side, head, split] += going * far
                        closed_out[1 - side, end, split + step] += going * near
                        counts.decide[side, tag, int(split != head), GO] += going * near * far
    return counts, log_weight
