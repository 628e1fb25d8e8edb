"""A user's table of languages' values: a row for each language, or a row for each value."""

import logging
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code, match_languages, named_code, plain_name
from typoscope.core.results import Result
from typoscope.core.typology import Feature, Lect, Typology
from typoscope.formats.cldf import (
    coordinate,
    is_prediction,
    is_unknown,
    number_values,
    read_rows,
    read_values,
)
from typoscope.formats.cldf_tables import CldfDataSet, is_cldf
from typoscope.formats.objects import as_frame, csv_file, plain_value
from typoscope.formats.storage import Address, Location, MemoryFile, is_address
from typoscope.formats.tables import GAPS, names_row_numbers, plain_heading, read_table

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

FeatureObject: TypeAlias = (
    "pd.DataFrame | Mapping[str, object] | Result | Sequence[Result | Mapping[str, object]]"
)

WALS_ID = "wals:"  # before one of WALS's own IDs, which look like ISO codes

_NO_VALUE = GAPS | {"nan", "null"}  # Languages may still be called `nan`.
DASHES = {"-", "--", "\N{EN DASH}", "\N{EM DASH}"}
_FEW_CATEGORIES = 10
_SHAPES = (
    "Give a header, then rows of language, feature and value, or a row for each language with a "
    "column for each feature."
)

# What a column is, by its heading in lower case without spaces or underscores.
_HEADINGS = {
    "wals": ("walscode", "walsid"),
    "glottocode": ("glottocode",),
    "iso": ("iso", "iso6393", "iso639p3code", "isocode", "code"),
    "language": ("language", "lang", "languagename", "lect", "doculect", "variety"),
    "reference": ("languageid",),
    "feature": ("feature", "featureid", "parameterid", "parameter", "variable", "wals"),
    "value": ("value",),
    "category": ("codeid",),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "long"),
    "ignored": (
        "name", "note", "notes", "comment", "comments", "remarks", "source", "sources", "lid",
        "subfamily", "country", "countries", "countrycodes", "probability",
    ),
    **{role: (role,) for role in ("family", "genus", "macroarea", "status")},
}  # fmt: skip
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings}
_NAMING = ("wals", "glottocode", "iso", "language", "reference")  # the most exact first


class Cell(NamedTuple):
    language: str  # a key of `lects`, which is empty if the table names no language
    feature: str
    value: str
    line: int


@dataclass(frozen=True)
class FeatureTable:
    file: Location
    lects: dict[str, Lect]  # A lect's ID is the most exact name that the table gives it.
    cells: list[Cell]
    is_wide: bool = False  # with a column for each feature

    def typology(self) -> Typology:
        if "" in self.lects:
            raise TyposcopeError(f"{self.file}: no column names languages. Call one `language`.")
        texts = self._categories()
        numbers = number_values((cell[1:] for cell in texts), self.file)
        features = [
            Feature(name, name, "", tuple((number, text) for text, number in values.items()))
            for name, values in numbers.items()
        ]
        cells = ((language, name, numbers[name][text]) for language, name, text in texts)
        table = Typology.of([Lect(key) for key in self.lects], features, cells)
        return replace(table, lects=tuple(self.lects.values()))

    def _categories(self) -> list[tuple[str, str, str]]:
        """Each cell's language, feature and category, which is spelt one way whatever its case."""
        spellings, sizes = defaultdict[str, dict[str, str]](dict), Counter[str]()
        for _, feature, value, _ in self.cells:
            spellings[feature].setdefault(value.casefold(), value)
            sizes[feature] += 1
        for feature, values in spellings.items():
            if len(values) > max(_FEW_CATEGORIES, sizes[feature] / 2):
                logger.warning("%s: %s is left out: its values rarely recur.", self.file, feature)
                values.clear()
            # Beside a plus or a lone mark, a dash means "no".
            elif "+" not in values and len(values.keys() - DASHES) != 1:
                for dash in DASHES:
                    values.pop(dash, None)
        texts = [
            (language, feature, spelling)
            for language, feature, value, _ in self.cells
            if (spelling := spellings[feature].get(value.casefold()))
        ]
        if not texts:
            raise TyposcopeError(f"{self.file}: no values. {_SHAPES}")
        return texts


def feature_file(table: "Address | FeatureObject", name: str) -> Location:
    """The place that a user names, or the CSV that would hold her object under this name."""
    return Location.of(table) if is_address(table) else csv_file(_frame(table, name), name)


def _frame(table: object, name: str) -> "pd.DataFrame":
    import pandas as pd

    if (frame := as_frame(table)) is not None:
        return frame
    if isinstance(table, Result):
        return table.to_frame()
    match plain_value(table.to_dict() if isinstance(table, pd.Series) else table):
        case list(results) if all(isinstance(result, Result) for result in results):
            return pd.DataFrame([record for result in results for record in result.records()])
        case list(rows) if all(isinstance(row, dict) for row in rows):
            return pd.DataFrame(rows)
        case dict(languages) if all(isinstance(row, dict) for row in languages.values()):
            return pd.DataFrame([{"language": key, **row} for key, row in languages.items()])
        case dict(values) if not any(isinstance(value, list | dict) for value in values.values()):
            return pd.DataFrame(values.items(), columns=["feature", "value"])
    raise TyposcopeError(
        f"{name}: expected a path, a data frame, what `impute` returns, or a dict such as "
        '{"deu": {"81A": "SVO"}}.'
    )


def read_feature_table(file: Location) -> FeatureTable:
    """A table, or the values of a CLDF data set."""
    if is_cldf(file):
        return _of_cldf(file)
    table = read_table(file, is_header=_is_header)
    overlong, unnamed = list[str](), list[str]()
    header, rows = table.header.cells, list(table.records(overlong))
    if len(overlong) > len(rows):  # The header may be at fault.
        raise TyposcopeError(overlong[0])
    columns, features = _columns(header)
    if features and len(rows) > 1 and not columns.keys() & _NAMING:
        raise TyposcopeError(
            f"{file}:{table.header.line}: this line is read as the header, but has no column "
            f"`language`, only {listing(filter(None, header))}. {_SHAPES}"
        )
    referred = _referred_languages(file) if "reference" in columns else {}
    about, cells = dict[str, dict[str, str]](), list[Cell]()
    for line, row in rows:
        said = {
            role: row[column]
            for role, column in columns.items()
            if row[column] not in (GAPS if role in _NAMING else _NO_VALUE)
        }
        try:
            name = _language(said, referred, f"{file}:{line}") if columns.keys() & _NAMING else ""
        except TyposcopeError as error:
            unnamed.append(str(error))
            continue
        key = _lect_key(name, said, about.get(name, {}))
        about[key] = said | about.get(key, {"id": name})
        if is_prediction(said.get("status", "")):
            continue
        if features:
            cells += [Cell(key, header[column], row[column], line) for column in features]
        elif "value" in columns:
            # In a CLDF table on its own, as in its data set, a code comes before a value.
            value = row[columns["value"]]
            value = value if value == "?" else said.get("category", value)
            cells.append(Cell(key, said.get("feature", ""), value, line))
    cells = undisputed(_known(cells), file, is_wide=bool(features))
    misplaced = [f"{file}: {fault}" for said in about.values() if (fault := _misplacement(said))]
    lects = {key: _lect(said) for key, said in about.items()}
    if not cells and not any(map(_is_described, lects.values())):
        raise TyposcopeError([*unnamed, *misplaced, f"{file}: no values. {_SHAPES}"][0])
    for faults, part in ((overlong, "row"), (unnamed, "row"), (misplaced, "place")):
        if faults:
            logger.warning("%s The %s is left out%s.", faults[0], part, _more(len(faults) - 1))
    return FeatureTable(file, lects, cells, is_wide=bool(features))


def is_misfiled(own: Lect, entry: Lect) -> bool:
    """Whether a row's code is the ID of this entry of WALS, and not ISO's for another language.

    Beside the name Faroese, `far` is not Fataleka.
    """
    if own.code != entry.id or own.name == own.id or own.glottocode not in ("", entry.glottocode):
        return False
    code, named, codes = language_code(own.code), named_code(own.name), {entry.code, *entry.covers}
    is_named = plain_name(own.name) == plain_name(entry.name)
    is_named = is_named or bool(named and match_languages([named], codes))
    return is_named and named != code and not match_languages([code], codes)


def undisputed(cells: Sequence[Cell], file: Location, *, is_wide: bool = False) -> list[Cell]:
    """One cell for each language and feature, bar those whose rows disagree."""
    first, disputes = dict[tuple[str, str], Cell](), dict[tuple[str, str], str]()
    for cell in cells:
        earlier = first.setdefault(cell[:2], cell)
        if earlier.value.casefold() != cell.value.casefold():
            disputes[cell[:2]] = (
                f"{file}:{cell.line}: {cell.language} {cell.feature} has another value on line "
                f"{earlier.line}."
            )
    if 2 * len(disputes) > len(first):  # The table's shape may be misunderstood.
        otherwise = ", or call two columns `feature` and `value`" if is_wide else ""
        raise TyposcopeError(f"{next(iter(disputes.values()))} Keep one of them{otherwise}.")
    if disputes:
        rest = _more(len(disputes) - 1)
        logger.warning("%s Both are left out%s.", next(iter(disputes.values())), rest)
    return [cell for key, cell in first.items() if key not in disputes]


def _more(cases: int) -> str:
    return f", as are {cases:,} more such cases" if cases > 1 else ", as is one more" * cases


def _of_cldf(place: Location) -> FeatureTable:
    values = read_values(CldfDataSet(place))
    cells = [
        Cell(values.lects[lect].id, category.feature, category.name, row + 2)
        for row, lect, index in values.cells.tolist()
        for category in [values.categories[index]]
    ]
    if not cells:
        raise TyposcopeError(f"{values.file}: no values but unknown and predicted ones.")
    return FeatureTable(values.file, {lect.id: lect for lect in values.lects}, cells)


def _known(cells: Sequence[Cell]) -> list[Cell]:
    values = defaultdict(set)
    for cell in cells:
        values[cell.feature].add(cell.value)
    # pandas and spreadsheets write 2 as 2.0 in a column that has gaps.
    return [
        Cell(language, feature, re.sub(r"^(\d+)[.,]0+$", r"\1", value), line)
        for language, feature, value, line in cells
        if value not in _NO_VALUE or (value == "NA" and not is_unknown(value, values[feature]))
    ]


def _is_header(cells: list[str]) -> bool:
    roles = {_ROLES.get(plain_heading(cell)) for cell in cells}
    return sum(map(bool, cells)) > 1 and not roles.isdisjoint((*_NAMING, "feature"))


def _columns(header: list[str]) -> tuple[dict[str, int], list[int]]:
    """The column of each role, and those of the features if each has its own."""
    plain = [plain_heading(name) for name in header]
    roles = ["ignored" if names_row_numbers(name) else _ROLES.get(name) for name in plain]
    columns = {role: roles.index(role) for role in roles if role and role != "ignored"}
    if {"feature", "value"} <= columns.keys():
        return columns, []
    if "name" in plain:
        columns.setdefault("language", plain.index("name"))
    # pandas leaves the heading of its index blank, but only the first column can be that.
    spare = [n for n, name in enumerate(plain) if name and names_row_numbers(name)]
    spare += [0] * (plain[:1] == [""])
    if spare and not columns.keys() & _NAMING:
        columns["language"] = min(spare, key=lambda column: plain[column] != "id")
    return columns, [column for column, role in enumerate(roles) if role in (None, "value")]


def _lect_key(name: str, said: Mapping[str, str], first: Mapping[str, str]) -> str:
    """Rows that share a code but differ in another name, as dialects do, are of different lects."""
    differing = [
        said[role]
        for role in ("iso", "language")
        if role in said and said[role].casefold() != first.get(role, said[role]).casefold()
    ]
    return f"{name} ({', '.join(differing)})" if differing else name


def _language(said: Mapping[str, str], referred: Mapping[str, str], place: str) -> str:
    role = next((role for role in _NAMING if role in said), None)
    if role is None:
        raise TyposcopeError(f"{place}: this row names no language. Fill the cell in.")
    if role == "reference" and said[role] not in referred and len(said[role]) <= 3:
        raise TyposcopeError(
            f"{place}: {said[role]!r} may be an ISO code or WALS's ID of another language. Call "
            "the column `iso` or `wals_code`."
        )
    return WALS_ID + said[role] if role == "wals" else referred.get(said[role], said[role])


def _referred_languages(file: Location) -> dict[str, str]:
    """What each Language_ID stands for, if this is a table of a CLDF data set."""
    if isinstance(file, MemoryFile) or not CldfDataSet(file).has("languages"):
        return {}
    rows = read_rows(file, "languages", "ID", optional=("Glottocode", "ISO639P3code", "Name"))
    return {key: next(filter(None, (*names, key))) for key, *names in rows}


def _lect(said: Mapping[str, str]) -> Lect:
    key = said["id"]
    family, genus, macroarea = (said.get(role, "") for role in ("family", "genus", "macroarea"))
    names = said.get("language", key), said.get("iso", ""), said.get("glottocode", "")
    return Lect(key, *names, family, "", genus, macroarea, *_place(said) or (math.nan, math.nan))


def _is_described(lect: Lect) -> bool:
    return bool(lect.family or lect.genus or lect.macroarea) or not math.isnan(lect.latitude)


def _place(said: Mapping[str, str]) -> tuple[float, float] | None:
    latitude = _degrees(said.get("latitude", ""), "NS")
    longitude = _degrees(said.get("longitude", ""), "EW")
    return (latitude, longitude) if abs(latitude) <= 90 and abs(longitude) <= 360 else None


def _misplacement(said: Mapping[str, str]) -> str:
    """What is wrong with a lect's place, if it is given one."""
    place = [said.get(role, "?") for role in ("latitude", "longitude")]
    if _place(said) or {*place} <= {"?", *DASHES}:
        return ""
    return (
        f"{said['id'] or 'the language'} lies at {', '.join(place)}, which is not on Earth. Give "
        "both its latitude and its longitude in decimal degrees, such as 61.5 and -6.8."
    )


def _degrees(text: str, sides: str) -> float:
    """From `-6.8` or `6.8° W`. `sides` has the letters of the positive and the negative side."""
    if lettered := re.fullmatch(rf"([\d.,]+)[° ]*([{sides}])", text.upper()):
        return coordinate(lettered[1]) * (1 if lettered[2] == sides[0] else -1)
    return coordinate(text.rstrip("°").replace("\N{MINUS SIGN}", "-"))
