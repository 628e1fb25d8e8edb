"""Distances between languages."""

import logging
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from typoscope.core.errors import listing
from typoscope.datasets.download import fetch
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.storage import Address
from typoscope.transfer.estimates import Matrix
from typoscope.transfer.kinds import DEFAULT_KINDS, Kind, Sources, kinds_of
from typoscope.transfer.languages import Finder, Identity, asked_for
from typoscope.transfer.metric import (
    Measure,
    Pairs,
    great_circle,
    mean_distances,
    root_mean_square,
    share_differing,
)
from typoscope.transfer.results import Distances

logger = logging.getLogger(__name__)

_MEASURES: Mapping[Kind, Measure] = {"geography": great_circle, "text": root_mean_square}


def distances(
    *languages: str | Iterable[str],
    kind: str | Iterable[str] = DEFAULT_KINDS,
    all_languages: bool = False,
    data: "Address | None" = None,
) -> Distances:
    """The distance between each two languages, and how much of it rests on predicted values.

    Args:
        *languages: ISO 639 codes, tags, Glottocodes or names, one by one or in a list.
        kind: `syntax`, `morphology`, `phonology`, `family`, `geography` or `text`. The distances
            of several, in a list or joined by `+`, are averaged.
        all_languages: Take every language of Glottolog, and name none.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    kinds = kinds_of(kind)
    finder = Finder(Glottolog(fetch("glottolog", data=data)), data)
    keys, lects = asked_for(languages, all_languages, finder)
    found, predicted = lect_distances(Sources(lects, finder, data), kinds)
    if undefined := [keys[row] for row in np.flatnonzero(np.isnan(found).any(axis=1))]:
        logger.warning(
            "No feature of %s applies to %s, so there is no distance between them.",
            listing(kinds),
            listing(undefined),
        )
    return Distances(keys, kinds, tuple(map(Identity.of, lects)), found, predicted)


def lect_distances(sources: Sources, kinds: Sequence[Kind]) -> tuple[Matrix, Matrix]:
    """[lects, lects] The mean distance over the kinds, and its share that rests on predictions."""
    parts = [
        (Pairs(sources.estimates(kind)), _MEASURES.get(kind, share_differing))
        for kind in kinds
        if kind != "family"
    ]
    found, predicted = mean_distances(parts, sources.family_distances(), "family" in kinds)
    rows = dict[str, list[int]]()
    for row, lect in enumerate(sources.lects):
        rows.setdefault(lect.glottocode, []).append(row)
    for same in rows.values():
        found[np.ix_(same, same)] = predicted[np.ix_(same, same)] = 0
    return found, predicted
