"""CoNLL-U with glosses in MISC. Nothing is read of its lemmas, tags, features or trees."""

from collections.abc import Iterator

from typoscope.core.glossed_text import GlossedSentence
from typoscope.formats.conllu_text import Token, conllu_sentences
from typoscope.formats.glossed.words import BOUNDARIES, Cell, sentence_of, words_of

_UPOS, _XPOS, _MISC = 3, 4, 9


def is_untagged_and_glossed(top: str) -> bool:
    rows = [line.split("\t") for line in top.split("\n") if line[:1].isdecimal()]
    words = [row for row in rows if len(row) > _MISC]
    tagged = any(row[_UPOS].strip(" _") or row[_XPOS].strip(" _") for row in words)
    return not tagged and any("Gloss=" in row[_MISC] for row in words)


def glossed_sentences(text: str, name: str) -> Iterator[GlossedSentence]:
    for sentence in conllu_sentences(text, name):
        words = words_of(cell for token in sentence.tokens() for cell in _cells(token))
        yield sentence_of(words, sentence.text, sentence.english)


def _cells(token: Token) -> list[Cell]:
    """The words of a multiword token are joined as clitics, unless only the whole has a gloss."""
    cells = [_cell(*word) for word in token.words]
    if len(cells) < 2 or not any(cell.gloss for cell in cells):
        return [_cell(token.form, token.misc)]
    forms = "=".join(cell.form.strip(BOUNDARIES) for cell in cells)
    return [Cell(forms, "=".join(cell.gloss.strip(BOUNDARIES) or "_" for cell in cells))]


def _cell(form: str, misc: str) -> Cell:
    """UD's `MSeg` and `MGloss` go morpheme by morpheme, and `Gloss` is of the whole word."""
    entries = {key: value for key, _, value in (entry.partition("=") for entry in misc.split("|"))}
    if gloss := entries.get("MGloss"):
        return Cell(entries.get("MSeg") or form, gloss)
    return Cell(form, entries.get("Gloss", ""))
