"""Masks of missing values, shaped like real gaps, with which to train the imputer."""

import numpy as np

from typoscope.imputation.counts import Indices, Mask

_PARTS = 4  # into which a language's groups of siblings are dealt, each to be hidden in turn
_ALONE = 0.2  # how often a language hides all that the other sources have of it


def training_masks(
    known: Mask, others: Mask, source: slice, siblings: Mask, random: np.random.Generator
) -> tuple[Indices, Mask, Mask]:
    """Rows of `known` with repeats, what each hides, and which of a source's values it is asked.

    A language that has a feature nearly always has its siblings, and one that lacks it seldom does.
    An imputer trained on the first kind as they stand would be lost on the second.
    """
    own, siblings = known[:, source], siblings[source, source]
    size, width = shape = own.shape
    groups = np.unique(siblings, axis=0, return_inverse=True)[1]
    dealt = random.integers(_PARTS, size=shape)[:, groups]
    parts = [dealt == part for part in range(_PARTS)]
    of_others = ~random.choice(others[others[:, source].any(axis=1), source], size)
    scattered = [random.random(shape) < random.uniform(0, most, (size, 1)) for most in (0.4, 1.2)]
    offsets = (np.arange(width) - random.integers(width, size=(size, 1))) % width
    runs = offsets < width * random.uniform(0.1, 1.2, (size, 1))
    asked = np.vstack([*parts, of_others, *scattered, runs])
    hidden = np.tile(random.random((len(asked), 1)) < _ALONE, known.shape[1])
    hidden[:, source] = asked
    hidden[: _PARTS * size, source] = np.vstack(parts) @ siblings.astype(np.float32) > 0
    repeated, scored = np.arange(len(asked)) % size, np.zeros_like(hidden)
    scored[:, source] = asked & own[repeated]
    kept = scored.any(axis=1)
    return repeated[kept], hidden[kept], scored[kept]
