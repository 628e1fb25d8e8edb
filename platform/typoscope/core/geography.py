"""Where languages are spoken."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import Lect


def sphere_points(lects: Sequence[Lect]) -> NDArray[np.float64]:
    """[lects, 3] On the unit sphere, or NaN."""
    latitude, longitude = np.radians([(lect.latitude, lect.longitude) for lect in lects]).T
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])
