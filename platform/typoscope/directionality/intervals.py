"""90% intervals around a labeller's predictions, with widths learnt from held-out languages.

Widths are in the angle arcsin √p, in which sampling error does not depend on p and an interval
can reach 0 and 1.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.settings import Settings

COVERAGE = 0.9
RARE_WEIGHT = 0.003  # Added to each share in fitting, so that rare relations count too.
_RELATION_PRIOR = 2e-4
_START = (-2.0, 0.0, 0.0, 0.0, -2.0, 0.0)

# The columns of a `LabellerOutput`'s evidence, as a mapping or a data frame.
Evidence = Any


class Calibration(Settings):
    coefficients: tuple[float, ...]
    relations: dict[str, float]
    """Each relation's own term in the logarithm of the width."""
    scale: float = 1.0

    @classmethod
    def fit(cls, held_out: Evidence) -> Self:
        """Quantile regression on predictions that also have their true `right` and `share`."""
        from scipy.optimize import minimize

        rows = held_out[held_out["attested"]]
        names, which = np.unique(rows["relation"], return_inverse=True)
        columns = {name: rows[name].to_numpy() for name in rows}
        errors = abs(_angle(columns["right"]) - _angle(columns["predicted"]))
        weights = columns["share"] + RARE_WEIGHT

        def pinball(values: NDArray[np.float64]) -> float:
            shared, own = np.split(values, [len(_START)])
            excess = errors - _half_widths(shared, own[which], columns)
            losses = np.maximum(COVERAGE * excess, (COVERAGE - 1) * excess)
            return float(np.average(losses, weights=weights) + _RELATION_PRIOR * own @ own)

        start = np.concatenate([_START, np.zeros(len(names))])
        found = minimize(pinball, start, method="L-BFGS-B", bounds=[(-10, 10)] * len(start)).x
        shared, own = np.split(found, [len(_START)])
        # What is not attested is always covered, so the rest must make up the difference.
        needed = max(1 - (1 - COVERAGE) * held_out["share"].sum() / columns["share"].sum(), 0.5)
        ratios = errors / _half_widths(shared, own[which], columns)
        scale = np.quantile(ratios, needed, weights=columns["share"], method="inverted_cdf")
        relations = dict(zip(names.tolist(), own.tolist(), strict=True))
        return cls(coefficients=shared.tolist(), relations=relations, scale=float(scale))

    @classmethod
    def cross_fit(cls, folds: Sequence[Evidence]) -> Self:
        """With few languages, widths fit their own errors too well. Other folds' set the scale."""
        import pandas as pd

        whole, ratios = cls.fit(everything := pd.concat(folds)), []
        if len(folds) < 2:
            return whole
        for number, rows in enumerate(folds):
            others = cls.fit(pd.concat([*folds[:number], *folds[number + 1 :]]))
            errors = abs(_angle(rows["right"]) - _angle(rows["predicted"]))
            ratios.append(np.where(rows["attested"], errors / others._reach(rows), 0))
        shares = everything["share"].to_numpy()
        factor = np.quantile(
            np.concatenate(ratios), COVERAGE, weights=shares, method="inverted_cdf"
        )
        return whole.model_copy(update={"scale": whole.scale * max(float(factor), 1)})

    def bounds(self, evidence: Evidence) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Low and high. A relation of which the corpus gives no sign could point either way."""
        reach = np.where(evidence["attested"], self._reach(evidence), np.pi)
        centre = np.asarray(_angle(evidence["predicted"]))
        low, high = (np.sin((centre + side * reach).clip(0, np.pi / 2)) ** 2 for side in (-1, 1))
        return low, high

    def _reach(self, evidence: Evidence) -> NDArray[np.float64]:
        own = np.array([self.relations.get(name, 0) for name in evidence["relation"]])
        return self.scale * _half_widths(np.array(self.coefficients), own, evidence)


def _angle(share: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.arcsin(np.sqrt(share))


def _half_widths(
    shared: NDArray[np.float64], own: NDArray[np.float64], evidence: Mapping[str, Any]
) -> NDArray[np.float64]:
    """The model's own error, which more text would not remove, and two kinds that it would."""
    base, uncertainty, disagreement, frequency, few_examples, few_words = shared
    expected, words = evidence["expected"], evidence["words"]
    lasting = base + own + uncertainty * np.log(evidence["uncertainty"] + 0.003)
    lasting += disagreement * evidence["disagreement"] + frequency * np.log(expected / words + 1e-4)
    sampling = np.exp(few_examples) / (expected + 1) + np.exp(few_words) / words
    return np.sqrt(np.exp(2 * lasting) + sampling)
