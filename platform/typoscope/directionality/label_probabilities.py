"""The probability of each value of a word-order feature, given a labeller's expected counts.

It is a multinomial logistic regression, fitted to the labeller's counts in held-out languages.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.settings import Settings
from typoscope.directionality.word_order import MIN_EXAMPLES, UNDOMINATED, VALUES, dominant_order

if TYPE_CHECKING:
    import pandas as pd

OTHER = "Other"  # WALS's values that are no order, such as `No adpositions`
OUTCOMES = {feature: (*orders, UNDOMINATED[feature], OTHER) for feature, orders in VALUES.items()}

_START = (0.0, 1.0, 0.0, 0.0, 0.0, -3.0)
_SHARED_PRIOR, _BIAS_PRIOR = 0.02, 0.5  # ridge penalties, against a weight of 1 a language

Floats = NDArray[np.float64]


class LabelCalibration(Settings):
    coefficients: tuple[float, ...]
    biases: dict[str, tuple[float, ...]]
    """For each feature's OUTCOMES."""
    priors: dict[str, tuple[float, ...]]
    """How frequent each outcome was among the languages that it was fitted to."""

    @classmethod
    def fit(cls, held_out: "pd.DataFrame") -> Self:
        """From rows of a `feature`, its orders' `counts`, its `truth` and the row's `weight`."""
        from scipy.optimize import approx_fprime, minimize

        examples, priors = {}, {}
        for feature, outcomes in OUTCOMES.items():
            rows = held_out[held_out["feature"] == feature]
            counts = np.array(rows["counts"].tolist()).reshape(-1, len(VALUES[feature]))
            known = [value if value in outcomes else OTHER for value in rows["truth"]]
            truth = np.equal.outer(np.array(known, str), outcomes) * rows[["weight"]].to_numpy()
            examples[feature], totals = (counts, truth), truth.sum(axis=0) + 0.5
            priors[feature] = (totals / totals.sum()).tolist()
        ends = np.cumsum([len(_START), *map(len, OUTCOMES.values())])

        def loss(shared: Floats, biases: list[Floats]) -> float:
            total = _SHARED_PRIOR * np.square(shared - _START).sum()
            for (counts, truth), bias in zip(examples.values(), biases, strict=True):
                total += _BIAS_PRIOR * bias @ bias - (truth * _logs(shared, bias, counts)).sum()
            return float(total)

        def with_gradient(parameters: Floats) -> tuple[float, Floats]:
            shared, *biases = np.split(parameters, ends[:-1])
            gradient = [approx_fprime(shared, loss, 1e-7, biases)]
            for (counts, truth), bias in zip(examples.values(), biases, strict=True):
                expected = truth.sum(axis=1) @ np.exp(_logs(shared, bias, counts))
                gradient.append(2 * _BIAS_PRIOR * bias + expected - truth.sum(axis=0))
            return loss(shared, biases), np.concatenate(gradient)

        start = np.concatenate([_START, np.zeros(ends[-1] - ends[0])])
        bounds = [(-10, 10)] * len(start)
        found = minimize(with_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        shared, *biases = (part.tolist() for part in np.split(found, ends[:-1]))
        by_feature = dict(zip(OUTCOMES, biases, strict=True))
        return cls(coefficients=shared, biases=by_feature, priors=priors)

    def probabilities(self, feature: str, counts: NDArray[np.number]) -> dict[str, float]:
        parameters = np.array(self.coefficients), np.array(self.biases[feature])
        logs = _logs(*parameters, np.array([counts], np.float64))[0]
        return dict(zip(OUTCOMES[feature], np.exp(logs).tolist(), strict=True))


def shown_values(feature: str, counts: NDArray[np.number]) -> list[str]:
    """Those that a text may be given. A few examples that are evenly split are no finding."""
    shown = [value for value, count in zip(VALUES[feature], counts, strict=True) if count > 0]
    return shown + [UNDOMINATED[feature]] * bool(counts.sum() >= MIN_EXAMPLES)


def label_from_tags(feature: str, counts: NDArray[np.number], chances: Mapping[str, float]) -> str:
    """By WALS's rule on the counts, but for the two features that tags hardly show.

    Tags do not tell demonstratives or relative clauses from their like, so an even split of those
    is ignorance.
    """
    value = dominant_order(feature, counts)
    return (
        max(shown_values(feature, counts), key=chances.__getitem__) if value == "Mixed" else value
    )


def _logs(shared: Floats, biases: Floats, counts: Floats) -> Floats:
    """[rows, orders] counts to the logarithms of the probabilities [rows, OUTCOMES]."""
    smoothing, of_log_share, of_share, undominated, of_balance, other = shared
    smoothed = counts + np.exp(smoothing)
    # However long the text, a few labels are mistakes, so no share is taken to be 0.
    shares = smoothed / smoothed.sum(axis=1, keepdims=True) + 0.01
    second, first = np.sort(shares, axis=1)[:, -2:].T
    orders = of_log_share * np.log(shares / first[:, None]) + of_share * (shares - first[:, None])
    rest = undominated + of_balance * np.log(second / first), np.full(len(counts), other)
    scores = np.column_stack([orders, *rest]) + biases
    return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
