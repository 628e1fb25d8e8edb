"""Where languages are spoken, as points on the unit sphere."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from typoscope.core.geography import sphere_points
from typoscope.core.typology import Lect
from typoscope.datasets.glottolog import Glottolog
from typoscope.transfer.estimates import Dimension, Estimates, Status

_AXES = {"x": "0°N 0°E", "y": "0°N 90°E", "z": "the North Pole"}


def geography_estimates(lects: Sequence[Lect], glottolog: Glottolog) -> Estimates:
    """A lect with no place has the mean point of the closest group that has one.

    That point lies inside the sphere, the deeper the more scattered the group is.
    """
    points = sphere_points(lects)
    unplaced = np.isnan(points).any(axis=1)
    if unplaced.any():
        placed = [lect for lect in glottolog.languages() if not np.isnan(lect.latitude)]
        members, known = defaultdict[str, list[int]](list), sphere_points(placed)
        for row, lect in enumerate(placed):
            for group in _groups(lect, glottolog):
                members[group].append(row)
        for row in np.flatnonzero(unplaced).tolist():
            closest = next((g for g in _groups(lects[row], glottolog) if g in members), None)
            points[row] = known[members[closest]].mean(axis=0) if closest else 0
    return Estimates(
        [Dimension(axis, f"Position towards {pole}") for axis, pole in _AXES.items()],
        np.zeros(len(_AXES), np.int64),
        points.astype(np.float32),
        np.where(unplaced, Status.PREDICTED, Status.ATTESTED).astype(np.int8)[:, None],
        (unplaced * (1 - (points**2).sum(axis=1)).clip(0)).astype(np.float32)[:, None],
        np.ones(1, np.float32),
    )


def _groups(lect: Lect, glottolog: Glottolog) -> list[str]:
    """From its own language outwards."""
    return [*reversed(glottolog.descent(lect.glottocode)), *filter(None, [lect.macroarea])]
