"""Tables of segments, which may have a column of IDs and one of translations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from statistics import mode

from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.documents import tidy
from typoscope.formats.parallel.segments import Segment, Side, numbered, with_ranges
from typoscope.formats.parallel.verses import keys_of, referenced_verses
from typoscope.formats.storage import Location
from typoscope.formats.tables import GAPS, MAX_TITLE_ROWS, Row, Table, parse_table, plain_heading

# Headings, best first.
_SURE_IDS = ("indexid", "sentid", "sentenceid", "segmentid", "verseid", "vref", "id", "ref")
_IDS = (*_SURE_IDS, "reference", "key", "index", "number", "line", "verse")
_TEXTS = ("text", "primarytext", "sentence", "original", "versetext", "content", "source")
_TRANSLATIONS = ("translation", "translatedtext", "english", "eng", "en", "target")
_VERSE_PARTS = ("book", "chapter", "verse")
_PLAINLY_HEADINGS = frozenset({"text", "translation", "english"})
_ID = re.compile(r"(?=.*\d)(?:[^\W\d]{1,20} (?=\d))?[\w.:/#-]{1,80}")
_VERSE_FIRST = re.compile(
    r"^((?:\d )?\w{2,20}(?: of \w+)? \d{1,3}:\d{1,3}(?:[-\u2013]\d{1,3})?)[^\S\t]+(?!\s)"
)
_FAST_ALIGN = " ||| "  # between a sentence and its translation
_SAMPLE_LINES, _SAMPLE_ROWS, _LONGEST_HEADING = 50, 500, 40
_SHORTEST_TEXT = 1 / 6  # of the bytes in the fullest column


def read_keyed_table(text: str, name: str, *, translation: bool) -> Side | None:
    """The rows of a table, or None if the text is no table.

    Where a table has columns for both a text and its translation, `translation` chooses.
    """
    lines = text.split("\n")
    top = list(islice(filter(_is_row, lines), _SAMPLE_LINES))
    headers = (re.split(r"[\t;,|]", line) for line in top[:MAX_TITLE_ROWS])
    suffix = Location(name).plain_name.lower().rpartition(".")[2]
    if suffix == "csv" or any(map(_is_header, headers)):
        return _delimited(parse_table(text, name, is_header=_is_header), translation)
    names = set(map(plain_heading, lines[0].split("\t")))
    if (suffix == "tsv" or "\t" in lines[0]) and names & _PLAINLY_HEADINGS:
        return _delimited(parse_table(text, name, delimiters="\t"), translation)
    # With no header, quotes are text: `paste` and `awk` write such files.
    sample = list(map(_cells, top))
    keyed = all(_is_id(cells[0]) for cells in sample[1:] or sample)
    split = sum(len(cells) > 1 and bool(cells[0]) for cells in sample)
    if not split or not (keyed or split > 0.9 * len(sample) or _are_verses(sample)):
        return None
    rows = [Row(n, _cells(line)) for n, line in enumerate(lines, start=1) if line[:2] != "# "]
    if keyed and not _is_id(sample[0][0]):  # a header in another language
        del rows[: next(place for place, row in enumerate(rows) if any(row.cells)) + 1]
    return _of_rows(rows, [], name, translation)


def _is_row(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("# ")


def _cells(line: str) -> list[str]:
    """A verse's reference needs no tab after it."""
    line = _VERSE_FIRST.sub("\\1\t", line).replace(_FAST_ALIGN, "\t")
    return [cell.strip() for cell in line.split("\t")]


def _are_verses(sample: Sequence[Sequence[str]]) -> bool:
    """Whether each row starts with a book, a chapter and a verse."""
    return all(
        len(cells) > len(_VERSE_PARTS) and cells[1].isdecimal() and cells[2][:1].isdecimal()
        for cells in sample
    )


def _is_id(cell: str) -> bool:
    return bool(_ID.fullmatch(cell) or referenced_verses(cell))


def _is_header(cells: Sequence[str]) -> bool:
    """A sentence with commas must not pass, so a heading that is an everyday word needs others."""
    if len(cells) < 2:
        return False
    headings = [plain_heading(cell) for cell in cells]
    known = {*headings} & {*_IDS, *_TEXTS, *_TRANSLATIONS}
    short = all(len(cell) <= _LONGEST_HEADING for cell in cells)
    prose = any(cell.startswith(" ") for cell in cells)
    familiar = headings[0] in _SURE_IDS or (len(known) > 1 and not prose)
    return short and familiar


def _delimited(table: Table, translation: bool) -> Side:
    first, rows = table.header, list(table.records())
    names = first.cells
    if len(names) == 1:
        headed = plain_heading(names[0]) in (*_TEXTS, *_TRANSLATIONS)
    else:
        short = all(len(cell) <= _LONGEST_HEADING for cell in names)
        headed = _is_header(names) or (short and not _is_id("".join(names[:1])))
    if not headed:
        names, rows = [], [first, *rows]
    rows = [Row(line, ["" if cell in GAPS else cell for cell in cells]) for line, cells in rows]
    return _of_rows(rows, names, table.name, translation)


def _of_rows(rows: list[Row], names: list[str], name: str, translation: bool) -> Side:
    """A table with no header has no `names`."""
    filled = [cells for _, cells in rows if any(cells)]
    if not (sample := filled[:_SAMPLE_LINES]):
        return Side(name, [], keyed=False)
    headings = list(map(plain_heading, names))
    ids = _columns(headings, _VERSE_PARTS)
    if not names and _are_verses(sample) and len({cells[0] for cells in sample}) < len(sample):
        ids = list(range(len(_VERSE_PARTS)))
    elif len(ids) < len(_VERSE_PARTS):
        numbers = max(map(len, sample)) > 1 and all(_is_id(cells[0]) for cells in sample)
        ids = _columns(headings, _IDS)[:1] or [0] * numbers
    spread = filled[:: len(filled) // _SAMPLE_ROWS + 1]  # A column may be blank at the top.
    columns = dict(enumerate(zip_longest(*spread, fillvalue="")))
    worded = _worded({number: cells for number, cells in columns.items() if number not in ids})
    if (column := _text_column(headings, worded, translation)) is None:
        raise TyposcopeError(
            f"{name}: cannot tell which column holds the text, among "
            f"{listing(cell[:_LONGEST_HEADING] for cell in names or sample[0])}. Give it the "
            f"heading `{'translation' if translation else 'text'}`."
        )
    # With no header, a stray tab in the last column is a part of its text.
    last = not names and column == worded[-1] and column + 1 == mode(map(len, spread))
    end = None if last else column + 1
    if not ids:
        return Side(name, numbered(" ".join(cells[column:end]) for _, cells in rows), keyed=False)
    entries = (
        (line, ".".join("".join(cells[n : n + 1]) for n in ids), " ".join(cells[column:end]))
        for line, cells in rows
        if any(cells)
    )
    return keyed_side(entries, name)


def _columns(headings: list[str], wanted: Sequence[str]) -> list[int]:
    return [headings.index(heading) for heading in wanted if heading in headings]


def _worded(columns: Mapping[int, Sequence[str]]) -> list[int]:
    """Those that hold sentences, and not numbers, a language's code or the name of a source."""
    sizes = {
        number: sum(len(cell.encode()) for cell in set(cells) if not _is_id(cell))
        for number, cells in columns.items()
    }
    return [n for n, size in sizes.items() if size >= _SHORTEST_TEXT * max(sizes.values())]


def _text_column(headings: list[str], worded: list[int], translation: bool) -> int | None:
    """By its heading, or else the only one with sentences, or of two unnamed ones by its place."""
    if not headings:
        return worded[-1 if translation else 0] if len(worded) in (1, 2) else None
    translations = _columns(headings, _TRANSLATIONS)
    texts = [n for n in _columns(headings, _TEXTS) if headings[n] != "source" or n in worded]
    if named := (translations + texts if translation else texts):
        return named[0]
    found = [column for column in worded if column not in translations] or worded
    return found[0] if len(found) == 1 else None


def keyed_side(rows: Iterable[tuple[int, str, str]], name: str) -> Side:
    """Each row is its line, its ID and its text."""
    segments, lines = [], dict[tuple[str, ...], int]()
    for line, key, text in rows:
        keys = keys_of(re.sub(r"^(\d+)\.0$", r"\1", key))  # as pandas writes a column with gaps
        if not key or lines.setdefault(keys, line) != line:
            problem = f"the ID {key[:80]!r} is on line {lines[keys]} too" if key else "no ID"
            raise TyposcopeError(f"{name}:{line}: {problem}. Give each row an ID of its own.")
        segments.append(Segment(keys, tidy(text)))
    return Side(name, with_ranges(segments), keyed=True)
