"""Read the tags of a table, and find where its sentences start."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import TAG_CODES, form_of, is_tag
from typoscope.formats.fields import Block
from typoscope.formats.tagged.fields import TaggedWords, comment_lines, parse_tags
from typoscope.formats.tagged.layout import (
    FINAL_PUNCTUATION,
    MARKUP,
    NOT_A_WORD,
    WORD_NUMBER,
    Layout,
    tokens_in,
    unquoted,
)
from typoscope.formats.tagged.quotation import KeptLines
from typoscope.formats.tagged.row_repair import tab_separated

logger = logging.getLogger(__name__)

MAX_MEAN_SENTENCE = 100  # words. Longer stretches are paragraphs or documents.

_MOST_SHIFT = 16  # delimiters within a row's words
_UNTAGGED = _UNNUMBERED = -1
_RANGE = -2  # the number of a multiword token or an empty node
_BREAK = re.compile(
    r"</?(s|p|u|seg|sent|sentence|doc|text|head|div)([\s>/].*)?|-DOCSTART-.*|EOS|# ?sent_id.*",
    re.IGNORECASE,
)
_CLOSING = re.compile(r"[)\]”’»」』]+")
_STRING = re.compile(r"'([^']*)'|\"([^\"]*)\"")
_NO_STOP, _CLOSER, _STOP = range(3)


def tagged_rows(
    blocks: Iterable[Block], layout: Layout, name: str, kept: KeptLines | None
) -> Iterator[TaggedWords]:
    rows = tab_separated(blocks, layout.dialect, layout.tags)
    if layout.sentence_rows:
        yield from (_sentence_rows(block, layout, kept) for block in rows)
        return
    marks = _SentenceMarks(layout, kept)
    first, tags, stops = map(np.concatenate, zip(*map(marks.read, rows), strict=True))
    first[:1] = True
    if first.sum() == 1 or len(tags) > MAX_MEAN_SENTENCE * first.sum():
        if (after := _after_final_punctuation(stops)).any():
            logger.info("%s: no sentences are marked, so they end at . ! and the like.", name)
        first |= after
    if len(tags) > MAX_MEAN_SENTENCE * first.sum():
        raise TyposcopeError(
            f"{name}: the text is not split into sentences. Put a blank line after each sentence, "
            "or number them in a column headed `sentence_id`."
        )
    yield first, tags


def _after_final_punctuation(stops: NDArray[np.int8]) -> NDArray[np.bool_]:
    ending = stops == _STOP
    ending[1:] |= ending[:-1] & (stops[1:] == _CLOSER)
    return np.concatenate([[False], ending[:-1]]) & ~ending


class _SentenceMarks:
    """Reads blocks in turn, and remembers what the last word of each said of its sentence."""

    def __init__(self, layout: Layout, kept: KeptLines | None) -> None:
        self.layout, self.kept, self.after_break, self.last_number = layout, kept, True, -1
        self.last_names = dict.fromkeys(layout.sentences, "")

    def read(self, block: Block) -> tuple[NDArray[np.bool_], NDArray[np.uint8], NDArray[np.int8]]:
        """[words] Which start a sentence, their tags, and which may end one."""
        layout = self.layout
        tags = _tags(block, layout)
        breaks = _breaks(block, layout, np.flatnonzero(tags == _UNTAGGED))
        lines = np.flatnonzero(tags != _UNTAGGED)
        if layout.numbers is not None:
            numbers = _mapped(block, layout, layout.numbers, lines, _word_number, np.int64)
            lines, numbers = lines[numbers != _RANGE], numbers[numbers != _RANGE]
        first = np.zeros(len(lines) + 1, np.bool_)  # The last cell is the next block's first word.
        first[np.searchsorted(lines, breaks)] = True
        first[0] |= self.after_break
        first, self.after_break = first[:-1], bool(first[-1])
        if layout.numbers is not None and len(known := np.flatnonzero(numbers >= 0)):
            first[known] |= np.diff(numbers[known], prepend=self.last_number) <= 0
            self.last_number = numbers[known[-1]]
        for column in layout.sentences:
            first[self._changes(block, column, lines)] = True
        if layout.starts is not None:
            first |= _mapped(block, layout, layout.starts, lines, _is_true, np.bool_)
        stops = np.zeros(len(lines), np.int8)
        if layout.words is not None:
            marks = tags[lines] == TAG_CODES["PUNCT"]
            stops[marks] = _mapped(block, layout, layout.words, lines[marks], _stop, np.int8)
        if self.kept:
            self.kept.add(block, lines, partial(_word_forms, layout))
        return first, tags[lines].astype(np.uint8), stops

    def _changes(self, block: Block, column: int, lines: NDArray[np.int64]) -> NDArray[np.int64]:
        """The words at which a column's value changes. An empty cell repeats the one above."""
        values, codes = _cells(block, self.layout, column, lines)
        index = {self.last_names[column]: 0} | {"": -1}
        codes = np.array([index.setdefault(value, len(index)) for value in values], np.int32)[codes]
        if not len(named := np.flatnonzero(codes >= 0)):
            return named
        self.last_names[column] = next(name for name in index if index[name] == codes[named[-1]])
        return named[np.diff(codes[named], prepend=0) != 0]


def _cells(
    block: Block, layout: Layout, column: int, lines: NDArray[np.int64]
) -> tuple[list[str], NDArray[np.int32]]:
    """As `Block.column`, without quotes. A row that ends before the column has an empty cell."""
    widths = block.widths[lines]
    place = np.minimum(widths - 1, column)
    if column > layout.tags and layout.dialect.delimiter != "\t":
        place += (widths - layout.width).clip(0)
    values, codes = block.column(place, lines)
    return [*map(unquoted, values), ""], np.where(widths > column, codes, len(values))


def _mapped(
    block: Block,
    layout: Layout,
    column: int,
    lines: NDArray[np.int64],
    parse: Callable[[str], int],
    dtype: type[np.generic],
) -> NDArray:
    values, codes = _cells(block, layout, column, lines)
    return np.array(list(map(parse, values)), dtype)[codes]


def _word_number(cell: str) -> int:
    number = WORD_NUMBER.fullmatch(cell)
    return int(number[1]) if number else _RANGE if NOT_A_WORD.fullmatch(cell) else _UNNUMBERED


def _is_true(cell: str) -> bool:
    return cell.lower() in ("true", "1", "1.0", "yes")


def _stop(word: str) -> int:
    if FINAL_PUNCTUATION.fullmatch(word):
        return _STOP
    return _CLOSER if _CLOSING.fullmatch(word) else _NO_STOP


def _tags(block: Block, layout: Layout) -> NDArray[np.int8]:
    """[lines] Each one's tag, if it is a word's."""

    def at(column: int | NDArray[np.int64], lines: NDArray[np.int64]) -> NDArray[np.int8]:
        values, codes = block.column(column, lines)
        found = [TAG_CODES.get(layout.tag_of(unquoted(v)).upper(), _UNTAGGED) for v in values]
        return np.array(found, np.int8)[codes]

    tags = np.full(len(block.widths), _UNTAGGED, np.int8)
    lines = np.flatnonzero(block.widths > layout.tags)
    tags[lines] = at(layout.tags, lines)
    # A word that holds the delimiter pushes its tag to the right. Few words hold a tab.
    hashed = block.first_bytes == ord("#")
    wide = np.flatnonzero(block.widths > layout.width)
    if layout.dialect.delimiter == "\t":
        if layout.tags == layout.width - 1 > 1:  # Longer words need fewer tabs to line the tags up.
            narrow = np.flatnonzero((block.widths > 1) & (block.widths < layout.width) & ~hashed)
            tags[narrow] = at(block.widths[narrow] - 1, narrow)
        wide = wide[tags[wide] == _UNTAGGED]
    tags[wide[hashed[wide]]] = _UNTAGGED
    wide = wide[~hashed[wide] & (block.first_bytes[wide] != ord("<"))]
    for shift in range(1, _MOST_SHIFT + 1):
        if len(wide := wide[block.widths[wide] >= layout.width + shift]):
            found = at(layout.tags + shift, wide)
            tags[wide] = np.where(found == _UNTAGGED, tags[wide], found)
    for line in np.flatnonzero(hashed & (tags != _UNTAGGED)):
        if b" " in block.line(line).partition(b"\t")[0].strip():  # a comment that ends like a tag
            tags[line] = _UNTAGGED
    tags[: _lines_above(block, layout)] = _UNTAGGED
    return tags


def _lines_above(block: Block, layout: Layout) -> int:
    """How many of a block's lines are the header or above it."""
    return max(layout.header.line + 1 - block.first_line, 0) if layout.header else 0


def _breaks(block: Block, layout: Layout, lines: NDArray[np.int64]) -> NDArray[np.int64]:
    """Of some lines without a tag, those that end a sentence. One that is a word is refused."""
    lines = lines[lines >= _lines_above(block, layout)]
    blank = block.line_starts[lines + 1] - block.line_starts[lines] == block.widths[lines]
    breaks, lines = [lines[blank]] if layout.blank_rows_count else [], lines[~blank]
    values, codes = block.column(0, lines)
    values = list(map(unquoted, values))
    markup = np.array([bool(MARKUP.fullmatch(value)) for value in values], np.bool_)[codes]
    if layout.dialect.delimiter == "\t":  # `<b>` with a tag is a word.
        markup &= (block.widths[lines] == 1) | (block.first_bytes[lines] != ord("<"))
    ending = np.array([bool(_BREAK.fullmatch(value)) for value in values], np.bool_)[codes]
    comment = (block.first_bytes[lines] == ord("#")) & (block.widths[lines] <= max(layout.tags, 1))
    breaks.append(lines[(markup | comment) & ending])
    heading = layout.header.cells[-1] if layout.header else None
    others, faulty = [], []
    for line in lines[~markup & ~comment].tolist():
        cells = list(map(unquoted, block.cells(line)))
        tag = layout.tag_of("".join(cells[layout.tags : layout.tags + 1]))
        number = "".join(cells[layout.numbers :][:1]) if layout.numbers is not None else ""
        if not any(cells):
            others += [line] * layout.blank_rows_count
        elif cells[-1] == heading:  # Tables that were joined repeat their header.
            others.append(line)
        elif not (NOT_A_WORD.fullmatch(number) or _is_comment(cells, tag, layout)):
            faulty.append((line, tag))
            if len(faulty) == 1000:
                break
    if faulty and not faulty[0][1]:
        block.refuse(
            faulty[0][0],
            f"this word has no tag in column {layout.tags + 1}. Give it one, or X if none fits.",
        )
    if faulty:
        where, tags = zip(*((line, tag) for line, tag in faulty if tag), strict=True)
        parse_tags(block, np.array(where), tags, np.arange(len(tags), dtype=np.int32))
    return np.concatenate([*breaks, np.array(others, np.int64)])


def _is_comment(cells: list[str], tag: str, layout: Layout) -> bool:
    """A line that starts with # is a comment, unless that is a word with its tag."""
    worded = len(cells) == layout.width and " " not in cells[0] and tag.isupper()
    return cells[0].startswith("#") and not worded


def _sentence_rows(block: Block, layout: Layout, kept: KeptLines | None) -> TaggedWords:
    comments = comment_lines(block)
    # A row whose text starts with a hashtag is no comment either.
    hashed = np.flatnonzero(comments & (block.widths == layout.width) & (layout.tags > 0))
    values, codes = _cells(block, layout, layout.tags, hashed)
    tagged = [
        any(is_tag(layout.tag_of(t)) and t != t.lower() for t in tokens_in(v)) for v in values
    ]
    comments[hashed[np.array(tagged)[codes]]] = False
    lines = np.flatnonzero(~comments)
    lines = lines[lines >= _lines_above(block, layout)]
    values, codes = _cells(block, layout, layout.tags, lines)
    sentences = [tokens_in(values[code]) for code in codes.tolist()]
    lengths = np.array(list(map(len, sentences)), np.int64)
    index = dict[str, int]()
    codes = np.array([index.setdefault(t, len(index)) for t in chain(*sentences)], np.int32)
    lines = np.repeat(lines, lengths)
    tags = parse_tags(block, lines, list(map(layout.tag_of, index)), codes)
    if kept:
        kept.add(block, lines, partial(_sentence_forms, layout))
    return np.diff(lines, prepend=-1) > 0, tags


def _texts(block: Block, layout: Layout, column: int, lines: NDArray[np.int64]) -> list[str]:
    values, codes = _cells(block, layout, column, lines)
    return [values[code] for code in codes.tolist()]


def _cell_text(cell: str) -> str:
    """Without CSV's quotes. Unlike `unquoted`, this keeps a word that is a quote."""
    is_quoted = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _word_forms(layout: Layout, block: Block, lines: NDArray[np.int64]) -> list[str]:
    if layout.forms is None:
        tokens = _texts(block, layout, layout.tags, lines)
        return [form_of(token, layout.tag_of(token)) for token in tokens]
    cells = ("".join(block.cells(line)[layout.forms :][:1]) for line in lines)
    return [_cell_text(cell) for cell in cells]


def _sentence_forms(layout: Layout, block: Block, lines: NDArray[np.int64]) -> list[str]:
    """The words stand beside their tags, or in another cell that has just as many."""
    forms = []
    for line, cell in zip(lines, _texts(block, layout, layout.tags, lines), strict=True):
        tokens = tokens_in(cell)
        candidates = [[form_of(token, layout.tag_of(token)) for token in tokens]]
        others = [n for n in (layout.tags, layout.forms) if n is not None]
        cells = block.cells(line)
        candidates += [_listed_words(cells[n], tokens) for n in others if n < len(cells)]
        fitting = (words for words in candidates if len(words) == len(tokens) and any(words))
        forms += next(fitting, candidates[0])
    return forms


def _listed_words(cell: str, tags: list[str]) -> list[str]:
    """Of a sentence, a list of words, or a list of words and their tags."""
    cell = _cell_text(cell)
    strings = [single or double for single, double in _STRING.findall(cell)]
    words = strings if cell.startswith("[") else cell.split()
    if cell.startswith(("[(", "[[")):
        words = words[:: max(len(words) // len(tags), 1)]
    return [] if tokens_in(cell) == words == tags else words
