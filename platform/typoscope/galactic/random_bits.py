"""SplitMix64. A generator without state makes a draw independent of how work is batched."""

import numpy as np

from typoscope.core.kernels import inner_kernel

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)  # the step between counters


@inner_kernel
def scramble(counter: np.uint64) -> np.uint64:
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
