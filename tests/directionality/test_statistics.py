import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import oracles
from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAGS
from typoscope.directionality.statistics.feature_set import FeatureSet
from typoscope.directionality.statistics.features import expand
from typoscope.directionality.statistics.windows import (
    COUNT_TABLES,
    FRACTION_TABLES,
    window_statistics,
)

tags = st.sampled_from(["NOUN", "VERB", "ADP", "X"]) | st.sampled_from(TAGS)
sentences = st.integers(1, 45).flatmap(lambda n: st.lists(tags, min_size=n, max_size=n))
corpora = st.lists(sentences | st.lists(tags, min_size=1, max_size=4), min_size=1, max_size=5)

MEASURES = {
    "count": lambda copies, size: copies,
    "once": lambda copies, size: copies >= 1,
    "twice": lambda copies, size: copies >= 2,
    "fraction": lambda copies, size: copies / size,
}


def literal_table(corpus, name):
    side, width, *kind = ("right_1_count" if name == "bigrams" else name).split("_")
    table = np.zeros((18, 18))
    width = int(width) if side == "right" else -int(width)
    for anchor, window in oracles.windows(corpus, width, "truncated" in kind):
        for tag, copies in Counter(window).items():
            cell = oracles.SYMBOLS.index(anchor), oracles.SYMBOLS.index(tag)
            table[cell] += MEASURES[kind[-1]](copies, len(window))
    if name == "bigrams":
        table[-1, -1] = 0  # No bigram starts at the closing boundary.
    return table


def check_statistics(corpus, max_length):
    counts, fractions = window_statistics(Corpus.from_tags(corpus), max_length=max_length)
    kept = [sentence for sentence in corpus if len(sentence) <= max_length]
    for name, table in zip(COUNT_TABLES, counts[0], strict=True):
        np.testing.assert_array_equal(table, literal_table(kept, name), name)
    for name, table in zip(FRACTION_TABLES, fractions[0], strict=True):
        np.testing.assert_allclose(table, literal_table(kept, name), rtol=1e-5, err_msg=name)


@given(corpora, st.sampled_from([10, 40]))
def test_statistics_equal_a_literal_reading(corpus, max_length):
    check_statistics(corpus, max_length)


def test_sums_that_pass_sixteen_bits_and_sentences_wider_than_any_window():
    generator = random.Random(0)
    corpus = [generator.choices(["NOUN", "VERB"], [30, 1], k=k) for k in [250] * 6 + [1] * 700]
    check_statistics(corpus, 300)


feature_sets = st.builds(
    FeatureSet,
    classes=st.lists(
        st.sampled_from(["prevalence", "conditional", "joint", "pmi", "asymmetry"]), min_size=1
    ),
    thresholds=st.booleans(),
    truncated=st.booleans(),
    lengths=st.sampled_from([(40,), (10,), (10, 40)]),
    smoothing=st.sampled_from([0.1, 1.0, 7.0]),
)


@settings(max_examples=30)
@given(corpora, feature_sets | st.just(FeatureSet()))
def test_features_equal_a_literal_reading(corpus, features):
    both = Corpus.from_tags([["X"]]), Corpus.from_tags(corpus)
    statistics = {n: window_statistics(*both, max_length=n) for n in features.lengths}
    (actual,) = expand(features, statistics, np.array([1]))
    np.testing.assert_allclose(actual, oracles.hand_features(corpus, features), atol=1e-5)


def test_the_default_features_are_the_papers():
    assert FeatureSet().size == 48 * 3 * 18 * 18


def test_a_length_that_is_not_stored_is_refused():
    with pytest.raises(ValueError, match="10 or 40"):
        FeatureSet(lengths=(20,))
