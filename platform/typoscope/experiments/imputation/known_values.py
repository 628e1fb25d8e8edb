"""Put a user's values, by whatever names, in the places of WALS's."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence

from typoscope.data.feature_tables import Cell, FeatureTable, undisputed
from typoscope.data.typology import MISSING, Feature, Typology
from typoscope.errors import TyposcopeError, listing

logger = logging.getLogger(__name__)

_ID = re.compile(r"\d+[a-z]\b")
_MISSPELT = 85  # A heading that is this much like a feature's name, in percent, is meant as it.


def overlay(table: Typology, sources: Sequence[Sequence[str]], known: FeatureTable) -> None:
    """Write into each row the values of its `sources`, which are lects of `known`."""
    by_lect = defaultdict[str, list[Cell]](list)
    for cell in known.cells:
        by_lect[cell.language].append(cell)
    wanted = [(row, cell) for row, keys in enumerate(sources) for k in keys for cell in by_lect[k]]
    columns = _columns([cell for _, cell in wanted], table.features, known)
    # Only now do `2` and `SVO` agree, and are the rows of a language's several names together.
    cells, places = [], {}
    for row, cell in wanted:
        if (column := columns.get(cell.feature)) is not None:
            feature, lect = table.features[column], table.lects[row]
            number, name = _value(feature, cell.value, f"{known.file}:{cell.line}")
            cells.append(Cell(f"{lect.name} ({lect.id})", feature.id, name, cell.line))
            places[cells[-1]] = row, column, number
    for cell in undisputed(cells, known.file):
        row, column, number = places[cell]
        if (attested := table.values[row, column]) not in (MISSING, number):
            logger.warning(
                "%s:%d: for %s, %s %r replaces WALS's %r.",
                *(known.file, cell.line, table.lects[row].name, cell.feature, cell.value),
                dict(table.features[column].values)[attested],
            )
        table.values[row, column] = number


def _columns(
    cells: Sequence[Cell], features: Sequence[Feature], known: FeatureTable
) -> dict[str, int]:
    """The column of each feature that the cells name. A name may start with the ID and go on."""
    from rapidfuzz import fuzz, process

    names = {key.casefold(): n for n, f in enumerate(features) for key in (f.id, f.name)}
    columns, others = {}, {}
    for heading, cell in {cell.feature: cell for cell in reversed(cells)}.items():
        leading = _ID.match(name := heading.casefold())
        if (column := names.get(leading[0] if leading else name)) is not None:
            columns[heading] = column
            continue
        near = process.extractOne(name, list(names), scorer=fuzz.ratio, score_cutoff=_MISSPELT)
        meant = features[names[near[0]]] if near else None
        hint = f"{meant.id} for {meant.name}" if meant else "81A"
        others[heading] = TyposcopeError(
            f"{known.file}:{cell.line}: WALS has no feature {heading!r}. Give its ID, such as "
            f"{hint}, or leave it out."
        )
        # A wide table may describe its languages in any further columns.
        if leading or meant or not known.is_wide:
            raise others[heading]
    if others and not columns:
        raise next(iter(others.values()))
    if others:
        logger.warning("%s: passed over, as no features of WALS: %s.", known.file, listing(others))
    return columns


def _value(feature: Feature, value: str, place: str) -> tuple[int, str]:
    for number, name in feature.values:
        spellings = str(number), name, f"{number} {name}", f"{feature.id}-{number}"
        if value.casefold().removeprefix("'") in map(str.casefold, spellings):
            return number, name
    choices = listing((f"{number} {name}" for number, name in feature.values), most=30)
    raise TyposcopeError(
        f"{place}: {value!r} is no value of {feature.id}. Give the number or the name of one "
        f"of {choices}."
    )
