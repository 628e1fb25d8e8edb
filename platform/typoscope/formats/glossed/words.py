"""Words from their interlinear notation: `dog-PL=LOC`, or `dog`, `-PL` and `=LOC` in cells."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from typoscope.core.errors import TyposcopeError
from typoscope.core.glossed_text import GlossedSentence, GlossedWord, Morpheme
from typoscope.formats.documents import tidy

BOUNDARIES = "-="
_BOUNDARY = re.compile(r"([-=])[-=]*")
_SPELLINGS = str.maketrans("\u2010\u2011\u2013\ua78a\u2e17", "---==")  # of hyphens and equals signs
SMALL_CAPITALS = str.maketrans("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ", "ABCDEFGHIJKLMNOPQRSTUVWYZ")
_NO_GLOSS = re.compile(r"[*?_]*")  # as Toolbox, annotators and CoNLL-U write it
# Some corpora give a cell to the edges of each clause, and to each argument that is not said.
_UNSPOKEN = re.compile(r"[#%]\w*|[0∅Ø](_.*)?|")


class NoGlossesError(TyposcopeError):
    """A file in a format of glossed text that has no line or tier for glosses."""


class Cell(NamedTuple):
    """One column of the interlinear lines: a word, or a part of one."""

    form: str
    gloss: str = ""
    word_class: str = ""


def is_punctuation(form: str) -> bool:
    return not any(map(str.isalnum, form))


@lru_cache(maxsize=2**16)
def morphemes_of(cells: tuple[Cell, ...]) -> tuple[Morpheme, ...]:
    """Those of one word. A cell with a boundary at its edge, such as `-PL`, is bound."""
    morphemes: list[Morpheme] = []
    pending = ""
    for cell in cells:
        before, after = _edges(cell)
        forms, glosses, classes = (
            _BOUNDARY.split(tidy(text).translate(_SPELLINGS).strip("-= ")) for text in cell
        )
        if not glosses[0]:
            glosses = [part * (place % 2) for place, part in enumerate(forms)]
        elif len(forms) == 1 and len(cells) > 1:  # The hyphen of `father-in-law` cuts nothing.
            glosses = [".".join(glosses[::2])]
        boundaries = ["=" if "=" in pending + before else "-" * bool(morphemes), *glosses[1::2]]
        if len(forms) != len(glosses):
            forms = ["".join(forms)] if len(glosses) == 1 else []
        elif "=" in forms:
            boundaries[1:] = map(max, boundaries[1:], forms[1::2])
        if len(classes) != len(glosses):
            classes = [cell.word_class.strip("-= ")] * len(glosses) if len(glosses) == 1 else []
        parts = zip_longest(forms[::2], glosses[::2], classes[::2], boundaries, fillvalue="")
        bound = bool(before or after) and len(glosses) == 1
        morphemes += [
            Morpheme(
                form, _filled(gloss.translate(SMALL_CAPITALS)), _filled(word_class), boundary, bound
            )
            for form, gloss, word_class, boundary in parts
        ]
        pending = after
    return tuple(morphemes)


def word_of(cells: Sequence[Cell], form: str = "", word_class: str = "") -> GlossedWord:
    """Without a form of its own, a word is spelt as its morphemes are."""
    morphemes = morphemes_of(tuple(cells))
    if len(cells) == 1 and not any(morpheme.word_class for morpheme in morphemes):
        word_class = word_class or cells[0].word_class
    spelt = "".join(cell.form for cell in cells)
    bare = spelt if is_punctuation(spelt) else _BOUNDARY.sub("", spelt.translate(_SPELLINGS))
    return GlossedWord(tidy(form or bare), morphemes, _filled(tidy(word_class)))


def grouped(cells: Iterable[Cell]) -> list[list[Cell]]:
    """The cells of each word: `-PL` joins the cell before it, and `DEF=` the cell after it."""
    words: list[list[Cell]] = []
    open_ended = False
    for cell in cells:
        if _UNSPOKEN.fullmatch(cell.form) and (not cell.gloss or _UNSPOKEN.fullmatch(cell.gloss)):
            continue
        before, after = _edges(cell)
        joins = open_ended or (before and words and not is_punctuation(words[-1][-1].form))
        if joins and (before or not is_punctuation(cell.form)):
            words[-1].append(cell)
        else:
            words.append([cell])
        open_ended = bool(after)
    return words


def words_of(cells: Iterable[Cell], text: str = "") -> list[GlossedWord]:
    """They take their forms from the text, if it has as many."""
    forms = text.split()
    words = grouped(_joined(cells) if forms and {*forms}.isdisjoint(BOUNDARIES) else cells)
    if len(forms) != len(words):
        forms = [""] * len(words)
    return list(map(word_of, words, forms))


def sentence_of(words: Sequence[GlossedWord], text: str, translation: str) -> GlossedSentence:
    text = tidy(text) or " ".join(word.form for word in words)
    return GlossedSentence(text, tuple(words), _filled(tidy(translation)))


def _joined(cells: Iterable[Cell]) -> list[Cell]:
    """Toolbox may give a boundary a cell of its own, as in `dog - PL`."""
    joined: list[Cell] = []
    is_open = False
    for cell in cells:
        is_boundary = cell.form == cell.gloss and cell.form in tuple(BOUNDARIES)
        if joined and (is_open or is_boundary):
            joined[-1] = Cell(*map(str.__add__, joined[-1], cell))
        else:
            joined.append(cell)
        is_open = is_boundary
    return joined


@lru_cache(maxsize=2**16)
def _edges(cell: Cell) -> tuple[str, str]:
    """The boundaries with which it starts and ends. A dash has none."""
    texts = [text.strip().translate(_SPELLINGS) for text in (cell.form, cell.gloss)]
    texts = [text for text in texts if text.strip("-= ")]
    before = max((text[0] for text in texts if text[0] in BOUNDARIES), default="")
    return before, max((text[-1] for text in texts if text[-1] in BOUNDARIES), default="")


def _filled(text: str) -> str:
    return "" if _NO_GLOSS.fullmatch(text := text.strip()) else text
