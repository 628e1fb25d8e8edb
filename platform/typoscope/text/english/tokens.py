"""Cut English into words and sentences, as the English treebanks of UD do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import starts_of
from typoscope.text.english.vocabulary import numbered, with_plain_marks

MAX_SENTENCE_WORDS = 120  # Parsing takes cubic time, so a longer one is cut.

_ACCENTS = "\u0300-\u036f\u00ad"  # with the soft hyphen
_INVISIBLE = "\\s\x00-\x1f\u200b-\u200f\u202a-\u202e\u2060\ufeff"
_LETTER = rf"[\w{_ACCENTS}]"
_CLITIC = rf"(?i:'(?:s|m|d|ll|re|ve)|n't)(?!{_LETTER})"
_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|Rev|St|Mt|Ft|Jr|Sr|Gen|Col|Lt|Sgt|Capt|Gov|Sen|Rep|Inc|Ltd|Corp|Co|Ave|"
    "Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Ph\\.D|vs?|cf|lit|approx|pp"
)
_PREFIXES = "anti|co|counter|de|e|ex|inter|mid|mis|multi|neo|non|post|pre|pro|re|semi|sub|un"
_TOKEN = re.compile(
    rf"""(
      (?!(?i:cannot|gonna|wanna|gotta))[A-Za-z]++(?=[ ,])  # most words, and so tried first
    | (?:https?://|www\.)[^\s<>"]{{0,500}}[\w/]
    | \w[\w.+-]{{0,63}}+@\w[\w.-]{{0,250}}\w
    | (?:[A-Za-z]\.){{2,8}} | (?:{_ABBREVIATIONS}|[A-HJ-Z])\.(?!\.) | No\.(?=\ ?\d)
    | \d++(?:[.,:/]\d++)++
    | {_CLITIC}
    | (?i:can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b))
    | (?i:(?:{_PREFIXES})-(?=[a-z]))?
      (?:(?!{_CLITIC})(?:{_LETTER}|(?<=[^\W\d])['&](?=[^\W\d])))++
    | [.!?]++ | -++ | \*++ | =++
    | [^{_INVISIBLE}]
    )""",
    re.VERBOSE,
)


@dataclass(frozen=True, eq=False)
class Tokens:
    forms: list[str]  # the distinct ones, with plain quotation marks
    types: NDArray[np.int64]  # [words], into forms
    spans: NDArray[np.int32]  # [words, start | end], in characters of the segment
    starts: NDArray[np.int64]  # [sentences + 1]
    segments: NDArray[np.int32]  # [sentences]


def tokenise(segments: Sequence[str]) -> Tokens:
    """No sentence crosses from one segment to the next, and a blank segment has none."""
    # Gaps and tokens alternate. One pass over all the text is much quicker than one a segment.
    pieces = _TOKEN.split(with_plain_marks("\n".join(segments)))
    ends = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    spans, (forms, types) = ends[:-1].reshape(-1, 2), numbered(pieces[1::2])
    offsets = starts_of(np.array([len(segment) + 1 for segment in segments], np.int64))
    segment = np.searchsorted(offsets, spans[:, 0], "right") - 1
    opens = _opens_sentence(forms, types, spans) | (np.diff(segment, prepend=-1) != 0)
    starts = _within_limit(np.append(np.flatnonzero(opens), len(types)), forms, types)
    spans = (spans - offsets[segment, None]).astype(np.int32)
    return Tokens(forms, types, spans, starts, segment[starts[:-1]].astype(np.int32))


def _opens_sentence(
    forms: list[str], types: NDArray[np.int64], spans: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """[words] After a final mark and whatever closes with it, unless the sentence runs on."""

    def matching(pattern: str) -> NDArray[np.bool_]:
        match = re.compile(pattern).fullmatch
        return np.array([bool(match(form)) for form in forms], bool)[types]

    words = np.arange(len(types))
    spaced = spans[:, 0] > np.roll(spans[:, 1], 1)
    closing = matching(r"""["')\]]""") & ~spaced
    before = np.roll(np.maximum.accumulate(np.where(closing, 0, words)), 1)
    after = np.minimum.accumulate(np.where(matching(r"""["'(\[]"""), words[-1:], words)[::-1])[::-1]
    # Lower case opens a sentence only straight after a full stop: not in `"Why?" he asked.`
    stopped = np.roll(matching(r"\.") & ~np.roll(matching("etc|al"), 1), 1)
    fresh = ~matching(r"[a-z].*|[.,;:!?]+")[after] | stopped
    return matching(r"[.!?]+")[before] & spaced & fresh


def _within_limit(
    starts: NDArray[np.int64], forms: list[str], types: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Cut a long sentence after its last strong mark that leaves a part of a fair length."""
    strength = np.array([{";": 3, ":": 2, ",": 1}.get(form, 0) for form in forms])
    cuts = []
    for start, end in pairwise(starts.tolist()):
        while end - start > MAX_SENTENCE_WORDS:
            limit = start + MAX_SENTENCE_WORDS
            start = limit - strength[types[limit - 1 : start + 20 : -1]].argmax()
            cuts.append(start)
    return np.sort(np.concatenate([starts, np.array(cuts, np.int64)]))
