"""The network that reads words' statistics, written once for torch's tensors and NumPy's arrays."""

from typing import NamedTuple

from typoscope.core.tags import TAGS
from typoscope.directionality.models.labeller.network import Array, Network
from typoscope.directionality.word_order import PATTERNS
from typoscope.text.evidence import RELATIONS
from typoscope.text.raw.settings import RawSettings
from typoscope.text.raw.statistics import TEXT_FEATURES, WORD_FEATURES

_DILATIONS = (1, 2, 4, 1)
_ARCS, _PATTERNS = 2 * len(RELATIONS), len(PATTERNS) + 1


class Scores(NamedTuple):
    """[windows, tokens, labels], unless marked."""

    arcs: Array  # 2r + 1 is relation r pointing right
    patterns: Array  # the last is none
    tags: Array
    sizes: Array  # [windows, tokens], the logarithm of how many syntactic words a token holds
    right: Array  # [windows, relations], the log-odds of pointing right in the whole text


def layer_sizes(settings: RawSettings) -> dict[str, tuple[int, int]]:
    """Each linear layer's inputs and outputs."""
    units = settings.units
    sizes = {
        "words": (WORD_FEATURES, units),
        "text": (TEXT_FEATURES, units),
        "labels": (units, _ARCS + _PATTERNS + len(TAGS) + 1),
        "right.hidden": (units, 2 * units),
        "right": (2 * units, len(RELATIONS)),
    }
    for n in range(settings.layers):
        sizes |= {f"{n}.in": (units, 3 * units), f"{n}.out": (units, units)}
        sizes |= {f"{n}.context": (units, units), f"{n}.summary": (units, units)}
    return sizes


def score(network: Network, layers: int, words: Array, text: Array) -> Scores:
    """From [windows, tokens, WORD_FEATURES] and [windows, TEXT_FEATURES].

    Each layer is a dilated convolution that reads a summary of the window, and adds to it.
    """
    linear, norm, relu = network.linear, network.norm, network.relu
    states, summary = linear("words", words), linear("text", text)
    for n in range(layers):
        messages = linear(f"{n}.in", norm(states))
        heard = network.pass_along(messages, _DILATIONS[n % len(_DILATIONS)])
        hidden = relu(heard + linear(f"{n}.context", norm(summary))[:, None])
        states = states + linear(f"{n}.out", hidden)
        summary = summary + linear(f"{n}.summary", norm(hidden.mean(1)))
    labels, tags = linear("labels", norm(states)), _ARCS + _PATTERNS
    return Scores(
        labels[..., :_ARCS],
        labels[..., _ARCS:tags],
        labels[..., tags:-1],
        labels[..., -1],
        linear("right", relu(linear("right.hidden", norm(summary)))),
    )
