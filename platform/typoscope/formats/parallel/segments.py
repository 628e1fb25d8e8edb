"""One side of a parallel text, in one form whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from typoscope.formats.documents import tidy

_CONTINUED = "<range>"  # eBible's mark for a verse that is translated with the one before it


class Segment(NamedTuple):
    keys: tuple[str, ...]  # several for a range of verses; an article's paragraphs share one
    text: str  # may be empty


@dataclass(frozen=True)
class Side:
    name: str  # for messages
    segments: list[Segment]
    keyed: bool  # If not, the keys are positions, from 1.
    parsed: bool = False  # CoNLL-U, with a segment for each sentence

    @property
    def texts(self) -> list[str]:
        return [segment.text for segment in self.segments if segment.text]


def with_ranges(segments: Iterable[Segment]) -> list[Segment]:
    """The segments, with each `<range>` giving its keys to the one before it."""
    keys: list[list[str]] = []
    texts: list[str] = []
    for segment in segments:
        if segment.text == _CONTINUED and keys:
            keys[-1] += segment.keys
        else:
            keys.append(list(segment.keys))
            texts.append("" if segment.text == _CONTINUED else segment.text)
    return list(map(Segment, map(tuple, keys), texts))


def numbered(lines: Iterable[str]) -> list[Segment]:
    return with_ranges(Segment((str(n),), tidy(line)) for n, line in enumerate(lines, start=1))
