"""Feature vectors of languages."""

from collections.abc import Iterable

import numpy as np

from typoscope.datasets.download import fetch
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.storage import Address
from typoscope.transfer.kinds import DEFAULT_KINDS, Sources, kinds_of
from typoscope.transfer.languages import Finder, Identity, asked_for
from typoscope.transfer.results import FeatureVectors


def vectors(
    *languages: str | Iterable[str],
    kind: str | Iterable[str] = DEFAULT_KINDS,
    all_languages: bool = False,
    data: "Address | None" = None,
) -> FeatureVectors:
    """A vector with no gaps for each language, in order, and the status of each of its values.

    Args:
        *languages: ISO 639 codes, tags, Glottocodes or names, one by one or in a list.
        kind: `syntax`, `morphology`, `phonology`, `family`, `geography` or `text`. Several, in a
            list or joined by `+`, are put end to end.
        all_languages: Take every language of Glottolog, and name none.
        data: The folder of data sets. By default TYPOSCOPE_DATA, or else the user's cache.
    """
    kinds = kinds_of(kind)
    finder = Finder(Glottolog(fetch("glottolog", data=data)), data)
    keys, lects = asked_for(languages, all_languages, finder)
    # Computed twice, a repeated language could differ from itself in the last digit.
    _, firsts, rows = np.unique([lect.id for lect in lects], return_index=True, return_inverse=True)
    parts = list(map(Sources([lects[n] for n in firsts], finder, data).estimates, kinds))
    return FeatureVectors(
        languages=keys,
        values=np.hstack([part.means for part in parts])[rows],
        kinds=kinds,
        lects=tuple(map(Identity.of, lects)),
        dimensions=tuple(dimension for part in parts for dimension in part.dimensions),
        status=np.hstack([part.status[:, part.owners] for part in parts])[rows],
    )
