"""A CLDF StructureDataset, such as WALS or Grambank. `nan` and `None` are real values in it."""

import logging
import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import GLOTTOCODE, common_code
from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.formats.cldf_tables import MAX_TABLE_BYTES as MAX_TABLE_BYTES
from typoscope.formats.cldf_tables import Cells, CldfDataSet
from typoscope.formats.storage import Location

logger = logging.getLogger(__name__)

MAX_VALUES = 1000
UNKNOWN_VALUES = ("", "?", "NA", "N/A", "n/a")

_SMALL_NUMBERS = frozenset(map(str, range(MAX_VALUES)))
_LECT_COLUMNS = (
    "Name", "ISO639P3code", "ISO_codes", "Glottocode", "Family", "Family_name", "Subfamily",
    "Genus", "Macroarea", "Latitude", "Longitude",
)  # fmt: skip


class Category(NamedTuple):
    feature: str
    label: str  # tells it from the feature's others: its number if it has one
    name: str
    description: str = ""  # of one whose name is only a number


@dataclass(frozen=True)
class Values:
    """A data set's one value for each lect and feature that it knows."""

    file: Location
    lects: list[Lect]
    categories: list[Category]  # declared or used
    cells: NDArray[np.int64]  # [values, 3]: the table's row, the lect and the category


def is_prediction(status: str) -> bool:
    """What `impute` predicted is no evidence to probe or to learn from."""
    return status.lower() == "predicted"


def is_unknown(value: str, beside: Collection[str]) -> bool:
    """Beside `AN` among a feature's values, `NA` is the order of noun and adjective."""
    return value in UNKNOWN_VALUES and not (value == "NA" and "AN" in beside)


def read_rows(
    data_set: Location, table: str, *columns: str, optional: Sequence[str] = ()
) -> Iterator[tuple[str, ...]]:
    """These columns of a table, both by their usual names. An `optional` one may be empty."""
    return CldfDataSet(data_set).table(table).rows(*columns, optional=optional)


def read_structure(place: Location) -> Typology:
    """Without the lects that have no values."""
    values = read_values(data_set := CldfDataSet(place))
    numbers = number_values((category[:2] for category in values.categories), place)
    own = [numbers[category.feature][category.label] for category in values.categories]
    named = defaultdict[str, dict[int, str]](dict)
    for category, number in zip(values.categories, own, strict=True):
        named[category.feature][number] = category.description or category.name
    described = _parameters(data_set) if data_set.has("parameters") else [(k, k, "") for k in named]
    features = [Feature(*about, tuple(sorted(named[about[0]].items()))) for about in described]
    column_of = {feature.id: column for column, feature in enumerate(features)}
    columns = np.array([column_of.get(c.feature, -1) for c in values.categories], np.int64)
    # A last column takes the values of features that are not described.
    table = np.full((len(values.lects), len(features) + 1), MISSING, np.int16)
    _, lects, categories = values.cells.T
    table[lects, columns[categories]] = np.array(own, np.int16)[categories]
    return Typology(tuple(values.lects), tuple(features), table[:, :-1].copy())


def read_values(data_set: CldfDataSet) -> Values:
    table, further = data_set.table("values"), ("Frequency", "Status")
    lects, features, texts, codes, frequencies, statuses = table.read(
        "Language_ID", "Parameter_ID", optional=("Value", "Code_ID", *further)
    )
    if not any((*texts.texts, *codes.texts)):
        raise TyposcopeError(f"{table.file}: no values. Give a column Value or Code_ID.")
    written, kinds = _combinations(features, texts, codes)
    separators = table.column("Value").separator, table.column("Code_ID").separator
    declared, meanings = _categories(data_set, written, *separators)
    index_of = {c: n for n, c in enumerate(dict.fromkeys(chain(declared, *meanings)))}
    is_evidence = np.array([not is_prediction(text) for text in statuses.texts])[statuses.indices]
    # A row gives as many categories as its cell lists: nearly always one, or none.
    sizes = np.array([len(meaning) for meaning in meanings])
    rows = np.repeat(np.arange(len(kinds)), sizes[kinds] * is_evidence)
    within = np.arange(len(rows)) - np.searchsorted(rows, rows)
    listed = np.array([index_of[c] for meaning in meanings for c in meaning], np.int64)
    categories = listed[(sizes.cumsum() - sizes)[kinds[rows]] + within]
    kept = _commonest(rows, categories, lects, features, frequencies, table.file)
    rows, categories = rows[kept], categories[kept]
    used = [lects.texts[index] for index in np.flatnonzero(np.bincount(lects.indices[rows]))]
    described = _lects(data_set, dict.fromkeys(used))
    place_of = {lect.id: place for place, lect in enumerate(described)}
    places = np.array([place_of.get(key, -1) for key in lects.texts])[lects.indices[rows]]
    return Values(table.file, described, [*index_of], np.column_stack([rows, places, categories]))


def _combinations(*columns: Cells) -> tuple[list[tuple[str, ...]], NDArray[np.int64]]:
    """The different rows that some columns have, and which of them each row is."""
    kinds = columns[0].indices
    for column in columns[1:]:
        pairs = kinds * len(column.texts) + column.indices
        _, firsts, kinds = np.unique(pairs, return_index=True, return_inverse=True)
    texts = (Cells(column.texts, column.indices[firsts]).tolist() for column in columns)
    return list(zip(*texts, strict=True)), kinds


def _categories(
    data_set: CldfDataSet, cells: Sequence[tuple[str, ...]], of_values: str, of_codes: str
) -> tuple[list[Category], list[list[Category]]]:
    """The declared categories, and those that each (feature, Value, Code_ID) means.

    A code comes before a value. `of_values` and `of_codes` separate the items of a list.
    """
    coded = _codes(data_set) if data_set.has("codes") else {}
    by_text = {(c.feature, c.name): c for c in coded.values()}
    by_text |= coded | {(c.feature, c.label): c for c in coded.values()}
    texts_of, codes_of = defaultdict(set), defaultdict(set)
    for feature, text, code in cells:
        if code and (feature, code) not in coded:
            texts_of[feature, code].add(text)
            codes_of[feature, text].add(code)
    for (feature, code), (text, *others) in texts_of.items():
        # A code that no table declares is named by its value, if they always go together.
        name = text if text and not others and len(codes_of[feature, text]) == 1 else code
        coded[feature, code] = by_text.get((feature, name)) or Category(feature, name, name)

    def meaning(feature: str, text: str, code: str) -> list[Category]:
        if keys := _parts(code, of_codes):
            return [coded.get((feature, key)) or Category(feature, key, key) for key in keys]
        parts = _parts(text, of_values)
        return [by_text.get((feature, part)) or Category(feature, part, part) for part in parts]

    meanings, names = [meaning(*cell) for cell in cells], defaultdict(set)
    for category in chain(by_text.values(), *meanings):
        names[category.feature].add(category.name)

    def known(categories: Iterable[Category]) -> list[Category]:
        return [c for c in categories if not is_unknown(c.name, names[c.feature])]

    return known(by_text.values()), [*map(known, meanings)]


def _codes(data_set: CldfDataSet) -> dict[tuple[str, str], Category]:
    """By feature and ID. Grambank's are called 0 and 1, and described as absent and present."""
    optional = ("ID", "Number", "Name", "Description")
    written = data_set.table("codes").rows("Parameter_ID", optional=optional)
    rows, coded = [(feature, *map(_tidy, rest)) for feature, *rest in written], {}
    uses = Counter((feature, number or name) for feature, _, number, name, _ in rows)
    descriptions = Counter((feature, description) for feature, *_, description in rows)
    for feature, key, number, name, description in rows:
        label = (number or name) * (uses[feature, number or name] == 1) or key
        is_telling = descriptions[feature, description] == 1 and description not in UNKNOWN_VALUES
        is_bare = name == label and name.isdecimal() and not number
        about = description.removesuffix(".") * (is_bare and is_telling)
        coded[feature, key or label] = Category(feature, label, name or label, about)
    return coded


def _parts(cell: str, separator: str) -> list[str]:
    return [*filter(None, map(_tidy, cell.split(separator) if separator else [cell]))]


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _commonest(
    rows: NDArray[np.int64],
    categories: NDArray[np.int64],
    lects: Cells,
    features: Cells,
    frequencies: Cells,
    file: Location,
) -> NDArray[np.bool_]:
    """Which values to keep: of a lect's several for a feature, the most frequent, if one is."""
    cells = lects.indices[rows] * len(features.texts) + features.indices[rows]
    ordered = np.sort(cells)
    kept = ~np.isin(cells, ordered[1:][np.diff(ordered) == 0])
    conflicting, undecided = defaultdict(list), []
    for index in np.flatnonzero(~kept).tolist():
        conflicting[cells[index]].append(index)
    stated = [coordinate(text.rstrip("% ")) for text in frequencies.texts]
    for cell, indices in conflicting.items():
        shares = defaultdict[int, float](float)
        for index in indices:
            shares[categories[index]] += stated[frequencies.indices[rows[index]]]
        first, *others = sorted(shares, key=shares.__getitem__, reverse=True)
        # A frequency that is not given is NaN, which neither beats another nor loses to it.
        if all(shares[first] > shares[other] for other in others):
            kept[next(index for index in indices if categories[index] == first)] = True
        else:
            lect, feature = divmod(cell, len(features.texts))
            undecided.append(f"feature {features.texts[feature]} of {lects.texts[lect]}")
    if undecided:
        logger.warning(
            "%s: left out for having several values, of which none has the highest Frequency: %s.",
            *(file, listing(undecided, most=3)),
        )
    return kept


def number_values(values: Iterable[tuple[str, ...]], source: Location) -> dict[str, dict[str, int]]:
    """A number for each (feature, value): its own, if the feature's are all small whole numbers."""
    texts = defaultdict[str, set[str]](set)
    for feature, text in values:
        texts[feature].add(text)
    numbers = {}
    for feature, found in texts.items():
        if len(found) > MAX_VALUES:
            raise TyposcopeError(
                f"{source}: {feature} has {len(found):,} different values, over the limit of "
                f"{MAX_VALUES:,}. Features must be categories; leave this one out."
            )
        if found <= _SMALL_NUMBERS:
            numbers[feature] = {text: int(text) for text in sorted(found, key=int)}
        else:
            numbers[feature] = {text: number for number, text in enumerate(sorted(found))}
    return numbers


def descent(family: str, genus: str) -> str:
    """WALS's "other" holds creoles and sign languages, and is no family."""
    return genus if family == "other" else family


def coordinate(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _parameters(data_set: CldfDataSet) -> list[tuple[str, str, str]]:
    """Each feature's ID, name and area. WALS gives an area to each of its chapters."""
    areas: dict[str, str] = {}
    if data_set.has("areas") and data_set.has("chapters"):
        names = {key: name for key, name, *_ in data_set.table("areas").rows("ID", "Name")}
        chapters = data_set.table("chapters").rows("ID", "Area_ID")
        areas = {chapter: names.get(area, "") for chapter, area in chapters}
    rows = data_set.table("parameters").rows("ID", optional=("Name", "Chapter_ID"))
    return [(key, name or key, areas.get(chapter, "")) for key, name, chapter in rows]


def _lects(data_set: CldfDataSet, keys: Collection[str]) -> list[Lect]:
    lects = {}
    if data_set.has("languages"):
        rows = data_set.table("languages").rows("ID", optional=_LECT_COLUMNS)
        lects = {row[0]: _lect(*row) for row in rows if row[0] in keys}
    elif keys and max(map(len, keys)) <= 3:
        raise TyposcopeError(
            f"{data_set.folder}: {listing(keys, most=3)} may be ISO codes or a data set's own IDs. "
            "Give Glottocodes, or add languages.csv with the columns ID and ISO639P3code."
        )
    lects |= {key: _lect(key, *[""] * len(_LECT_COLUMNS)) for key in keys if key not in lects}
    taken = {lect.code for lect in lects.values()}
    return [
        replace(lect, code=common_code(lect.covers, taken)) if lect.covers else lect
        for lect in lects.values()
    ]


def _lect(key: str, name: str, code: str, codes: str, glottocode: str, *rest: str) -> Lect:
    family, family_name, subfamily, genus, macroarea, latitude, longitude = rest
    family = descent(family or family_name, genus)
    place = macroarea.partition(";")[0], coordinate(latitude), coordinate(longitude)
    listed = tuple((code or codes).split())
    code, covers = ("", listed) if len(listed) > 1 else ("".join(listed), ())
    glottocode = glottocode or key * bool(GLOTTOCODE.fullmatch(key))
    return Lect(key, name or key, code, glottocode, family, subfamily, genus, *place, covers)
