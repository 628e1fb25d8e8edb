"""The command answers from a receipt only while the job would give the same answer."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mlflow import MlflowClient
from typer.testing import CliRunner

import typoscope
from typoscope.cli import app
from typoscope.datasets.artificial import write_artificial_treebanks
from typoscope.jobs import receipts

pytestmark = pytest.mark.usefixtures("cluster")

JOB = """
description: Two jobs
then: [second.yaml]
data: {treebanks: treebanks, synthetic: none}
train: [artificial01, artificial02]
systems: {constant: {model: {kind: constant}}}
"""
OWN_MODEL = """
from typoscope.directionality.models.constant import Constant

class Mine(Constant):
    pass
"""
TREEBANK = Path("treebanks/inner/artificial01-ud-train.conllu")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("receipts")


@pytest.fixture(autouse=True)
def finished(folder, monkeypatch):
    """The job has just run. Its fits are shared by the tests, but its inputs are written anew."""
    monkeypatch.chdir(folder)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    shutil.rmtree("treebanks", ignore_errors=True)
    write_artificial_treebanks(
        TREEBANK.parent, names=("artificial01", "artificial02"), sentences=40
    )
    Path("job.yaml").write_text(JOB)
    Path("second.yaml").write_text("extends: job.yaml")
    return command()


def command(*options):
    result = CliRunner().invoke(app, ["run", "job.yaml", *options], catch_exceptions=False)
    assert result.exit_code == 0
    return result


def has_receipt(*overrides, out=None, data=None):
    return receipts.Receipt("job.yaml", overrides, out, None, data).summaries() is not None


def client():
    return MlflowClient(uri := f"sqlite:///{Path.cwd()}/workspace/mlflow.db", uri)


def delete_model():
    (version,) = client().search_model_versions("name = 'job-constant'")
    client().delete_model_version(version.name, version.version)


def test_a_rerun_prints_the_same_without_the_jobs_libraries(finished):
    script = (
        "import sys; from typoscope.cli import app;"
        "app(['run', 'job.yaml'], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    again = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert again.stdout == finished.stdout
    assert again.stderr.startswith("Nothing has changed")
    assert {"mlflow", "ray", "torch", "numba", "pandas"}.isdisjoint(again.stderr.split())
    stored = json.loads(Path("workspace/results/job/results.json").read_text())
    assert json.loads(command("--json").stdout) == stored
    kept = command("--csv")
    shutil.rmtree("workspace/receipts")
    assert kept.stdout == command("--csv").stdout


def test_a_receipt_is_for_the_same_settings_places_and_code(monkeypatch):
    assert has_receipt()
    assert not has_receipt("seed=1")
    assert not has_receipt(out="elsewhere")
    assert not has_receipt(data="elsewhere")
    with monkeypatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", "sqlite:///other.db")
        assert not has_receipt()
    monkeypatch.setattr(receipts, "code_versions", lambda: {"source": "edited"})
    assert not has_receipt()


def edit_keeping_size_and_time():
    before = TREEBANK.stat()
    TREEBANK.write_text(TREEBANK.read_text().replace("\tamod\t", "\tnmod\t"))
    os.utime(TREEBANK, ns=(before.st_atime_ns, before.st_mtime_ns))


def add_a_file():
    shutil.copy(TREEBANK, TREEBANK.with_name("artificial01-ud-dev.conllu"))


def edit_the_later_job():
    Path("second.yaml").write_text("extends: job.yaml\nseed: 1")


def delete_the_report():
    Path("workspace/results/job/report.html").unlink()


def delete_the_models_files():
    (version,) = client().search_model_versions("name = 'job-constant'")
    shutil.rmtree(version.source.removeprefix("file://"))
    assert not has_receipt()
    delete_model()  # for the next test's sake


def damage_the_receipt():
    (receipt,) = Path("workspace/receipts").iterdir()
    receipt.write_text("[")


CHANGES = [edit_keeping_size_and_time, add_a_file, delete_the_report, delete_model]


@pytest.mark.parametrize(
    "change", [*CHANGES, edit_the_later_job, delete_the_models_files, damage_the_receipt]
)
def test_any_change_voids_the_receipt(change):
    assert has_receipt()
    change()
    assert not has_receipt()


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_while_the_job_runs_leaves_no_receipt(change, monkeypatch):
    def run_and_change(*arguments, run=typoscope.run, **options):
        results = run(*arguments, **options)
        change()
        return results

    shutil.rmtree("workspace/receipts")
    monkeypatch.setattr(typoscope, "run", run_and_change, raising=False)
    command()
    assert not has_receipt()


def test_an_edit_to_the_users_own_model_voids_the_receipt():
    Path("mine.py").write_text(source := OWN_MODEL)
    own = "systems={mine: {model: {kind: 'mine.py:Mine'}}}", "then=[]"
    command(*(f"--set={setting}" for setting in own))
    assert has_receipt(*own)
    Path("mine.py").write_text(source + "EDITED = True\n")
    assert not has_receipt(*own)
