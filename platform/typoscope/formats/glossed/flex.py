"""FieldWorks Language Explorer's `.flextext`."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from typoscope.core.glossed_text import GlossedSentence, GlossedWord
from typoscope.formats.documents import outermost
from typoscope.formats.glossed.words import Cell, sentence_of, word_of

# What a morpheme's type puts before and after its form.
_EDGES = {
    "prefix": ("", "-"), "suffix": ("-", ""), "infix": ("-", "-"), "proclitic": ("", "="),
    "enclitic": ("=", ""),
}  # fmt: skip
_NO_CLASS = "<Not Sure>"


def flex_sentences(root: Element) -> Iterator[GlossedSentence]:
    # Some versions call a phrase `word`.
    for phrase in (phrase for phrases in outermost(root, "phrases") for phrase in phrases):
        words = [word for word in map(_word, phrase.iterfind("words/word")) if word.form]
        yield sentence_of(words, _item(phrase, "txt"), _item(phrase, "gls") or _item(phrase, "lit"))


def _word(word: Element) -> GlossedWord:
    form, word_class = _item(word, "txt") or _item(word, "punct"), _item(word, "pos")
    cells = list(map(_cell, word.iterfind("morphemes/morph")))
    if not any(cell.gloss for cell in cells):
        cells = [Cell(form, _item(word, "gls"))]
    return word_of(cells, form, word_class)


def _cell(morph: Element) -> Cell:
    form = _item(morph, "txt") or _item(morph, "cf")
    if edges := _EDGES.get(morph.get("type", "")):
        form = (form.strip("-=") or "∅").join(edges)
    return Cell(form, _item(morph, "gls"), _item(morph, "msa"))


def _item(parent: Element, kind: str) -> str:
    """Of several languages, English."""
    items = [item for item in parent if item.get("type") == kind and item.text]
    best = min(items, key=lambda item: not item.get("lang", "").startswith("en"), default=None)
    return "" if best is None or best.text == _NO_CLASS else (best.text or "").strip()
