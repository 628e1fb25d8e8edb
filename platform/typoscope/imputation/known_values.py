"""Put a user's values, by whatever names, in the places of a data set's."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.typology import MISSING, Feature, Typology
from typoscope.formats.feature_tables import DASHES, Cell, FeatureTable, undisputed
from typoscope.formats.storage import Location

logger = logging.getLogger(__name__)

_ID = re.compile(r"(\d+[a-z]|gb\d+)\b")
_MISSPELT = 85  # A heading that is this much like a feature's name, in percent, is meant as it.


def overlay(
    table: Typology, sources: Sequence[Sequence[str]], known: FeatureTable, title: str
) -> None:
    """Write into each row the values of its `sources`, which are lects of `known`."""
    by_lect = defaultdict[str, list[Cell]](list)
    for cell in known.cells:
        by_lect[cell.language].append(cell)
    listed = [(row, cell) for row, keys in enumerate(sources) for k in keys for cell in by_lect[k]]
    columns = _columns([cell for _, cell in listed], table.features, known, title)
    filled = [(row, cell) for row, cell in listed if cell.value not in DASHES]
    wanted = [(row, columns[c.feature], c) for row, c in filled if c.feature in columns]
    values = _values([(table.features[column], cell) for _, column, cell in wanted], known.file)
    # Only now do `2` and `SVO` agree, and are the rows of a language's several names together.
    cells, places = [], {}
    for (row, column, cell), (number, name) in zip(wanted, values, strict=True):
        language = f"{table.lects[row].name} ({table.lects[row].id})"
        cells.append(Cell(language, table.features[column].id, name, cell.line))
        places[cells[-1]] = row, column, number
    for cell in undisputed(cells, known.file):
        row, column, number = places[cell]
        if (attested := table.values[row, column]) not in (MISSING, number):
            logger.warning(
                "%s:%d: for %s, %s %r replaces %s's %r.",
                *(known.file, cell.line, table.lects[row].name, cell.feature, cell.value),
                *(title, dict(table.features[column].values)[attested]),
            )
        table.values[row, column] = number


def _columns(
    cells: Sequence[Cell], features: Sequence[Feature], known: FeatureTable, title: str
) -> dict[str, int]:
    """The column of each feature that the cells name. A name may start with the ID and go on."""
    from rapidfuzz import fuzz, process

    names = {key.casefold(): n for n, f in enumerate(features) for key in (f.name, f.id)}
    columns, others = {}, {}
    for heading, cell in {cell.feature: cell for cell in reversed(cells)}.items():
        leading = _ID.match(name := heading.casefold())
        if (column := names.get(name, names.get(leading[0] if leading else name))) is not None:
            columns[heading] = column
            continue
        near = process.extractOne(name, list(names), scorer=fuzz.ratio, score_cutoff=_MISSPELT)
        meant = features[names[near[0]]] if near else None
        hint = (
            f"{meant.id} for {meant.name}" if meant else "81A" if "81a" in names else features[0].id
        )
        others[heading] = TyposcopeError(
            f"{known.file}:{cell.line}: {title} has no feature {heading!r}. Give its ID, such as "
            f"{hint}, or leave it out."
        )
        # A wide table may describe its languages in any further columns.
        if leading or meant or not known.is_wide:
            raise others[heading]
    if others and not columns:
        raise next(iter(others.values()))
    if others:
        logger.warning(
            "%s: passed over, as no features of %s: %s.", known.file, title, listing(others)
        )
    return columns


def _values(cells: Sequence[tuple[Feature, Cell]], file: Location) -> list[tuple[int, str]]:
    """Each cell's number and name. Some names are numbers: 132A's value 7 is called `6`."""
    candidates = [_meanings(feature, cell, file) for feature, cell in cells]
    styles = {style for found in candidates if len(found) == 1 for style in found}
    values, usual_styles = [], styles & {"number", "name"}
    for (feature, cell), found in zip(cells, candidates, strict=True):
        meant = {*found.values()}
        if len(meant) > 1 and not (len(usual_styles) == 1 and usual_styles <= found.keys()):
            choices = " or ".join(f"{feature.id}-{n} (called {name})" for n, name in sorted(meant))
            raise TyposcopeError(
                f"{file}:{cell.line}: {cell.value!r} is the number of one value of {feature.id}, "
                f"and the name of another. Write {choices}."
            )
        values.append(found[min(usual_styles)] if len(meant) > 1 else min(meant))
    return values


def _meanings(feature: Feature, cell: Cell, file: Location) -> dict[str, tuple[int, str]]:
    """The values that a cell may mean, by the style in which it would then be written."""
    # An apostrophe keeps a spreadsheet from running a value, but some names start with one.
    written, found = {cell.value.casefold(), cell.value.casefold().removeprefix("'")}, {}
    for number, name in feature.values:
        spellings = {"number": str(number), "name": name, "both": f"{number} {name}"}
        for style, text in (spellings | {"code": f"{feature.id}-{number}"}).items():
            if text.casefold() in written:
                found[style] = number, name
    if not found:
        choices = listing((f"{number} {name}" for number, name in feature.values), most=30)
        raise TyposcopeError(
            f"{file}:{cell.line}: {cell.value!r} is no value of {feature.id}. Give the number or "
            f"the name of one of {choices}."
        )
    return found
