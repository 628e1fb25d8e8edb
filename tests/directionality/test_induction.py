import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oracles import has_crossing_arcs
from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAG_INDEX, TAGS
from typoscope.directionality.models.induction.biases import (
    counts_under_rules,
    rule_share,
    stop_estimates,
)
from typoscope.directionality.models.induction.dmv import (
    GO,
    LEFT,
    RIGHT,
    STOP,
    Grammar,
    expected_counts,
)
from typoscope.directionality.models.induction.model import induce
from typoscope.directionality.models.induction.settings import InductionSettings
from typoscope.formats.tagged.conllu import read_treebank

SHAPES = ((17,), (2, 17, 17), (2, 17, 2, 2))


def random_grammar(seed):
    generator = np.random.default_rng(seed)
    return Grammar(*(generator.random(shape) for shape in SHAPES)).normalized(0.01)


def projective_trees(size):
    """Heads count from 1, with 0 for the root."""
    for heads in product(range(size + 1), repeat=size):
        ancestors = list(heads)
        for _ in range(size):
            ancestors = [heads[word - 1] if word else 0 for word in ancestors]
        if heads.count(0) == 1 and not any(ancestors):
            # An arc from beyond the end to the root crosses any arc that covers the root.
            arcs = [(None, head or size + 1, None) for head in heads]
            if not has_crossing_arcs(arcs):
                yield heads


def decisions(tags, heads):
    """The story of how the model generates a tree."""
    counts = Grammar(*(np.zeros(shape) for shape in SHAPES))
    counts.root[tags[heads.index(0)]] += 1
    for head, side in product(range(len(tags)), (LEFT, RIGHT)):
        dependents = [d for d, h in enumerate(heads) if h == head + 1 and (d > head) == side]
        for number, dependent in enumerate(dependents):
            counts.decide[side, tags[head], int(number > 0), GO] += 1
            counts.attach[side, tags[head], tags[dependent]] += 1
        counts.decide[side, tags[head], int(bool(dependents)), STOP] += 1
    return counts


@settings(max_examples=20)
@given(
    st.lists(st.lists(st.sampled_from(TAGS[:3]), min_size=1, max_size=5), min_size=1, max_size=3),
    st.integers(0, 99),
)
def test_inside_outside_matches_enumeration(sentences, seed):
    grammar, log_weight = random_grammar(seed), 0
    expected = [np.zeros(shape) for shape in SHAPES]
    for sentence in sentences:
        tags = [TAG_INDEX[tag] for tag in sentence]
        stories = [decisions(tags, heads) for heads in projective_trees(len(tags))]
        weights = [
            math.prod((p**n).prod() for p, n in zip(grammar, s, strict=True)) for s in stories
        ]
        log_weight += math.log(sum(weights))
        for story, weight in zip(stories, weights, strict=True):
            for total, table in zip(expected, story, strict=True):
                total += weight / sum(weights) * table
    corpus = Corpus.from_tags([*sentences, ["X"] * 6])
    counts, actual = expected_counts(grammar, corpus.tags, corpus.starts, 5)
    assert actual == pytest.approx(log_weight)
    for table, total in zip(counts, expected, strict=True):
        np.testing.assert_allclose(table, total, atol=1e-10)


@pytest.fixture(scope="module")
def corpus(artificial):
    return read_treebank(sorted(artificial.iterdir())[0]).tags_only()


@pytest.mark.parametrize("start", [0.0, 7.0])
def test_the_rules_get_the_least_bonus_that_meets_the_share(corpus, start):
    counts, bonus = counts_under_rules(random_grammar(0), corpus, 15, 0.8, start)
    assert rule_share(counts) == pytest.approx(0.8, abs=0.005)
    assert bonus > 0
    assert counts_under_rules(random_grammar(0), corpus, 15, 0.01, start)[1] == 0


def test_a_tag_that_can_be_deleted_is_expected_to_stop():
    plain = ["PRON", "VERB", "NOUN"]
    stops = stop_estimates(Corpus.from_tags([plain, ["PRON", "VERB", "ADJ", "NOUN"]] * 20))
    assert (stops[:, TAG_INDEX["ADJ"]] > 0.9).all()
    assert (stops[:, TAG_INDEX["VERB"]] < stops[:, TAG_INDEX["ADJ"]] - 0.3).all()


@pytest.mark.parametrize("bias", ["rules", "reducibility"])
def test_induction_gives_every_word_one_head_and_punctuation_no_dependents(corpus, bias):
    counts = induce(corpus, InductionSettings(bias=bias, iterations=5))
    short = corpus.lengths[corpus.lengths <= 40]
    assert counts.root.sum() + counts.attach.sum() == pytest.approx(short.sum())
    assert counts.attach[:, TAG_INDEX["PUNCT"]].sum() < 0.01 * short.sum()
