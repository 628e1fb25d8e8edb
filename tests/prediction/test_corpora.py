"""From `predict`'s arguments to evidence, and from evidence to quotations."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest

from typoscope import TyposcopeError
from typoscope.prediction import corpora
from typoscope.prediction.corpora import Glossed, read_corpora
from typoscope.prediction.quoting import quote
from typoscope.text.evidence import Examples

EXAMPLES = Path(__file__).parents[2] / "examples/translation"
TEXT, ENGLISH = EXAMPLES / "turkish.txt", EXAMPLES / "english.txt"


def read(*sources, translation=None):
    found = read_corpora(sources, translation=translation, raw=False, tag_map=None, language=None)
    return [text for _, text in found]


def test_a_translation_that_can_be_read_only_once_serves_every_text():
    with ENGLISH.open() as lines:
        first, second = read(TEXT, TEXT, translation=lines)
    assert first.evidence.translations == second.evidence.translations
    assert len(second.evidence.translations) == 90


def test_a_table_of_both_sides_may_come_through_a_pipe(monkeypatch):
    sides = [tuple(file.read_text().splitlines()) for file in (TEXT, ENGLISH)]
    table = "\n".join(map("\t".join, zip(*sides, strict=True)))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(table.encode())))
    (found,) = read("-", translation="-")
    assert [found.evidence.sentences, found.evidence.translations] == sides


def test_too_long_a_translation_is_refused(monkeypatch):
    monkeypatch.setattr(corpora, "MAX_TRANSLATED_CHARACTERS", 1000)
    with pytest.raises(TyposcopeError, match="over the limit of 1,000"):
        read(TEXT, translation=ENGLISH)


def test_one_file_given_twice_is_told_to_be_a_table():
    with pytest.raises(TyposcopeError, match="headings `text` and `translation`"):
        read(TEXT, translation=TEXT)


def test_a_spreadsheet_of_examples_is_glossed_text_unless_it_has_tags(tmp_path):
    (file := tmp_path / "a.csv").write_text(
        "Text,Gloss,Translation\nköy-de yaşı-yor,village-LOC live-PROG,She lives in the village.\n"
    )
    (found,) = read(file)
    assert found.evidence.translations == ["She lives in the village."]
    file.write_text("text,gloss,upos\nköyde,village,NOUN\nyaşıyor,live,VERB\n")
    assert not isinstance(read(file)[0], Glossed)


def test_a_word_that_holds_both_parts_of_an_example_is_quoted_once():
    first, spans = np.zeros(1, np.uint8), np.array([[[0, 5], [0, 5]]])
    examples = Examples(("Case suffixes",), first, first, spans, np.ones(1))
    (example,) = quote(examples, "Case suffixes", lambda _: "köyde yaşıyor")
    assert (example.words, example.spans) == (["köyde"], [(0, 5)])
