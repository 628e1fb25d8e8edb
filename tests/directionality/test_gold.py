from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import treebank_of, trees
from typoscope import measure
from typoscope.directionality.gold import Directions
from typoscope.directionality.metrics import expected_loss
from typoscope.directionality.word_order import count_patterns, word_order

LABELLERS = {
    "subtypes": lambda head, tag, relation: relation,
    "universal": lambda head, tag, relation: relation.split(":")[0],
    "tag_pairs": lambda head, tag, relation: f"{head}>{tag}",
}


@given(st.lists(trees(), min_size=1, max_size=5), st.sampled_from(list(LABELLERS)))
def test_counts_match_a_loop_over_arcs(sentences, labels):
    totals, rights = Counter(), Counter()
    for sentence in sentences:
        for word, (tag, head, relation) in enumerate(sentence, start=1):
            if head:
                label = LABELLERS[labels](sentence[head - 1][0], tag, relation)
                totals[label] += 1
                rights[label] += word > head
    gold = Directions.count(treebank_of(sentences), labels)
    assert dict(zip(gold.relations, gold.totals[0], strict=True)) == totals
    assert dict(zip(gold.relations, gold.rights[0], strict=True)) == dict(rights)


def test_relations_unseen_in_training_are_pooled():
    gold = Directions(("a", "b", "c"), np.array([[2, 3, 5]]), np.array([[2, 3, 1]])).over(
        ["a", "z"]
    )
    assert gold.relations == ("a", "z", "unk")
    assert gold.right.tolist() == [[1, 0, 0.5]]
    assert gold.shares.tolist() == [[0.2, 0, 0.8]]


def test_the_mean_weighs_a_language_by_the_relations_share_and_not_by_its_size():
    gold = Directions(
        ("a", "b", "c"), np.array([[1, 1, 0], [100, 300, 0]]), np.array([[1, 0, 0], [0] * 3])
    )
    assert gold.mean_right() == pytest.approx([0.5 / 0.75, 0, 0.5])


def test_errors_within_a_tenth_are_free():
    loss = expected_loss(np.array([0.55, 0.1]), np.array([0.5, 0.9]), np.array([0.75, 0.25]))
    assert loss == pytest.approx(0.25 * 0.7)


def test_word_order_counts_nouns_and_needs_twice_the_runner_up():
    sov = [("NOUN", 3, "nsubj"), ("NOUN", 3, "obj"), ("VERB", 0, "root")]
    svo = [("NOUN", 2, "nsubj"), ("VERB", 0, "root"), ("NOUN", 2, "obj")]
    pronouns = [("VERB", 0, "root"), ("PRON", 1, "nsubj"), ("PRON", 1, "obj")]
    assert word_order(count_patterns(treebank_of([sov] * 21 + [svo] * 10 + [pronouns] * 99))) == {
        "81A": "SOV",
        "82A": "SV",
        "83A": "OV",
    }
    assert (
        word_order(count_patterns(treebank_of([sov] * 20 + [svo] * 10)))["81A"]
        == "No dominant order"
    )
    assert word_order(count_patterns(treebank_of([sov] * 3))) == {}


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("UD_Irish-IDT", "VSO VS VO Prepositions Noun-Genitive Noun-Adjective"),
        ("UD_Japanese-GSD", "SOV SV OV Postpositions Genitive-Noun Adjective-Noun"),
        ("UD_Swedish-Talbanken", "SVO SV VO Prepositions Genitive-Noun Adjective-Noun"),
    ],
)
def test_word_order_of_well_known_languages(ud2, folder, expected):
    assert list(measure(ud2 / folder)[0].word_order.values())[:6] == expected.split()


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("UD_Irish-IDT", ["Noun-Demonstrative", "Numeral-Noun", "Noun-Relative clause"]),
        ("UD_Uyghur-UDT", ["Demonstrative-Noun", "Numeral-Noun", "Relative clause-Noun"]),
        ("UD_Japanese-GSD", [None, "Numeral-Noun", "Relative clause-Noun"]),  # It has no PronType.
    ],
)
def test_demonstratives_numerals_and_relative_clauses_are_ordered_as_in_wals(ud2, folder, expected):
    assert list(map(measure(ud2 / folder)[0].word_order.get, ["88A", "89A", "90A"])) == expected


def _phrases(*kinds):
    """CoNLL-U of (copies, head's tag, relation, side, adposition or None) noun phrases."""
    sentences = []
    for copies, head, relation, side, marker in kinds:
        own, other = (3, 1) if side == "after" else (1, 3)
        words = {
            other: ("x", head, 0, "root"),
            own: ("y", "NOUN", other, relation),
            2: (marker, "ADP", own, "case") if marker else ("the", "DET", own, "det"),
        }
        rows = [
            f"{number}\t{form}\t_\t{tag}\t_\t_\t{parent}\t{label}\t_\t_\n"
            for number, (form, tag, parent, label) in sorted(words.items())
        ]
        sentences += ["".join(rows)] * copies
    return "\n".join(sentences)


POSSESSORS = 40, "NOUN", "nmod:poss", "before", None
PLACES = (100, "NOUN", "nmod", "after", "in"), (150, "VERB", "obl", "after", "in")


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        ([POSSESSORS, (200, "NOUN", "nmod", "after", None)], "Noun-Genitive"),
        ([POSSESSORS, (60, "NOUN", "nmod", "after", "of"), *PLACES], "No dominant order"),
        ([POSSESSORS, (90, "NOUN", "nmod", "after", "Of"), *PLACES], "Noun-Genitive"),
        ([POSSESSORS, *PLACES], "Genitive-Noun"),
        ([(40, "NOUN", "nmod", "before", None), *PLACES], "Genitive-Noun"),
    ],
)
def test_genitives_are_possessors_and_phrases_with_the_genitive_adposition(
    tmp_path, kinds, expected
):
    (file := tmp_path / "phrases.conllu").write_text(_phrases(*kinds))
    assert measure(file)[0].word_order["86A"] == expected


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("UD_Norwegian-Nynorsk", "No dominant order"),
        ("UD_English-EWT", "Noun-Genitive"),  # `of` is four times as frequent as 's
        ("UD_German-PUD", "Noun-Genitive"),
        ("UD_Polish-PDB", "Noun-Genitive"),
        ("UD_Finnish-TDT", "Genitive-Noun"),
    ],
)
def test_a_few_labelled_possessors_do_not_outvote_the_other_genitives(ud2, folder, expected):
    assert measure(ud2 / folder)[0].word_order["86A"] == expected
