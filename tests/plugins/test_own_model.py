"""The example, run as a job; and what becomes of the model that it stores."""

import json
import shutil
from pathlib import Path

import mlflow.pyfunc
import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient

import typoscope
from typoscope import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.datasets.artificial import LANGUAGES
from typoscope.directionality.evaluation import evaluate
from typoscope.directionality.models import load_model, save_model
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.directionality.models.registry import MODELS
from typoscope.directionality.recorded import open_model
from typoscope.extend import Corpus
from typoscope.formats.tagged.conllu import read_treebank

EXAMPLE = Path(__file__).parents[2] / "examples/own-model"
TAGS = ["DET NOUN VERB", "VERB ADP NOUN"] * 10


def run(folder, treebanks, workers=0):
    overrides = [
        f"data={{treebanks: {treebanks}, synthetic: 20}}",
        f"folds=[[{', '.join(LANGUAGES[:3])}], [{', '.join(LANGUAGES[3:6])}]]",
        "systems.ridge.search.space={alpha: {grid: [10]}}",
        "systems.constant.final=no",
        "systems.expected-count.final=no",
    ]
    place = {"workspace": folder.parent / "workspace", "workers": workers}
    return typoscope.run(folder / "job.yaml", overrides=overrides, **place)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("own") / "hers")


@pytest.fixture(scope="module")
def results(folder, artificial):
    return run(folder, artificial)


@pytest.fixture
def stored(results, tmp_path, forget):
    """Her model's folder, and what it predicts, in a process that has not met her code."""
    folder = shutil.copytree(str(results.folder / "model"), tmp_path / "model")
    expected = load_model(folder, code="stored").predict([Corpus.from_tags(TAGS)])
    forget()
    return folder, expected


def test_her_model_is_searched_recorded_and_reported(results, folder):
    assert results.metrics["cv_loss"] < results.metrics["constant/cv_loss"]
    digest = results.job.systems["ridge"].model.code_digest
    assert results.document["job"]["systems"]["ridge"]["model"]["code_digest"] == digest
    assert b"my_model.py:Ridge" in (results.folder / "report.html").read()
    assert b"ridge against constant" in (results.folder / "report.html").read()
    client = MlflowClient(f"sqlite:///{folder.parent}/workspace/mlflow.db")
    experiment = client.get_experiment_by_name("own-model").experiment_id
    runs = client.search_runs([experiment], f"params.code_digest = '{digest}'")
    assert {run.data.params["alpha"] for run in runs} == {"1.0", "10.0"}


def test_an_edit_retrains_her_model_alone_and_reaches_rays_workers(
    results, folder, artificial, tmp_path, cluster
):
    def fits():
        found = tmp_path.glob("workspace/**/fit.json")  # MLflow's artifacts hold copies.
        return {file: file.stat().st_mtime_ns for file in found if "artifacts" not in file.parts}

    shutil.copytree(folder.parent, tmp_path, dirs_exist_ok=True)
    before, file = fits(), tmp_path / "hers/my_model.py"
    file.write_text(file.read_text().replace("+ 5)", "+ 500)"))
    edited = run(tmp_path / "hers", artificial, workers=2)
    assert before.items() < fits().items()
    assert len(fits()) - len(before) == 2 * 2 + 1  # two settings on two folds, and the refit
    assert edited.metrics["cv_loss"] != results.metrics["cv_loss"]
    assert edited.metrics["constant/cv_loss"] == results.metrics["constant/cv_loss"]


def test_a_stored_model_runs_no_code_unasked(stored, tmp_path, monkeypatch):
    folder, _ = stored
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    description = json.loads((folder / "model.json").read_text())
    (code,) = description["user_code"].values()
    code["sources"]["my_model.py"] = trap
    (tmp_path / "my_model.py").write_text(trap)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    for kind in ("my_model.py:Ridge", "my_model:Ridge"):
        description["settings"]["kind"] = kind
        (folder / "model.json").write_text(json.dumps(description))
        with pytest.raises(TyposcopeError, match=r"--code my_model.*--code stored"):
            load_model(folder)
    del description["user_code"]
    (folder / "model.json").write_text(json.dumps(description))
    with pytest.raises(TyposcopeError, match="my_model:Ridge, is unknown"):
        load_model(folder)
    assert not (tmp_path / "ran").exists()


def test_naming_the_code_loads_it_and_a_change_is_noticed(stored, example, caplog):
    (folder, expected), file = stored, example / "my_model.py"
    corpora = [Corpus.from_tags(TAGS)]
    np.testing.assert_array_equal(load_model(folder, code=file).predict(corpora), expected)
    assert "has changed" not in caplog.text
    file.write_text(file.read_text().replace(".clip(0, 1)", " * 0"))
    assert not load_model(folder, code=file).predict(corpora).any()
    assert "has changed since the model was trained" in caplog.text
    np.testing.assert_array_equal(load_model(folder, code="stored").predict(corpora), expected)


def test_by_its_address_only_mlflows_own_loader_runs_it_unasked(results, stored, folder):
    address, workspace = results.document["systems"]["ridge"]["model"], folder.parent / "workspace"
    with pytest.raises(TyposcopeError, match="never runs unasked"):
        open_model(address, workspace)
    logged = next(workspace.glob("artifacts/**/models/**/MLmodel")).parent
    sentences = pd.DataFrame({"corpus": "x", "tags": TAGS})
    served = mlflow.pyfunc.load_model(str(logged)).predict(sentences)
    np.testing.assert_array_equal(served["right"], stored[1][0])


def test_a_product_carries_the_code_of_its_expert(example, tmp_path, forget):
    file = example / "my_model.py"
    product = {"kind": "product", "experts": ["hand", "my_model.py:Ridge"]}
    with pytest.raises(TyposcopeError, match="can_be_expert"):
        MODELS.settings(product, example)
    file.write_text(file.read_text().replace("    alpha:", "    can_be_expert = True\n    alpha:"))
    settings = MODELS.settings(product, example)
    vocabulary = Vocabulary(labels="universal", relations=["unk"], shares=[1])
    save_model(settings.model_class()(settings, vocabulary, {}), tmp_path / "model")
    forget()
    with pytest.raises(TyposcopeError, match="never runs unasked"):
        load_model(tmp_path / "model")
    assert fingerprint(load_model(tmp_path / "model", code="stored").settings) == fingerprint(
        settings
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [(".T", "a row for each corpus"), (" + 2", "not a probability")],
)
def test_predictions_that_cannot_be_scored_are_refused(
    stored, example, artificial, change, message
):
    file = example / "my_model.py"
    file.write_text(file.read_text().replace(".clip(0, 1)", f".clip(0, 1){change}"))
    treebank = read_treebank(next(artificial.iterdir()))
    with pytest.raises(TyposcopeError, match=message):
        evaluate(load_model(stored[0], code=file), {"x": treebank})


def test_a_final_model_that_predicts_nan_is_refused(example, artificial):
    file = example / "my_model.py"
    file.write_text(file.read_text().replace(".clip(0, 1)", " * np.nan"))
    overrides = [
        f"data={{treebanks: {artificial}, synthetic: none}}",
        *("folds=[]", "train=[artificial01]", "test=[artificial02]", "comparisons=[]"),
        "systems={ridge: {model: 'my_model.py:Ridge'}}",
    ]
    with pytest.raises(TyposcopeError, match="predicts NaN for artificial01"):
        typoscope.run(example / "job.yaml", overrides=overrides, workspace=example / "w", workers=0)
