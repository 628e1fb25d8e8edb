"""The statistics of plain text, against counts made one word at a time."""

from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest

from typoscope.text.raw import sample as sampling
from typoscope.text.raw.graph import NODE_FEATURES, NODES, Graph, nodes_of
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
    affixes = slice(-2, None), slice(2)
    for key, affix in zip(keys[1:], affixes, strict=True):
        expected = [(word,) if counts[word] >= 5 else word[affix] for word in words]
        assert partition(key.groups) == partition(expected)
        assert key.frequencies.tolist() == [expected.count(affix) for affix in expected]


def test_features_do_not_depend_on_the_alphabet():
    text = text_of(sentences_of(80))
    enciphered = type(text)(5000 - 7 * text.codes, text.starts, text.shapes)
    first, second, tokens = Statistics(text), Statistics(enciphered), np.arange(len(text.shapes))
    assert first.of_words(tokens).shape == (len(tokens), WORD_FEATURES)
    assert Graph.of(first, nodes_of(first)).nodes.shape == (NODES, NODE_FEATURES)
    assert first.of_text().shape == (TEXT_FEATURES,)
    np.testing.assert_allclose(first.of_words(tokens), second.of_words(tokens), atol=1e-5)
    np.testing.assert_allclose(first.of_text(), second.of_text(), atol=1e-5)


def test_a_node_holds_a_frequent_word_or_the_words_with_an_affix():
    text = text_of(sentences_of(1500))
    words, (own, endings, beginnings) = spellings(text), nodes_of(Statistics(text))
    counts, held = Counter(words), defaultdict(set)
    for word, *nodes in zip(words, own, endings, beginnings, strict=True):
        for node in nodes:
            held[node].add(word)
    alone = [word for node in set(own) if len(held[node]) == 1 for word in held[node]]
    assert sorted(map(counts.get, alone)) == sorted(counts.values())[-59:]
    for nodes, step in ((endings, -1), (beginnings, 1)):
        # The first two nodes are for frequent words, and for those with no common affix.
        affixed = [node for node in set(nodes) if node > nodes.min() + 1]
        shared = [
            sum(len({word[::step][:size] for word in held[node]}) == 1 for size in (1, 2, 3))
            for node in affixed
        ]
        assert set(shared) == {1, 2, 3}


def test_links_are_surpluses_of_neighbours():
    statistics = Statistics(text_of(sentences_of(40)))
    memberships = nodes_of(statistics).T.tolist()
    links = Graph.of(statistics, np.array(memberships).T).links
    sizes = Counter(node for nodes in memberships for node in nodes)
    for link, offset in zip(links, (1, 2, -1, -2, 0), strict=True):
        met = Counter(
            pair
            for token, nodes in enumerate(memberships)
            for pair in product(nodes, memberships[(token + offset) % len(memberships)])
        )
        expected = [
            (met[a, b] - sizes[a] * sizes[b] / len(memberships)) / (sizes[a] + 3)
            for a, b in product(range(NODES), repeat=2)
        ]
        np.testing.assert_allclose(link.ravel(), expected, atol=1e-5)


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


@pytest.mark.parametrize(("tokens", "count"), [(10_000, 1), (200, 3), (1, 80)])
def test_a_text_parts_between_sentences(tokens, count):
    text = text_of(sentences_of(80))
    parts = [spellings(part) for part in text.parts(tokens)]
    assert len(parts) == count
    assert [word for part in parts for word in part] == spellings(text)
    assert all(part[-2:] == [".", ""] for part in parts)


def test_a_sample_keeps_each_sentence_once_as_it_was_written():
    sample = Sample.of(["Ána ran.  Bo sat!", "", "2. bo sat", "Ána ran."])
    assert len(sample.sentences) == 2
    assert sorted(Sample.of(["Ána ran. Bo sat!"]).ends_segment) == [False, True]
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
