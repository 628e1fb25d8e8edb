"""USFM, the markup of Paratext and eBible: the text of each verse, and nothing else."""

import re
from collections import defaultdict

from typoscope.core.errors import TyposcopeError
from typoscope.formats.documents import tidy
from typoscope.formats.glossed.toolbox import is_toolbox
from typoscope.formats.parallel.segments import Segment
from typoscope.formats.parallel.verses import book_code, verse_keys

_START = re.compile(r"^[ \t]*\\(?:id +\w{3}\b|c +\d+\s+\\|v +\d)", re.MULTILINE)
_BOOK = re.compile(r"\s*\\id +[A-Z\d]{3}\b")
_MARKER = re.compile(r"\\\+?([a-zA-Z]+)\d*(?:-[se\d])?(\*?)|\\\*")
_VERSE = re.compile(r"\s*(\d{1,3})[a-z]?(?:\u200f?[-\u2013,](\d{1,3})[a-z]?)*\.?")
_SAMPLE_CHARACTERS = 2**12

# What stands between one of these and its closing marker is no part of the verse.
_NOTES = frozenset({
    "f", "fe", "ef", "x", "ex", "fig", "va", "vp", "ca", "rq", "cat", "fm", "ndx", "pro",
})  # fmt: skip
# Nor is what follows one of these, up to the next paragraph of text or verse.
_HEADINGS = frozenset({
    "id", "ide", "usfm", "sts", "rem", "h", "toc", "toca", "mt", "mte", "ms", "mr", "s", "sr", "r",
    "d", "sp", "sd", "qa", "qd", "cl", "cp", "cd", "lit", "periph", "imt", "is", "ip", "ipi", "im",
    "imi", "ipq", "imq", "ipr", "iq", "ib", "ili", "iot", "io", "iex", "imte", "ie",
})  # fmt: skip
_PARAGRAPHS = frozenset({
    "p", "m", "po", "pr", "cls", "pmo", "pm", "pmc", "pmr", "pi", "mi", "nb", "pc", "ph", "b", "q",
    "qr", "qc", "qm", "lh", "li", "lf", "lim", "tr", "th", "thr", "tc", "tcr",
})  # fmt: skip


def is_usfm(text: str) -> bool:
    """Front matter, a glossary and a book not yet begun have no verses. Toolbox has `\\id` too."""
    top = text[:_SAMPLE_CHARACTERS]
    if _START.search(top) and "\\v " in text:
        return True
    return bool(_BOOK.match(top)) and not is_toolbox(top)


def usfm_segments(text: str, name: str) -> list[Segment]:
    """The verses of one or more books. The parts of a verse, such as 4a and 4b, are joined."""
    verses: dict[tuple[str, ...], list[str]] = defaultdict(list)
    book, chapter, keys = "", 1, tuple[str, ...]()
    note, heading, sidebar = "", False, False
    markers = list(_MARKER.finditer(text))
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    for marker, end in zip(markers, ends, strict=True):
        kind, closing, content = marker[1], bool(marker[2]), text[marker.end() : end]
        if kind in ("id", "c", "v"):
            note, heading, sidebar = "", kind != "v", False
            number = _VERSE.match(content)
            if kind == "id":
                code = content.strip()[:3]
                book, chapter, keys = book_code(code) or code.upper(), 1, ()
            elif not number or not book:
                line = text.count("\n", 0, marker.start()) + 1
                missing = "a number after it" if book else "a line such as `\\id MRK` above it"
                raise TyposcopeError(f"{name}:{line}: \\{kind} needs {missing}. Add one.")
            elif kind == "c":
                chapter, keys = int(number[1]), ()
            else:
                keys = verse_keys(book, chapter, int(number[1]), int(number[2] or 0))
                content = " " + content[number.end() :]
        elif note:
            note = "" if closing and kind == note else note
        elif kind in ("esb", "esbe"):
            sidebar = kind == "esb"
        elif kind in _HEADINGS or kind in _PARAGRAPHS:
            heading, content = kind in _HEADINGS, " " + content
        elif kind and not closing:  # A style or a milestone: `\w word|lemma="x"\w*`.
            note = kind if kind in _NOTES else ""
            content = content[content[:1].isspace() :]
            content = content.partition("|")[0] if _closes(text, end) else content
        if keys and not (note or heading or sidebar):
            verses[keys].append(content)
    return [
        Segment(keys, tidy("".join(parts).replace("~", " ").replace("//", " ").replace("¶", " ")))
        for keys, parts in verses.items()
    ]


def _closes(text: str, start: int) -> bool:
    marker = _MARKER.match(text, start)
    return marker is not None and marker[0].endswith("*")
