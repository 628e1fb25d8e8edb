import json
from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from helpers import sentences_of, synthesized
from typoscope import TyposcopeError
from typoscope.core.significance import paired_p_value
from typoscope.directionality.evaluation import (
    binary_hits,
    evaluate,
    language_losses,
)
from typoscope.directionality.models import fit_model, load_model, save_model
from typoscope.directionality.models.constant import ConstantSettings
from typoscope.directionality.models.expected_count.settings import ExpectedCountSettings
from typoscope.directionality.models.gru.settings import GruSettings
from typoscope.directionality.models.hand.settings import HandSettings
from typoscope.directionality.models.product.settings import ProductSettings
from typoscope.directionality.models.sentences import PADDING, fresh_sentences
from typoscope.directionality.store import training_data
from typoscope.directionality.store.filling import fill_store
from typoscope.directionality.tagger import retag
from typoscope.formats.storage import Location
from typoscope.formats.tagged.conllu import read_treebank_with_lines
from typoscope.formats.treebanks import find_treebanks
from typoscope.galactic.sources import read_treebanks
from typoscope.galactic.synthesis import prepare_synthesis
from typoscope.runtime.feature_store import FeatureStore

FEW_FEATURES = {"thresholds": False, "truncated": False}
HAND = HandSettings(
    features=FEW_FEATURES, training={"epochs": 8, "batch_size": 16, "learning_rate": 0.002}
)
GRU = GruSettings(sentences=24, training={"epochs": 12, "batch_size": 16, "learning_rate": 0.01})
MODELS = {
    "constant": ConstantSettings(),
    "expected count": ExpectedCountSettings(window=4),
    "hand": HAND,
    "linear": HandSettings(
        features=FEW_FEATURES,
        network={"depth": 0},
        training={"optimizer": "sgd", "learning_rate": 2, "batch_size": 8},
    ),
    "gru": GRU,
    "product": ProductSettings(alpha=0.25, experts=(HAND, GRU)),
}


@pytest.fixture(scope="module")
def load(artificial, cluster, tmp_path_factory):
    folder = Location.of(tmp_path_factory.mktemp("models"))
    options = {"synthetic": "all", "orderings": None, "release_filter": None, "seed": 0}
    treebanks = read_treebanks(find_treebanks(artificial))
    synthesis = prepare_synthesis(cluster, treebanks, fitted=folder / "orderings", **options)
    fill_store(cluster, store := FeatureStore(folder / "store"), synthesis)
    return lambda limit: training_data.load_training_set(
        store, synthesis.galaxy, "subtypes", [40], max_in_memory=limit
    )


@pytest.fixture(scope="module")
def training(load):
    return load(10**6)


@pytest.fixture(scope="module")
def trained(training):
    return {name: fit_model(settings, training) for name, settings in MODELS.items()}


def corpora(training):
    return [treebank.tags_only() for treebank in training.galaxy.treebanks.values()]


@pytest.mark.parametrize("name", ["hand", "linear", "gru", "product"])
def test_a_network_learns_far_more_than_a_constant(trained, training, name):
    constant, ours = (
        language_losses(evaluate(trained[each], training.galaxy.treebanks)).mean()
        for each in ("constant", name)
    )
    assert ours < 0.6 * constant


@pytest.mark.parametrize("name", MODELS)
def test_a_stored_model_predicts_the_same(trained, training, tmp_path, name):
    save_model(trained[name], tmp_path)
    again = load_model(tmp_path).predict(corpora(training))
    np.testing.assert_array_equal(again, trained[name].predict(corpora(training)))


def test_a_model_from_a_later_format_is_refused(trained, tmp_path):
    save_model(trained["constant"], tmp_path)
    (tmp_path / "model.json").write_text(
        json.dumps({"format": "typoscope-directionality-model/99"})
    )
    with pytest.raises(TyposcopeError, match=r"format is .*/99"):
        load_model(tmp_path)


def test_training_starts_from_each_relations_mean(training):
    model = fit_model(
        HandSettings(features=FEW_FEATURES, training={"learning_rate": 1e-12}), training
    )
    assert model.predict(corpora(training))[0] == pytest.approx(
        training.targets.mean_right(), abs=1e-3
    )


def test_a_product_averages_its_experts_scores(trained, training):
    hand, gru, product = (trained[n].predict(corpora(training)) for n in ("hand", "gru", "product"))
    assert product == pytest.approx(expit(0.25 * logit(hand) + 0.75 * logit(gru)))
    assert trained["product"].embed(corpora(training)).shape == (6, 256)
    assert trained["linear"].embed(corpora(training)) is None


@pytest.mark.parametrize("window", [2, 4, None])
def test_expected_counts_follow_equations_two_to_five(training, window):
    def near(sentence):
        pairs = combinations(enumerate(sentence, start=1), 2)
        return [(a, b) for a, b in pairs if window is None or b[0] - a[0] < window]

    first, second, unseen = list(training.galaxy.treebanks)[:3]
    subset = training.only([first, second])
    pairs, links = Counter(), Counter()
    for language, is_real in zip(subset.languages, subset.is_real, strict=True):
        treebank = (
            subset.galaxy.treebanks[str(language)]
            if is_real
            else synthesized(subset.galaxy, language)
        )
        found = [pair for sentence in sentences_of(treebank) for pair in near(sentence)]
        for (i, (a, head_a, relation_a)), (j, (b, head_b, relation_b)) in found:
            pairs[a, b] += 1 / len(found)
            links["right", relation_b, a, b] += (head_b == i) / len(found)
            links["left", relation_a, a, b] += (head_a == j) / len(found)
    treebank, votes = training.galaxy.treebanks[unseen], Counter()
    seen = Counter(
        (a[1][0], b[1][0]) for sentence in sentences_of(treebank) for a, b in near(sentence)
    )
    for (side, relation, a, b), weight in links.items():
        votes[side, relation] += seen[a, b] * weight / pairs[a, b]
    model = fit_model(ExpectedCountSettings(window=window), subset)
    totals = [(votes["right", r], votes["right", r] + votes["left", r]) for r in model.relations]
    assert model.predict([treebank])[0] == pytest.approx([r / n if n else 0.5 for r, n in totals])


@pytest.mark.parametrize("name", ["expected count", "gru"])
def test_models_that_read_sentences_cannot_reach_a_held_out_language(training, name):
    *kept, held_out = training.galaxy.treebanks
    subset = training.only(kept[:2])
    assert len(subset) == 2 + 2 * 3 * 3
    assert (
        {code for code, _ in subset.galaxy.orderings}
        == set(subset.galaxy.treebanks)
        == set(kept[:2])
    )
    without = replace(training, galaxy=training.galaxy.only(kept)).only(kept[:2])
    ours, theirs = (fit_model(MODELS[name], each).arrays for each in (subset, without))
    assert held_out not in without.galaxy.treebanks
    np.testing.assert_equal(ours, theirs)


def test_each_visit_to_a_language_draws_fresh_sentences(training):
    generator = np.random.default_rng(0)
    first, second = (fresh_sentences(training, 10, generator) for _ in range(2))
    assert (first != second).any(axis=(1, 2)).all()
    for member in np.flatnonzero(training.is_real):
        treebank = training.galaxy.treebanks[str(training.languages[member])]
        real = {tuple(tags) for tags in np.split(treebank.tags, treebank.starts[1:-1])}
        assert {tuple(row[row != PADDING][1:-1]) for row in first[member]} <= real


def test_streaming_gives_each_language_its_own_statistics_once(load, training, monkeypatch):
    monkeypatch.setattr(training_data, "_GROUPS_IN_A_CHUNK", 2)
    codes, seen = list(training.galaxy.treebanks)[1:], []
    streamed, held = load(0).only(codes), training.only(codes)
    for batch in streamed.batches(16, np.random.default_rng(0)):
        assert len(batch.statistics[40].counts) <= 2 * 49
        for ours, theirs in zip(batch.statistics[40], held.source.statistics[40], strict=True):
            np.testing.assert_array_equal(ours[batch.rows], theirs[held.rows[batch.members]])
        seen += batch.members.tolist()
    assert sorted(seen) == list(range(len(held))) != seen


def test_the_permutation_test_is_exact_on_few_languages():
    better = pd.Series([0.1, 0.2, 0.3, 0.15, 0.25])
    assert paired_p_value(better, better + np.linspace(0.01, 0.05, 5)) == pytest.approx(2 / 2**5)
    assert paired_p_value(better, better) == 1


def test_binary_accuracy_skips_what_a_language_lacks():
    rows = [("a", "obj", 0.9, 0.51), ("a", "case", 0.1, 0.6), ("b", "obj", 0.2, 0.4)]
    predictions = pd.DataFrame(rows, columns=["language", "relation", "right", "predicted"])
    assert binary_hits(predictions, ["obj", "case"]).mean(axis=1).to_dict() == {"a": 0.5, "b": 1}


def test_the_tagger_tags_only_sentences_that_it_did_not_see(artificial):
    treebank, _ = read_treebank_with_lines(next(artificial.iterdir()))
    retagged, accuracy = retag(treebank, [f"w{tag}" for tag in treebank.tags], sentences=50)
    assert (retagged.sentences, accuracy) == (30, 1)
    # With a different form for every word, only a tagger that had seen them could do well.
    forms = [chr(0x4E00 + word) for word in range(treebank.words)]
    assert retag(treebank, forms, sentences=50)[1] < 0.6
