"""Whether one system's scores differ from another's by more than chance.

SciPy's statistics are slow to import, so each function waits until it is called.
"""

import numpy as np
from numpy.typing import ArrayLike


def paired_p_value(first: ArrayLike, second: ArrayLike, *, resamples: int = 2**17) -> float:
    """A two-sided paired permutation test; exact if 2 ** pairs is at most `resamples`."""
    from scipy.stats import permutation_test

    differences = (np.asarray(first) - np.asarray(second)).round(12)  # Rounding error is a tie.
    if len(differences) < 2:
        return 1.0
    options = {"n_resamples": resamples, "rng": np.random.default_rng(0), "vectorized": True}
    test = permutation_test([differences], np.mean, permutation_type="samples", **options)
    return float(test.pvalue)


def mean_interval(values: ArrayLike) -> tuple[float, float]:
    """A 95% percentile bootstrap interval for the mean."""
    from scipy.stats import bootstrap

    sample = np.asarray(values)
    if len(sample) < 2 or np.ptp(sample) == 0:
        return float(sample[0]), float(sample[0])
    found = bootstrap([sample], np.mean, method="percentile", rng=np.random.default_rng(0))
    return float(found.confidence_interval.low), float(found.confidence_interval.high)


def seed_interval(scores: ArrayLike) -> tuple[float, float]:
    """Student's 95% interval for the mean score of two or more seeds."""
    from scipy.stats import t

    sample = np.asarray(scores, float)
    margin = t.ppf(0.975, len(sample) - 1) * sample.std(ddof=1) / np.sqrt(len(sample))
    return float(sample.mean() - margin), float(sample.mean() + margin)


def crossed_p_value(first: ArrayLike, second: ArrayLike, *, resamples: int = 2**17) -> float:
    """A two-sided paired test of [items, seeds] scores, with both as random effects.

    A seed's luck is shared by all its items, so the cells are not independent pairs. This is
    Clark's (1973) min F', which needs a difference to hold over items and over seeds. With one
    seed, or differences that do not vary, it is the permutation test over items.
    """
    from scipy.stats import f

    differences = (np.asarray(first, float) - np.asarray(second, float)).round(12)
    items, seeds = differences.shape
    margins = differences.mean(axis=1), differences.mean(axis=0)
    if seeds == 1 or items == 1 or not any(np.ptp(means).round(12) for means in margins):
        return paired_p_value(margins[0], np.zeros(items), resamples=resamples)
    # The variance of the mean difference, as judged by items and by seeds.
    by_item, by_seed = (means.var(ddof=1) / len(means) for means in margins)
    variance = by_item + by_seed
    freedom = variance**2 / (by_item**2 / (items - 1) + by_seed**2 / (seeds - 1))
    return float(f.sf(differences.mean() ** 2 / variance, 1, freedom))
