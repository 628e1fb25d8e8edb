"""Tags as files spell them, and the white-space tokens that some taggers add."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import not_universal, starts_of
from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import JOINERS, TAG_CODES
from typoscope.formats.fields import Block, display_name
from typoscope.formats.storage import Address

_TAGGED_HASH = re.compile(
    rf"#\S*[{JOINERS}]([A-Z]+|(?i:{'|'.join(map(re.escape, TAG_CODES))}))[\s{JOINERS}]".encode()
)

TaggedWords = tuple[NDArray[np.bool_], NDArray[np.uint8]]  # which start a sentence, and their tags


def parse_tags(
    block: Block, lines: NDArray[np.int64], values: Sequence[str], codes: NDArray[np.int32]
) -> NDArray[np.uint8]:
    """The tags of words, given as `Block.column` gives them, with the line that each is on."""
    if unknown := [value for value in values if value.upper() not in TAG_CODES]:
        line = lines[(codes == values.index(unknown[0])).argmax()]
        block.refuse(line, not_universal(list(dict.fromkeys(tag[:30] or "_" for tag in unknown))))
    return np.array([TAG_CODES[value.upper()] for value in values], np.uint8)[codes]


def sentence_lengths(first: NDArray[np.bool_]) -> NDArray[np.int64]:
    """From marks on the words that start sentences."""
    return np.diff(np.flatnonzero(first), append=len(first))


def real_lengths(real: NDArray[np.bool_], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """The lengths when only `real` words count. A sentence with none disappears."""
    lengths = np.add.reduceat(real, starts_of(lengths)[:-1], dtype=np.int64)
    return lengths[lengths > 0]


def require_words(words: int, files: Sequence[Address]) -> None:
    if words == 0:
        names = ", ".join(map(display_name, files))
        raise TyposcopeError(f"{names}: no sentences. Give a file with tagged words.")


def comment_lines(block: Block) -> NDArray[np.bool_]:
    """[lines] A line that starts with # is a comment, unless that is a word with its tag."""
    comments = block.first_bytes == ord("#")
    for line in np.flatnonzero(comments):
        comments[line] = not _TAGGED_HASH.match(block.line(line) + b"\n")
    return comments
