"""Rewrite blocks of a tagged table so that each row is one line of tab-separated fields.

Corpora are too large for `tables.split_rows`, and taggers do not quote the word `"`. A row that
loses lines gets as many comment lines above it, so that messages give true line numbers.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from typoscope.core.tags import TAG_CODES, TAGS
from typoscope.formats.fields import Block

_MOST_CELL_BYTES = 2**20  # of a quoted cell that holds line breaks
_MOST_SPACE_BYTES = 2**9  # of a white-space token and its lemma
_TAB, _NEWLINE, _QUOTE = b'\t\n"'
_LONG_TAG = "|".join(tag for tag in TAGS if len(tag) > 1)
_TAGGED_LINE = r'(?m)(?:\b(?:{long})\b|(?:^|[\t,;| ])"?(?:{any})"?(?=[\t,;| ]|$)).*'
# Before another tag, SPACE is a word in capitals.
_SPACE_TAG = re.compile(rf"\tSPACE(?=[\t\n])(?!\t+(?:{_LONG_TAG})\b)".encode())


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool  # whether quotes protect delimiters and line breaks
    capitals: bool = False  # whether tags are sure to be UD's own, which ordinary words are not

    @property
    def tagged_line(self) -> re.Pattern[bytes]:
        tags = "X|SPACE" if self.capitals else f"(?i:{'|'.join(map(re.escape, TAG_CODES))})"
        return re.compile(_TAGGED_LINE.format(long=_LONG_TAG, any=tags).encode())


def with_whole_space_tokens(block: Block, tag_column: int, width: int) -> Block:
    """spaCy's white-space tokens may be tabs or line breaks, which people print as they are."""
    if ((block.widths > 1) & (block.widths != width)).any() and b"SPACE" in block.content:
        return block.with_content(_mend_space_tokens(block.content, tag_column))
    return block


def tab_separated(
    blocks: Iterable[Block], dialect: Dialect, tag_column: int | None = None
) -> Iterator[Block]:
    """Given the column of tags, this also mends white-space tokens."""
    for block in _with_whole_cells(blocks, dialect) if dialect.quoted else blocks:
        content = block.content if dialect.delimiter == "\t" else _split(block.content, dialect)
        if tag_column and b"SPACE" in content:
            content = _mend_space_tokens(content, tag_column)
        if dialect.delimiter == " ":
            content = _without_empty_fields(content)
        yield block if content == block.content else block.with_content(content)


def _mend_space_tokens(content: bytes, tag_column: int) -> bytes:
    pieces, done = list[bytes](), 0
    for tag in _SPACE_TAG.finditer(content):
        floor = max(done, tag.start() - _MOST_SPACE_BYTES)
        gap = floor + len(content[floor : tag.start()].removesuffix(b"\t_").rstrip())
        start = content.rfind(b"\n", 0, gap) + 1
        cells, space = content[start:gap].split(b"\t"), content[gap : tag.start() + 1]
        if start < gap and space.startswith(b"\t") and len(cells) < tag_column:
            if b"\n" not in space and len(cells) - 1 + space.count(b"\t") <= tag_column:
                continue
        elif start == gap or b"\n" in space:  # The token is the row's first cell.
            start, cells = (gap + space.index(b"\n") + 1 if start < gap else gap), []
            if b"\n\t" not in content[start : tag.start() + 1]:  # Blank lines end a sentence.
                start = max(start, content.rfind(b"\n", 0, tag.start()) + 1)
        else:
            continue
        if start >= done:
            row = b"\t".join(cells + [b"_"] * (tag_column - len(cells)))
            pieces += content[done:start], b"#\n" * content.count(b"\n", start, tag.start()), row
            done = tag.start()
    return b"".join([*pieces, content[done:]])


def _with_whole_cells(blocks: Iterable[Block], dialect: Dialect) -> Iterator[Block]:
    held = None  # from a quote that the next block may close
    for block in blocks:
        if held:
            block, held = held.with_content(held.content + block.content), None
        if _QUOTE not in block.content:
            yield block
            continue
        content, rest = _join_quoted(block, dialect.tagged_line)
        if rest:
            held = Block(rest, block.name, block.first_line + content.count(b"\n"))
        if content:
            yield block if content == block.content else block.with_content(content)
    if held:
        yield held.with_content(held.content.replace(b'"', b"'"))


def _join_quoted(block: Block, tagged_line: re.Pattern[bytes]) -> tuple[bytes, bytes]:
    """The lines with no quote left open, and the rest, which may be a row cut short."""
    content, starts = block.content, block.line_starts
    quotes = np.flatnonzero(np.frombuffer(content, np.uint8) == _QUOTE)
    odd = np.flatnonzero(np.diff(np.searchsorted(quotes, starts)) % 2)
    spans = list(zip(starts[odd].tolist(), starts[odd + 1].tolist(), strict=True))
    pieces, done = [], 0
    for (start, end), closing in zip(spans, [*spans[1:], None], strict=False):
        if start < done:
            continue
        pieces.append(content[done:start])
        last = closing[1] if closing else len(content)
        # Two tagged lines are two words, and the quote is then only a character.
        tagged = islice(tagged_line.finditer(content, start, last), 2)
        if last - start > _MOST_CELL_BYTES or len(list(tagged)) == 2:
            pieces.append(content[start:end].replace(b'"', b"'"))
            done = end
        elif closing:
            row, done = content[start : last - 1], last - 1
            pieces += b"#\n" * row.count(b"\n"), row.replace(b"\n", b" ")
        else:
            return b"".join(pieces), content[start:]
    return b"".join([*pieces, content[done:]]), b""


def _split(content: bytes, dialect: Dialect) -> bytes:
    delimiter = dialect.delimiter
    if delimiter != " ":
        content = content.replace(b"\t", b" ")
    if not dialect.quoted or _QUOTE not in content:
        return content.replace(delimiter.encode(), b"\t")
    octets = np.frombuffer(content, np.uint8).copy()
    outside = np.cumsum((octets == _QUOTE).view(np.uint8), dtype=np.uint8) & 1 == 0
    octets -= ((octets == ord(delimiter)) & outside) * np.uint8(ord(delimiter) - _TAB)
    return octets.tobytes()


def _without_empty_fields(content: bytes) -> bytes:
    """Columns may be aligned by runs of spaces."""
    octets = np.frombuffer(b"\n" + content, np.uint8)
    spare = (octets[1:] == _TAB) & ((octets[:-1] == _TAB) | (octets[:-1] == _NEWLINE))
    return (octets[1:][~spare].tobytes() if spare.any() else content).replace(b"\t\n", b"\n")
