"""Words that are close in the source's tree tend to be close in the target, on either side."""

import numpy as np

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.evidence import RELATIONS
from typoscope.text.runs import Floats, Indices, group_starts, members, sums

_BANDS = np.array([1, 2, 3, 4, 6, 10, 18])  # the least distance in each
_WIDTHS = np.diff(_BANDS, append=34)
_PRIOR = np.array([0.36, 0.2, 0.12, 0.14, 0.1, 0.06, 0.02])
_PRIOR_ARCS = 20
_ANYWHERE = 0.2  # the share of arcs that the translation does not keep
_SIDED = 0.0
_SKIP = 1
_POWER = 1.0


class Locality:
    """Loopy belief propagation between the links of words that the source's tree joins."""

    def __init__(self, bitext: Bitext, links: Links) -> None:
        starts = group_starts(links.source, len(bitext.lemmas))
        lower, upper, kinds = _edges(bitext, np.diff(starts) > 0)
        # A slot is one link at one end of one edge, and holds the message that it gets from there.
        self._ends, self._links = members(starts, np.concatenate([lower, upper]))
        slot_starts = group_starts(self._ends, 2 * len(lower))
        edges = self._ends[: slot_starts[len(lower)]]
        self._lower, self._upper = members(slot_starts, edges + len(lower))
        offsets = links.target[self._links[self._lower]] - links.target[self._links[self._upper]]
        edges = edges[self._lower]
        self._bands = kinds[edges] * len(_BANDS) + (np.digitize(abs(offsets), _BANDS) - 1).clip(0)
        lengths = np.diff(bitext.target_starts)[bitext.source_passages[lower]]
        self._lengths = lengths[edges] * (offsets != 0)
        self._sides = kinds[edges] * 2 + (offsets > 0)
        self._side = np.ones(2 * (len(RELATIONS) + 1))
        self._density = np.tile(_PRIOR / _WIDTHS / 2, len(RELATIONS) + 1)
        self._messages = np.ones(len(self._links))

    def support(self, probability: Floats) -> Floats:
        """[links] The factor by which each one's neighbours raise its odds. One round."""
        beliefs = probability[self._links]
        cavity = beliefs / self._messages
        cavity /= (1 + sums(self._ends, cavity - beliefs))[self._ends]
        lower, upper = cavity[self._lower], cavity[self._upper]
        kept = (
            (1 - _ANYWHERE) * self._lengths * self._density[self._bands] * self._side[self._sides]
        )
        gain = kept + _ANYWHERE - 1
        slots = len(beliefs)
        self._messages = (
            1 + sums(self._lower, upper * gain, slots) + sums(self._upper, lower * gain, slots)
        )
        self._messages **= _POWER
        arcs = beliefs[self._lower] * beliefs[self._upper] * kept / (kept + _ANYWHERE)
        counts = (
            sums(self._bands, arcs, len(self._density)).reshape(-1, len(_BANDS))
            + _PRIOR_ARCS * _PRIOR
        )
        self._density = (counts / counts.sum(axis=1, keepdims=True) / _WIDTHS / 2).ravel()
        sides = sums(self._sides, arcs, len(self._side)).reshape(-1, 2) + 3
        self._side = 1 + _SIDED * (2 * sides / sides.sum(axis=1, keepdims=True) - 1).ravel()
        return np.exp(sums(self._links, np.log(self._messages), len(probability)))


def _edges(bitext: Bitext, linked: np.ndarray) -> tuple[Indices, Indices, Indices]:
    """Each linked word, its head or else its head's head, and the kind of edge between them."""
    heads = np.arange(len(linked))
    heads[bitext.dependents] = bitext.source.trees.heads[bitext.dependents]
    lower = bitext.dependents[linked[bitext.dependents]]
    direct = linked[heads[lower]]
    upper = np.where(direct, heads[lower], heads[heads[lower]])
    kinds = np.where(direct, bitext.relations[lower], len(RELATIONS))
    kept = linked[upper] & (direct | bool(_SKIP))
    return lower[kept], upper[kept], kinds[kept]
