"""Words and sentences of plain text in any script, with no dictionary."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of
from typoscope.text.runs import Indices, group_starts, interned
from typoscope.text.unspaced import SYLLABLE, UNSPACED, word_openings

# Many orthographies write tone with modifier symbols, and some use private characters.
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}\p{{Co}}\p{{Sk}}\u00ad\u180e\u200c\u200d]--{UNSPACED}]"
_APOSTROPHE = r"['\u2018\u2019]"
_WORD = (
    rf"(?!\p{{Cf}}){_LETTER}+(?:(?:{_APOSTROPHE}-?|[-=\u2010\u2011\u00b7\u05be\u05f4]{_APOSTROPHE}?"
    rf"|(?<=\d)[.,:](?=\d)){_LETTER}+)*"
)
# Ethiopic's word space and Tibetan's tsheg part words as spaces do. Two of the first are a stop.
_MARK = r"\u1361\u1361|\.{2,}|[^\s\p{Cc}\p{Cf}\p{M}\u1361\u0f0b\u0f0c]\p{M}*"
_TERMINAL = regex.compile(r"[\p{Sentence_Terminal}\u0f0d\u0f0e\u0f14\u1361\u17d4]")
_CLOSER = regex.compile(r"""[\p{Pe}\p{Pf}\p{Pi}"']""")
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}\p{Co}]")
_OPENING_QUOTE = regex.compile(r"(?<![\p{L}\p{M}])['\u2018](?=\p{L})")
_CLOSING_QUOTE = regex.compile(r"(?<=\S)['\u2019](?![\p{L}\p{M}])")
_FOLDED = str.maketrans("\u2018\u2019\u02bc\ua78c", "''''", "\u00ad\u200c\u200d")
_LONGEST_ABBREVIATION = 2


@dataclass(frozen=True, eq=False)
class Words:
    """The words and punctuation marks of some segments (verses, paragraphs, lines)."""

    vocabulary: list[str]  # composed (NFC) and in lower case
    types: Indices  # [words], into the vocabulary
    spans: NDArray[np.int32]  # [words, start | end], in characters of the segment as given
    segment_starts: Indices  # [segments + 1], each one's first word, then the word count
    sentence_starts: Indices  # [sentences + 1]; no sentence is empty, or crosses a segment's end

    def __len__(self) -> int:
        return len(self.types)

    @cached_property
    def punctuation(self) -> NDArray[np.bool_]:
        """[words] Those with no letter or digit."""
        return np.array([not _ALPHANUMERIC.search(f) for f in self.vocabulary], bool)[self.types]

    @cached_property
    def terminal(self) -> NDArray[np.bool_]:
        """[words] The marks that may end a sentence."""
        return np.array([bool(_TERMINAL.match(f)) for f in self.vocabulary], bool)[self.types]

    @cached_property
    def segments(self) -> Indices:
        """[words]"""
        return np.repeat(np.arange(len(self.segment_starts) - 1), np.diff(self.segment_starts))

    @cached_property
    def sentences(self) -> Indices:
        """[words]"""
        return np.repeat(np.arange(len(self.sentence_starts) - 1), np.diff(self.sentence_starts))


def split_words(texts: Sequence[str]) -> Words:
    """Scripts without spaces are split by the statistics of all these texts together."""
    text = "\n".join(texts)
    parts = _tokenizer(text).split(text)  # gaps and tokens by turns
    spans = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))[:-1].reshape(-1, 2)
    written, tokens = interned(parts[1::2])
    if regex.search(UNSPACED, "".join(written), regex.V1):
        opens = word_openings([fold(token) for token in written], tokens, spans)
        spans = np.stack([spans[opens, 0], spans[np.roll(opens, -1), 1]], axis=1)
        written, tokens = interned([text[start:end] for start, end in spans.tolist()])
    offsets = starts_of(np.array([len(segment) + 1 for segment in texts], np.int64))
    segments = np.searchsorted(offsets, spans[:, 0], "right") - 1
    segment_starts = group_starts(segments, len(texts))
    vocabulary, types = interned([fold(token) for token in written])
    return Words(
        vocabulary,
        types[tokens],
        (spans - offsets[segments, None]).astype(np.int32),
        segment_starts,
        np.union1d(segment_starts, _sentence_openings(written, tokens, spans)),
    )


def fold(word: str) -> str:
    """One spelling for all the ways in which a word may be typed."""
    return unicodedata.normalize("NFC", word.lower().translate(_FOLDED))


def _tokenizer(text: str) -> "regex.Pattern[str]":
    """An apostrophe at a word's edge is a letter, unless such marks come in pairs, as quotes do."""
    fewer, more = sorted(len(quote.findall(text)) for quote in (_OPENING_QUOTE, _CLOSING_QUOTE))
    edge = "" if 2 * fewer > more else f"{_APOSTROPHE}?"
    return regex.compile(f"({edge}{_WORD}{edge}|{SYLLABLE}|{_MARK})", regex.V1)


def _sentence_openings(written: list[str], tokens: Indices, spans: Indices) -> Indices:
    """The words that follow a sentence's last mark, and any quotes or brackets that close it."""

    def where(flags: Sequence[object]) -> NDArray[np.bool_]:
        return np.array(flags, bool)[tokens]

    terminal = where([bool(_TERMINAL.match(token)) for token in written])
    stop = where([token == "." for token in written])
    short = where([t.istitle() and len(fold(t)) <= _LONGEST_ABBREVIATION for t in written])
    touching = np.append(spans[1:, 0] == spans[:-1, 1], False)[: len(tokens)]  # the next token
    closer = where([bool(_CLOSER.match(token)) for token in written]) & np.roll(touching, 1)
    word = where([bool(_ALPHANUMERIC.search(token)) for token in written])
    ends = terminal & ~(stop & (np.roll(short, 1) | (touching & np.roll(word, -1))))
    others = np.flatnonzero(~(terminal | closer))
    following = np.searchsorted(others, np.flatnonzero(ends))
    openings = others[following[following < len(others)]]
    return openings[~where([token[0].islower() for token in written])[openings]]
