import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from mlflow import MlflowClient
from scipy.stats import ttest_1samp

from typoscope import TyposcopeError, measure, run
from typoscope.core.corpus import Corpus
from typoscope.datasets.artificial import LANGUAGES, write_artificial_treebanks
from typoscope.directionality.models import load_model
from typoscope.formats.tagged.conllu import read_treebank

A, B, C, D, E, F = LANGUAGES[:6]
JOB = f"""
name: tiny
description: <b>x</b>
data: {{treebanks: TREEBANKS}}
folds: [[{A}, {B}], [{C}], [{D}]]
test: [{E}, {F}]
systems:
  constant: {{model: {{kind: constant}}}}
  hand:
    model:
      kind: hand
      features: {{thresholds: no, truncated: no}}
      network: {{hidden: 16, dropout: 0.1}}
      training: {{epochs: 20, batch_size: 16, learning_rate: 0.005}}
    search:
      space: {{training.learning_rate: {{grid: [0.000001]}}}}
"""


def launch(folder, treebanks, *overrides, workers=0):
    folder.mkdir(exist_ok=True)
    (folder / "job.yaml").write_text(JOB.replace("TREEBANKS", str(treebanks)))
    places = {"workspace": folder, "out": folder / "out"}
    return run(folder / "job.yaml", overrides=overrides, workers=workers, **places)


def recorded(folder):
    client = MlflowClient(f"sqlite:///{folder}/mlflow.db")
    return client.search_runs([client.get_experiment_by_name("tiny").experiment_id])


def by_name(folder):
    return {logged.info.run_name: logged for logged in recorded(folder)}


def artifacts(logged):
    return Path(logged.info.artifact_uri.removeprefix("file://"))


def weights(logged, path=""):
    return (artifacts(logged) / path / "model/artifacts/model/weights.safetensors").read_bytes()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory, artificial):
    folder = tmp_path_factory.mktemp("workspace")
    launch(folder, artificial)
    return folder


@pytest.fixture(scope="module")
def results(workspace):
    return json.loads((workspace / "out/results.json").read_text())


def test_the_search_picks_the_settings_that_learn(results):
    assert results["systems"]["hand"]["settings"]["training"]["learning_rate"] == 0.005
    assert results["metrics"]["cv_loss"] < results["metrics"]["constant/cv_loss"]
    assert results["job"]["test"] == [E, F]
    assert set(results["versions"]["data"]["treebanks"]) == set(LANGUAGES[:6])


def test_the_test_loss_is_equation_one_of_the_stored_model(workspace, results, artificial):
    model, losses = load_model(artifacts(by_name(workspace)["hand-final"]) / "model"), []
    for code in (E, F):
        file = artificial / f"{code}-ud-train.conllu"
        predicted = dict(zip(model.relations, model.predict([read_treebank(file)])[0], strict=True))
        gold = measure(file, subtypes=True)[0].relations
        errors = [max(abs(predicted[name] - arcs.right) - 0.1, 0) for name, arcs in gold.items()]
        losses.append(np.average(errors, weights=[arcs.count for arcs in gold.values()]))
    assert results["metrics"]["test_loss"] == pytest.approx(np.mean(losses), abs=1e-6)


def test_mlflow_has_a_parent_and_children_whose_metrics_line_up(workspace, results):
    runs = by_name(workspace)
    (parent,) = (top for top in runs.values() if "mlflow.parentRunId" not in top.data.tags)
    assert parent.data.metrics == results["metrics"]
    winner = runs["hand-01"].info
    assert parent.data.tags["mlflow.note.content"].endswith(
        f"The best trial is [hand-01](#/experiments/{winner.experiment_id}/runs/{winner.run_id}): "
        f"`cv_loss {results['metrics']['cv_loss']:.4f}, folds 3, learning rate 0.005`"
    )
    assert results["best_trials"] == {"hand-01": winner.run_id}
    assert [name for name in runs if "typoscope.best" in runs[name].data.tags] == ["hand-01"]
    assert parent.info.run_name == "tiny-1"
    assert parent.data.params["job.systems.hand.model.network.hidden"] == "16"
    assert {logged.info.status for logged in runs.values()} == {"FINISHED"}
    assert set(runs) - {parent.info.run_name} == {
        *("constant-01", "hand-01", "hand-02", "constant-final", "hand-final")
    }
    for name in ("constant-01", "hand-01", "hand-02"):
        metrics = runs[name].data.metrics
        assert metrics["cv_loss"] == pytest.approx(
            np.mean([metrics[f"loss/{c}"] for c in (A, B, C, D)])
        )
        assert metrics["fold_loss/2"] == metrics[f"loss/{C}"]
        assert not any("test" in metric for metric in metrics)
        assert all(weights(runs[name], f"fold-{fold}") for fold in (1, 2, 3))
    assert runs["hand-02"].data.params["training.learning_rate"] == "1e-06"
    scoring = {
        n for n, child in runs.items() if child.data.tags.get("typoscope.scores_test") == "True"
    }
    assert scoring == {"constant-final", "hand-final"}
    assert not list((workspace / "artifacts").rglob("*.p[kt]*"))


def test_a_registered_model_says_what_it_is(workspace, results):
    client = MlflowClient(f"sqlite:///{workspace}/mlflow.db")
    version, loss = client.get_model_version("tiny-hand", "1"), results["metrics"]["test_loss"]
    assert float(version.tags["test_loss"]) == pytest.approx(loss, rel=1e-3)
    assert results["systems"]["hand"]["model"] in version.description
    assert "job tiny" in client.get_registered_model("tiny-hand").description


def test_the_report_opens_with_its_finding_and_explains_every_section(workspace, results):
    page = (workspace / "out/report.html").read_text()
    (finding,) = re.findall(r'</h1>\s*<p class="finding">(.*)</p>', page)
    assert f"2 test languages with a mean loss of {results['metrics']['test_loss']:.3f}" in finding
    assert page.count("<h2>") == page.count('<p class="note">') > 5


def test_the_final_model_loads_through_pyfunc_in_a_new_process(workspace, results):
    tags = [["DET", "NOUN", "VERB"], ["NOUN", "ADP", "VERB", "PUNCT"]] * 10
    script = f"""
import typoscope.runtime, mlflow, pandas
mlflow.set_tracking_uri("sqlite:///{workspace}/mlflow.db")
model = mlflow.pyfunc.load_model({results["systems"]["hand"]["model"]!r})
rows = pandas.DataFrame({{"corpus": "x", "tags": {[" ".join(sentence) for sentence in tags]}}})
print(model.predict(rows).to_json())
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    served = pd.DataFrame(json.loads(output))
    model = load_model(artifacts(by_name(workspace)["hand-final"]) / "model")
    assert tuple(served["relation"]) == model.relations
    assert list(served["right"]) == pytest.approx(model.predict([Corpus.from_tags(tags)])[0])


def test_the_report_stands_alone_and_keeps_text_as_text(workspace):
    page = (workspace / "out/report.html").read_text()
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x" not in page
    assert page.count("<img") == page.count('src="data:image/png') > 0


def test_running_again_trains_and_records_nothing(workspace, results, artificial):
    stamps = {file: file.stat().st_mtime_ns for file in workspace.glob("[tf]*/**/fit.json")}
    runs = len(recorded(workspace))
    assert launch(workspace, artificial).document == results
    assert len(recorded(workspace)) == runs
    assert stamps
    assert stamps == {file: file.stat().st_mtime_ns for file in stamps}


def test_every_table_is_written_and_logged(workspace, results):
    table = pd.read_csv(workspace / "out/tables/results.csv", index_col="system")
    assert table["cv_loss"]["hand"] == pytest.approx(results["metrics"]["cv_loss"])
    (parent,) = (top for top in recorded(workspace) if top.info.run_id == results["mlflow_run"])
    written = sorted(file.name for file in (workspace / "out/tables").glob("[!.]*"))
    assert written == sorted(file.name for file in (artifacts(parent) / "tables").iterdir())
    assert len(written) == 2 * (workspace / "out/report.html").read_text().count("<table")


@pytest.mark.ray
def test_ray_gives_what_this_process_gives(results, artificial, tmp_path):
    found = launch(tmp_path, artificial, workers=None)
    assert found.metrics == results["metrics"]
    assert found.to_frame().set_index("system")["cv_loss"]["hand"] == found.metrics["cv_loss"]
    assert repr(found).startswith(f"<JobResults of tiny: cv_loss {found.metrics['cv_loss']:.3f}, ")


def test_seeds_give_means_with_intervals_and_paired_tests(results, artificial, tmp_path):
    found = launch(tmp_path, artificial, "seeds=[0, 1, 2]", "comparisons=[[hand, constant]]")
    runs, hand = by_name(tmp_path), found.document["systems"]["hand"]
    for loss, name in {"cv_loss": "hand-01", "test_loss": "hand-final"}.items():
        logged = [runs[name + seed].data.metrics[loss] for seed in ("", "-seed-1", "-seed-2")]
        assert len(set(logged)) == 3
        assert logged[0] == pytest.approx(results["metrics"][loss])
        assert list(hand[f"{loss}_by_seed"].values()) == pytest.approx(logged)
        expected = (np.mean(logged), *ttest_1samp(logged, 0).confidence_interval())
        ours = [found.metrics[loss + end] for end in ("", "_low", "_high")]
        assert ours == pytest.approx(expected)
        assert np.mean(list(hand[f"{loss}_by_language"].values())) == pytest.approx(ours[0])
    assert found.metrics["constant/cv_loss_low"] == pytest.approx(found.metrics["constant/cv_loss"])
    assert 0 < found.metrics["p_value/hand-vs-constant/cv_loss"] < 1
    assert hand["model"] == "models:/tiny-hand/1"
    kept = (tmp_path / "out/model/weights.safetensors").read_bytes()
    assert kept == weights(runs["hand-final"]) != weights(runs["hand-final-seed-1"])
    assert "cv_loss_high" in (tmp_path / "out/report.html").read_text()
    assert len(pd.read_csv(tmp_path / "out/tables/seeds.csv")) == 6


def test_nothing_of_a_held_out_language_reaches_training(workspace, artificial, tmp_path):
    """With other trees for a language, every model that holds it out is the same to the bit."""
    changed = shutil.copytree(artificial, tmp_path / "treebanks")
    write_artificial_treebanks(changed, names=(C, E), sentences=70, seed=1)
    for file in changed.glob(f"*0[{C[-1]}{E[-1]}]-*"):
        file.write_text(file.read_text().replace("\tamod\t", "\tamod:new\t"))
    launch(tmp_path / "other", changed)
    before, after = by_name(workspace), by_name(tmp_path / "other")
    for name in ("constant-01", "hand-01"):
        assert weights(before[name], "fold-2") == weights(after[name], "fold-2")
        assert weights(before[name], "fold-1") != weights(after[name], "fold-1")

    shutil.copy(artificial / f"{C}-ud-train.conllu", changed)
    launch(tmp_path / "third", changed)
    only_test = by_name(tmp_path / "third")["hand-final"]
    assert weights(only_test) == weights(before["hand-final"])
    assert only_test.data.metrics["test_loss"] != before["hand-final"].data.metrics["test_loss"]


def test_poor_trials_stop_early_and_a_longer_search_reuses_the_rest(artificial, tmp_path):
    def search(*rates):
        space = f"systems.hand.search.space={{training.learning_rate: {{grid: {list(rates)}}}}}"
        return launch(
            tmp_path, artificial, space, "test=[]", "systems.hand.final=no"
        ).findings.systems[-1]

    first = search(0.004, 0.006).trials.sort_values("trial")
    second = search(0.004, 0.006, 1e-7).trials.sort_values("trial")
    assert list(second["seconds"][:3]) == list(first["seconds"])
    assert list(second["folds"]) == [3, 3, 3, 2]
    stopped = by_name(tmp_path)["hand-04-stopped"].data
    assert stopped.tags["typoscope.stopped_early"] == "True"
    assert not {"cv_loss", "train_seconds"} & set(stopped.metrics)
    assert list(search(0.004, 0.006, 1e-7).trials.sort_values("trial")["folds"]) == [3, 3, 3, 2]
    # With no rivals to lose to, the same settings run to the end.
    assert list(search(1e-7).trials["folds"]) == [3, 3]


def test_a_model_that_diverges_is_an_error_and_not_a_result(artificial, tmp_path):
    training = "systems.hand.model.training={optimizer: sgd, learning_rate: 1e12}"
    with pytest.raises(TyposcopeError, match="hand diverged"):
        launch(tmp_path, artificial, training, "systems.hand.search=null")
    assert not (tmp_path / "out/results.json").exists()


def test_a_damaged_shard_is_named_and_then_made_again(artificial, tmp_path):
    launch(tmp_path, artificial, "systems={constant: {model: {kind: constant}}}")
    shard = max(tmp_path.glob("features/*/*.parquet"), key=lambda file: file.stat().st_size)
    content = bytearray(shard.read_bytes())
    content[len(content) // 2] ^= 0xFF
    shard.write_bytes(content)
    with pytest.raises(TyposcopeError, match=f"{shard.name} was damaged"):
        launch(tmp_path, artificial)
    assert launch(tmp_path, artificial).metrics["cv_loss"] > 0


def test_a_copy_of_a_training_language_cannot_be_a_test_language(artificial, tmp_path):
    changed = shutil.copytree(artificial, tmp_path / "treebanks")
    shutil.copy(changed / f"{A}-ud-train.conllu", changed / f"{E}-ud-train.conllu")
    with pytest.raises(TyposcopeError, match=f"{A} and {E} hold the same trees"):
        launch(tmp_path, changed)


def test_a_missing_treebank_stops_the_job_before_anything_is_recorded(artificial, tmp_path):
    with pytest.raises(TyposcopeError, match="has no treebank xx"):
        launch(tmp_path, artificial, "test=[xx]")
    assert not (tmp_path / "mlflow.db").exists()
