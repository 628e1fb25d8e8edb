"""The tests of whether a plain text has any order, on invented languages."""

import math
from collections import Counter

import numpy as np
import pytest

from typoscope.text.raw.permutation import LEAST_DEVIATIONS, _regularity, order_deviations
from typoscope.text.raw.sample import Sample

LATIN, THAI = list("abdegiklmnoprstu"), [chr(code) for code in range(0x0E01, 0x0E23)]


def sentences_of(count, letters, seed=0):
    """Sixteen slots in a fixed order, each with its own words. Every other slot has few."""
    random = np.random.default_rng(seed)
    slots = [
        ["".join(random.choice(letters, random.integers(1, 6))) for _ in range(size)]
        for size in 8 * (300, 4)
    ]
    return [[slot[random.integers(len(slot))] for slot in slots] for _ in range(count)]


def ordered(sentences, space=" "):
    sample = Sample.of([space.join(words) for words in sentences])
    return order_deviations(sample) >= LEAST_DEVIATIONS


def shuffled(sentences):
    random = np.random.default_rng(1)
    return [random.permutation(words).tolist() for words in sentences]


@pytest.mark.parametrize(
    ("count", "letters", "space"),
    [(15, LATIN, " "), (400, LATIN, " "), (100, THAI, " "), (600, THAI, "")],
)
def test_words_in_order_pass_and_shuffled_words_do_not(count, letters, space):
    sentences = sentences_of(count, letters)
    assert ordered(sentences, space)
    assert not ordered(shuffled(sentences), space)


def test_a_full_stop_that_moves_with_its_word_is_no_order():
    sentences = [[*words, f"{last}."] for *words, last in sentences_of(400, list("அஆஇஈஉஊஎஏஐஒஓ"))]
    assert not ordered(shuffled(sentences))


def test_regularity_is_that_of_each_pair_left_out():
    firsts, seconds = np.random.default_rng(0).integers(6, size=(2, 200)).tolist()
    copies, expected = [seconds, seconds[::-1], sorted(seconds)], []
    for copy in copies:
        pairs = list(zip(firsts, copy, strict=True))
        counts = Counter(pairs)
        ratios = [
            (counts[a, b] - 1 + 3) / (firsts.count(a) * copy.count(b) / 200 + 3) for a, b in pairs
        ]
        expected.append(sum(map(math.log, ratios)) / 200)
    np.testing.assert_allclose(_regularity(np.array(3 * [firsts]), np.array(copies)), expected)
