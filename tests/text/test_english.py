"""The shipped analyser, on sentences written for these tests."""

import itertools
import subprocess
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from typoscope.core.corpus import NO_HEAD
from typoscope.core.tags import TAGS
from typoscope.directionality.word_order import count_patterns, word_order
from typoscope.text.analysis import Analysis, Feature
from typoscope.text.english import analyse, is_english, tag_probabilities
from typoscope.text.english.eisner import best_trees
from typoscope.text.english.evaluation import evaluate
from typoscope.text.english.model import shipped_model
from typoscope.text.english.tokens import MAX_SENTENCE_WORDS, tokenise

PIGS = "This man saw two big pigs that slept in the garden of the chief."


def sentences(text):
    tokens = tokenise([text])
    words = [text[start:end] for start, end in tokens.spans]
    return [" ".join(words[a:b]) for a, b in itertools.pairwise(tokens.starts)]


def arcs(text):
    analysis = analyse([text])
    trees, lemmas = analysis.trees, analysis.lemmas
    return {
        (trees.relation_names[relation], lemmas[head], lemma)
        for lemma, head, relation in zip(lemmas, trees.heads, trees.relations, strict=True)
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("I can't, won't and cannot.", "I ca n't , wo n't and can not ."),
        ("“John’s dogs don’t,” we’d say", "“ John ’s dogs do n’t , ” we ’d say"),
        ("the boys' 'big' o'clock O'Dell", "the boys ' ' big ' o'clock O'Dell"),
        ("a well-known non-profit—or not", "a well - known non-profit — or not"),
        ("$1,000.50 (3.5%) at 3:16", "$ 1,000.50 ( 3.5 % ) at 3:16"),
        ("Dr. J. Smith of the U.S. Navy, e.g.", "Dr. J. Smith of the U.S. Navy , e.g."),
        ("see http://a.example/b?c=1, x@a.example", "see http://a.example/b?c=1 , x@a.example"),
        ("\ufeffcafe\u0301\u00a0naïve\tend\r\n", "cafe\u0301 naïve end"),
    ],
)
def test_words_are_cut_as_in_ud(text, words):
    assert sentences(text) == [words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He left. She stayed!", ["He left .", "She stayed !"]),
        ("“Go.” “Why?” he asked.", ["“ Go . ”", "“ Why ? ” he asked ."]),
        ("he went. he came back", ["he went .", "he came back"]),
        ("Figs, etc. are sweet... or not", ["Figs , etc . are sweet ... or not"]),
        ("So did I. Then we left; they did not.", ["So did I .", "Then we left ; they did not ."]),
    ],
)
def test_sentences_are_split(text, expected):
    assert sentences(text) == expected


def test_a_long_sentence_is_cut_at_its_strongest_mark():
    assert np.diff(tokenise(["a " * 70 + "; " + "b , " * 40]).starts).tolist() == [71, 80]


@pytest.mark.parametrize("piece", ["a", "a.", "a'", "1,", "a@", "a-", "www.", "\u0301", ". "])
def test_a_huge_run_of_one_thing_is_cut_in_linear_time(piece):
    assert np.diff(tokenise([piece * 30_000]).starts).max() <= MAX_SENTENCE_WORDS


@pytest.mark.parametrize("text", [PIGS, PIGS.lower().rstrip(".")])
def test_the_relations_of_word_order_are_found(text):
    assert arcs(text) >= {
        ("det", "man", "this"),
        ("nsubj", "see", "man"),
        ("obj", "see", "pig"),
        ("nummod", "pig", "two"),
        ("amod", "pig", "big"),
        ("acl:relcl", "pig", "sleep"),
        ("obl", "sleep", "garden"),
        ("nmod", "garden", "chief"),
        ("case", "chief", "of"),
    }


def test_an_analysis_can_be_counted_like_a_treebank():
    analysis = analyse([PIGS])
    assert word_order(count_patterns(analysis.trees), fewest=1) == {
        "81A": "SVO",
        "82A": "SV",
        "83A": "VO",
        "85A": "Prepositions",
        "86A": "Noun-Genitive",
        "87A": "Adjective-Noun",
        "88A": "Demonstrative-Noun",
        "89A": "Numeral-Noun",
        "90A": "Noun-Relative clause",
    }
    markers = analysis.trees.case_markers
    assert markers[markers != 0].tolist() == [zlib.crc32(b"in"), zlib.crc32(b"of")]


def test_number_tense_and_negation_are_kept():
    analysis = analyse(["The children didn’t come, but she knows."])
    marked = {
        feature: np.array(analysis.forms)[analysis.has(feature)].tolist() for feature in Feature
    }
    assert marked[Feature.PLURAL] == ["children"]
    assert (marked[Feature.PAST], marked[Feature.PRESENT]) == (["did"], ["knows"])
    assert marked[Feature.NEGATIVE] == ["n’t"]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The women were carrying their babies", "the woman be carry their baby"),
        ("They stopped and slew the oxen", "they stop and slay the ox"),
        ("He hath spoken unto thee", "he have speak to you"),
        ("The king loveth and crieth and sitteth", "the king love and cry and sit"),
        ("Thou art kind and thou knowest it", "you be kind and you know it"),
        ("The art of the twentieth forest", "the art of the twentieth forest"),
    ],
)
def test_lemmas_are_modern(text, lemmas):
    assert analyse([text]).lemmas == lemmas.split()


PIECES = st.sampled_from([" ", ". ", "n't", "’s", "“", "thou ", "eth", "The ", "\n", "\ud800"])


@given(st.lists(st.lists(st.text(max_size=8) | PIECES).map("".join), max_size=5))
def test_any_text_gives_trees_over_its_own_characters(segments):
    analysis = analyse(segments)
    trees, sentence = analysis.trees, analysis.trees.sentence_of_word()
    assert len(analysis.forms) == len(analysis.lemmas) == trees.words
    assert all(analysis.forms)
    assert all(analysis.lemmas)
    assert ((analysis.confidence >= 0) & (analysis.confidence <= 1)).all()
    for number, segment in enumerate(segments):
        words = np.flatnonzero(analysis.segment_of_word() == number)
        assert [segment[a:b] for a, b in analysis.spans[words]] == [
            analysis.forms[w] for w in words
        ]
        kept = "".join(analysis.forms[word] for word in words)
        assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, segment))
    roots = trees.heads == NO_HEAD
    assert sentence[roots].tolist() == list(range(trees.sentences))
    assert (roots == trees.labelled("root")).all()
    assert (sentence[trees.heads] == sentence)[~roots].all()
    above = trees.heads
    for _ in range(MAX_SENTENCE_WORDS):
        above = np.append(trees.heads, NO_HEAD)[above]
    assert (above == NO_HEAD).all()


def test_a_segment_is_analysed_alike_in_any_company():
    alone, among = analyse([PIGS]), analyse([PIGS, "", "Thou art here.", "so " * 50] * 100)
    assert among.segments[:4].tolist() == [0, 2, 3, 4]
    assert among.trees.heads[: alone.trees.words].tolist() == alone.trees.heads.tolist()
    assert among.confidence[: alone.trees.words] == pytest.approx(alone.confidence, abs=1e-4)


def projective_trees(length):
    """By brute force. The root is its own head."""
    for heads in itertools.product(range(length), repeat=length):
        ancestors = [[word] for word in range(length)]
        for path in ancestors * length:
            path.append(heads[path[-1]])
        one_root = len({path[-1] for path in ancestors}) == 1
        spans = ((head, sorted((word, head))) for word, head in enumerate(heads))
        if one_root and all(head in ancestors[w] for head, (a, b) in spans for w in range(a, b)):
            yield heads


def test_eisner_finds_the_best_projective_tree():
    lengths = np.repeat([1, 2, 3, 4, 5], 12)
    scores = np.random.default_rng(0).normal(size=(len(lengths), 5, 5)).astype(np.float32)
    trees = {length: np.array(list(projective_trees(length))) for length in range(1, 6)}
    assert [len(found) for found in trees.values()] == [1, 2, 7, 30, 143]
    for table, length, heads in zip(scores, lengths, best_trees(scores, lengths), strict=True):
        best = table[np.arange(length), trees[length]].sum(1).argmax()
        assert heads[:length].tolist() == trees[length][best].tolist()


def test_other_languages_are_told_from_english():
    assert is_english([PIGS, ""])
    assert is_english(["and he saith unto them"])
    assert not is_english(["Dieser Mann sah zwei große Schweine in dem Garten."])
    assert not is_english(["I kite te tangata i nga poaka e rua."])
    assert not is_english(["这个人看见了两头猪。 CNN"])
    assert not is_english(["", "12"])


def test_words_out_of_context_get_their_usual_tags():
    probabilities = tag_probabilities(["dog", "eat", "big", "three", "from", "glorpishly"])
    tags = [TAGS[tag] for tag in probabilities.argmax(1)]
    assert tags == ["NOUN", "VERB", "ADJ", "NUM", "ADP", "ADV"]
    assert probabilities.sum(1) == pytest.approx(1, abs=1e-5)


def test_analysing_loads_no_heavy_library():
    script = "import sys, typoscope.text.english as e; e.analyse(['Hi']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"torch", "numba", "ray", "pandas", "scipy"}.isdisjoint(loaded)


def test_the_shipped_model_is_as_accurate_as_its_card_says(ud2):
    gold = Analysis.from_conllu(*ud2.glob("UD_English-EWT/*-test.conllu*"))
    scores = evaluate(shipped_model(), gold).scores
    assert scores["uas"] > 0.87
    assert scores["las"] > 0.84
    assert scores["words_f1"] > 0.98
    assert scores["calibration_error"] < 0.02
