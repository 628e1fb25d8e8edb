"""Vectors that know only a language's kin and place: the control that real ones should beat."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from typoscope.core.geography import sphere_points
from typoscope.core.typology import Typology
from typoscope.core.vectors import LanguageVectors

KINSHIP = "kinship_and_place"  # its name among a result's comparisons

_LANDMARKS = 128  # about 2,000 km apart
_REACH = 1500 / 6371  # in the Earth's radii


def kinship_vectors(typology: Typology) -> LanguageVectors:
    """One-hot family, genus and macroarea, and nearness to landmarks all over the globe.

    A linear probe can learn regions from landmarks, as it cannot from latitude and longitude.
    """
    groups = pd.DataFrame(
        [(lect.family, lect.genus or None, lect.macroarea or None) for lect in typology.lects]
    )
    nearness = np.exp(-cdist(sphere_points(typology.lects), _landmarks()) / _REACH)
    nearness = np.nan_to_num(nearness / np.linalg.norm(nearness, axis=1, keepdims=True))
    values = np.hstack([pd.get_dummies(groups.astype("category")), nearness], dtype=np.float32)
    return LanguageVectors(typology.languages, values)


def _landmarks() -> NDArray[np.float64]:
    """[landmarks, 3] A Fibonacci lattice on the unit sphere."""
    numbers = np.arange(_LANDMARKS) + 0.5
    height, angle = 1 - 2 * numbers / _LANDMARKS, np.pi * (1 + 5**0.5) * numbers
    ring = np.sqrt(1 - height**2)
    return np.column_stack([ring * np.cos(angle), ring * np.sin(angle), height])
