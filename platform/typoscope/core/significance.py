"""Whether one system's scores differ from another's by more than chance."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import bootstrap, permutation_test


def paired_p_value(first: ArrayLike, second: ArrayLike, *, resamples: int = 2**17) -> float:
    """A two-sided paired permutation test; exact if 2 ** pairs is at most `resamples`."""
    differences = (np.asarray(first) - np.asarray(second)).round(12)  # Rounding error is a tie.
    if len(differences) < 2:
        return 1.0
    options = {"n_resamples": resamples, "rng": np.random.default_rng(0), "vectorized": True}
    test = permutation_test([differences], np.mean, permutation_type="samples", **options)
    return float(test.pvalue)


def mean_interval(values: ArrayLike) -> tuple[float, float]:
    """A 95% percentile bootstrap interval for the mean."""
    sample = np.asarray(values)
    if len(sample) < 2 or np.ptp(sample) == 0:
        return float(sample[0]), float(sample[0])
    found = bootstrap([sample], np.mean, method="percentile", rng=np.random.default_rng(0))
    return float(found.confidence_interval.low), float(found.confidence_interval.high)
