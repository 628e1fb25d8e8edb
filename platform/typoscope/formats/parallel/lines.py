"""A segment on each line: what a file is taken for when it is in no other format."""

import re
from itertools import islice

from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import JOINERS, TAGS

_OTHER_FORMATS = {
    "PDF": r"%PDF-",
    "RTF": r"\{\\rtf",
    "HTML": r"(?i:<!DOCTYPE html|<html)",
    "JSON": r'\[?\s*\{\s*"[^"]*"\s*:|\[\s*"[^\n]*",\s*"',
    "a file of subtitles": r"WEBVTT|\d+\n[\d:,.]+ --> ",
}
_TAGGED = re.compile(rf"(?:.+[{re.escape(''.join(JOINERS))}])?(?:{'|'.join(TAGS)})")
_MARKER = re.compile(r"\\[a-z_]")
_NUMBER = re.compile(r"\A\s*\(?\d+[.)]?\s+(?=\S)")
_SAMPLE_CHARACTERS, _SAMPLE_LINES, _FEWEST_NUMBERED = 2**12, 50, 5


def refuse_other_formats(document: str, name: str) -> None:
    """Their markup would be taken for words."""
    top = document[:_SAMPLE_CHARACTERS].lstrip()
    for kind, start in _OTHER_FORMATS.items():
        if re.match(start, top):
            raise TyposcopeError(
                f"{name}: this is {kind}. Save it as plain text, with one sentence, verse or "
                "paragraph on each line."
            )


def text_lines(document: str, name: str) -> list[str]:
    """Without their numbers, if every line has one."""
    words = document[:_SAMPLE_CHARACTERS].split()
    if 2 * sum(len(word) > 1 and bool(_TAGGED.fullmatch(word)) for word in words) > len(words):
        raise TyposcopeError(
            f"{name}: this is tagged text, and its tags would be taken for words. Leave out --raw "
            "and --translation, or give the text without its tags."
        )
    lines = document.split("\n")
    top = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    if 2 * sum(bool(_MARKER.match(line)) for line in top) > len(top):
        raise TyposcopeError(
            f"{name}: its lines start with markers such as {top[0].split()[0][:20]}, but it is "
            "neither USFM nor a Toolbox text. Save it as plain text, with a sentence a line."
        )
    if len(top) >= _FEWEST_NUMBERED and all(map(_NUMBER.match, top)):
        return [_NUMBER.sub("", line) for line in lines]
    return lines
