"""Tables of segments, with a column of IDs."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.documents import tidy
from typoscope.formats.parallel.segments import Segment, Side, numbered, with_ranges
from typoscope.formats.parallel.verses import keys_of, referenced_verses
from typoscope.formats.storage import Location
from typoscope.formats.tables import GAPS, MAX_TITLE_ROWS, Table, parse_table, plain_heading

# Headings, best first.
_SURE_IDS = ("indexid", "sentid", "sentenceid", "segmentid", "verseid", "vref", "id", "ref")
_IDS = (*_SURE_IDS, "reference", "key", "index", "number", "line", "verse")
_TEXTS = ("text", "primarytext", "sentence", "original", "versetext", "content", "source")
_TRANSLATIONS = ("translation", "translatedtext", "english", "eng", "en", "target")
_VERSE_PARTS = ("book", "chapter", "verse")
_ID = re.compile(r"(?=.*\d)[\w.:/#-]{1,80}")
_KEYED_LINE = re.compile(r"(\w{2,20} \d{1,3}:\d{1,3}(?:-\d{1,3})?(?=\s|$)|[^\t]*)\s*(.*)")
_SAMPLE_LINES, _LONGEST_HEADING = 50, 40


def read_keyed_table(text: str, name: str, *, translation: bool) -> Side | None:
    """The rows of a table, or None if the text is no table.

    Where a table has columns for both a text and its translation, `translation` chooses.
    """
    lines = text.split("\n")
    top = list(islice(filter(_is_row, lines), _SAMPLE_LINES))
    headers = (re.split(r"[\t;,|]", line) for line in top[:MAX_TITLE_ROWS])
    if Location(name).plain_name.lower().endswith(".csv") or any(map(_is_header, headers)):
        return _delimited(parse_table(text, name, is_header=_is_header), translation)
    # With no header, quotes are text: `paste` and `awk` write such files.
    starts = [_split(line) for line in top]
    if all(_is_id(key) for key, _ in starts) and any(segment for _, segment in starts):
        rows = ((n, *_split(line)) for n, line in enumerate(lines, start=1) if _is_row(line))
        return _keyed(rows, name)
    return None


def _is_row(line: str) -> bool:
    return bool(line.strip()) and not line.startswith("# ")


def _split(line: str) -> tuple[str, str]:
    """The ID, which is a verse or ends at a tab, and the last field."""
    parts = _KEYED_LINE.fullmatch(line)
    assert parts is not None
    return parts[1].strip(), parts[2].rstrip().rpartition("\t")[2]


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
    headed = _is_header(first.cells) or not _is_id("".join(first.cells[:1]))
    headings = [plain_heading(cell) * headed for cell in first.cells]
    if not headed or (len(headings) == 1 and headings[0] not in (*_TEXTS, *_TRANSLATIONS)):
        rows.insert(0, first)
    if not rows or not headings:
        return Side(table.name, [], keyed=False)
    ids = _columns(headings, _VERSE_PARTS)
    if len(ids) < len(_VERSE_PARTS):
        numbers = len(headings) > 1 and all(_is_id(cells[0]) for _, cells in rows)
        ids = _columns(headings, _IDS)[:1] or [0] * numbers
    others = [column for column in range(len(headings)) if column not in ids]
    column = _text_column(table, headings, others, translation)
    texts = ["" if cells[column] in GAPS else cells[column] for _, cells in rows]
    if not ids:
        return Side(table.name, numbered(texts), keyed=False)
    keys = [".".join(cells[column] for column in ids) for _, cells in rows]
    return _keyed(zip((row.line for row in rows), keys, texts, strict=True), table.name)


def _columns(headings: list[str], wanted: Sequence[str]) -> list[int]:
    return [headings.index(heading) for heading in wanted if heading in headings]


def _text_column(table: Table, headings: list[str], others: list[int], translation: bool) -> int:
    """The one with a familiar heading, or else the only one that holds sentences."""
    texts, translations = _columns(headings, _TEXTS), _columns(headings, _TRANSLATIONS)
    if named := (translations + texts if translation else texts):
        return named[0]
    sample = [cells for _, cells in islice(table.records(), _SAMPLE_LINES)]
    worded = [c for c in others if any(not _is_id(cells[c]) and cells[c] for cells in sample)]
    found = [column for column in worded if column not in translations] or worded or others
    if len(found) != 1:
        raise TyposcopeError(
            f"{table.name}:{table.header.line}: cannot tell which column holds the text, among "
            f"{listing(cell[:_LONGEST_HEADING] for cell in table.header.cells)}. Give it the "
            f"heading `{'translation' if translation else 'text'}`."
        )
    return found[0]


def _keyed(rows: Iterable[tuple[int, str, str]], name: str) -> Side:
    segments, lines = [], dict[str, int]()
    for line, key, text in rows:
        key = re.sub(r"^(\d+)\.0$", r"\1", key)  # as pandas writes a column that has gaps
        if not key or lines.setdefault(key, line) != line:
            problem = f"the ID {key[:80]!r} is on line {lines[key]} too" if key else "no ID"
            raise TyposcopeError(f"{name}:{line}: {problem}. Give each row an ID of its own.")
        segments.append(Segment(keys_of(key), tidy(text)))
    return Side(name, with_ranges(segments), keyed=True)
