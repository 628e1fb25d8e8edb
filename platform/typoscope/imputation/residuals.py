"""How a language departs from its context in one feature, given how it does in the others.

A residual is a one-hot value less the context's mean. Residuals are predicted in two ways: as a
Gaussian, conditioned on exactly those that are shown, and by a ridge regression for each feature.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from typoscope.formats.model_files import Arrays
from typoscope.imputation.counts import Counts, Indices, Mask, Matrix
from typoscope.imputation.settings import ImputerSettings

_FEWEST = 4  # examples of a value whose residual is modelled
_PREDICTORS = 32  # the most other features in a regression
_UNSEEN, _DOUBT = 200, 1.5  # shrink a covariance by languages with none, and by its chance size
_NOISE = 0.45  # added to each variance, as a share of it
_MOST_FACTORISED = 300  # With more known residuals, iterating is quicker than Cholesky's method.
_TOLERANCE = 1e-9  # of the squared error, which is about what single precision allows


@dataclass(frozen=True, eq=False)
class Residuals:
    """They are modelled for a `basis`: each feature's values bar the commonest and the rarest."""

    counts: Counts
    arrays: Arrays

    @classmethod
    def fit(
        cls,
        counts: Counts,
        mean: Matrix,
        vectors: Matrix,
        siblings: Mask,
        settings: ImputerSettings,
    ) -> Self:
        """`mean` [columns, languages] is that of the context of each language of `counts`."""
        is_basis = counts.marks.sum(axis=0) >= _FEWEST
        is_basis[_commonest(counts)] = False
        basis = np.flatnonzero(is_basis)
        known, mean = counts.known.T[counts.owners[basis]], mean[basis]
        residuals = (counts.marks.T[basis] - counts.priors[basis, None] - mean) * known
        covariance = _covariance(counts, basis, residuals)
        arrays: dict[str, NDArray[Any]] = {
            "basis": basis,
            "covariance": covariance[np.triu_indices(len(basis))].astype(np.float16),
            "associations": counts.associations.astype(np.float16),
            "siblings": siblings,
        }
        model = cls(counts, arrays)
        arrays |= model._regressions(residuals, mean, vectors, settings)
        return model

    def predict(self, marks: Matrix, shown: Mask, mean: Matrix, vectors: Matrix) -> Matrix:
        """[3, columns, languages] Conditioned, and regressed without siblings and with them.

        `marks` and `mean` are [columns, languages], and `shown` is [languages, features].
        """
        counts, basis = self.counts, self.arrays["basis"]
        known, mean = shown[:, counts.owners[basis]], mean[basis]
        own = (marks[basis] - counts.priors[basis, None] - mean).T
        conditioned = self._conditioned(own, known)
        # What was conditioned stands in for a residual that is not shown.
        inputs = np.vstack([np.where(known, own, conditioned).T, mean, vectors.T])
        found = np.zeros((3, *marks.shape), np.float32)
        found[0, basis], found[1:, basis] = conditioned.T, self._weights @ inputs
        for span, column in zip(filter(_width, counts.spans), _commonest(counts), strict=True):
            found[:, column] -= found[:, span].sum(axis=1)
        return found

    def _conditioned(self, residuals: Matrix, known: Mask) -> Matrix:
        """[languages, basis] The expected residuals, given those that are known."""
        from scipy.linalg.lapack import sposv  # NumPy would solve in double precision.

        covariance, solved = self._covariance, np.zeros(residuals.shape, np.float32)
        noisy = covariance + np.diag(_NOISE * (covariance.diagonal() + 0.01))
        many = known.sum(axis=1) > _MOST_FACTORISED
        solved[many] = solve_together(noisy, residuals[many], known[many])
        for row in np.flatnonzero(known.any(axis=1) & ~many).tolist():
            seen = np.flatnonzero(known[row])
            block = noisy.take(seen, axis=0).take(seen, axis=1).T
            solved[row, seen] = sposv(block, residuals[row, seen], lower=True, overwrite_a=True)[1]
        return solved @ covariance

    @cached_property
    def _covariance(self) -> Matrix:
        size = len(self.arrays["basis"])
        upper = np.zeros((size, size), np.float32)
        upper[np.triu_indices(size)] = self.arrays["covariance"]
        return upper + np.triu(upper, 1).T

    @cached_property
    def _strengths(self) -> Matrix:
        """[2, basis, basis] A target's association with its predictors, bar and with siblings."""
        associations = self.arrays["associations"].astype(np.float32)
        strengths = np.array([associations * ~self.arrays["siblings"], associations])
        weakest = np.argsort(-strengths, kind="stable")[..., _PREDICTORS:]
        np.put_along_axis(strengths, weakest, 0, axis=-1)
        owners = self.counts.owners[self.arrays["basis"]]
        return strengths.take(owners, axis=1).take(owners, axis=2)

    @cached_property
    def _weights(self) -> Matrix:
        """[2, basis, inputs] The inputs are residuals, contexts and a vector."""
        used = np.tile(self._strengths > 0, 2)
        weights = np.zeros(used.shape, np.float32)
        weights[used] = self.arrays["weights"]
        return np.concatenate([weights, self.arrays["vector_weights"]], axis=-1)

    def _regressions(
        self, residuals: Matrix, mean: Matrix, vectors: Matrix, settings: ImputerSettings
    ) -> dict[str, NDArray[Any]]:
        owners, size = self.counts.owners[self.arrays["basis"]], len(residuals)
        weights = np.zeros((2, size, 2 * size + vectors.shape[1]), np.float32)
        for feature in np.unique(owners).tolist():
            targets, rows = np.flatnonzero(owners == feature), self.counts.examples(feature)
            for own, strengths in zip(weights, self._strengths[:, targets[0]], strict=True):
                used = np.flatnonzero(strengths)
                emphasis = (5 * strengths[used, None]) ** (1.7 * settings.focus)
                scales = np.sqrt(0.3 * settings.features * emphasis)
                first, second = (part[used].take(rows, axis=1) for part in (residuals, mean))
                # A value matters in itself, and not only as a departure from its context.
                inputs = [(first + second / 2) * scales, 0.6 * second * scales]
                inputs.append(vectors[rows].T * settings.vectors**0.5)
                found = ridge(np.vstack(inputs), residuals[targets].take(rows, axis=1))
                of_values, of_contexts, of_vector = np.split(found, [len(used), 2 * len(used)])
                columns = np.r_[used, size + used, 2 * size : own.shape[1]]
                own[np.ix_(targets, columns)] = np.vstack(
                    [
                        of_values * scales,
                        (of_values / 2 + 0.6 * of_contexts) * scales,
                        of_vector * settings.vectors**0.5,
                    ]
                ).T
        return {
            "weights": weights[..., : 2 * size][np.tile(self._strengths > 0, 2)].astype(np.float16),
            "vector_weights": weights[..., 2 * size :].copy(),
        }


def ridge(inputs: Matrix, targets: Matrix) -> Matrix:
    """[inputs, targets] From both by example, with a penalty of 1."""
    gram = inputs @ inputs.T + np.eye(len(inputs), dtype=np.float32)
    weights: Matrix = np.linalg.solve(gram, inputs @ targets.T).astype(np.float32)
    return weights


def solve_together(matrix: Matrix, targets: Matrix, known: Mask) -> Matrix:
    """[rows, columns] Solve each row's known block of a positive definite matrix; elsewhere 0.

    By conjugate gradients, in which one product of matrices takes a step for every row.
    """
    scales = matrix.diagonal() ** -0.5
    scaled, errors = matrix * scales * scales[:, None], np.where(known, targets * scales, 0)
    solved, directions = np.zeros_like(errors), errors.copy()
    sizes = np.square(errors).sum(axis=1, keepdims=True)
    while len(rows := np.flatnonzero(sizes > _TOLERANCE)):
        along, before = directions[rows], sizes[rows]
        changes = along @ scaled * known[rows]
        steps = before / (along * changes).sum(axis=1, keepdims=True)
        solved[rows] += steps * along
        errors[rows] = left = errors[rows] - steps * changes
        sizes[rows] = np.square(left).sum(axis=1, keepdims=True)
        directions[rows] = left + sizes[rows] / before * along
    return solved * scales


def _covariance(counts: Counts, basis: Indices, residuals: Matrix) -> Matrix:
    """From the languages that have both features, shrunk, and then made positive semidefinite."""
    known, owners = counts.known.astype(np.float32), counts.owners[basis]
    members, pairs = np.eye(known.shape[1], dtype=np.float32)[owners], known.T @ known
    variances = np.square(residuals).sum(axis=1) / pairs.diagonal()[owners]
    scales = np.sqrt(variances + 0.01)[:, None]
    squares = np.square(standard := residuals / scales)
    products = standard @ standard.T
    signal, chance = (members.T @ m @ members for m in (np.square(products), squares @ squares.T))
    trust = (1 - _DOUBT * chance / signal.clip(1e-6)).clip(0)
    shrinkage = (0.25 + 0.75 * trust) / (pairs + _UNSEEN)
    np.fill_diagonal(shrinkage, 1 / pairs.diagonal().clip(1))
    spectrum, axes = np.linalg.eigh(products * shrinkage[owners][:, owners])
    covariance: Matrix = (axes * spectrum.clip(0)) @ axes.T * scales * scales.T
    return covariance


def _commonest(counts: Counts) -> list[int]:
    """The column of each feature's commonest value, if it has any."""
    return [span.start + int(counts.priors[span].argmax()) for span in filter(_width, counts.spans)]


def _width(span: slice) -> int:
    return int(span.stop - span.start)
