"""Keep the lines of a tagged text as it is read, to quote a few of its sentences afterwards.

Standard input and pipes can be read only once, and parsing every word would take longer than
reading the tags. So each block is copied as it is, and only the quoted lines are parsed.
"""

import tempfile
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Corpus
from typoscope.core.errors import TyposcopeError, cause_of
from typoscope.core.tags import TAGS
from typoscope.formats.fields import Block

_MOST_BYTES_IN_MEMORY = 2**22

# The form of every token on some lines of a block, or "" if the file gives it none.
FormReader = Callable[[Block, NDArray[np.int64]], list[str]]


@dataclass(frozen=True, eq=False)
class TaggedText:
    """A corpus whose sentences can be quoted."""

    corpus: Corpus
    forms: Callable[[int, int], list[str]] = lambda start, end: [""] * (end - start)  # of words

    def words(self, sentence: int) -> list[str]:
        """Of a sentence of the corpus, counted from 0. A word that has no form is given its tag."""
        start, end = self.corpus.starts[sentence : sentence + 2].tolist()
        pairs = zip(self.forms(start, end), self.corpus.tags[start:end].tolist(), strict=True)
        return [form or TAGS[tag] for form, tag in pairs]


class _KeptBlock(NamedTuple):
    offset: int  # in the copy
    size: int
    first_token: int
    lines: NDArray[np.int32]  # [tokens]
    read_forms: FormReader


class KeptLines:
    """The blocks of a text. Its tokens are its words and its white-space tokens."""

    def __init__(self) -> None:
        self._copy = tempfile.SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._copy.close)
        self._blocks: list[_KeptBlock] = []
        self._size = self._tokens = 0

    def add(self, block: Block, lines: NDArray[np.int64], read_forms: FormReader) -> None:
        """`lines` holds the line of each token."""
        try:
            self._copy.write(block.content)
        except OSError as error:
            raise TyposcopeError(
                f"{block.name}: cannot keep a copy in {tempfile.gettempdir()}: {cause_of(error)}"
            ) from error
        size = len(block.content)
        self._blocks.append(
            _KeptBlock(self._size, size, self._tokens, lines.astype(np.int32), read_forms)
        )
        self._size, self._tokens = self._size + size, self._tokens + len(lines)

    def quoting(self, corpus: Corpus, spaces: NDArray[np.int64]) -> TaggedText:
        """`spaces` are the numbers of the tokens that are not words of the corpus."""
        words_before = spaces - np.arange(len(spaces))

        def forms(start: int, end: int) -> list[str]:
            words = np.arange(start, end)
            tokens = words + np.searchsorted(words_before, words, side="right")
            found = self._forms(tokens[0], tokens[-1] + 1)
            return [found[token] for token in tokens - tokens[0]]

        return TaggedText(corpus, forms)

    def _forms(self, start: int, end: int) -> list[str]:
        forms = []
        for offset, size, first_token, lines, read_forms in self._blocks:
            first = max(start - first_token, 0)
            if len(wanted := lines[first : max(end - first_token, 0)]):
                self._copy.seek(offset)
                block = Block(self._copy.read(size), "", 1)
                earlier = first - np.searchsorted(lines, wanted[0])  # tokens on the same line
                on_lines = read_forms(block, np.unique(wanted).astype(np.int64))
                forms += on_lines[earlier : earlier + len(wanted)]
        return forms
