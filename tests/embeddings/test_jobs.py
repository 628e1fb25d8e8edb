import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient

from typoscope import TyposcopeError, export, run
from typoscope.formats.vectors.files import read_vectors
from typoscope.jobs.files import load_job

JOB = "quickstart-embeddings"
SHORT = ["model.training.iterations=3", "model.training.examples=100"]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("embeddings")


@pytest.fixture(scope="module")
def results(workspace):
    return run(JOB, overrides=SHORT, workspace=workspace, workers=0)


@pytest.fixture
def client(workspace, results):
    return MlflowClient(f"sqlite:///{workspace}/mlflow.db")


def runs_of(client):
    found = client.search_runs([client.get_experiment_by_name(JOB).experiment_id])
    return {logged.info.run_name: logged for logged in found}


def test_the_tagger_learns_and_uses_its_embeddings(results):
    assert results.metrics["task_accuracy"] > 0.8
    assert results.metrics["task_accuracy"] > results.metrics["task_accuracy_shuffled"]
    assert json.loads((results.folder / "results.json").read()) == results.document
    assert (results.folder / "report.html").read().count(b"<img") == 4


def test_every_snapshot_is_in_mlflow_with_its_probe(client, results):
    final = runs_of(client)["final"].info.run_id
    history = client.get_metric_history(final, "probe_accuracy/random")
    assert [point.step for point in history] == [0, 1, 2, 3]
    assert history[0].value == pytest.approx(results.metrics["probe/random/start"])
    assert len(client.list_artifacts(final, "embeddings")) == 4
    table = pd.read_parquet(client.download_artifacts(final, "probes/step-3.parquet"))
    assert table.query("setting == 'random'")["accuracy"].mean() == pytest.approx(history[3].value)


def test_the_search_never_sees_the_probe_or_the_test_items(client, results):
    trials = [child.data for name, child in runs_of(client).items() if name.startswith("trial")]
    assert len(trials) == 2
    assert not any(
        "probe" in name or "accuracy" in name for trial in trials for name in trial.metrics
    )
    winner = min(trials, key=lambda trial: trial.metrics["best_validation_loss"])
    chosen = results.document["settings"]["training"]["learning_rate"]
    assert float(winner.params["training.learning_rate"]) == chosen


def test_export_gives_any_snapshot(results, workspace):
    best = export(JOB, step=results.document["best_iteration"], workspace=workspace)
    np.testing.assert_array_equal(
        best.values, read_vectors(results.folder / "languages.vec").values
    )
    assert (export(JOB, step=0, workspace=workspace).values != best.values).all()
    with pytest.raises(TyposcopeError, match="Choose from 0, 1, 2, 3"):
        export(JOB, step=9, workspace=workspace)


def test_the_model_loads_through_pyfunc_in_a_new_process(results, workspace):
    sentence = (workspace / "artificial/artificial01-ud-train.conllu").read_text().split("\n\n")[0]
    words = [line.split("\t") for line in sentence.splitlines()]
    script = f"""
import typoscope.runtime, mlflow, pandas
mlflow.set_tracking_uri("sqlite:///{workspace}/mlflow.db")
rows = pandas.DataFrame({{"language": ["artificial01"], "text": {" ".join(w[1] for w in words)!r}}})
print(mlflow.pyfunc.load_model({results.document["model"]!r}).predict(rows)["output"][0])
"""
    tags = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    assert np.mean([tag == w[3] for tag, w in zip(tags.decode().split(), words, strict=True)]) > 0.5


def test_running_again_changes_nothing(client, results, workspace):
    before = runs_of(client)
    assert run(JOB, overrides=SHORT, workspace=workspace, workers=0).document == results.document
    assert runs_of(client).keys() == before.keys()
    assert len(client.get_metric_history(before["final"].info.run_id, "validation_loss")) == 4


def test_seeds_repeat_the_final_training(client, results, workspace):
    overrides = [*SHORT, "name=seeded", "seeds=[0, 1]"]
    seeded = run(JOB, overrides=overrides, workspace=workspace, workers=0)
    first, second = seeded.document["validation_loss_by_seed"].values()
    assert first == results.metrics["validation_loss"] != second
    assert seeded.metrics["validation_loss"] == pytest.approx((first + second) / 2)
    assert seeded.metrics["task_accuracy_low"] < seeded.metrics["task_accuracy_high"]
    kept = export("seeded", workspace=workspace)
    np.testing.assert_array_equal(kept.values, results.findings.fine_tuned.values)
    assert (export("final-seed-1", workspace=workspace).values != kept.values).any()


def test_a_job_starts_from_a_run_or_a_file_and_probes_only_what_it_covers(
    results, workspace, tmp_path
):
    def start(source):
        overrides = [f"start={source}", "name=next", "search=null", "model.training.iterations=1"]
        return run(JOB, overrides=overrides, workspace=workspace, workers=0).findings

    earlier = export(JOB, workspace=workspace)
    np.testing.assert_array_equal(start(f"run:{JOB}").snapshots[0].values, earlier.values)
    (tmp_path / "some.vec").write_text(earlier.select(earlier.languages[:2]).to_word2vec())
    partial = start(tmp_path / "some.vec")
    assert (len(partial.fine_tuned.languages), partial.snapshots[0].languages) == (
        16,
        earlier.languages[:2],
    )
    (tmp_path / "other.vec").write_text("deu 1 2\nfra 2 1\n")
    with pytest.raises(TyposcopeError, match="has none of the task's languages"):
        start(tmp_path / "other.vec")


@pytest.mark.parametrize(
    ("override", "message"),
    [("task=parsing", "Choose from asjp, g2p"), ("task=lm", "kind language_model")],
)
def test_a_task_and_its_network_must_agree(override, message):
    with pytest.raises(TyposcopeError, match=message):
        load_job(JOB, [override])
