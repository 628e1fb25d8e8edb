"""The best projective tree of each sentence in a batch, by Eisner's (1996) algorithm."""

import numpy as np
from numpy.typing import NDArray

Chart = NDArray[np.float32]  # [head, the span's other end, sentences]


def best_trees(scores: NDArray[np.float32], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Heads [sentences, steps] from scores [sentences, dependent, head].

    Each tree has one root, which is scored and returned as its own head.
    """
    arcs = np.ascontiguousarray(scores.T)
    complete, incomplete = _charts(arcs)
    steps, sentences = np.arange(len(arcs))[:, None], np.arange(len(lengths))
    whole = complete[:, 0] + complete[steps, lengths - 1, sentences] + arcs.diagonal().T
    roots = np.where(steps < lengths, whole, -np.inf).argmax(0)
    heads = np.tile(steps.T, (len(lengths), 1))
    # Complete spans still to be taken apart, as columns of sentence, head and other end.
    spans = np.hstack([[sentences, roots, 0 * roots], [sentences, roots, lengths - 1]])
    while (spans := spans[:, spans[1] != spans[2]]).size:
        sentence, head, end = spans
        side, columns = np.sign(end - head), np.arange(len(head))
        ahead = np.arange(abs(end - head).max())[:, None]
        places = head + side * np.minimum(ahead + 1, abs(end - head))
        best = (incomplete[head, places, sentence] + complete[places, end, sentence]).argmax(0)
        child = places[best, columns]
        places = head + side * np.minimum(ahead, abs(child - head) - 1)
        best = (complete[head, places, sentence] + complete[child, places + side, sentence]).argmax(
            0
        )
        split = places[best, columns]
        heads[sentence, child] = head
        parts = [sentence, head, split], [sentence, child, split + side], [sentence, child, end]
        spans = np.hstack(parts)
    return heads


def _charts(arcs: Chart) -> tuple[Chart, Chart]:
    """The best score of each span. An incomplete one ends in a dependent of its head."""
    complete, incomplete = np.zeros_like(arcs), np.zeros_like(arcs)
    steps, _, sentences = arcs.shape
    down, across, cell = arcs.strides

    def band(chart: Chart, row: int, column: int, stride: int = 0) -> Chart:
        """A view [splits, spans, sentences] from this cell on. Spans run along the diagonal."""
        shape = width if stride else 1, steps - width, sentences
        start = row * down + column * across
        return np.ndarray(shape, chart.dtype, chart, start, (stride, down + across, cell))

    for width in range(1, steps):
        inner = (band(complete, 0, 0, across) + band(complete, width, 1, across)).max(0)
        band(incomplete, 0, width)[:] = inner + band(arcs, 0, width)
        band(incomplete, width, 0)[:] = inner + band(arcs, width, 0)
        rightwards = band(incomplete, 0, 1, across) + band(complete, 1, width, down)
        band(complete, 0, width)[:] = rightwards.max(0)
        leftwards = band(incomplete, width, 0, across) + band(complete, 0, 0, down)
        band(complete, width, 0)[:] = leftwards.max(0)
    return complete, incomplete
