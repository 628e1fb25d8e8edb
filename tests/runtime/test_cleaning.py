"""`clean` removes what no recorded run needs, and nothing else."""

import json
import shutil
from pathlib import Path

import pytest
from mlflow import MlflowClient
from typer.testing import CliRunner

from typoscope import TyposcopeError, clean, run
from typoscope.cli import app
from typoscope.formats.storage import Location
from typoscope.runtime import lease, usage
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.workspace import STORED_WORK

JOB = """
data: {treebanks: TREEBANKS, synthetic: 2}
folds: [[artificial01], [artificial02]]
systems: {constant: {model: {kind: constant}}}
"""
# The launches, in order. The second reuses the first's fits, and the third shares none.
LAUNCHES = {"first": [], "twin": [], "other": ["seed=1"]}


def launch(workspace, name):
    overrides = [f"name={name}", *LAUNCHES[name]]
    return run(workspace / "job.yaml", overrides=overrides, workspace=workspace)


@pytest.fixture(scope="module")
def finished(cluster, artificial, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    (folder / "job.yaml").write_text(JOB.replace("TREEBANKS", str(artificial)))
    for name in LAUNCHES:
        launch(folder, name)
    return folder


@pytest.fixture
def workspace(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "workspace")
    clean(workspace=folder)  # which points the copy at its own files
    return folder


def files(folder):
    return {file: file.stat().st_size for file in folder.rglob("*") if file.is_file()}


def pieces(workspace):
    return {piece for part in STORED_WORK for piece in workspace.glob(f"{part}/*")}


def client(workspace):
    return MlflowClient(uri := f"sqlite:///{workspace}/mlflow.db", uri)


def delete_runs(workspace, job):
    tracking = client(workspace)
    found = tracking.search_runs([tracking.get_experiment_by_name(job).experiment_id])
    for deleted in found:
        tracking.delete_run(deleted.info.run_id)
    return {deleted.data.tags["typoscope.role"]: deleted.info.run_id for deleted in found}


def test_the_parts_add_up_and_live_runs_need_all_of_their_work(workspace):
    before = files(workspace)
    found = clean(workspace=workspace, remove=True)
    assert found.unneeded == []
    assert files(workspace) == before
    sizes = dict(zip(found.to_frame()["name"], found.to_frame()["size"], strict=True))
    assert sizes["trials"] == sum(files(workspace / "trials").values())
    assert sum(part.size for part in clean(workspace=workspace).parts) == sum(before.values())


def test_it_says_what_it_would_remove_and_removes_only_that_when_told(workspace, monkeypatch):
    runs, before = delete_runs(workspace, "other"), files(workspace)
    plan = json.loads(
        CliRunner().invoke(app, ["clean", f"--workspace={workspace}", "--json"]).stdout
    )
    assert (files(workspace), plan["removed"]) == (before, False)
    assert {path.partition("/")[0] for path in plan["unneeded"]} == {
        *("features", "trials", "finals", "usage", "artifacts")
    }
    assert clean(workspace=workspace, remove=True).unneeded == plan["unneeded"]
    gone = before.keys() - files(workspace).keys()
    planned = [workspace / path for path in plan["unneeded"]]
    assert gone == {file for file in before if any(map(file.is_relative_to, planned))}
    assert sum(before[file] for file in gone) == sum(part["unneeded"] for part in plan["parts"])
    # A registered model keeps the run that it came from.
    assert [role for role, id in runs.items() if files(workspace / "artifacts/other" / id)] == [
        "final"
    ]
    assert clean(workspace=workspace).unneeded == []
    with monkeypatch.context() as patch:
        patch.setattr(Cluster, "share", lambda *_: pytest.fail("something was trained again"))
        launch(workspace, "first")
    assert launch(workspace, "other").metrics["cv_loss"] > 0


def test_the_weights_in_a_deleted_run_stay_while_a_live_run_points_to_them(workspace):
    runs, before = delete_runs(workspace, "first"), pieces(workspace)
    unneeded = clean(workspace=workspace).unneeded
    assert f"artifacts/first/{runs['launch']}/artifacts" in unneeded
    assert not any(runs["trial"] in path for path in unneeded)
    assert not any(path.startswith(("trials", "finals")) for path in unneeded)
    assert pieces(workspace) == before


def test_a_deleted_experiment_is_spared_while_a_live_run_points_into_it(workspace):
    client(workspace).delete_experiment(
        client(workspace).get_experiment_by_name("first").experiment_id
    )
    delete_runs(workspace, "other")
    before = files(workspace / "artifacts")
    clean(workspace=workspace, remove=True)
    assert files(workspace / "artifacts") == before


def test_the_work_of_other_code_goes_but_no_file_of_the_users(workspace, tmp_path, monkeypatch):
    with_note, with_link, *_ = sorted(workspace.glob("finals/*"))
    (outside := tmp_path / "outside").mkdir()
    (with_link / "model/link").symlink_to(outside)
    (linked := workspace / "trials" / ("a" * 24)).symlink_to(outside)
    hers = [outside / "fit.json", with_note / "notes.json", workspace / "features/mine/fit.json"]
    for file in hers:
        file.parent.mkdir(exist_ok=True)
        file.write_text("hers")
    monkeypatch.setattr(usage, "source_digest", lambda: "edited")
    clean(workspace=workspace, remove=True)
    assert pieces(workspace) == {with_note, with_link, linked, workspace / "features/mine"}
    assert all(file.exists() for file in [*hers, with_note / "fit.json"])


def test_the_work_of_runs_that_another_store_holds_stays(workspace, monkeypatch):
    shutil.copy(workspace / "mlflow.db", other := workspace.with_name("other.db"))
    delete_runs(workspace, "other")
    shutil.move(workspace / "mlflow.db", other)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{other}")
    assert clean(workspace=workspace).unneeded == []


def test_nothing_is_removed_while_a_job_holds_the_workspace(workspace, monkeypatch):
    monkeypatch.setattr(lease, "BEAT_SECONDS", 0.1)
    delete_runs(workspace, "other")
    before = pieces(workspace)
    with lease.lease(Location.of(workspace), "the job running"):
        assert clean(workspace=workspace).unneeded
        with pytest.raises(TyposcopeError, match="in use by the job running"):
            clean(workspace=workspace, remove=True)
    assert pieces(workspace) == before


def test_a_folder_that_is_no_workspace_is_refused(tmp_path):
    with pytest.raises(TyposcopeError, match="is not a workspace"):
        clean(workspace=tmp_path, remove=True)
    assert not any(Path(tmp_path).iterdir())
