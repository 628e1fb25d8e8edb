"""What a released model carries besides its weights."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.core.settings import Settings
from typoscope.directionality.intervals import Calibration
from typoscope.directionality.label_probabilities import LabelCalibration


def arc_shares(
    relations: Sequence[str], shares: NDArray[np.float64], right: NDArray[np.float64]
) -> dict[str, tuple[float, float]]:
    """Each relation's share of the arcs, pointing left and right."""
    sides = (shares * [1 - right, right]).round(5).tolist()
    return dict(zip(relations, zip(*sides, strict=True), strict=True))


class KnownLanguage(Settings):
    treebank: str
    language: str
    family: str
    arcs: dict[str, tuple[float, float]]
    """Counted in its gold trees."""

    def distance(self, arcs: Mapping[str, tuple[float, float]]) -> float:
        """The share of arcs whose relation or side would have to change (total variation).

        Punctuation is left out, since it tells how a text was typed and not what its language is.
        """
        own, other = _without_punctuation(self.arcs), _without_punctuation(arcs)
        return 1 - sum(min(share, other.get(arc, 0)) for arc, share in own.items())


class Release(Settings):
    calibration: Calibration
    known: tuple[KnownLanguage, ...]
    labels: LabelCalibration | None = None


def _without_punctuation(arcs: Mapping[str, tuple[float, float]]) -> dict[tuple[str, int], float]:
    shares = {
        (relation, side): share
        for relation, sides in arcs.items()
        if relation != "punct"
        for side, share in enumerate(sides)
    }
    total = sum(shares.values()) or 1
    return {arc: share / total for arc, share in shares.items()}
