"""What is known or predicted of some languages in one respect, such as syntax."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


class Status(IntEnum):
    ATTESTED = 0  # by WALS, Grambank or Glottolog
    MEASURED = 1  # in text
    PREDICTED = 2
    INAPPLICABLE = 3  # as tone is to a sign language


class Dimension(NamedTuple):
    name: str
    feature: str  # what it is about, in words
    value: str = ""  # the one whose probability it is, if the feature has several


@dataclass(frozen=True, eq=False)
class Estimates:
    """A feature has one dimension or several, which lie side by side."""

    dimensions: list[Dimension]
    owners: NDArray[np.int64]  # [dimensions], the feature of each
    means: Matrix  # [languages, dimensions], the expected values
    status: NDArray[np.int8]  # [languages, features]
    variances: Matrix  # [languages, features], summed over a feature's dimensions
    weights: Matrix  # [features], in a distance
