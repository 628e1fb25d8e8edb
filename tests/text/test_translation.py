import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from artificial_translations import ENGLISH, HEAD_FINAL, analysis, clauses, spelling, translated
from typoscope.core.errors import TyposcopeError
from typoscope.core.tags import TAGS
from typoscope.text.alignment import checks
from typoscope.text.alignment.bitext import Bitext
from typoscope.text.alignment.model import align
from typoscope.text.alignment.order import REGULAR, SIGNIFICANT, nearness, regularity
from typoscope.text.alignment.spelling import by_spelling
from typoscope.text.evidence import RELATIONS
from typoscope.text.translation import translation_evidence
from typoscope.text.words import split_words

ROOTS = clauses(300)
SOURCE = analysis(ROOTS)
TEXTS = translated(ROOTS, HEAD_FINAL)
FINAL_ORDERS = {
    "81A": "SOV", "82A": "SV", "83A": "OV", "85A": "Postpositions", "86A": "Genitive-Noun",
    "87A": "Adjective-Noun", "88A": "Demonstrative-Noun", "89A": "Numeral-Noun",
    "90A": "Relative clause-Noun", "143A": "VNeg",
}  # fmt: skip
orders = st.permutations(ENGLISH).map(tuple)
quick = settings(max_examples=5, deadline=None, derandomize=True)


def evidence_of(texts, source=SOURCE):
    return translation_evidence(texts, source, source.texts)


def dominant(evidence):
    return {
        feature: examples.values[examples.counts.argmax()]
        for feature, examples in evidence.examples.items()
        if examples.counts.max() > 0.75 * examples.counts.sum() and feature not in ("26A", "51A")
    }


def rightward(evidence):
    arcs = evidence.arcs
    return {
        RELATIONS[relation]: np.average(arcs.right[kept], weights=arcs.weights[kept])
        for relation in np.unique(arcs.relations)
        if (kept := arcs.relations == relation).any()
    }


def test_the_orders_of_a_head_final_language_are_found():
    evidence = evidence_of(TEXTS)
    assert evidence.ordered
    assert dominant(evidence) == FINAL_ORDERS


@quick
@given(orders)
def test_every_relation_is_found_on_its_side(order):
    found = rightward(evidence_of(translated(ROOTS, order)))
    for relation in set(order) - {"head"}:
        expected = order.index(relation) > order.index("head")
        assert found[relation.partition(":")[0]] == pytest.approx(float(expected), abs=0.1)


@quick
@given(orders)
def test_reversing_the_words_reverses_every_arc(order):
    texts = translated(ROOTS, order)
    arcs = evidence_of(texts).arcs
    mirrored = evidence_of([" ".join(text.split()[::-1]) for text in texts]).arcs
    np.testing.assert_allclose(mirrored.weights, arcs.weights, atol=1e-5)
    np.testing.assert_allclose(mirrored.right, 1 - arcs.right, atol=1e-5)


@quick
@given(orders)
def test_the_sources_own_order_changes_nothing(order):
    found = rightward(evidence_of(TEXTS, analysis(ROOTS, order)))
    assert found == pytest.approx(rightward(evidence_of(TEXTS)), abs=1e-4)


def test_two_orders_are_found_in_their_proportions():
    texts = translated(ROOTS[:120], ENGLISH) + TEXTS[120:]
    assert rightward(evidence_of(texts))["obj"] == pytest.approx(0.4, abs=0.1)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("texts", [TEXTS, SOURCE.texts], ids=["translated", "the source itself"])
def test_shuffled_words_show_no_order(texts, seed):
    rng = random.Random(seed)
    shuffled = [" ".join(rng.sample(words, len(words))) for words in map(str.split, texts)]
    assert not evidence_of(shuffled).ordered


def test_cutting_shuffled_text_into_clauses_does_not_make_arcs_seem_short():
    rng = random.Random(0)
    shuffled = [" ".join(rng.sample(words, len(words))) for words in map(str.split, TEXTS)]
    texts = [" ; ".join(shuffled[first : first + 6]) for first in range(0, 300, 6)]
    bitext = Bitext.of(analysis(ROOTS, per_segment=6), split_words(texts))
    assert bitext.passages > 2 * len(texts)
    assert abs(nearness(bitext, align(bitext).lexical)) < SIGNIFICANT


def regularity_of(texts, source):
    bitext = Bitext.of(source, split_words(texts))
    return regularity(bitext, align(bitext).lexical)


def test_a_text_too_short_for_many_links_still_shows_its_order():
    assert regularity_of(TEXTS[:25], analysis(ROOTS[:25])) > REGULAR


@pytest.mark.parametrize("per_segment", [1, 3])
def test_capitals_and_stops_that_move_with_their_words_are_no_regularity(per_segment):
    """Short sentences, in which a stop that lands inside would otherwise choose what is tested."""
    rng, source = random.Random(0), analysis(ROOTS[:150], per_segment=per_segment)
    sentences = [f"{' '.join(text.split()[-2:]).capitalize()}." for text in TEXTS[:150]]
    sentences = [f"{spelling('x')}/{spelling('y')} {text}" for text in sentences[:50]] + sentences[
        50:
    ]
    texts = [" ".join(sentences[n : n + per_segment]) for n in range(0, 150, per_segment)]
    found = [
        regularity_of([" ".join(rng.sample(w, len(w))) for w in map(str.split, texts)], source)
        for _ in range(10)
    ]
    assert abs(np.mean(found)) < 1
    assert max(found) < REGULAR


@pytest.mark.parametrize(
    ("texts", "value"),
    [
        (TEXTS, "Strongly suffixing"),
        ([text[::-1] for text in TEXTS], "Strong prefixing"),
        (translated(ROOTS, HEAD_FINAL, inflected=False), "Little affixation"),
    ],
    ids=["suffixes", "prefixes", "neither"],
)
def test_the_forms_of_a_lemma_show_where_it_is_inflected(texts, value):
    examples = evidence_of(texts).examples["26A"]
    assert examples.counts[examples.values.index(value)] > 0.7 * examples.counts.sum()


def test_adpositions_that_are_words_show_no_case():
    cases = evidence_of(translated(ROOTS, HEAD_FINAL, inflected=False)).examples["51A"]
    assert cases.values[cases.counts.argmax()] == "No case affixes or adpositional clitics"


@pytest.mark.parametrize("order", [ENGLISH, ENGLISH[::-1]])
def test_words_that_occur_once_are_linked_by_where_they_stand(order):
    roots = clauses(100)
    nodes = (node for root in roots for node in root.in_order(order))
    for number, node in enumerate(node for node in nodes if node.tag == "ADJ"):
        node.lemma = f"{number}adj"
    examples = evidence_of(translated(roots, order), analysis(roots)).examples["87A"]
    assert examples.counts[int(order != ENGLISH)] > max(5, 0.9 * examples.counts.sum())


def test_examples_point_at_the_words():
    examples = evidence_of(TEXTS).examples["87A"]
    adjectives = {spelling(f"{number}adj") for number in range(10)}
    for best in np.argsort(-examples.weights)[:20]:
        text, (adjective, noun) = TEXTS[examples.sentences[best]], examples.spans[best]
        assert text[slice(*adjective)] in adjectives
        assert adjective[1] + 1 == noun[0]


def test_tags_are_projected():
    tags = [TAGS[tag] for tag in evidence_of(TEXTS).tags.tags]
    expected = [node.tag for root in ROOTS for node in root.in_order(HEAD_FINAL)]
    assert np.mean(np.array(tags) == expected) > 0.95


def test_paragraphs_are_cut_into_their_sentences():
    sentences = [f"{text.capitalize()}." for text in TEXTS]
    texts = [" ".join(sentences[first : first + 6]) for first in range(0, 300, 6)]
    assert dominant(evidence_of(texts, analysis(ROOTS, per_segment=6))) == FINAL_ORDERS


def test_a_script_without_spaces():
    lemmas = sorted(set(SOURCE.lemmas))
    signs = {lemma: chr(0x4E00 + 2 * n) + chr(0x4E01 + 2 * n) for n, lemma in enumerate(lemmas)}
    texts = ["".join(signs[node.lemma] for node in root.in_order(HEAD_FINAL)) for root in ROOTS]
    assert dominant(evidence_of(texts)) == FINAL_ORDERS


def test_adpositions_and_negation_may_be_suffixes():
    bound = "|".join(map(spelling, ["0adp", "1adp", "2adp", "0part"]))
    texts = [
        re.sub(rf" (?=({bound})\b)", "", text)
        for text in translated(ROOTS, HEAD_FINAL, inflected=False)
    ]
    evidence = evidence_of(texts)
    found, cases = dominant(evidence), evidence.examples["51A"]
    assert cases.values[cases.counts.argmax()] == "Case suffixes"
    assert found == FINAL_ORDERS | {"143A": "[V-Neg]"}


def test_a_negative_is_found_inside_other_suffixes():
    rng, negator = random.Random(0), spelling("0part")
    texts = translated(ROOTS, HEAD_FINAL, inflected=False)
    texts = [text.replace(f" {negator}", negator) for text in texts]
    texts = [text + "".join(rng.choices("aeiouxyq", k=4)) for text in texts]
    examples = evidence_of(texts).examples["143A"]
    assert examples.counts[examples.values.index("[V-Neg]")] > max(5, 0.8 * examples.counts.sum())


def test_names_are_known_across_scripts():
    roots = clauses(30)
    for root in roots[:10]:
        root.lemma = "damascus"
    texts = ["он в Дамаске"] * 10 + ["он шёл туда"] * 20
    bitext = Bitext.of(analysis(roots), split_words(texts))
    found, words = by_spelling(bitext), bitext.target
    pairs = {
        (bitext.source.lemmas[source], words.vocabulary[words.types[target]])
        for source, target in zip(found.source, found.target, strict=True)
    }
    assert pairs == {("damascus", "дамаске")}


def test_blank_segments_are_passed_over():
    texts = ["" if number % 7 == 0 else text for number, text in enumerate(TEXTS)]
    evidence = evidence_of(texts)
    assert dominant(evidence) == FINAL_ORDERS
    assert (evidence.arcs.sentences % 7).all()


def test_a_missing_line_is_placed():
    with pytest.raises(TyposcopeError, match=r"out of step from about segment 1(7\d|8\d).*1 later"):
        evidence_of([*TEXTS[:180], *TEXTS[181:], TEXTS[0]])


def test_lengths_that_fit_other_lines_are_overruled_by_the_words():
    """As where elicited sentences come in paradigms, or their translations end in citations."""
    lengths = [len(text) for text in SOURCE.texts[3:] + SOURCE.texts[:3]]
    texts = [f"{text} {'.' * n * n}" for text, n in zip(TEXTS, lengths, strict=True)]
    assert checks._suspects(*map(checks._lengths, (texts, SOURCE.texts)))
    assert dominant(evidence_of(texts)) == FINAL_ORDERS


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (translated(clauses(300, seed=1), HEAD_FINAL), "not seem to be translations"),
        (TEXTS[:150] + translated(clauses(150, seed=1), HEAD_FINAL), r"about segment 1[45]\d"),
        ([text.upper() for text in SOURCE.texts], "identical in 300 of 300"),
        (TEXTS[:299], "299 segments and the translation 300"),
        (TEXTS[:5] + [""] * 295, "Only 5 segments"),
        (["..."] * 300, "No segment has words"),
        (["a"] * 300, "not seem to be translations"),
        ([f"{text} " * 80 for text in TEXTS], "the limit is 400"),
    ],
    ids=["unrelated", "half", "identical", "uneven", "few", "marks", "constant", "long"],
)
def test_what_is_no_translation_is_refused(texts, message):
    with pytest.raises(TyposcopeError, match=message):
        evidence_of(texts)
