"""The stacker, on simulated evidence whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from typoscope.core.softmax import softmax
from typoscope.directionality.metrics import expected_loss
from typoscope.directionality.word_order import PATTERNS, VALUES
from typoscope.prediction.affixes import AffixRegression
from typoscope.prediction.choices import Choice, ChoiceRegression
from typoscope.prediction.job.data import TREEBANKS, Text
from typoscope.prediction.job.findings import TextFindings
from typoscope.prediction.job.tallying import WHOLE, Tallied
from typoscope.prediction.job.validation import fit_stacker, held_out_answers
from typoscope.prediction.labels import LabelRegression
from typoscope.prediction.regression import fit_softmax
from typoscope.prediction.settings import StackerSettings
from typoscope.prediction.stacker import Trees
from typoscope.prediction.tallies import DIRECT, Tally
from typoscope.text.evidence import RELATIONS

SETTINGS = StackerSettings(arcs=(1, 0, 0))
COMMON = [RELATIONS.index(name) for name in ("obj", "obl", "case", "amod", "nsubj")]
OBJ, CASE, AMOD = COMMON[0], COMMON[2], COMMON[3]


def language(number, random):
    """Its objects, obliques and adpositions are in harmony. A third of its arcs point anywhere."""
    head_first, right, shares = random.random() < 0.5, *np.zeros((2, len(RELATIONS)))
    sides = np.array([head_first, head_first, not head_first, random.random() < 0.5, False])
    right[COMMON], shares[COMMON] = abs(sides - random.uniform(0, 0.15, len(sides))), 0.2
    tally = replace(Tally.empty(), words=2000, ordered=True)
    rights = random.binomial(60, right[COMMON] * 2 / 3 + 1 / 6)
    tally.arcs[DIRECT, COMMON] = np.column_stack([60 - rights, rights])
    tally.patterns[DIRECT, PATTERNS.index(("83A", "OV")) :][:2] = tally.arcs[DIRECT, OBJ]
    wals = {"83A": VALUES["83A"][int(head_first)]}
    place = TREEBANKS, f"t{number}", f"l{number}", f"family{number // 2}", number // 2 % 3
    text = Text(*place, None, True, wals, Trees(right, shares), {})
    return Tallied(text, "translation", WHOLE, 300, tally)


@pytest.fixture(scope="module")
def tallied():
    random = np.random.default_rng(0)
    return [language(number, random) for number in range(60)]


def fitted(rows, held_out):
    return fit_stacker("translation", SETTINGS, rows, [row.text for row in rows], held_out)


@pytest.fixture(scope="module")
def stacker(tallied):
    return fitted(tallied, 0)


def test_the_regression_is_scikit_learns_where_there_are_no_offsets():
    random = np.random.default_rng(0)
    inputs, classes, weights = random.normal(size=(80, 4)), np.arange(80) % 3, random.random(80)
    ours = fit_softmax(inputs, np.zeros(3), np.eye(3)[classes] * weights[:, None], np.full(4, 0.5))
    theirs = LogisticRegression(fit_intercept=False, tol=1e-8).fit(inputs, classes, weights)
    assert softmax(inputs @ ours) == pytest.approx(theirs.predict_proba(inputs), abs=1e-3)


def test_the_conditional_logit_is_scikit_learns_for_one_feature_with_two_outcomes():
    random = np.random.default_rng(0)
    signals, context = random.normal(size=(80, 2, 3)), random.normal(size=(80, 2))
    first, weights = signals[:, 0, 0] + random.normal(size=80) > 0, random.random(80)
    choice = Choice(("A", "Other"), signals, context, [True] * 80)
    truths = [{"f": "A" if is_first else "B"} for is_first in first]
    # A shared and an own weight add up, as do a context's two, so each pair has this one penalty.
    settings = StackerSettings(feature_penalty=1.5, context_penalty=1)
    ours = ChoiceRegression.fit(settings, np.zeros(3), {"f": choice}, truths, weights)
    inputs = np.hstack([signals[:, 0] - signals[:, 1], context])
    theirs = LogisticRegression(fit_intercept=False, tol=1e-8).fit(inputs, first, weights)
    chance = ours.label("f", choice, {}, ["A"]).probabilities["A"]
    assert chance == pytest.approx(theirs.predict_proba(inputs)[0, 1], abs=1e-3)
    assert ours.weights["f"] == pytest.approx(theirs.coef_[0, :3], abs=1e-3)


@pytest.mark.parametrize(
    ("counts", "value"), [((80, 20), "OV"), ((20, 80), "VO"), ((55, 45), "No dominant order")]
)
def test_with_nothing_to_learn_from_a_label_follows_the_rule(tallied, counts, value):
    tally = replace(tallied[0].tally, patterns=np.zeros_like(tallied[0].tally.patterns))
    tally.patterns[DIRECT, PATTERNS.index(("83A", "OV")) :][:2] = counts
    settings = StackerSettings(examples=(1, 0, 0))
    assert LabelRegression.fit(settings, [tally], [{}], [1]).labels(tally)["83A"].value == value


def test_affixes_follow_the_rule_until_languages_show_it_to_mislead(tallied):
    counts = {"Strong prefixing": 2, "Strongly suffixing": 40, "Little affixation": 50}
    tally = replace(tallied[0].tally, morphology={"26A": counts})
    for languages, value in ((0, "Little affixation"), (30, "Strongly suffixing")):
        truths = [{}] + [{"26A": value}] * languages
        learnt = AffixRegression.fit(SETTINGS, [tally] * len(truths), truths, [1] * len(truths))
        assert learnt.labels(tally)["26A"].value == value


def test_held_out_answers_undo_the_noise_and_are_covered(tallied):
    texts = [row.text for row in tallied]
    findings = TextFindings(*held_out_answers("translation", SETTINGS, tallied, texts, 0))
    metrics, held_out = findings.metrics(), [row for row in tallied if row.text.fold == 0]
    counted = [
        expected_loss(arcs[:, 1] / arcs.sum(axis=1).clip(1), trees.right, trees.shares)
        for arcs, trees in ((row.tally.arcs[DIRECT], row.text.trees) for row in held_out)
    ]
    assert metrics["translation_loss"] < np.mean(counted) / 4
    assert 0.8 < metrics["translation_coverage"] < 0.98
    assert metrics["translation_wals_accuracy/treebanks"] == 1
    assert set(findings.labels["text"]) == {row.text.name for row in held_out}


@pytest.mark.parametrize("why", ["held out", "unlicensed"])
def test_nothing_of_a_text_that_is_not_for_training_reaches_the_stacker(tallied, stacker, why):
    random, marked = np.random.default_rng(1), {"fold": 0}
    if why == "unlicensed":
        marked = {"fold": 1, "licensed": False}
    others = [language(number, random) for number in range(100, 120)]
    others = [replace(row, text=replace(row.text, **marked)) for row in others]
    assert fitted([*others, *(row for row in tallied if row.text.fold)], 0) == stacker


def test_what_has_no_sign_has_no_label_and_any_side(tallied, stacker):
    tally = tallied[0].tally
    assert list(stacker.labels(tally)) == ["83A"]
    columns = stacker.relations(tally)
    assert np.flatnonzero(columns["attested"]).tolist() == sorted(COMMON)
    absent = ~columns["attested"]
    assert (columns["low"][absent] == 0).all()
    assert (columns["high"][absent] == 1).all()


def test_a_text_in_no_order_says_nothing(tallied, stacker):
    tally = replace(tallied[0].tally, ordered=False)
    assert stacker.labels(tally) == {}
    assert not stacker.relations(tally)["attested"].any()


def test_a_few_examples_that_are_evenly_split_are_no_finding(tallied, stacker):
    tally = replace(tallied[0].tally, patterns=np.zeros_like(tallied[0].tally.patterns))
    tally.patterns[DIRECT, PATTERNS.index(("83A", "OV")) :][:2] = 2
    assert stacker.labels(tally)["83A"].value != "No dominant order"


def test_a_tally_survives_its_table(tallied):
    tally = replace(tallied[0].tally, morphology={"51A": {"Case suffixes": 3.0}})
    again = Tally.from_row(tally.to_row())
    assert (again.arcs == tally.arcs).all()
    assert (again.words, again.morphology) == (tally.words, tally.morphology)
