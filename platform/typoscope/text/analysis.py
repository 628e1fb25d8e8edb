"""Text with its words, lemmas and trees: the side of a translation that is understood."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntFlag
from functools import cache

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Treebank
from typoscope.core.errors import TyposcopeError
from typoscope.formats.fields import display_name, read_blocks
from typoscope.formats.storage import Address
from typoscope.formats.tagged.conllu import COLUMNS, declared_columns, read_treebank


class Feature(IntFlag):
    """The morphological features that an analysis keeps. Stored models hold these numbers."""

    PLURAL = 1
    PAST = 2
    PRESENT = 4
    NEGATIVE = 8  # `not` and `n't`, or a negated verb; not `no` or `nothing`
    DEMONSTRATIVE = 16
    FINITE = 32


_UD_FEATURES = {
    "Number=Plur": Feature.PLURAL,
    "Tense=Past": Feature.PAST,
    "Tense=Pres": Feature.PRESENT,
    "Polarity=Neg": Feature.NEGATIVE,
    "PronType=Dem": Feature.DEMONSTRATIVE,
    "VerbForm=Fin": Feature.FINITE,
}


@dataclass(frozen=True, eq=False)
class Analysis:
    """Segments (verses, paragraphs, lines) as sentences of analysed words.

    A segment has any number of sentences, and none if it is blank.
    """

    trees: Treebank  # of all the sentences
    segments: NDArray[np.int32]  # [sentences], the segment of each, ascending
    forms: list[str]  # [words]
    lemmas: list[str]  # [words], in lower case
    spans: NDArray[np.int32]  # [words, start | end], in characters of the segment
    features: NDArray[np.uint8]  # [words], each a sum of Features
    texts: list[str]  # [segments]
    # [words], a parser's probability that both head and relation are right
    confidence: NDArray[np.float32] | None = None
    ids: list[str] | None = None  # [segments], CoNLL-U's sent_id, or "" where it has none

    @classmethod
    def from_conllu(cls, *files: Address) -> "Analysis":
        """Trees in any language. Each sentence is a segment."""
        trees = read_treebank(*files)
        sentences = [sentence for file in files for sentence in _sentences(file)]
        if [len(sentence.forms) for sentence in sentences] != trees.lengths.tolist():
            raise TyposcopeError(
                f"{display_name(files[0])}: cannot read its words. Give CoNLL-U as a file, and not "
                "through a pipe, with no line break inside a word."
            )
        return cls(
            trees,
            np.arange(len(sentences), dtype=np.int32),
            [form for sentence in sentences for form in sentence.forms],
            [lemma for sentence in sentences for lemma in sentence.lemmas],
            np.array([span for sentence in sentences for span in sentence.spans], np.int32),
            np.array([bits for sentence in sentences for bits in sentence.features], np.uint8),
            [sentence.text.rstrip() for sentence in sentences],
            ids=[sentence.id for sentence in sentences],
        )

    def has(self, feature: Feature) -> NDArray[np.bool_]:
        """[words]"""
        return self.features & int(feature) != 0

    def segment_of_word(self) -> NDArray[np.int32]:
        return np.repeat(self.segments, self.trees.lengths)


@dataclass
class _Sentence:
    """Its text is rebuilt from its tokens, so that every word is sure to have a span in it."""

    id: str
    text: str = ""
    forms: list[str] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)
    spans: list[tuple[int, int]] = field(default_factory=list)
    features: list[int] = field(default_factory=list)
    _token_span: tuple[int, int] = (0, 0)
    _last_in_token: int = 0

    def add(self, row: dict[str, str]) -> None:
        """The words of a multiword token, such as French `du`, share its span."""
        first, _, last = row["ID"].partition("-")
        form, lemma = row.get("FORM", "_"), row.get("LEMMA", "_")
        if row.get("UPOS", "").upper() == "SPACE":
            return
        if int(first) > self._last_in_token:
            self._token_span = len(self.text), len(self.text) + len(form)
            self._last_in_token = int(last or first)
            self.text += form if "SpaceAfter=No" in row.get("MISC", "") else f"{form} "
        if not last:
            self.forms.append(form)
            self.lemmas.append((form if lemma in ("", "_") else lemma).lower())
            self.spans.append(self._token_span)
            self.features.append(_features(row.get("FEATS", "_")))


def _sentences(file: Address) -> list[_Sentence]:
    sentences: list[_Sentence] = []
    name, opened_by_range = "", False
    for row in _rows(file):
        first, _, last = row["ID"].partition("-")
        if first.startswith("#"):
            key, _, value = row["ID"][1:].partition("=")
            name = value.strip() if key.strip() == "sent_id" else name
        elif first.isdecimal():  # neither a blank line nor an empty node
            if int(first) == 1 and not opened_by_range:
                sentences.append(_Sentence(name))
                name = ""
            opened_by_range = bool(last)
            sentences[-1].add(row)
    return [sentence for sentence in sentences if sentence.forms]


def _rows(file: Address) -> Iterator[dict[str, str]]:
    columns: tuple[str, ...] = ()
    for block in read_blocks(file):
        columns = columns or declared_columns(block) or COLUMNS
        for line in block.content.decode(errors="replace").split("\n"):
            yield dict(zip(columns, map(str.strip, line.split("\t")), strict=False))


@cache
def _features(column: str) -> int:
    return sum({_UD_FEATURES.get(entry, 0) for entry in column.split("|")})
