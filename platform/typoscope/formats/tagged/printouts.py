"""Rewrite what Flair and NumPy print as the plainer forms that the readers of tags know."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from typoscope.formats.fields import Block

_MOST_ROW_BYTES = 2**20  # NumPy prints at most 1,000 items of an array.

# Flair prints `cat <NOUN>`, and from version 0.11 `Sentence[1]: "cat" → ["cat"/NOUN]`.
_ANGLED = re.compile(r"\S <[A-Z]{2,}\$?>")
_ANGLED_WORD = re.compile(rb"(?<!\S)(\S+) <([^\s<>]+)>")
_SENTENCE = re.compile(r'(?m)^Sentence(?:\[\d+\])?: ".*" → \[(?=")'.encode())
_SLASHED_TAG = re.compile(rb'"(/[^\s"]+?)(?:, (?=")|\] *$)', re.MULTILINE)
# NumPy puts no commas between items, and wraps lines at 75 characters.
_ARRAY = re.compile(r"""\['[^']*' ['"]""")
_WRAPPED_ROW = re.compile(rb"""(?m)^.*(?:(?<=['"\]])\n +['"\[].*)+""")
_NUMPY_STRING = re.compile(rb"""np\.str_\(('[^'\n]*'|"+[^"\n]*"+)\)""")  # in a list
_LAST_ROW = re.compile(rb"(?s).*\n(?=[^ ])")


def rewriter(lines: Sequence[str]) -> Callable[[Iterable[Block]], Iterator[Block]] | None:
    """What rewrites a file that starts with these lines, if it is such a printout."""
    if _SENTENCE.match(lines[0].encode()):
        return partial(map, _listed_tags)
    if sum(bool(_ANGLED.search(line)) for line in lines) >= len(lines) / 2:
        return partial(map, _with_slashes)
    if any("[np.str_(" in line for line in lines):
        return partial(map, _with_plain_strings)
    return _unwrapped if any(map(_ARRAY.search, lines)) else None


def _with_slashes(block: Block) -> Block:
    return block.with_content(_ANGLED_WORD.sub(rb"\1/\2", block.content))


def _with_plain_strings(block: Block) -> Block:
    return block.with_content(_NUMPY_STRING.sub(rb"\1", block.content))


def _listed_tags(block: Block) -> Block:
    def plain(line: bytes) -> bytes:
        start = _SENTENCE.match(line)
        return b" ".join(_SLASHED_TAG.findall(line, start.end())) or line if start else line

    return block.with_content(b"\n".join(map(plain, block.content.split(b"\n"))))


def _unwrapped(blocks: Iterable[Block]) -> Iterator[Block]:
    held = None  # the last row, which the next block may continue
    for block in blocks:
        if held:
            block, held = held.with_content(held.content + block.content), None
        above = _LAST_ROW.match(block.content)
        end = above.end() if above else 0
        if len(block.content) - end > _MOST_ROW_BYTES:
            end = len(block.content)
        content, rest = block.content[:end], block.content[end:]
        if rest:
            held = Block(rest, block.name, block.first_line + content.count(b"\n"))
        if content:
            yield block.with_content(_WRAPPED_ROW.sub(_one_line, content))
    if held:
        yield held.with_content(_WRAPPED_ROW.sub(_one_line, held.content))


def _one_line(row: re.Match[bytes]) -> bytes:
    """Comments make up for the lost lines, so that messages give true line numbers."""
    return row[0].replace(b"\n", b"") + b"\n#" * row[0].count(b"\n")
