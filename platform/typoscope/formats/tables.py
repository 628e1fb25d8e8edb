"""Delimited tables as spreadsheets, pandas and R save them, with every cell as text."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Location

MAX_BYTES, MAX_LINES, MAX_LINE_CHARACTERS, MAX_TITLE_ROWS = 2**28, 2_000_000, 2**24, 20
DELIMITERS = "\t;,|"  # Of two that fit equally, the first wins: a comma may be a decimal mark.

# As Excel, pandas and databases write a gap. `nan` is not here, since it is also a language.
GAPS = frozenset({
    "", "?", "NA", "N/A", "n/a", "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "<NA>", "NaN",
    "NULL",
})  # fmt: skip

_SAMPLE_ROWS = 200
_EXCEL_HINT = re.compile(r'\A"?sep=."?[,;]*(?=[\r\n]|\Z)')  # a first line that names the delimiter
_ROW_NUMBERS = re.compile(r"id|index|(index)?level\d+|unnamed\d+|")


class Row(NamedTuple):
    line: int  # the line of the file on which it starts
    cells: list[str]  # trimmed


@dataclass(frozen=True)
class Table:
    """A row may have fewer or more cells than the header."""

    name: str  # for messages
    delimiter: str
    titles: list[Row]  # what stands above the table
    header: Row  # the table's first row, which has no cells if the file is empty
    _lines: Sequence[str]

    def rows(self) -> Iterator[Row]:
        """The rows under the header that are not blank."""
        rows = split_rows(self._lines, self.delimiter, self.name)
        return (row for row in rows if row.line > self.header.line and any(row.cells))

    def records(self, faults: list[str] | None = None) -> Iterator[Row]:
        """The same rows, each with exactly one cell for each heading.

        One with more is refused, or left out and described in `faults`.
        """
        width = len(self.header.cells)
        for line, cells in self.rows():
            if not any(cells[width:]):
                yield Row(line, cells[:width] + [""] * (width - len(cells)))
                continue
            fault = (
                f"{self.name}:{line}: more cells than the header has. Put quotes around a value "
                "that holds the separator."
            )
            if faults is None:
                raise TyposcopeError(fault)
            faults.append(fault)


def read_table(file: Location, *, is_header: Callable[[list[str]], bool] | None = None) -> Table:
    """Read a UTF-8 table. `is_header` finds the header under titles of any shape."""
    text = file.read_text(limit=MAX_BYTES, most_lines=MAX_LINES)
    return parse_table(text, str(file), is_header=is_header)


def parse_table(
    text: str,
    name: str,
    *,
    delimiters: str = DELIMITERS,
    is_header: Callable[[list[str]], bool] | None = None,
) -> Table:
    """Find a table's delimiter and header. Its text is normalised to Unicode's NFC."""
    text = unicodedata.normalize("NFC", _EXCEL_HINT.sub("", text))
    lines = list(map(bytes.decode, text.encode().splitlines(True)))  # Not at U+2028, as str would.
    for number, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise TyposcopeError(
                f"{name}:{number}: a line longer than the limit of {MAX_LINE_CHARACTERS:,} "
                "characters. Check that this is the right file."
            )
    delimiter = find_delimiter(lines, delimiters)
    filled = (row for row in split_rows(lines, delimiter, name) if any(row.cells))
    top = list(islice(filled, MAX_TITLE_ROWS + 1)) or [Row(1, [])]
    accepted = (index for index, row in enumerate(top) if is_header and is_header(row.cells))
    # A title fills only its first cell.
    wide = (index for index, row in enumerate(top) if any(row.cells[1:]))
    start = next(accepted, next(wide, 0))
    return Table(name, delimiter, top[:start], _over_row_names(top[start:]), lines)


def find_delimiter(lines: Sequence[str], delimiters: str = DELIMITERS) -> str:
    """The one that splits the first lines most evenly."""
    return max(delimiters, key=lambda mark: _evenness(lines, mark))


def split_rows(lines: Sequence[str], delimiter: str, name: str) -> Iterator[Row]:
    """All the rows of some lines, blank ones too. A quoted cell may hold anything."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    reader, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:  # A stray quote must not swallow the rows below it.
                next(csv.reader(lines[start : reader.line_num], reader.dialect, strict=True))
            yield Row(start + 1, list(map(str.strip, cells)))
            start = reader.line_num
    except csv.Error as error:
        raise TyposcopeError(
            f"{name}:{start + 1}: a quote opens a cell, and none closes it. Write a quote within "
            'a cell twice, and put quotes around that cell: """" for ".'
        ) from error


def plain_heading(heading: str) -> str:
    """In lower case, without spaces or punctuation: `sentenceid` for `Sentence_ID`."""
    return re.sub(r"[\W_]", "", heading.lower())


def names_row_numbers(heading: str) -> bool:
    """Whether pandas, R or a database would head a column of row numbers so."""
    return bool(_ROW_NUMBERS.fullmatch(plain_heading(heading)))


def _evenness(lines: Sequence[str], delimiter: str) -> int:
    """How many of the top lines a delimiter splits. The first and the usual width count extra."""
    widths = []
    with suppress(TyposcopeError):  # The wrong delimiter leaves quotes in the wrong places.
        rows = (cells for _, cells in split_rows(lines, delimiter, "") if any(cells))
        for cells in islice(rows, _SAMPLE_ROWS):
            # A wrong delimiter sees each line of a quoted cell as a row, and must not gain by it.
            widths += [len(cells)] * (1 + "".join(cells).count("\n"))
    split = Counter(width for width in widths if width > 1)
    return split.total() + max(split.values(), default=0) + sum(width > 1 for width in widths[:1])


def _over_row_names(top: list[Row]) -> Row:
    """R's `write.table` numbers the rows, and gives that column no cell in the header."""
    header, *rows = top
    numbered = all(
        len(cells) == len(header.cells) + 1 and cells[0].isdecimal() for _, cells in rows
    )
    if numbered and any(cells[-1] for _, cells in rows):
        return Row(header.line, ["", *header.cells])
    return header
