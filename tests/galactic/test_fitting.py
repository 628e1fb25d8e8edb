import math

import pytest

from helpers import treebank_of
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.galactic.fitting import FitSettings, fit_ordering, observed_orders
from typoscope.galactic.likelihood import likelihood
from typoscope.galactic.model import OrderingModel, read_orderings
from typoscope.galactic.weights import tabulate

BEFORE = [("ADJ", 2, "amod"), ("NOUN", 0, "root")]
AFTER = [("NOUN", 0, "root"), ("ADJ", 1, "amod")]


def mean_log_probability(model, treebank, kind, *, max_items=7):
    """How well a model predicts a treebank's orders, in nats a node."""
    nodes, observed = observed_orders(treebank, kind, max_items)
    weights = tabulate([(model, 1.0)], nodes.alphabet)
    return float(likelihood(weights, nodes.bags, observed).log_probabilities.mean())


def test_with_little_regularization_the_fit_gives_the_observed_rate():
    settings = FitSettings(l2=0.001, tolerance=1e-10)
    model = fit_ordering(treebank_of([BEFORE] * 80 + [AFTER] * 20), "N", settings)
    rate = math.exp(mean_log_probability(model, treebank_of([BEFORE]), "N"))
    assert rate == pytest.approx(0.8, abs=1e-3)


def test_a_treebank_with_no_verbs_gives_a_model_with_no_preference():
    model = fit_ordering(treebank_of([BEFORE]), "V")
    clause = treebank_of([[("NOUN", 2, "nsubj"), ("VERB", 0, "root")]])
    assert mean_log_probability(model, clause, "V") == pytest.approx(math.log(0.5))


def test_a_model_survives_its_file_whatever_the_relations_are_called(tmp_path):
    odd = [("ADJ", 3, "my_mod"), ("DET", 3, "a b&c"), ("NOUN", 0, "root")]
    model = fit_ordering(treebank_of([odd] * 9), "N")
    model.write(tmp_path / "x@N.orm")
    assert OrderingModel.read(tmp_path / "x@N.orm").features() == model.features()
    assert any(name.startswith("HI") for name in model.features())


@pytest.mark.parametrize(
    "code", ["et", "got", "cu", "el", "eu", "ga", "hu", "id", "la", "ro", "ta"]
)
def test_fitted_models_predict_held_out_orders_better_than_the_released_ones(ud12, released, code):
    train, held_out = (
        read_treebank(*ud12.glob(f"*/{code}-ud-{part}*")) for part in ("train", "test")
    )
    for (_, kind), theirs in read_orderings(released, [(code, "N"), (code, "V")]).items():
        ours = fit_ordering(train, kind)
        for max_items in (6, 7):  # The released models never saw a node of 7.
            scores = [
                mean_log_probability(m, held_out, kind, max_items=max_items) for m in (ours, theirs)
            ]
            assert scores[0] >= scores[1]
