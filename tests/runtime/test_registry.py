"""Whatever has been deleted in MLflow, a rerun gives a live address of its own model."""

import json
import shutil
from pathlib import Path

import mlflow.artifacts
import numpy as np
import pytest
from mlflow import MlflowClient

from typoscope import run
from typoscope.directionality.models import load_model
from typoscope.directionality.recorded import open_model

JOB = """
data: {treebanks: TREEBANKS, synthetic: none}
folds: [[artificial01]]
train: [artificial02, artificial03]
systems: {constant: {model: {kind: constant}}}
"""
NAME = "job-constant"


@pytest.fixture(scope="module")
def finished(cluster, artificial, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "job.yaml").write_text(JOB.replace("TREEBANKS", str(artificial)))
    assert address_after(folder) == f"models:/{NAME}/1"
    return folder


@pytest.fixture
def workspace(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "workspace")
    open_model(f"models:/{NAME}/1", folder)  # which points the copy at its own files
    return folder


@pytest.fixture
def client(workspace):
    return MlflowClient(uri := f"sqlite:///{workspace}/mlflow.db", uri)


def address_after(workspace):
    return run(workspace / "job.yaml", workspace=workspace).document["systems"]["constant"]["model"]


def runs(client, role):
    experiment = client.get_experiment_by_name("job").experiment_id
    return client.search_runs([experiment], f"tags.`typoscope.role` = '{role}'")


def delete_version(client):
    client.delete_model_version(NAME, "1")


def give_its_address_to_another(client):
    client.delete_registered_model(NAME)
    client.create_registered_model(NAME)
    (trial,) = runs(client, "trial")
    client.create_model_version(NAME, f"{trial.info.artifact_uri}/fold-1/model", trial.info.run_id)


def rename_model(client):
    client.rename_registered_model(NAME, "other")


def delete_its_files(client):
    shutil.rmtree(client.get_model_version(NAME, "1").source.removeprefix("file://"))


def delete_run(client):
    client.delete_run(runs(client, "final")[0].info.run_id)
    delete_version(client)


@pytest.mark.parametrize(
    "damage",
    [delete_version, give_its_address_to_another, rename_model, delete_its_files, delete_run],
)
def test_a_rerun_gives_a_live_address_of_the_right_model(workspace, client, damage):
    damage(client)
    address = address_after(workspace)
    np.testing.assert_array_equal(
        open_model(address, workspace).arrays["right"],
        load_model(workspace / "results/job/model").arrays["right"],
    )
    (launch,), (final,) = runs(client, "launch"), runs(client, "final")
    stored = Path(client.download_artifacts(launch.info.run_id, "results.json")).read_text()
    assert json.loads(stored)["systems"]["constant"]["model"] == address
    assert launch.info.status == final.info.status == "FINISHED"
    assert len(client.get_metric_history(launch.info.run_id, "cv_loss")) == 1
    assert address_after(workspace) == address


@pytest.mark.parametrize("collected", [False, True])
def test_no_run_points_at_the_weights_of_a_deleted_trial(workspace, client, tmp_path, collected):
    (deleted,) = runs(client, "trial")
    files = Path(deleted.info.artifact_uri.removeprefix("file://"))
    weights = load_model(files / "fold-1/model").arrays["right"]
    client.delete_run(deleted.info.run_id)
    if collected:
        shutil.rmtree(files)
    address_after(workspace)
    (trial,) = runs(client, "trial")
    folder = mlflow.artifacts.download_artifacts(trial.info.artifact_uri, dst_path=str(tmp_path))
    addresses = [file.read_text().strip() for file in Path(folder).rglob("model-address.txt")]
    assert addresses == ([] if collected else [f"runs:/{trial.info.run_id}/fold-1/model"])
    for address in addresses:
        np.testing.assert_array_equal(open_model(address, workspace).arrays["right"], weights)


def test_an_embedding_job_registers_its_deleted_model_again(cluster, tmp_path):
    def address():
        overrides = ["search=null", "model.training={iterations: 1, examples: 30}"]
        return run("quickstart-embeddings", overrides=overrides, workspace=tmp_path).document[
            "model"
        ]

    _, name, version = address().split("/")
    client = MlflowClient(uri := f"sqlite:///{tmp_path}/mlflow.db", uri)
    client.delete_model_version(name, version)
    again = address()
    (live,) = client.search_model_versions()
    assert again == f"models:/{live.name}/{live.version}"
