"""Masks of missing values, shaped like a table's own gaps, with which to train the imputer."""

import numpy as np

from typoscope.imputation.counts import Mask


def training_masks(
    known: Mask, feature: int, siblings: Mask, count: int, random: np.random.Generator
) -> Mask:
    """[3 * count, features] What `count` languages may show, in each of three shapes of gap.

    A language that has a feature nearly always has its siblings, and one that lacks it seldom does.
    An imputer trained on the first kind as they stand would be lost on the second.
    """
    whole_chapters = np.tile(~siblings, (count, 1))
    lacking = np.flatnonzero(~known[:, feature])
    of_others = known[random.choice(lacking, count)] if len(lacking) else whole_chapters
    # From nothing to, in one case of six, everything.
    scattered = random.random(whole_chapters.shape) < random.uniform(0, 1.2, (count, 1))
    masks = np.vstack([whole_chapters, of_others, scattered])
    masks[:, feature] = False
    return masks
