"""The widely written languages whose syntax is most like a language's."""

import numpy as np

from typoscope.datasets.download import fetch
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.storage import Address
from typoscope.prediction.atlas.table import SHIPPED_ATLAS, read_table
from typoscope.profile.results import NearLanguage
from typoscope.transfer.distances import lect_distances
from typoscope.transfer.kinds import Sources
from typoscope.transfer.languages import Finder

_NEAREST = 8


def nearest_languages(key: str, data: "Address | None") -> list[NearLanguage]:
    """Among those of SIB-200, which a reader is likelier to know than the language's neighbours."""
    finder = Finder(glottolog := Glottolog(fetch("glottolog", data=data)), data)
    if (lect := finder.coded(key)) is None:
        return []
    texts = read_table(SHIPPED_ATLAS).select(["iso639_3", "data_set"]).to_pylist()
    known = (finder.coded(text["iso639_3"]) for text in texts if text["data_set"] == "sib-200")
    languages = {(own := glottolog.language_of(found)).id: own for found in known if found}
    languages.pop(glottolog.language_of(lect).id, None)
    lects = [lect, *languages.values()]
    (distances, *_), (predicted, *_) = lect_distances(Sources(lects, finder, data), ["syntax"])
    return [
        NearLanguage(lects[n].name, lects[n].family, float(distances[n]), float(predicted[n]))
        for n in 1 + np.argsort(distances[1:], kind="stable")[:_NEAREST]
        if np.isfinite(distances[n])
    ]
