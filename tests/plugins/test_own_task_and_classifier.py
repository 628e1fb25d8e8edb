"""A user's embedding task and probe classifier, as the manual writes them."""

import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

import typoscope
from typoscope import TyposcopeError
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.artificial import LANGUAGES, artificial_typology
from typoscope.embeddings.model import EmbeddingModel
from typoscope.jobs.files import load_job
from typoscope.jobs.receipts import Receipt
from typoscope.probing.classifiers import classifier_named
from typoscope.probing.cross_validation import Probe

MANUAL = (Path(__file__).parents[2] / "docs/own-models.md").read_text()
VECTORS = LanguageVectors(LANGUAGES, np.random.default_rng(0).normal(size=(16, 4)).astype("f"))


@pytest.fixture
def folder(tmp_path):
    """The files that the manual shows, each of which starts with its name."""
    for text, name in re.findall(r"^```\w+\n(# (\S+\.\w+)\n.*?)^```", MANUAL, re.M | re.S):
        (tmp_path / name).write_text(text)
    return tmp_path


def accuracy(classifier):
    probe = Probe(artificial_typology(), LANGUAGES, protocol="random", seeds=[0])
    probe.folds = probe.folds[:12]
    return probe.score(VECTORS, classifier).answers["accuracy"].tolist()


def test_her_task_trains_and_its_model_needs_her_code(folder, forget):
    place = {"workspace": folder / "workspace"}
    small = ["model.training.iterations=1", "probe.seeds=1"]
    results = typoscope.run(folder / "my-task.yaml", overrides=small, workers=0, **place)
    assert results.document["job"]["task"]["letters"] == 2
    assert results.document["job"]["probe"]["classifier"]["kind"] == "my_probe.py:Centroid"
    probe = Probe(artificial_typology(), LANGUAGES, protocol="random", seeds=[0])
    theirs = probe.score(typoscope.export(results), NearestCentroid())
    ours = results.findings.kept.probes[-1]["all"]
    assert ours.answers["accuracy"].tolist() == theirs.answers["accuracy"].tolist()
    receipt = Receipt(str(folder / "my-task.yaml"), small, None, str(place["workspace"]), None)
    receipt.issue(lambda: results)
    assert receipt.summaries() is None  # Her task may have read any file, in any way.
    forget()
    with pytest.raises(TyposcopeError, match=r"--code my_task\.py"):
        EmbeddingModel.load(results.folder / "model")
    model = EmbeddingModel.load(results.folder / "model", code=folder / "my_task.py")
    assert (model.task.letters, model.languages) == (2, LANGUAGES)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("task.leters=1", "Did you mean letters"),
        ("data=null", "no data set of its own"),
        ("task=my_probe.py:Centroid", "not a subclass of typoscope.extend.Task"),
        ("probe.classifier.power=high", "power is 'high'"),
        ("probe.classifier=my_task.py:Endings", "it needs fit and predict"),
    ],
)
def test_a_mistake_in_naming_them_has_the_usual_message(folder, override, message):
    with pytest.raises(TyposcopeError, match=message):
        load_job(folder / "my-task.yaml", [override])


def test_an_item_that_no_network_can_read_is_refused(folder):
    with pytest.raises(TyposcopeError, match="has no source or no target"):
        typoscope.run(
            folder / "my-task.yaml", overrides=["task.letters=4"], workspace=folder / "w", workers=0
        )


def test_a_built_in_task_is_still_written_as_its_name():
    assert load_job("quickstart-embeddings").model_dump(mode="json")["task"] == "pos"


def test_every_way_to_give_a_classifier_gives_scikit_learns_answers(folder):
    assert accuracy(KNeighborsClassifier(1)) == accuracy("1nn")
    named = {"kind": "sklearn.neighbors:KNeighborsClassifier", "n_neighbors": "1"}
    assert accuracy(named) == accuracy("1nn")
    assert accuracy(f"{folder}/my_probe.py:Centroid") == accuracy(NearestCentroid())
    assert accuracy(NearestCentroid) != accuracy("1nn")
    assert classifier_named(KNeighborsClassifier(1)).kind == "KNeighborsClassifier(n_neighbors=1)"


def test_a_random_estimator_is_seeded_and_left_unfitted():
    forest = RandomForestClassifier(2)
    assert accuracy(forest) == accuracy(forest)
    assert forest.random_state is None
    assert not hasattr(forest, "estimators_")


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        ("svm", "Choose from 1nn, logistic"),
        (3, "cannot be 3"),
        (LinearRegression(), "not a regressor"),
        (KNeighborsClassifier(99), "failed on 1. languages"),
    ],
)
def test_a_bad_classifier_is_refused(classifier, message):
    with pytest.raises(TyposcopeError, match=message):
        accuracy(classifier)
