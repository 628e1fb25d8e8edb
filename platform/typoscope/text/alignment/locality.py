"""Words that are joined in the source's tree tend to be near each other in the target."""

import numpy as np
from numpy.typing import NDArray

from typoscope.text.alignment.bitext import Bitext, Links
from typoscope.text.evidence import RELATIONS
from typoscope.text.runs import Floats, Indices, group_starts, members, sums

_BANDS = np.array([1, 2, 3, 4, 6, 10, 18])  # the least distance in each
_WIDTHS = np.diff(_BANDS, append=34)
_PRIOR_BANDS = 20 * np.array([0.36, 0.2, 0.12, 0.14, 0.1, 0.06, 0.02])  # in arcs
_PRIOR_SIDES = np.array([3.0, 3.0])
_ANYWHERE = 0.2  # the share of arcs that a translation does not keep
_TO_GRANDPARENT = len(RELATIONS)
_KINDS = len(RELATIONS) + 1


class Locality:
    """Loopy belief propagation between the links of a dependent and those of its head.

    Each relation's distances and side are learnt from the target alone. Both sides start level,
    and the source's order is never read.
    """

    def __init__(self, bitext: Bitext, links: Links) -> None:
        starts = group_starts(links.source, len(bitext.lemmas))
        lower, upper, kinds = _edges(bitext, np.diff(starts) > 0)
        # A slot is one link at one end of one edge, and holds the message that it gets from there.
        self._ends, self._links = members(starts, np.concatenate([lower, upper]))
        self._messages = np.ones(len(self._links))
        slot_starts = group_starts(self._ends, 2 * len(lower))
        edges = self._ends[: slot_starts[len(lower)]]
        # The other arrays are [pairs of slots on one edge].
        self._lower, self._upper = members(slot_starts, edges + len(lower))
        edges, places = edges[self._lower], links.target[self._links]
        offsets = places[self._lower] - places[self._upper]
        self._bands = kinds[edges] * len(_BANDS) + np.digitize(abs(offsets), _BANDS[1:])
        self._sides = kinds[edges] * 2 + (offsets > 0)
        lengths = np.diff(bitext.target_starts)[bitext.source_passages[lower]]
        self._room = (1 - _ANYWHERE) * lengths[edges] * (offsets != 0)
        self._arcs = np.zeros(len(edges))  # the probability that the pair is an arc in the target

    def support(self, probability: Floats) -> Floats:
        """[links] The factor by which each one's neighbours raise its odds. One round."""
        bands = _distribution(self._bands, self._arcs, _PRIOR_BANDS) / _WIDTHS
        sides = _distribution(self._sides, self._arcs, _PRIOR_SIDES)
        as_arc = self._room * bands.ravel()[self._bands] * sides.ravel()[self._sides]
        gain = as_arc + _ANYWHERE - 1  # over a word placed at random
        beliefs = probability[self._links]
        cavity = beliefs / self._messages  # what a slot believes without its own edge
        cavity /= (1 + sums(self._ends, cavity - beliefs))[self._ends]
        self._messages = np.ones(len(beliefs))
        for here, there in ((self._lower, self._upper), (self._upper, self._lower)):
            self._messages += sums(here, cavity[there] * gain, len(beliefs))
        self._arcs = beliefs[self._lower] * beliefs[self._upper] * as_arc / (as_arc + _ANYWHERE)
        return np.exp(sums(self._links, np.log(self._messages), len(probability)))


def _distribution(cells: Indices, weights: Floats, prior: Floats) -> Floats:
    """[kinds of edge, outcomes]"""
    counts = sums(cells, weights, _KINDS * len(prior)).reshape(_KINDS, -1) + prior
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def _edges(bitext: Bitext, linked: NDArray[np.bool_]) -> tuple[Indices, Indices, Indices]:
    """Each linked word, its head or else its head's head, and the kind of edge between them."""
    heads = np.arange(len(linked))
    heads[bitext.dependents] = bitext.source.trees.heads[bitext.dependents]
    lower = bitext.dependents[linked[bitext.dependents]]
    direct = linked[heads[lower]]
    upper = np.where(direct, heads[lower], heads[heads[lower]])
    kinds = np.where(direct, bitext.relations[lower], _TO_GRANDPARENT)
    return lower[linked[upper]], upper[linked[upper]], kinds[linked[upper]]
