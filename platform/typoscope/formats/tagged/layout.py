"""Work out, from the top of a table, which columns hold the tags and mark the sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise
from operator import methodcaller

from typoscope.core.tags import is_tag, tag_reader
from typoscope.formats.fields import Block
from typoscope.formats.tables import MAX_TITLE_ROWS, Row, plain_heading
from typoscope.formats.tagged.row_repair import Dialect, tab_separated

MAX_COLUMNS = 1000

_LABEL = r"\w+: "  # as in `upos: NOUN`, which Stanza's manual prints
FINAL_PUNCTUATION = re.compile(rf"({_LABEL})?[.!?…。！？؟۔।॥։።፧။។]+")
# A multiword token's range or an empty node, as CoNLL-U and Stanza number them.
NOT_A_WORD = re.compile(r"\d+-\d+|\d+\.[1-9]\d*|[(\[]\d+, ?\d+[)\]]")
WORD_NUMBER = re.compile(r"([0-9]{1,9})(\.0)?")
# Vertical files' XML elements, and the lines that CoNLL-2003 and MeCab put between texts.
MARKUP = re.compile(r"<[/?!]?[^\W\d].*|<!--.*|-DOCSTART-.*|EOS")

# Headings of the column of tags, the surest first.
_TAG_HEADINGS = (r"u(d|niv|niversal)?(pos|tag|postag)s?", r"c?pos(tag)?s?|partofspeech", r"tags?")
_OTHER_HEADING = re.compile(r"(word|token|form|text|lemma)s?|v\d+")
_FORM_HEADINGS = (r"(word)?forms?", r"words?|tokens?|orth", r"text", r"sentences?")
_NUMBERED = r"(id|idx|index|i|n|no|nr|num|number)?"
_SENTENCE_HEADING = re.compile(rf"(sentence|sent|utterance|utt){_NUMBERED}|sid")
_TEXT_HEADING = re.compile(rf"(doc|document|paragraph|par|file){_NUMBERED}|textid")
_WORD_HEADING = re.compile(r"(token|tok|word)(id|idx|index|i|no|nr|num|number)|tid|id")
_START_HEADING = re.compile(r"(is)?sent(ence)?start")
_FOREIGN_TAG = re.compile(r"[A-Z][A-Z$0-9]+")
_FEW_RUNS, _NEARLY_ALL = 5, 0.98


@dataclass(frozen=True)
class Layout:
    """Columns count from 0."""

    dialect: Dialect
    width: int  # of most rows
    tags: int
    tag_of: Callable[[str], str]  # of a cell, or of one of its tokens
    universal: bool  # if not, `tags` is only the column to name in a message
    sentence_rows: bool  # whether a cell holds a whole sentence's tags
    header: Row | None
    numbers: int | None  # of words within their sentence
    sentences: tuple[int, ...]  # whose value changes between sentences
    starts: int | None  # true for a sentence's first word
    words: int | None  # given only if sentences may have to be found by their punctuation
    blank_rows_count: bool
    forms: int | None  # of words, to quote


def unquoted(cell: str) -> str:
    return cell.strip('"').strip()


def tokens_in(cell: str) -> list[str]:
    """Of `a/DET cat/NOUN`, or of a list as Python, NumPy or JSON writes it."""
    if cell.startswith(("[(", "[[")):  # of words and their tags
        return re.findall(r"""['"]([^\s'"]+)['"][)\]]""", cell)
    return re.findall(r"[^\s,'\"\[\]]+", cell) if cell.startswith("[") else cell.split()


def find_layout(top: Block, delimiter: str, declared: Sequence[str] = ()) -> Layout | None:
    """`declared` are headings from a comment. None if no column looks like tags of any kind."""
    quoted = delimiter not in " \t" or top.content.count(b'"') > 2 * len(top.widths)
    dialect = Dialect(delimiter, quoted, capitals=b"PUNCT" in top.content)
    rows, blanks = _rows(top, dialect)
    if not rows:
        return None
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    regular = [row for row in rows if len(row.cells) == width]
    if width > MAX_COLUMNS or (delimiter == " " and len(regular) <= len(rows) / 2):
        return None
    columns = list(zip(*(row.cells for row in regular), strict=True))
    readers = [_reader(cells, alone=width == 1) for cells in columns]
    shares = _shares(columns, readers)
    universal = max(shares) >= 0.5
    if (tags := shares.index(max(shares)) if universal else _foreign_tags(columns)) is None:
        return None

    header = _header(rows, width, tags, *readers[tags])
    headings = [plain_heading(cell) for cell in (header.cells if header else declared)][:width]
    if header:
        below = [row for row in regular if row.line > header.line and row.cells != header.cells]
        regular = below or regular
    columns = list(zip(*(row.cells for row in regular), strict=True))
    shares = _shares(columns, readers)
    tags = _tag_column(top, regular, shares, headings, tags)

    sentences = _headed(headings, _SENTENCE_HEADING, besides=tags)
    numbers = next((n for n, cells in enumerate(columns) if _counts_words(cells)), None)
    if numbers in sentences:  # One word a sentence, in the rows that were seen
        numbers = None
    _require_order(top, regular, headings)
    spaced = blanks > len(rows) / 100
    if spaced:  # `sent` may be a word's sentiment.
        sentences = [n for n in sentences if len(_runs(columns[n])) <= len(regular) / 2]
    identified = any(len(set(columns[column])) > 1 for column in sentences)
    if not identified and not spaced:
        sentences += [n for n, cells in enumerate(columns) if n != tags and _names_runs(cells)]
    # Penn's tags have full stops too, but fewer different values than the words have.
    worded = [n for n, cells in enumerate(columns) if any(map(FINAL_PUNCTUATION.fullmatch, cells))]
    words = max(set(worded) - {tags}, key=lambda n: len(set(columns[n])), default=None)
    return Layout(
        # What writes a header knows CSV's rules, and a script that prints tabs does not.
        replace(dialect, quoted=quoted or (header is not None and delimiter == "\t")),
        width=width,
        tags=tags,
        tag_of=readers[tags][0],
        universal=universal,
        sentence_rows=readers[tags][1],
        header=header,
        numbers=numbers,
        sentences=(*sentences, *_headed(headings, _TEXT_HEADING, besides=tags)),
        starts=next(iter(_headed(headings, _START_HEADING, besides=tags)), None),
        words=None if spaced else words,
        blank_rows_count=not identified,
        forms=_form_column(columns, headings, {tags, numbers, *sentences}),
    )


def _rows(top: Block, dialect: Dialect) -> tuple[list[Row], int]:
    """The rows that may be words or a header, and the number of blank ones."""
    content = b"".join(block.content for block in tab_separated([top], dialect))
    lines = enumerate(content.decode(errors="replace").rstrip("\n").split("\n"), start=1)
    rows = [Row(number, list(map(unquoted, line.split("\t")))) for number, line in lines]
    filled = [row for row in rows if any(row.cells)]
    words = [row for row in filled if not MARKUP.fullmatch(row.cells[0])]
    return [row for row in words if not row.cells[0].startswith("#")], len(rows) - len(filled)


def _reader(cells: Sequence[str], *, alone: bool) -> tuple[Callable[[str], str], bool]:
    """What takes a tag from the column, and whether its cells are sentences."""
    label = re.match(_LABEL, cells[0])
    if label and all(cell.startswith(label[0]) for cell in cells[:20]):
        return methodcaller("removeprefix", label[0]), False
    sample = [tokens_in(cell) for cell in cells[:20]]
    if sum(len(tokens) > 1 for tokens in sample) >= len(sample) / 2:
        return tag_reader([token for tokens in sample for token in tokens[:10]]), True
    bare = not alone and sum(map(is_tag, cells[:50])) > len(cells[:50]) / 4
    return (str if bare else tag_reader(cells[:50])), False


def _shares(
    columns: Sequence[Sequence[str]], readers: Sequence[tuple[Callable[[str], str], bool]]
) -> list[float]:
    """If each row is a word, a column that repeats its whole sentence does not count."""
    shares = [_share(cells, *reader) for cells, reader in zip(columns, readers, strict=True)]
    of_words = [share * (not reader[1]) for share, reader in zip(shares, readers, strict=True)]
    return of_words if max(of_words) >= 0.5 else shares


def _share(cells: Sequence[str], tag_of: Callable[[str], str], sentence_rows: bool) -> float:
    """Of universal tags. A column of crosses or dots only looks like one."""
    tokens = [t for cell in cells[:50] for t in tokens_in(cell)[:50]] if sentence_rows else cells
    counts = Counter(tag_of(token).upper() for token in tokens)
    tags = {tag for tag in counts if is_tag(tag)}
    return sum(counts[tag] for tag in tags) / len(tokens) if tags - {"X", "."} else 0


def _foreign_tags(columns: Sequence[Sequence[str]]) -> int | None:
    capitals = (sum(bool(_FOREIGN_TAG.fullmatch(cell)) for cell in cells) for cells in columns)
    return next((n for n, count in enumerate(capitals) if count >= len(columns[0]) / 2), None)


def _header(
    rows: Sequence[Row], width: int, tags: int, tag_of: Callable[[str], str], sentence_rows: bool
) -> Row | None:
    """A row above the first word. It must not be a word whose tag is wrong."""
    capitals = sum(row.cells[tags].isupper() for row in rows if len(row.cells) == width)
    found = None
    for line, cells in rows[: MAX_TITLE_ROWS + 1]:
        short = len(cells) == width - 1  # R gives the row numbers no heading.
        cell = "".join(cells[tags : tags + 1])
        if any(is_tag(tag_of(token)) for token in (cell, *tokens_in(cell))):
            break
        if len(cells) != width and not short:
            continue
        cells = [""] * short + cells
        headings = list(map(plain_heading, cells))
        if any(re.fullmatch("|".join(_TAG_HEADINGS), name) for name in headings[width > 1 :]):
            return Row(line, cells)
        numbered = headings[tags].isdecimal() and all(map(str.isdecimal, headings[1:]))  # by pandas
        unlike_tags = capitals > len(rows) / 2 and re.search("[a-z]", cells[tags])
        named = width > 1 and headings[tags] and any(map(_OTHER_HEADING.fullmatch, headings))
        unlike_sentences = sentence_rows and cells[tags].isidentifier()
        if not short and (numbered or unlike_tags or unlike_sentences or named):
            found = Row(line, cells)
    return found


def _tag_column(
    top: Block, rows: Sequence[Row], shares: Sequence[float], headings: Sequence[str], guess: int
) -> int:
    """Of several columns of tags, the one that is headed so, or else the only clean one."""
    candidates = [column for column, share in enumerate(shares) if share >= 0.5]
    for rank, pattern in enumerate(_TAG_HEADINGS):
        named = _headed(headings, re.compile(pattern))
        # Only `upos` promises universal tags: a clean column is better than a mixed `pos`.
        floor = 0.5 if rank == 0 else max(shares)
        if fitting := [n for n in named if shares[n] >= floor or not candidates]:
            candidates = fitting
            break
    if not candidates:
        return guess
    best = max(shares[column] for column in candidates)
    first, *others = (column for column in candidates if shares[column] == best)
    for other in others:
        for line, cells in rows:
            if cells[first].upper() != cells[other].upper():
                top.refuse(
                    line - 1,
                    f"columns {first + 1} and {other + 1} both hold universal tags, and differ "
                    "here. Give the table a header, and call only the one to read `upos`.",
                )
    return first


def _form_column(
    columns: Sequence[Sequence[str]], headings: Sequence[str], taken: set[int | None]
) -> int | None:
    """The one that is headed so, or else the first that looks like words."""

    def holds_words(cells: Sequence[str]) -> bool:
        worded = (re.search(r"[^\W\d_]", cell) and not cell.isupper() for cell in cells)
        return sum(map(bool, worded)) > len(cells) / 2 and len(_runs(cells)) > len(cells) / 2

    headed = [n for pattern in _FORM_HEADINGS for n in _headed(headings, re.compile(pattern))]
    # Under any other heading, text is more likely a lemma or a relation.
    unnamed = [n for n, name in enumerate(headings) if re.fullmatch(r"v?\d*", name)]
    unheaded = (
        n for n in (unnamed if headings else range(len(columns))) if holds_words(columns[n])
    )
    candidates = chain((n for n in headed if not "".join(columns[n]).isdecimal()), unheaded)
    return next((column for column in candidates if column not in taken), None)


def _require_order(top: Block, rows: Sequence[Row], headings: Sequence[str]) -> None:
    """Sorting or joining a data frame moves its rows, and R sorts words' numbers as 1, 10, 2."""
    sentences, words = _headed(headings, _SENTENCE_HEADING), _headed(headings, _WORD_HEADING)
    if not (sentences and words):
        return
    naming, count = sentences + _headed(headings, _TEXT_HEADING), 0
    places = defaultdict[tuple[str, ...], dict[int, int]](dict)  # the line of each sentence's words
    for line, cells in rows:
        if numbered := WORD_NUMBER.fullmatch(cells[words[-1]]):
            places[tuple(cells[n] for n in naming)][int(numbered[1])] = line
            count += 1
    # Numbers that recur are a vocabulary's, or those of joined tables.
    if sum(map(len, places.values())) < count:
        return
    for words_of in places.values():
        for (before, _), (number, line) in pairwise(words_of.items()):
            if number < before:
                top.refuse(
                    line - 1,
                    f"word {number} of this sentence stands after word {before}. Sort the rows by "
                    "sentence and then by word, as numbers and not as text.",
                )


def _headed(headings: Sequence[str], pattern: re.Pattern[str], besides: int = -1) -> list[int]:
    return [n for n, heading in enumerate(headings) if pattern.fullmatch(heading) and n != besides]


def _counts_words(cells: Sequence[str]) -> bool:
    """Whether a column counts up by one, and starts again from its first number."""
    matches = [WORD_NUMBER.fullmatch(cell) for cell in cells if not NOT_A_WORD.fullmatch(cell)]
    numbers = [int(match[1]) for match in matches if match]
    if len(numbers) < max(_NEARLY_ALL * len(matches), 2) or numbers[0] > 1:
        return False
    steps = [after - before for before, after in pairwise(numbers)]
    restarts = numbers[1:].count(numbers[0])
    # A row of another width is not seen here, and leaves a gap.
    rising = sum(step > 0 for step in steps)
    ranges = len(matches) < len(cells)
    return (
        rising + restarts >= _NEARLY_ALL * len(steps)
        and steps.count(1) > max(restarts / 2, rising * 0.7)
        and (restarts > 0 or ranges)
    )


def _runs(cells: Sequence[str]) -> list[str]:
    return [value for value, _ in groupby(filter(None, cells))]


def _names_runs(cells: Sequence[str]) -> bool:
    """Whether each of a column's values fills one run of rows, as a sentence's name does."""
    runs = _runs(cells)
    if "" in cells or not 1 < len(runs) == len(set(runs)) <= len(cells) / 2:
        return False
    return len(runs) >= _FEW_RUNS or all(value[-1].isdecimal() for value in runs)
