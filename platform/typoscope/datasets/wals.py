"""The World Atlas of Language Structures."""

import re
from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.formats.cldf import read_structure
from typoscope.formats.storage import Location

Area = Literal["phonology", "morphology", "word-order", "all"]

# The areas of WALS's chapters that each stands for, as in Bjerva & Augenstein 2018, §3.2.
AREAS = {
    "phonology": ("Phonology",),
    "morphology": ("Morphology", "Nominal Categories"),
    "word-order": ("Word Order",),
}
# Chapters that describe one thing, or were compiled from one sample, and so are missing together.
_SIBLING_CHAPTERS = (
    (1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 18, 19), (14, 15, 16, 17), (20, 21, 22), (23, 24, 25),
    (28, 29), (30, 31, 32), (37, 38), (39, 40), (41, 42), (44, 48, 100, 102, 103, 104, 107),
    (49, 50), (58, 59), (65, 66, 67, 68), (70, 71, 72), (74, 75, 76), (77, 78), (79, 80),
    (81, 82, 83, 84, 95, 96, 97), (92, 116), (98, 99), (108, 109), (110, 111), (112, 143, 144),
    (113, 114), (118, 119, 120), (122, 123), (125, 126, 127, 128), (129, 130),
    (132, 133, 134, 135), (136, 137), (139, 140),
)  # fmt: skip
# A chapter, and another whose values restate it: "VO and Prepositions", "SNegVO".
_RESTATED_IN = {81: 144, 85: 95, 87: 97, 90: 96}
_SUB_MAPS = {
    "81A": "81B 144D 144H 144I 144J 144K 144L 144P 144Q 144R 144S 144T 144V 144W 144X 144Y",
    "90A": "90B 90C 90D 90E 90F 90G",
    "130A": "130B",
    "143A": "143B 143C 143D",
    "144A": "144B 144C",
    "144D": "144E 144F 144G",
    "144L": "144M 144N 144O",
    "144T": "144U",
}
# A sub-map is only for the languages that have certain values of its parent.
PARENTS = {sub_map: parent for parent, names in _SUB_MAPS.items() for sub_map in names.split()}
_OF_SIGNS = ("139A", "140A")
_OF_SOME_LECTS: dict[str, Callable[[Lect], bool]] = {
    "10B": lambda lect: 2 < lect.latitude < 18 and -18 < lect.longitude < 20,  # West Africa
    "39B": lambda lect: lect.family == "Pama-Nyungan",
    # A map of areas. Its six languages are the exceptions, and say nothing of any other.
    "141A": lambda _: False,
}
_SIGNED = re.compile(r"\b((home)?sign|signes|sinais|señas|isyarat|eshareh)\b", re.IGNORECASE)


def is_conditional(feature: str) -> bool:
    """Whether WALS gives this feature only for some kinds of language."""
    return feature in (*PARENTS, *_OF_SIGNS, *_OF_SOME_LECTS)


def _is_signed(table: Typology) -> NDArray[np.bool_]:
    """[lects] By their names, or by the features that they have."""
    of_signs = [feature.id in _OF_SIGNS for feature in table.features]
    named = [_SIGNED.search(f"{lect.name} {lect.family} {lect.genus}") for lect in table.lects]
    signed: NDArray[np.bool_] = (table.values[:, of_signs] != MISSING).any(axis=1)
    return signed | np.array([*map(bool, named)], bool)


def applicable(table: Typology) -> NDArray[np.bool_]:
    """[lects, features] Whether a feature is for a lect of that modality, family and place.

    Grambank's are for spoken languages, and those of any other data set for all.
    """
    of_signs = np.array([feature.id in _OF_SIGNS for feature in table.features], bool)
    elsewhere = np.array([feature.source != "grambank" for feature in table.features], bool)
    applies: NDArray[np.bool_] = _is_signed(table)[:, None] == of_signs
    applies |= elsewhere & (chapters(table.features) < 0)
    for column, feature in enumerate(table.features):
        if covers := _OF_SOME_LECTS.get(feature.id):
            applies[:, column] &= np.array([covers(lect) for lect in table.lects], bool)
    return applies


def chapters(features: Sequence[Feature]) -> NDArray[np.int64]:
    """Each feature's chapter. One that is not WALS's has a negative number to itself."""
    matches = [re.fullmatch(r"(\d{1,3})[A-Z]", feature.id) for feature in features]
    return np.array([int(m[1]) if m else -1 - n for n, m in enumerate(matches)], np.int64)


def siblings(features: Sequence[Feature]) -> NDArray[np.bool_]:
    """[feature, other] Whether the other is in its chapter, a sibling, or one that restates it."""
    numbers, rows = chapters(features), []
    for chapter in numbers.tolist():
        group = next((group for group in _SIBLING_CHAPTERS if chapter in group), (chapter,))
        rows.append(np.isin(numbers, [*group, *(_RESTATED_IN.get(n, n) for n in group)]))
    return np.array(rows)


def read_wals(folder: Location) -> Typology:
    """One row for each ISO code. WALS's own IDs look like ISO codes, but are often others'."""
    entries = read_structure(folder)
    return entries.select([n for n, lect in enumerate(entries.lects) if lect.code]).by_language()
