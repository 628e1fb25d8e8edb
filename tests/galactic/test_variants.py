import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import sentences_of, treebank_of, trees
from typoscope.core.corpus import Treebank
from typoscope.directionality.gold import Directions
from typoscope.galactic.variants import projectivized
from typoscope.galactic.variants.drawing import VariantSource
from typoscope.galactic.variants.settings import VariantSettings

NOTHING = {name: 0 for name in VariantSettings.model_fields if name != "words"} | {"words": 200}
SVO = [("NOUN", 2, "nsubj"), ("VERB", 0, "root"), ("DET", 4, "det"), ("NOUN", 2, "obj")]
SOV = [("NOUN", 4, "nsubj"), ("NOUN", 4, "obj"), ("DET", 2, "det"), ("VERB", 0, "root")]
treebanks = st.lists(st.lists(trees(), min_size=1, max_size=6), min_size=1, max_size=3)


def draw(languages, count=8, **chances):
    treebanks = {str(number): treebank_of(trees) for number, trees in enumerate(languages)}
    source = VariantSource(treebanks, VariantSettings(**chances))
    return source.draw(count, np.random.default_rng(0)), Treebank.joined(list(treebanks.values()))


def orders(variants):
    """Each variant's set of sentences, as relations."""
    spelt = [" ".join(word[2] for word in sentence) for sentence in sentences_of(variants.trees)]
    return [frozenset(spelt[a:b]) for a, b in pairwise(variants.first_sentences)]


@settings(max_examples=25)
@given(treebanks)
def test_with_no_changes_every_sentence_is_a_real_one_crossing_arcs_included(languages):
    variants, _ = draw(languages, **NOTHING)
    real = [sentence for trees in languages for sentence in trees]
    assert all(sentence in real for sentence in sentences_of(variants.trees))


@settings(max_examples=25)
@given(treebanks)
def test_a_variant_is_made_of_whole_trees_whose_words_keep_their_heads(languages):
    variants, real = draw(languages, words=200, dropping=0.6, mirroring=0.6)
    drawn, origins = variants.trees, variants.origins
    for start, end in pairwise(drawn.starts):
        heads = drawn.heads[start:end]
        assert (heads == -1).sum() == 1
        assert ((heads == -1) | ((start <= heads) & (heads < end))).all()
        assert len(set(origins[start:end])) == end - start
    kept = (drawn.heads != -1) & ~drawn.labelled("punct")  # which may be reattached
    np.testing.assert_array_equal(origins[drawn.heads[kept]], real.heads[origins[kept]])


def test_clauses_and_noun_phrases_are_borrowed_separately():
    variants, _ = draw([[SVO] * 300, [SOV] * 300], 60, **NOTHING | {"borrowing": 1})
    assert {next(iter(seen)) for seen in orders(variants) if len(seen) == 1} == {
        *("nsubj root det obj", "nsubj root obj det", "nsubj det obj root", "nsubj obj det root")
    }


def test_mirroring_turns_objects_round_but_not_conjuncts():
    sentence = [*SVO, ("NOUN", 4, "conj")]
    variants, _ = draw([[sentence] * 300], 60, **NOTHING | {"mirroring": 1})
    counted = Directions.count(variants.trees)
    right = dict(zip(counted.relations, counted.right[0], strict=True))
    assert right["conj"] == 1
    assert right["obj"] < 0.2
    assert right["nsubj"] < 0.3


def test_a_comma_turns_round_with_the_clause_that_it_sets_off():
    sentence = [("VERB", 3, "advcl"), ("PUNCT", 3, "punct"), ("VERB", 0, "root")]
    variants, _ = draw([[sentence] * 300], 30, **NOTHING | {"mirroring": 0.5})
    assert set().union(*orders(variants)) == {"advcl punct root", "root punct advcl"}


@pytest.mark.parametrize("edit", ["dropping", "merging", "relabelling", "tag_noise"])
def test_each_edit_changes_what_it_should_and_nothing_else(edit):
    variants, real = draw([[SVO, SOV] * 20], 30, **NOTHING | {edit: 0.9})
    drawn, origins = variants.trees, variants.origins
    changed = {
        "dropping": (drawn.lengths < 4).any(),
        "tags": (drawn.tags != real.tags[origins]).any(),
        "relabelling": (drawn.relations != real.relations[origins]).any(),
    }
    assert {name for name, did in changed.items() if did} == {edit if edit in changed else "tags"}


@settings(max_examples=25)
@given(treebanks, st.integers(1, 12))
def test_the_size_of_the_parts_in_which_treebanks_are_prepared_changes_nothing(languages, size):
    whole, _ = draw(languages, words=200, relabelling=0.5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(projectivized, "PART_WORDS", size)
        parted, _ = draw(languages, words=200, relabelling=0.5)
    assert parted.trees.digest == whole.trees.digest
    np.testing.assert_array_equal(parted.origins, whole.origins)


def test_preparing_treebanks_takes_under_60_bytes_a_word(monkeypatch):
    monkeypatch.setattr(projectivized, "PART_WORDS", 10_000, raising=False)
    small = treebank_of([SVO, SOV] * 1250)
    VariantSource({"compiled": small}, VariantSettings())
    tracemalloc.start()
    try:
        VariantSource({str(number): small for number in range(30)}, VariantSettings())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak / (30 * small.words) < 60
