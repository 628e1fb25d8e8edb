"""The network that reads a text's graph, written once for torch's tensors and NumPy's arrays."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from typoscope.core.tags import TAGS
from typoscope.directionality.models.labeller.network import Array, Network
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.word_order import PATTERNS
from typoscope.text.evidence import RELATIONS
from typoscope.text.raw.graph import LINKS, NODE_FEATURES, NODES, PARTS, Graph
from typoscope.text.raw.settings import RawSettings
from typoscope.text.raw.statistics import TEXT_FEATURES, WORD_FEATURES

# The labels of a word, laid end to end. Arc 2r + 1 is relation r pointing right, and the last
# pattern is none.
ARCS = slice(0, 2 * len(RELATIONS))
PATTERNS_OR_NONE = slice(ARCS.stop, ARCS.stop + len(PATTERNS) + 1)
WORD_TAGS = slice(PATTERNS_OR_NONE.stop, LABELS := PATTERNS_OR_NONE.stop + len(TAGS))
SAME_FEATURE = np.array([[a == b for a, _ in PATTERNS] for b, _ in PATTERNS], np.float32)

_MESSAGE = 16  # units that a node sends along each kind of link
_CLASSES = 16  # of words, which the network induces
_DILATIONS = (1, 2)


class GraphNetwork(Network):
    """The labeller's primitive operations, and two more. Training replaces them with torch's."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        super().__init__(LabellerSettings(), weights)

    def joined(self, first: Array, second: Array) -> Array:
        return np.concatenate([first, second], axis=-1)

    def gated(self, inputs: Array) -> Array:
        gates, values = np.split(inputs, 2, axis=-1)
        return self.relu(gates) * values


class Reading(NamedTuple):
    nodes: Array  # [texts, NODES, units]
    summary: Array  # [texts, summary units]
    right: Array  # [texts, RELATIONS], the log-odds of pointing right
    patterns: Array  # [texts, PATTERNS], the log of each one's count, up to a constant a feature


def layer_sizes(settings: RawSettings, member: int) -> dict[str, tuple[int, int]]:
    """Each linear layer's inputs and outputs. Only the ensemble's first member labels words."""
    return _graph_sizes(settings) | (_word_sizes(settings) if member == 0 else {})


def _graph_sizes(settings: RawSettings) -> dict[str, tuple[int, int]]:
    units, summary = settings.units, settings.summary_units
    sizes = {
        "nodes": (NODE_FEATURES, units),
        "text": (TEXT_FEATURES, summary),
        "nodes.labels": (units, LABELS),
        "order.hidden": (summary, 2 * summary),
        "order.right": (2 * summary, len(RELATIONS)),
        "order.patterns": (2 * summary, len(PATTERNS)),
    }
    for n in range(settings.layers):
        sizes |= {f"{n}.send": (units, LINKS * _MESSAGE), f"{n}.out": (units, units)}
        sizes |= {f"{n}.in": (units + LINKS * _MESSAGE, 2 * units)}
        sizes |= {f"{n}.context": (summary, 2 * units), f"{n}.summary": (PARTS * units, summary)}
        if n % 2:
            sizes |= {f"{n}.classes": (units, _CLASSES), f"{n}.pairs": (2 * _CLASSES**2, summary)}
    return sizes


def _word_sizes(settings: RawSettings) -> dict[str, tuple[int, int]]:
    word = settings.word_units
    sizes = {"words": (WORD_FEATURES, word), "words.nodes": (settings.units, word)}
    sizes["words.labels"] = word, LABELS + 1
    for n in range(len(_DILATIONS)):
        sizes |= {f"words.{n}.in": (word, 3 * word), f"words.{n}.out": (word, word)}
        sizes[f"words.{n}.context"] = settings.summary_units, word
    return sizes


def read(network: GraphNetwork, layers: int, graph: Graph) -> Reading:
    """From graphs whose arrays have a first axis of texts.

    In each layer a node hears from those that it meets, reads the text's summary, and adds to it.
    """
    linear, norm, relu = network.linear, network.norm, network.relu
    states, summary = linear("nodes", graph.nodes), linear("text", graph.text)
    texts, normed = len(states), norm(states)
    for n in range(layers):
        sent = linear(f"{n}.send", normed).reshape(texts, NODES, LINKS, -1).swapaxes(1, 2)
        heard = (graph.links @ sent).swapaxes(1, 2).reshape(texts, NODES, -1)
        inputs = linear(f"{n}.in", network.joined(normed, heard))
        hidden = network.gated(inputs + linear(f"{n}.context", norm(summary))[:, None])
        states = states + linear(f"{n}.out", hidden)
        normed, means = norm(states), (graph.weights @ hidden).reshape(texts, -1)
        summary = summary + linear(f"{n}.summary", norm(means))
        if n % 2:
            pairs = _class_pairs(relu(linear(f"{n}.classes", normed)), graph)
            summary = summary + linear(f"{n}.pairs", norm(pairs))
    summary = norm(summary)
    hidden = relu(linear("order.hidden", summary))
    return Reading(normed, summary, linear("order.right", hidden), linear("order.patterns", hidden))


def label_words(network: GraphNetwork, reading: Reading, words: Array, incidence: Array) -> Array:
    """Scores [texts, tokens, LABELS + 1] of tokens in a row, by dilated convolutions.

    The last is the logarithm of how many syntactic words a token holds.
    """
    linear, norm, relu = network.linear, network.norm, network.relu
    states = linear("words", words) + incidence @ linear("words.nodes", reading.nodes)
    for n, dilation in enumerate(_DILATIONS):
        heard = network.pass_along(linear(f"words.{n}.in", norm(states)), dilation)
        context = linear(f"words.{n}.context", reading.summary)[:, None]
        states = states + linear(f"words.{n}.out", relu(heard + context))
    return linear("words.labels", norm(states))


def _class_pairs(classes: Array, graph: Graph) -> Array:
    """How much more often than by chance each class follows each, next and next but one."""
    weighted = (graph.shares[..., None] * classes).swapaxes(1, 2)
    pairs = weighted[:, None] @ graph.links[:, :2] @ classes[:, None]
    return 30 * pairs.reshape(len(classes), -1)  # well above the epsilon of a norm
