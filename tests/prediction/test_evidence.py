"""What `predict` says when a text gives no evidence, repeats itself or holds two languages."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from typoscope import impute, measure, predict
from typoscope.core.tags import TAGS
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.tagged.text import read_corpus
from typoscope.formats.treebanks import find_corpora

ROOT = Path(__file__).parents[2]
CASES, EXAMPLE = ROOT / "tests/cases", ROOT / "examples/turkish.txt"


def tags_of(corpus):
    return [[TAGS[tag] for tag in corpus.tags[a:b]] for a, b in pairwise(corpus.starts)]


def shuffled(sentences, seed=0):
    random = np.random.default_rng(seed)
    return [random.permutation(tags).tolist() for tags in sentences]


def treebank_tags(files, sentences):
    """Evenly spaced ones."""
    trees = read_treebank(*files)
    return tags_of(trees.sentences_at(np.linspace(0, trees.sentences - 1, sentences, dtype=int)))


TURKISH, ENGLISH = tags_of(read_corpus(EXAMPLE)), tags_of(read_corpus(CASES / "clean.conllu"))
NO_ORDER = {
    "random tags": tags_of(read_corpus(CASES / "random-tags.txt")),
    "shuffled sentences": shuffled(TURKISH * 10),
    "shuffled, but for the full stop": [
        [*tags, "PUNCT"] for tags in shuffled(s[:-1] for s in TURKISH)
    ],
    "a tenth real": tags_of(read_corpus(CASES / "random-tags.txt")) + ENGLISH,
    "one sentence": [["NOUN", "NOUN", "VERB"]] * 1000,
    "three sentences": TURKISH[:3] * 300,
}


@pytest.fixture(scope="module")
def turkish():
    return predict(TURKISH)[0]


@pytest.mark.parametrize("name", NO_ORDER)
def test_a_text_with_no_order_gets_no_finding_and_a_message(name, caplog):
    (found,) = predict(NO_ORDER[name])
    assert (found.word_order, found.features, found.nearest) == ({}, {}, [])
    assert {(r.attested, r.low, r.high) for r in found.relations.values()} == {(False, 0, 1)}
    assert "shows no word order" in caplog.text


def test_copies_of_a_sentence_do_not_turn_turkish_around(turkish):
    assert predict(CASES / "repeated-sentence.txt")[0].word_order == turkish.word_order


@given(st.lists(st.sampled_from(TURKISH), max_size=200), st.randoms())
def test_neither_repeats_nor_the_order_of_sentences_change_anything(turkish, repeats, random):
    sentences = TURKISH + repeats
    random.shuffle(sentences)
    (found,) = predict(sentences)
    assert replace(found, sentences=turkish.sentences, words=turkish.words) == turkish


@given(st.lists(st.integers(0, 3), min_size=len(TURKISH), max_size=len(TURKISH)))
def test_final_punctuation_changes_neither_labels_nor_nearest_languages(turkish, marks):
    assert {tags[-1] for tags in TURKISH} == {"PUNCT"}
    (found,) = predict([tags[:-1] + ["PUNCT"] * n for tags, n in zip(TURKISH, marks, strict=True)])
    assert found.word_order == turkish.word_order
    for name, feature in found.features.items():  # The examples are quoted as they were typed.
        assert replace(feature, examples=[]) == replace(turkish.features[name], examples=[])
    assert found.nearest == turkish.nearest


def test_every_label_has_counts_and_a_probability_that_grows_with_the_text(turkish):
    assert turkish.features.keys() == turkish.word_order.keys()
    for feature, found in turkish.features.items():
        assert 0.5 < found.probability == found.probabilities[turkish.word_order[feature]] < 1
        assert sum(found.probabilities.values()) == pytest.approx(1)
        assert max(found.counts, key=found.counts.get) == turkish.word_order[feature]
    (short,) = predict(TURKISH[:14])
    assert short.features["83A"].probability < turkish.features["83A"].probability


@pytest.mark.parametrize("interleaved", [False, True])
def test_two_languages_in_one_text_are_told_apart(interleaved, caplog):
    pairs = list(zip(TURKISH, ENGLISH, strict=False))
    sentences = [tags for pair in pairs for tags in pair] if interleaved else TURKISH + ENGLISH
    (found,) = predict(sentences)
    assert {part.word_order["83A"] for part in found.disagreeing_parts} == {"OV", "VO"}
    for part in found.disagreeing_parts:
        language = TURKISH if part.word_order["83A"] == "OV" else ENGLISH
        assert all(sentences[number - 1] in language for number in part.examples)
    assert found.word_order["82A"] == "SV"
    assert not {"81A", "83A", "85A"} & found.word_order.keys()
    assert "two languages" in caplog.text
    assert found.nearest == []


def test_sentences_from_one_template_do_not_turn_turkish_around(turkish):
    template = [["PRON", "VERB", "DET", "NOUN", *["NUM"] * length] for length in range(40)]
    (found,) = predict(TURKISH + template)
    assert found.word_order.items() <= turkish.word_order.items()
    assert found.disagreeing_parts


def test_real_treebanks_show_order_and_agree_with_themselves_unless_shuffled(ud2):
    texts = {name: treebank_tags(files, 100) for name, files in find_corpora(ud2).items()}
    real = dict(zip(texts, predict(*texts.values()), strict=True))
    assert [name for name, found in real.items() if not found.word_order] == []
    assert sum(bool(found.disagreeing_parts) for found in real.values()) <= 1
    assert not any(found.word_order for found in predict(*map(shuffled, texts.values())))


@pytest.mark.parametrize("pair", [("English-EWT", "Japanese-GSD"), ("Irish-IDT", "Finnish-TDT")])
def test_two_real_languages_in_one_text_are_told_apart(ud2, pair):
    first, second = (
        treebank_tags(*find_corpora(ud2 / f"UD_{name}").values(), 300) for name in pair
    )
    (found,) = predict(first + second)
    assert [part.word_order["85A"] for part in found.disagreeing_parts] == [
        measure(ud2 / f"UD_{name}")[0].word_order["85A"] for name in pair
    ]


def test_a_trace_of_order_in_a_long_text_is_no_finding(ud2):
    english = treebank_tags(*find_corpora(ud2 / "UD_English-EWT").values(), 250)
    rest = shuffled(tags[1:] for tags in english)
    (found,) = predict([[tags[0], *others] for tags, others in zip(english, rest, strict=True)])
    assert found.word_order == {}


def test_free_order_is_a_finding(ud2):
    assert predict(ud2 / "UD_Ancient_Greek-Perseus")[0].word_order["81A"] == "No dominant order"


@pytest.mark.parametrize("name", NO_ORDER)
def test_a_text_with_no_order_changes_nothing_that_is_imputed(name, cut_down_data, tmp_path):
    (file := tmp_path / "text.txt").write_text("\n".join(map(" ".join, NO_ORDER[name])))
    (with_text,) = impute("Faroese", corpus=file, data=cut_down_data)
    assert with_text.predicted == impute("Faroese", data=cut_down_data)[0].predicted


def test_imputing_from_a_text_alone_is_about_as_sure_as_predict(turkish, cut_down_data):
    (found,) = impute("My language", corpus=EXAMPLE, data=cut_down_data)
    for feature in ("81A", "83A", "85A", "86A"):
        imputed = found.predicted[feature]
        assert imputed.value == turkish.word_order[feature]
        assert imputed.probability == pytest.approx(turkish.features[feature].probability, abs=0.1)
