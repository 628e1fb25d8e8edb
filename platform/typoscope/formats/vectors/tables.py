"""Vectors as text: word2vec's format, or a delimited table."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, islice, takewhile

from typoscope.core.errors import TyposcopeError
from typoscope.formats.tables import DELIMITERS, MAX_TITLE_ROWS, Row, parse_table, split_rows
from typoscope.formats.vectors.columns import (
    MAX_DIMENSIONS,
    Column,
    Columns,
    is_list,
    number_in,
)
from typoscope.formats.vectors.keys import is_code, language_share, names_keys

WORD2VEC_HEADER = r"\A\s*([0-9]{1,9})[ \t]+([0-9]{1,9})[ \t]*(?=[\r\n])"  # rows and dimensions

_MOST_CHARACTERS = 40  # of a number and its separator
_UNQUOTED_LIST = re.compile(r"(?<=[\s,;|])\[[-+.\deE\s,]*\]")
_LINE = re.compile(r"[^\r\n]+")
_SAMPLE_ROWS, _SAMPLE_CHARACTERS, _FURTHER_LINES = 200, 2**14, 3


def text_columns(text: str, name: str) -> Columns:
    # Splitting takes many times a line's own memory, so it waits for this check.
    for span in _LINE.finditer(text):
        if span.end() - span.start() > _MOST_CHARACTERS * MAX_DIMENSIONS:
            number = 1 + text.count("\n", 0, span.start())
            raise TyposcopeError(
                f"{name}:{number}: too long for a language and {MAX_DIMENSIONS:,} numbers."
            )
    if counts := re.match(WORD2VEC_HEADER, text):
        text = text[: counts.start(1)] + text[counts.end() :]
    if "[" in text:
        text = _UNQUOTED_LIST.sub(r'"\g<0>"', text)
    table = parse_table(text, name, delimiters=_delimiters(text))
    rows = [row for row in chain(table.titles, [table.header], table.rows()) if row.cells]
    headings, rows = _under_header(rows)
    if counts and int(counts[1]) > len(rows):
        raise TyposcopeError(
            f"{name}:1: the header promises {counts[1]} vectors, but {len(rows)} follow. "
            "Check that the file is whole, or correct the header."
        )
    if not rows:
        return Columns(name)
    if table.delimiter == " ":
        _join_names(rows, headings)
    width = Counter(_width(row.cells) for row in rows).most_common(1)[0][0]
    if len(headings) == width - 1:  # R gives the rows' names no heading.
        headings = ["", *headings]
    elif len(headings) < width or (table.delimiter == " " and _width(headings) != width):
        headings = [""] * width  # It was a title.
    named = any(headings)
    for line, cells in rows:
        # Without a header, text after the numbers is a note.
        further = any(map(bool if named else _is_number, cells[len(headings) :]))
        if further or (len(cells) < width and not named):
            raise TyposcopeError(
                f"{name}:{line}: expected a language and {width - 1} finite numbers, as in other "
                f"rows, but found {' '.join(cells)[:60]!r}. Correct the line."
            )
        cells[:] = cells[: len(headings)] + [""] * (len(headings) - len(cells))
    columns = Columns(name, [row.line for row in rows])
    for heading, column in zip(headings, zip(*(r.cells for r in rows), strict=True), strict=True):
        columns.add_texts(heading, column)
    return columns


def _delimiters(text: str) -> str:
    """Those that leave the fewest digits outside numbers. A vector may hold any of the others."""
    # A header may be longer than the sample, which therefore goes on for a few whole lines.
    further = islice(_LINE.finditer(text, _SAMPLE_CHARACTERS), _FURTHER_LINES)
    end = max((line.end() for line in further), default=_SAMPLE_CHARACTERS)
    lines = text[:end].splitlines(keepends=True)

    def share(delimiter: str) -> float:
        digits = Counter[bool]()
        with suppress(TyposcopeError):
            for cell in chain.from_iterable(row.cells for row in split_rows(lines, delimiter, "")):
                digits[_is_number(cell) or is_list(cell)] += sum(map(str.isdecimal, cell))
        return digits[True] / max(digits.total(), 1)

    shares = {delimiter: share(delimiter) for delimiter in DELIMITERS + " "}
    return "".join(mark for mark in shares if shares[mark] == max(shares.values()))


def _width(cells: Sequence[str]) -> int:
    """Without the empty cells at the end."""
    return len(cells) - len(list(takewhile(lambda cell: not cell, reversed(cells))))


def _is_number(cell: str) -> bool:
    return math.isfinite(number_in(cell))


def _under_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The headings, if there are any, and the rows below them and any titles."""
    start, widest = 0, 0  # of the rows that hold numbers
    for index, (_, cells) in enumerate(rows[:-1][: MAX_TITLE_ROWS + 1]):
        if not _is_header(cells, rows[index + 1].cells):
            widest = max(widest, _width(cells))
            if is_code(cells[0]) or widest >= _width(rows[-1].cells):
                break
        elif _width(cells) > widest:
            start = index + 1
    return (rows[start - 1].cells if start else []), rows[start:]


def _is_header(cells: list[str], below: list[str]) -> bool:
    """Columns have names, or whole numbers beside a heading that is no language."""
    if all(map(Column.is_gap, cells[1:])) and (is_code(cells[0]) or any(cells[1:])):
        return False
    numbers = [cell for cell in cells if _is_number(cell) or is_list(cell)]
    if not numbers:
        return True
    if not all(map(str.isdecimal, numbers)):
        return False
    named = not cells[0] or any(names_keys(cell) for cell in cells if cell != "key")  # Kupia
    counting = all(int(cell[:9]) - n == int(numbers[0][:9]) for n, cell in enumerate(numbers))
    unnamed = len(numbers) == len(cells) and (len(cells) < len(below) or counting)
    from_zero = counting and len(numbers) > 2 and numbers[0] == "0"
    # `lng` and `tgt` are ISO codes, but no vector counts from 0 above one of fractions.
    above_fractions = sum(number_in(cell) % 1 > 0 for cell in below) > len(numbers) / 2
    is_keyless = from_zero and not language_share(list({*cells} - {*numbers}))
    return named or unnamed or is_keyless or (from_zero and above_fractions and len(numbers) > 4)


def _join_names(rows: list[Row], headings: list[str]) -> None:
    """Between spaces, `Tok Pisin` is two cells. So is a code and a family, which stay apart."""
    sample = [cells[: _width(cells)] for _, cells in rows[:_SAMPLE_ROWS]]
    ends = (len(list(takewhile(_is_number, reversed(cells)))) for cells in sample)
    dimensions = Counter(ends).most_common(1)[0][0]
    even = len(set(map(len, sample))) == 1
    apart = even and (len(headings) == len(sample[0]) or all(is_code(c[0]) for c in sample))
    for _, cells in rows if dimensions and not apart else []:
        words = cells[: max(_width(cells) - dimensions, 0)]
        if len(words) > 1 and not any(_is_number(word) or Column.is_gap(word) for word in words):
            cells[: len(words)] = [" ".join(words)]
