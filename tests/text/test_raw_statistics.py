"""The statistics of plain text, against counts made one word at a time."""

from collections import Counter

import numpy as np
import pytest

from typoscope.text.raw import sample as sampling
from typoscope.text.raw.sample import Sample
from typoscope.text.raw.statistics import TEXT_FEATURES, WORD_FEATURES, Statistics


def sentences_of(count, seed=0):
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("abcde"), random.integers(1, 7))) for _ in range(400)]
    return [" ".join(random.choice(words, random.integers(2, 9))) + "." for _ in range(count)]


def text_of(sentences):
    return Sample.of(sentences).text


def spellings(text):
    return ["".join(map(chr, codes)) for codes in np.split(text.codes, text.starts[1:-1])]


def partition(keys):
    firsts = {}
    return [firsts.setdefault(key, number) for number, key in enumerate(keys)]


def test_keys_group_words_by_their_letters():
    text = text_of(sentences_of(150))
    words, keys = spellings(text), Statistics(text).keys
    counts = Counter(words)
    assert partition(keys[0].groups) == partition(words)
    affixes = slice(-1, None), slice(-2, None), slice(-3, None), slice(2), slice(4)
    for key, affix in zip(keys[1:], affixes, strict=True):
        expected = [(word,) if counts[word] >= 5 else word[affix] for word in words]
        assert partition(key.groups) == partition(expected)
        assert key.frequencies.tolist() == [expected.count(affix) for affix in expected]


def test_features_do_not_depend_on_the_alphabet():
    text = text_of(sentences_of(80))
    enciphered = type(text)(5000 - 7 * text.codes, text.starts, text.shapes)
    first, second, tokens = Statistics(text), Statistics(enciphered), np.arange(len(text.shapes))
    assert first.of_words(tokens).shape == (len(tokens), WORD_FEATURES)
    assert first.of_text().shape == (TEXT_FEATURES,)
    np.testing.assert_allclose(first.of_words(tokens), second.of_words(tokens), atol=1e-5)
    np.testing.assert_allclose(first.of_text(), second.of_text(), atol=1e-5)


def test_a_word_has_the_same_features_in_any_window():
    text = text_of(sentences_of(80))
    statistics, window = Statistics(text), np.array([40, 41, 3, 3, 0])
    whole = statistics.of_words(np.arange(len(text.shapes)))
    np.testing.assert_array_equal(statistics.of_words(window), whole[window])


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Élan 42, STRAẞE", ["elan", "00", ",", "strasse", ""]),
        ("e\u0301lan so\u00adft", ["elan", "soft", ""]),
        ("שָׁלוֹם", ["שלום", ""]),
        ("집에", ["\u110c\u1175\u11b8\u110b\u1166", ""]),
    ],
)
def test_spelling_hides_how_a_word_was_typed(written, read):
    assert spellings(text_of([written])) == read


def test_a_sample_keeps_each_sentence_once_as_it_was_written():
    sample = Sample.of(["Ána ran.  Bo sat!", "", "2. bo sat", "Ána ran."])
    assert len(sample.sentences) == 2
    number = sample.sentences.index("Ána ran.")
    spans = sample.spans[sample.starts[number] : sample.starts[number + 1]]
    assert spans.tolist() == [[0, 3], [4, 7], [7, 8]]


@pytest.mark.parametrize("joiner", [None, " ", " Then "])
def test_a_sample_is_bounded(monkeypatch, joiner):
    monkeypatch.setattr(sampling, "MOST_WORDS", 100)
    monkeypatch.setattr(sampling, "MOST_CHARACTERS", 1000)
    sentences = sentences_of(500)
    sample = Sample.of([joiner.join(sentences)] if joiner else sentences)
    assert sample.words == 100
    assert len(sample.text.words) == 100
