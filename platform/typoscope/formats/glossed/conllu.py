"""CoNLL-U with glosses in MISC. Nothing is read of its lemmas, tags, features or trees."""

import re
from collections.abc import Iterator
from functools import lru_cache

from typoscope.core.glossed_text import GlossedSentence
from typoscope.formats.conllu_text import Token, conllu_sentences
from typoscope.formats.glossed.words import BOUNDARIES, Cell, sentence_of, words_of

_UPOS, _XPOS, _MISC = 3, 4, 9
_ENTRY = re.compile(r"(?:([\w\[\]]+)=|(?![A-Z]\w*[a-z]:))(.*)")  # not `LMSeg:a-b`
_GLOSS_KEY = re.compile(r"(gloss(_\w+|\[\w+\])?)?")  # `Gloss`, `gloss[pt]`, or none
_BRACKETED = re.compile(r"(\[[^\[\]]+\])+")
_ENGLISH_KEY = re.compile(r"gloss([_\[]eng?\]?)?")


def is_untagged_and_glossed(top: str) -> bool:
    rows = [line.split("\t") for line in top.split("\n") if line[:1].isdecimal()]
    words = [row for row in rows if len(row) > _MISC]
    tagged = any(row[_UPOS].strip(" _") or row[_XPOS].strip(" _") for row in words)
    return not tagged and any(_cell("", row[_MISC].strip(" _")).gloss for row in words)


def glossed_sentences(text: str, name: str) -> Iterator[GlossedSentence]:
    for sentence in conllu_sentences(text, name):
        cells = [cell for token in sentence.tokens() for cell in _cells(token)]
        words = words_of(cells) if any(cell.gloss for cell in cells) else []
        yield sentence_of(words, sentence.text, sentence.english)


def _cells(token: Token) -> list[Cell]:
    """The words of a multiword token are joined as clitics, unless only the whole has a gloss."""
    cells = [_cell(*word) for word in token.words]
    if len(cells) < 2 or not any(cell.gloss for cell in cells):
        return [_cell(token.form, token.misc)]
    forms = "=".join(cell.form.strip(BOUNDARIES) for cell in cells)
    return [Cell(forms, "=".join(cell.gloss.strip(BOUNDARIES) or "_" for cell in cells))]


@lru_cache(maxsize=2**16)
def _cell(form: str, misc: str) -> Cell:
    """UD's `MSeg` and `MGloss` go morpheme by morpheme, and `Gloss` is of the whole word."""
    entries = _entries(misc)
    if gloss := entries.get("mgloss"):
        return Cell(entries.get("mseg") or form, _unbracketed(gloss))
    keys = sorted(filter(_GLOSS_KEY.fullmatch, entries), key=_english_first)
    return Cell(form, _unbracketed(entries[keys[0]]) if keys else "")


def _unbracketed(gloss: str) -> str:
    """Some give each morpheme's gloss in brackets, as in `[PST][go-up]` for `PST-go.up`."""
    if _BRACKETED.fullmatch(gloss):
        return gloss[1:-1].replace("-", ".").replace("][", "-")
    return gloss


def _entries(misc: str) -> dict[str, str]:
    """By their keys in lower case. Some treebanks give the gloss no key."""
    found = (_ENTRY.fullmatch(entry) for entry in misc.split("|"))
    return {(entry[1] or "").lower(): entry[2] for entry in found if entry}


def _english_first(key: str) -> tuple[bool, bool, str]:
    return not key, not _ENGLISH_KEY.fullmatch(key), key
