"""A table's values as one-hot columns, and how often they occur alone and together."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import MISSING

Matrix = NDArray[np.float32]
Values = NDArray[np.int16]  # [languages, features], each value's number or MISSING
Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]


class Counts:
    """There is a column for each value that some language of the table has."""

    def __init__(self, values: Values) -> None:
        self.known = values != MISSING
        self.numbers = [np.unique(column[column != MISSING]) for column in values.T]
        widths = [len(numbers) for numbers in self.numbers]
        self.spans = [slice(end - n, end) for n, end in zip(widths, np.cumsum(widths), strict=True)]
        self.owners = np.repeat(np.arange(len(widths)), widths)  # each column's feature
        self.labels = np.concatenate(self.numbers)  # each column's number
        # Of a feature with no values, any column will do.
        self.first_columns = np.minimum([span.start for span in self.spans], len(self.owners) - 1)
        self.marks = self.one_hot(values)
        totals = self.marks.sum(axis=0)
        self.priors = (totals / self.known.sum(axis=0)[self.owners]).astype(np.float32)

    def one_hot(self, values: Values) -> Matrix:
        return (values.take(self.owners, axis=1) == self.labels).astype(np.float32)

    def centred(self, values: Values) -> Matrix:
        """[languages, columns] One-hot values less their priors, and 0 for a missing feature."""
        return (self.one_hot(values) - self.priors) * (values != MISSING)[:, self.owners]

    def columns(self, features: slice) -> slice:
        return slice(self.spans[features][0].start, self.spans[features][-1].stop)

    def examples(self, feature: int) -> Indices:
        return np.flatnonzero(self.known[:, feature])

    def by_feature(self, matrix: Matrix) -> Matrix:
        """[..., columns] to [..., features], summing over each feature's values."""
        return matrix @ np.eye(len(self.numbers), dtype=np.float32)[self.owners]

    @cached_property
    def together(self) -> Matrix:
        """[columns, columns] The number of languages that have both values."""
        return self.marks.T @ self.marks

    @cached_property
    def expected(self) -> Matrix:
        """What `together` would be if every two features were independent."""
        margins, owners = self.by_feature(self.together), self.owners
        totals = self.by_feature(margins.T).clip(1)
        return margins[:, owners] * margins[:, owners].T / totals[owners][:, owners]

    @cached_property
    def associations(self) -> Matrix:
        """[target, other] The share of the target's entropy that is explained beyond chance."""
        together, by_feature = self.together, self.by_feature
        terms = together * np.log(together.clip(0.5) / self.expected.clip(1e-6))
        margins = by_feature(together)
        seen = by_feature((margins > 0).T.astype(np.float32))
        chance = 0.6 * (seen - 1).clip(0) * (seen.T - 1).clip(0)
        entropies = -by_feature(self.priors * np.log(self.priors))
        shares = (by_feature(by_feature(terms).T) - chance).clip(0) / (by_feature(margins.T) + 30)
        np.fill_diagonal(shares, 0)
        return shares / (entropies[:, None] + 0.1)
