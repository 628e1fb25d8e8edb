"""What version 0.1.0 stored still opens, and what it accepted is still accepted."""

import inspect
import json
import tarfile
from pathlib import Path

import mlflow.pyfunc
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import typer
from mlflow import MlflowClient

import typoscope
from typoscope.cli import app
from typoscope.core.corpus import Corpus
from typoscope.jobs.files import load_job
from typoscope.runtime.feature_store import FeatureStore
from typoscope.runtime.workspace import STORED_WORK

ARCHIVE = Path(__file__).with_name("written-by-0.1.0.tar.xz")
with tarfile.open(ARCHIVE) as _archive:
    FACTS = json.load(_archive.extractfile("./facts.json"))
    JOBS = [name for name in _archive.getnames() if name.startswith("./jobs/")]
REGISTERED = [address for address in FACTS["models"] if address.startswith("models:/")]


def unpacked(folder):
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    typoscope.clean(workspace=folder / "workspace")  # Any command points it at its new place.
    return folder


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return unpacked(tmp_path_factory.mktemp("old"))


def assert_predicts_as_it_did(folder, address, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{folder}/workspace/mlflow.db")
    rows, then = (pd.DataFrame(FACTS["models"][address][part]) for part in ("input", "output"))
    now = mlflow.pyfunc.load_model(address).predict(rows)
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    if "labeller" in address:  # It now answers 0.5 for a relation that training never saw.
        now, then = now[now["right"] != 0.5], then[now["right"] != 0.5]
        assert len(now) > 10
    pd.testing.assert_frame_equal(now, then, atol=1e-5)


@pytest.mark.filterwarnings("ignore:.*fill value")
@pytest.mark.parametrize("address", FACTS["models"])
def test_each_kind_of_model_predicts_as_it_did_through_pyfunc(old, address, monkeypatch):
    assert_predicts_as_it_did(old, address, monkeypatch)


@pytest.mark.parametrize("address", ["models:/kinds-hand/1", "models:/labeller-labeller/1"])
def test_predict_takes_a_registered_model(old, address):
    facts = FACTS["models"][address]
    corpus = Corpus.from_tags(facts["input"]["tags"])
    (found,) = typoscope.predict(corpus, model=address, workspace=old / "workspace", subtypes=True)
    then = dict(zip(facts["output"]["relation"], facts["output"]["right"], strict=True))
    assert found.relations["obj"].right == pytest.approx(then["obj"], abs=1e-3)


def test_a_runs_vectors_are_exported_as_they_were(old):
    vectors = typoscope.export("tagger", workspace=old / "workspace")
    np.testing.assert_array_equal(vectors.values, np.float32(FACTS["vectors"]))


@pytest.mark.usefixtures("cluster")
def test_a_feature_store_opens_and_is_brought_up_to_date_with_the_same_counts(old):
    def rows():
        table = pq.read_table(old / "store").drop_columns("fingerprint")
        return table.sort_by("language").to_pylist()

    assert sum(map(len, FeatureStore(old / "store").tables(["language"]))) == 3 + 2
    before = rows()
    typoscope.featurize(treebanks=old / "treebanks", out=old / "store", synthetic=2)
    assert [{name: row[name] for name in before[0]} for row in rows()] == before


@pytest.mark.usefixtures("cluster")
@pytest.mark.filterwarnings("ignore:.*fill value")
def test_a_workspace_takes_a_new_launch_and_a_cleaning_and_keeps_its_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(unpacked(tmp_path))
    client = MlflowClient(f"sqlite:///{tmp_path}/workspace/mlflow.db")
    experiments = [found.experiment_id for found in client.search_experiments()]
    runs = {run.info.run_id for run in client.search_runs(experiments)}
    stored = {piece for part in STORED_WORK for piece in Path("workspace").glob(f"{part}/*")}
    then = json.loads(Path("workspace/results/induction/results.json").read_text())

    now = typoscope.run("induction.yaml").document
    assert now["metrics"]["train_loss"] == pytest.approx(then["metrics"]["train_loss"], abs=1e-6)
    assert now["systems"]["induction"]["model"] == "models:/induction-induction/2"
    assert now.keys() >= then.keys()

    removed = typoscope.clean(remove=True).unneeded
    assert {Path("workspace", path) for path in removed} == stored
    assert runs < {run.info.run_id for run in client.search_runs(experiments)}
    for address in REGISTERED:
        assert_predicts_as_it_did(tmp_path, address, monkeypatch)


@pytest.mark.parametrize("job", JOBS)
def test_its_bundled_jobs_load(old, job):
    assert load_job(old / job).name == Path(job).stem


@pytest.mark.parametrize("name", FACTS["options"])
def test_its_options_remain(name):
    command = typer.main.get_command(app)
    for word in name.split():
        command = command.commands[word]
    flags = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    assert flags >= set(FACTS["options"][name])


@pytest.mark.parametrize("name", FACTS["functions"])
def test_its_functions_keep_their_arguments(name):
    arguments = inspect.signature(getattr(typoscope, name)).parameters
    assert arguments.keys() >= set(FACTS["functions"][name])
