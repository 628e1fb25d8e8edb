"""Grambank."""

from dataclasses import replace

from typoscope.core.typology import Lect, Typology
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.cldf import read_structure
from typoscope.formats.storage import Location

# Grambank has no areas of its own, so each feature has that of the nearest chapter of WALS.
_AREAS = {
    "Word Order": "22 23 24 25 26 65 74 75 130 131 132 133 134 135 136 137 138 193 203 262 263 264 "
    "326 327 328 329 330 331 421 422",
    "Morphology": "39 41 79 80 81 89 90 91 92 93 94 99 109 110 111 122 124 158 159 160 300 400 402 "
    "403 430 431 432 433",
    "Nominal Categories": "20 21 28 30 31 35 36 37 38 42 43 44 46 51 52 53 54 57 70 71 72 73 165 "
    "166 167 170 171 172 184 185 186 187 188 192 196 197 198 204 305 306 314 315 316 317 318 319 "
    "320 321 325 415",
    "Nominal Syntax": "27 47 48 49 58 59 69 301 313",
    "Verbal Categories": "82 83 84 86 108 116 119 120 121 139 177 309 312 322 323 519 520 521",
    "Simple Clauses": "68 95 96 98 103 104 105 107 113 114 115 117 118 123 126 127 140 146 147 148 "
    "149 155 156 250 252 253 254 256 257 260 265 266 270 273 275 276 285 286 291 297 298 299 302 "
    "303 304 324 401 408 409 410 522",
    "Complex Sentences": "150 151 152",
    "Lexicon": "129 296 333 334 335 336",
}


def feature_id(number: int | str) -> str:
    return f"GB{int(number):03}"


_AREA_OF = {feature_id(n): area for area, numbers in _AREAS.items() for n in numbers.split()}


_ARTICLE, _ARTICLES_SIDE = "20=0 21=0", "22=0 23=0"
_GENDER = "51=0 52=0 53=0 54=0 192=0 321=0"
_CONTRADICTIONS = (
    # An article, or one that agrees, is on some side of its noun, and is of some kind.
    *(f"{number}=1 {_ARTICLES_SIDE}" for number in (20, 21, 172, 186)),
    *(f"{number}=1 {_ARTICLE}" for number in (22, 23, 172, 186)),
    # Agreement in gender, or a shift of it, needs genders that are assigned in some way.
    *(f"{number}=1 {_GENDER}" for number in (170, 171, 172, 198, 314, 315)),
    # Property words that are never attributes neither agree with a noun nor stand apart from it.
    *(f"193=0 {number}=1" for number in (26, 170, 184)),
    "39=1 42=0 43=0 44=0 165=0 166=0",  # allomorphs of number marking, which it lacks
    "304=1 147=0 302=0",  # the agent of a passive, which it lacks
    "309=1 83=0 84=0 121=0 521=0",  # degrees of tense, which it does not mark
    "131=0 132=0 133=0",  # no place for the verb
    "107=0 298=0 299=0",  # no way to negate
    "408=0 409=0 410=0",  # no alignment, not even neutral
)
# Values, by feature, that the features' definitions do not let a language have together.
CONTRADICTIONS = [
    {feature_id(key): int(number) for key, number in (part.split("=") for part in values.split())}
    for values in _CONTRADICTIONS
]


def with_areas(table: Typology) -> Typology:
    """Grambank's features get their areas, whichever table holds them."""
    features = (replace(f, area=f.area or _AREA_OF.get(f.id, "")) for f in table.features)
    return replace(table, features=tuple(features))


def read_grambank(folder: Location, glottolog: Glottolog) -> Typology:
    """A row for each of its entries, some of which are dialects of one language.

    It gives no ISO codes, and no family to an isolate. Those are Glottolog's.
    """

    def coded(lect: Lect) -> Lect:
        if (found := glottolog.lects.get(lect.glottocode)) is None:
            return replace(lect, family=lect.family or lect.name)
        code = found.code or glottolog.language_of(found).code
        return replace(lect, code=code, family=found.family)

    table = with_areas(read_structure(folder))
    return replace(table, lects=tuple(map(coded, table.lects)))
