"""Multinomial logistic regression with offsets and soft targets, which scikit-learn's lacks."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def fit_softmax(inputs: Floats, offsets: Floats, targets: Floats, penalties: Floats) -> Floats:
    """The weights [columns, outcomes] under which `offsets + inputs @ weights` best give `targets`.

    A row of `targets` [rows, outcomes] sums to the row's weight. `penalties` [columns] are ridge's.
    """
    from scipy.optimize import minimize

    shape, totals = (inputs.shape[1], targets.shape[1]), targets.sum(axis=1, keepdims=True)

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(shape)
        scores = offsets + inputs @ weights
        logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
        pull = penalties[:, None] * weights
        gradient = inputs.T @ (totals * np.exp(logs) - targets) + 2 * pull
        return float((pull * weights).sum() - (targets * logs).sum()), gradient.ravel()

    return minimize(loss, np.zeros(shape).ravel(), jac=True, method="L-BFGS-B").x.reshape(shape)
