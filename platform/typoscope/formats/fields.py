"""Tab-separated text as columns, in blocks, with no Python object for each line."""

import codecs
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import BinaryIO, NoReturn

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import NOT_TEXT, Address, Location

MAX_LINE_BYTES = 2**24
MAX_FILE_BYTES, MAX_LINES = 2**32, 100_000_000
_BLOCK_BYTES = 2**21  # Small enough that a block's arrays stay in the cache.
_TAB, _NEWLINE, _BOM = 9, 10, codecs.BOM_UTF8
_TAIL_BYTES, _LAST_UNINDENTED = 2**10, re.compile(rb"(?s).*\n(?=\S)")


class Block:
    """Whole lines of a file. Methods take line indices that count from the block's start."""

    def __init__(self, content: bytes, name: str, first_line: int) -> None:
        self.content, self.name, self.first_line = content, name, first_line
        octets = np.frombuffer(content, np.uint8)
        separators = np.flatnonzero(octets - np.uint8(_TAB) <= _NEWLINE - _TAB)
        self._offsets = np.zeros(len(separators) + 1, np.int32)  # [fields + 1]
        np.add(separators, 1, out=self._offsets[1:], casting="unsafe")
        line_ends = np.flatnonzero(octets[separators] == _NEWLINE)
        self._first_field = np.concatenate([[0], line_ends + 1])  # [lines + 1]
        self.widths = np.diff(self._first_field)  # [lines], the number of fields
        self.line_starts = self._offsets[self._first_field]  # [lines + 1]
        self.first_bytes = octets[self.line_starts[:-1]]  # [lines]
        buffers = [None, pa.py_buffer(self._offsets), pa.py_buffer(content)]
        self._fields = pa.Array.from_buffers(pa.binary(), len(separators), buffers)

    def with_content(self, content: bytes) -> "Block":
        """The same lines, rewritten."""
        return Block(content, self.name, self.first_line)

    def column(
        self, index: int | NDArray[np.int64], lines: NDArray[np.int64]
    ) -> tuple[list[str], NDArray[np.int32]]:
        """A column's distinct values, trimmed, and the index among them of each line's value."""
        return self.values(self._first_field[lines] + index)

    def values(self, fields: NDArray[np.int64]) -> tuple[list[str], NDArray[np.int32]]:
        """The same for any fields, numbered through the whole block."""
        # Arrow's own conversions from and to NumPy would import pandas, which takes 0.3 s.
        wanted = pa.Array.from_buffers(pa.int64(), len(fields), [None, pa.py_buffer(fields)])
        encoded = self._fields.take(wanted).dictionary_encode()
        values = [v.decode(errors="replace").strip() for v in encoded.dictionary.to_pylist()]
        return values, np.from_dlpack(encoded.indices).view(np.int32)

    def line(self, line: int | np.integer) -> bytes:
        start, end = self.line_starts[line : line + 2]
        return self.content[start : end - 1]

    def cells(self, line: int | np.integer) -> list[str]:
        return [cell.strip() for cell in self.line(line).decode(errors="replace").split("\t")]

    def refuse(self, line: int | np.integer, problem: str) -> NoReturn:
        raise TyposcopeError(f"{self.name}:{self.first_line + line}: {problem}")


def display_name(file: Address) -> str:
    return "standard input" if str(file) == "-" else str(file)


def read_blocks(file: Address) -> Iterator[Block]:
    """Cut a file, or `-`, into blocks, whatever its line ends, without byte-order marks."""
    with nullcontext(sys.stdin.buffer) if str(file) == "-" else Location.of(file).open() as stream:
        if str(file) != "-" and (Location.of(file).stamp()[0] or 0) > MAX_FILE_BYTES:
            raise _too_large(str(file))
        yield from _blocks(stream, display_name(file))


def _too_large(name: str) -> TyposcopeError:
    return TyposcopeError(
        f"{name}: over the limit of {MAX_FILE_BYTES:,} bytes or {MAX_LINES:,} lines. Use a part."
    )


def _cut(content: bytes) -> int:
    """Where a block may end. A line that starts with white space may continue the one above."""
    if last := _LAST_UNINDENTED.match(content, max(len(content) - _TAIL_BYTES, 0)):
        return last.end()
    if len(content) < _TAIL_BYTES:
        return 0
    # A last CR waits for the next block, which may begin with its LF.
    return content.rfind(b"\n") + 1 or content.rfind(b"\r", 0, -1) + 1


def _blocks(stream: BinaryIO, name: str) -> Iterator[Block]:
    rest, line, size = b"", 1, 0
    while True:
        fresh = stream.read(_BLOCK_BYTES)
        size += len(fresh)
        if size > MAX_FILE_BYTES or line > MAX_LINES:
            raise _too_large(name)
        content = rest + (fresh or b"\n")
        cut = _cut(content) if fresh else len(content)
        content, rest = content[:cut], content[cut:]
        if b"\r" in content:
            content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if b"\0" in content:
            line += content.count(_NEWLINE, 0, content.index(0))
            raise TyposcopeError(f"{name}:{line}: {NOT_TEXT}")
        if _BOM[0] in content:  # Files joined with `cat` have a mark at the start of each part.
            content = content.removeprefix(_BOM).replace(b"\n" + _BOM, b"\n")
        if content:
            block = Block(content, name, line)
            line += len(block.widths)
            yield block
        if len(rest) > MAX_LINE_BYTES:
            raise TyposcopeError(
                f"{name}:{line}: a line longer than the limit of {MAX_LINE_BYTES:,} bytes. "
                "Check that this is the right file."
            )
        if not fresh:
            return
