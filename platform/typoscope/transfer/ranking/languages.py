"""What a ranking needs to know of a language's descent and place, so that it needs no data set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from iso639 import Lang, is_language
from numpy.typing import NDArray

from typoscope.core.languages import macrolanguage
from typoscope.core.typology import Lect
from typoscope.transfer.family import clade_heights, family_distances
from typoscope.transfer.geography import geography_estimates

if TYPE_CHECKING:
    from typoscope.datasets.glottolog import Glottolog

_EARTH_KM = 6371


class Clade(NamedTuple):
    glottocode: str
    name: str
    height: float  # the distance by family of two languages that share no smaller clade


@dataclass(frozen=True)
class Language:
    key: str  # a `language_key`, or a Glottocode if it has no ISO code
    name: str
    clades: tuple[Clade, ...]  # from its family down to itself
    point: tuple[float, ...]  # on the unit sphere
    is_living: bool

    @property
    def family(self) -> str:
        return self.clades[0].name

    def is_same(self, other: "Language") -> bool:
        return self.key in (other.key, macrolanguage(other.key)) or (
            macrolanguage(self.key) == other.key
        )


def language_key(code: str) -> str:
    """One ISO 639-3 code for all that UD files under one language: `nor` for `nob` and `nno`."""
    whole = macrolanguage(code)
    return code if whole == "hbs" else whole  # Croatian and Serbian have treebanks of their own.


def describe(keys: Sequence[str], lects: Sequence[Lect], glottolog: "Glottolog") -> list[Language]:
    """The languages with these keys, which are these lects."""
    heights = clade_heights([glottolog.descent(lect.glottocode) for lect in glottolog.languages()])
    points = geography_estimates(lects, glottolog).means.astype(float).round(4).tolist()

    def clades(lect: Lect) -> tuple[Clade, ...]:
        return tuple(
            Clade(code, glottolog.names.get(code, lect.name), round(heights.get(code, 0), 3))
            for code in glottolog.descent(lect.glottocode)
        )

    languages = []
    for key, lect, point in zip(keys, lects, points, strict=True):
        # ISO's names are nearer to UD's: Croatian, where Glottolog has Croatian Standard.
        entry = Lang(key) if is_language(key, "pt3") else None
        name = entry.name.partition(" (")[0] if entry else lect.name
        is_living = entry is None or entry.type() not in ("Ancient", "Extinct", "Historical")
        languages.append(Language(key, name, clades(lect), tuple(point), is_living))
    return languages


def kinship(targets: Sequence[Language], sources: Sequence[Language]) -> NDArray[np.float32]:
    """[targets, sources] 1 less the distance that `distances --kind family` gives."""
    languages = [*targets, *sources]
    lineages = [tuple(clade.glottocode for clade in language.clades) for language in languages]
    heights = {code: height for language in languages for code, _, height in language.clades}
    return 1 - family_distances(lineages, heights)[: len(targets), len(targets) :]


def kilometres(targets: Sequence[Language], sources: Sequence[Language]) -> NDArray[np.float64]:
    """[targets, sources]"""
    first, second = (np.array([language.point for language in side]) for side in (targets, sources))
    return _EARTH_KM * np.arccos((first @ second.T).clip(-1, 1))
