"""Each fault is injected into a real job, which must then give the result of an undisturbed one."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from mlflow import MlflowClient

from helpers import COMMAND
from servers import alive, family_of, kill, on_a_private_disk, running, serving, wait_until
from tuning import run_steps
from typoscope import TyposcopeError, run
from typoscope.directionality.job.recording import Recorder
from typoscope.formats.storage import Location
from typoscope.runtime import lease as leases
from typoscope.runtime.head import free_port
from typoscope.runtime.lease import lease
from typoscope.runtime.tracking import Tracker
from typoscope.runtime.workspace import Workspace

pytestmark = pytest.mark.usefixtures("cluster")

JOB = """
data: {treebanks: TREEBANKS, synthetic: 12}
folds: [[artificial01], [artificial02], [artificial03]]
test: [artificial04]
systems:
  constant: {model: {kind: constant}}
  counts:
    model: {kind: expected_count}
    search: {space: {window: {grid: [2]}}, early_stopping: no}
"""


@pytest.fixture(scope="module")
def job(artificial, tmp_path_factory):
    (file := tmp_path_factory.mktemp("job") / "job.yaml").write_text(
        JOB.replace("TREEBANKS", str(artificial))
    )
    return file


def runs(uri):
    client = MlflowClient(uri)
    return client.search_runs([found.experiment_id for found in client.search_experiments()])


def outcome(job, workspace):
    """Run the job to its end."""
    metrics = run(job, workspace=workspace).metrics
    (store,) = (workspace / "features").iterdir()
    rows = pq.read_table(store).sort_by([("kind", "ascending"), ("language", "ascending")])
    found = runs(Workspace.at(workspace).tracking_uri)
    children = sorted(
        recorded.info.run_name for recorded in found if "mlflow.parentRunId" in recorded.data.tags
    )
    return metrics, rows, children, {recorded.info.status for recorded in found}


@pytest.fixture(scope="module")
def undisturbed(job, cluster, tmp_path_factory):
    found = outcome(job, tmp_path_factory.mktemp("undisturbed"))
    assert (len(found[1]), len(found[2]), found[3]) == (3 + 12, 3 + 2, {"FINISHED"})
    return found


@contextmanager
def midway(job, workspace):
    """The command, in a process group of its own, once some of its fits are done."""
    command = [*COMMAND, "run", job, f"--workspace={workspace}", "--workers=1"]
    with running(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as driver:
        wait_until(lambda: list(workspace.glob("trials/*/*/fit.json")))
        yield driver


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)],
    ids=["ctrl-c", "stopped", "killed"],
)
def test_an_ended_driver_leaves_nothing_behind_and_resumes(
    job, undisturbed, tmp_path, send, number
):
    with midway(job, tmp_path) as driver:
        family = family_of(driver)
        send(driver.pid, number)
        message = driver.communicate(timeout=60)[1]
        wait_until(lambda: not alive(family), 20)
    assert "Traceback" not in message
    if number == signal.SIGKILL:  # Nothing can close its runs until the workspace is next used.
        Tracker(Workspace.at(tmp_path), "another job", "")
    else:
        assert "the same command resumes" in message
    assert "RUNNING" not in {left.info.status for left in runs(f"sqlite:///{tmp_path}/mlflow.db")}
    done = {file: file.stat().st_mtime_ns for file in tmp_path.glob("trials/*/*/fit.json")}
    assert outcome(job, tmp_path) == undisturbed
    assert done == {file: file.stat().st_mtime_ns for file in done}


def die(marks, times):
    def task(_, item, *step):
        if len(list(marks.glob(f"{item}-*"))) < times:
            (marks / f"{item}-{os.getpid()}").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return float(item)

    return task


def tune(cluster, folder, task):
    return run_steps(cluster, folder, cluster.share(0), task, steps=2)


def test_a_killed_worker_is_replaced(cluster, tmp_path):
    assert list(cluster.map(die(tmp_path, 1), cluster.share(0), [2])) == [2]
    assert tune(cluster, tmp_path, die(tmp_path, 1)) == [1, 2]
    assert len(list(tmp_path.glob("?-*"))) == 2


def test_a_task_that_kills_every_worker_ends_in_a_message(cluster, tmp_path):
    with pytest.raises(TyposcopeError, match="A worker died 4 times"):
        list(cluster.map(die(tmp_path, 99), cluster.share(0), [2]))
    with pytest.raises(TyposcopeError, match="A worker died 4 times"):
        tune(cluster, tmp_path, die(tmp_path, 99))


def test_a_truncated_shard_is_made_again(job, undisturbed, tmp_path):
    run(job, overrides=["systems={constant: {model: {kind: constant}}}"], workspace=tmp_path)
    (shard, *_) = tmp_path.glob("features/*/*.parquet")
    os.truncate(shard, shard.stat().st_size // 2)
    assert outcome(job, tmp_path)[:2] == undisturbed[:2]


def test_a_full_disk_is_named_and_the_job_resumes_with_more_room(job, undisturbed, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    # The disk is filled once some fits are done, and its content is then copied out.
    script = """
        "$@" & until ls "$0"/trials/*/*/fit.json >/dev/null 2>&1; do sleep 0.05; done
        while kill -0 $! 2>/dev/null; do cat /dev/zero >>"$0/filler" 2>/dev/null; done
        rm "$0/filler"; cp -a "$0" "$0-copy"; wait $!
    """
    command = [*COMMAND, "run", job, f"--workspace={disk}", "--workers=1"]
    result = subprocess.run(
        [*on_a_private_disk(disk, "16m"), "bash", "-c", script, disk, *command],
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "disk is full" in result.stderr
    assert "run the same command again" in result.stderr
    assert outcome(job, tmp_path / "disk-copy") == undisturbed


@pytest.mark.parametrize("method", ["log_artifact", "log_model_artifacts"])
def test_a_disk_that_fills_under_mlflow_is_named(job, tmp_path, monkeypatch, method):
    def copy(*_):
        (full := tmp_path / "full").mkdir(exist_ok=True)
        (full / job.name).symlink_to("/dev/full")
        if method == "log_artifact":
            (full / job.name).write_text("text")
        shutil.copytree(job.parent, full, copy_function=shutil.copyfile, dirs_exist_ok=True)

    monkeypatch.setattr(MlflowClient, method, copy)
    with pytest.raises(TyposcopeError, match=r"the disk is full.*same command again"):
        run(job, overrides=["systems={constant: {model: {kind: constant}}}"], workspace=tmp_path)


def test_an_mlflow_outage_is_named_and_the_job_resumes(job, undisturbed, tmp_path, monkeypatch):
    (tmp_path / "server").mkdir()
    port = free_port()
    address, record = f"http://127.0.0.1:{port}", Recorder.trial
    command = [
        sys.executable,
        "-m",
        "mlflow",
        "server",
        "--host=127.0.0.1",
        f"--port={port}",
        "--workers=1",
    ]
    options = {"cwd": tmp_path / "server", "stderr": subprocess.DEVNULL}
    monkeypatch.setenv("MLFLOW_SERVER_ENABLE_JOB_EXECUTION", "false")
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
    with serving(command, address, **options) as server, monkeypatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", address)
        patch.setattr(Recorder, "trial", lambda *a: (record(*a), kill(family_of(server))))
        with pytest.raises(TyposcopeError, match=f"MLflow at {address}.*same command again"):
            run(job, workspace=tmp_path)
    with serving(command, address, **options):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", address)
        assert outcome(job, tmp_path) == undisturbed


def test_a_second_job_on_a_workspace_is_refused_and_disturbs_nothing(
    job, undisturbed, tmp_path, monkeypatch
):
    record, others = Recorder.trial, []

    def start_another(*arguments):
        if not others:
            command = [*COMMAND, "run", job, f"--workspace={tmp_path}"]
            others.append(subprocess.run(command, capture_output=True, text=True, timeout=100))
        record(*arguments)

    monkeypatch.setattr(Recorder, "trial", start_another)
    assert outcome(job, tmp_path) == undisturbed
    assert f"is in use by the job job (process {os.getpid()}" in others[0].stderr


@pytest.fixture
def quick_leases(monkeypatch):
    monkeypatch.setattr(leases, "BEAT_SECONDS", 0.1)
    monkeypatch.setattr(leases, "SILENT_SECONDS", 2)


@pytest.mark.usefixtures("quick_leases")
def test_of_claimants_that_start_together_only_one_goes_ahead(tmp_path):
    start, end = threading.Barrier(4), threading.Barrier(4)

    def claim(name):
        start.wait()
        try:
            with lease(Location.of(tmp_path), name):
                end.wait(30)
                return True
        except TyposcopeError:
            end.wait(30)
            return False

    with ThreadPoolExecutor(4) as threads:
        assert sum(threads.map(claim, "abcd")) == 1


@pytest.mark.usefixtures("quick_leases")
def test_the_claim_of_a_lost_machine_lapses(tmp_path):
    claim = {"holder": "a job", "host": "gone", "machine": "gone", "pid": os.getpid(), "beat": 7}
    (Location.of(tmp_path) / "_leases/0.json").write(json.dumps(claim).encode())
    with lease(Location.of(tmp_path), "the next") as own:
        assert list(tmp_path.glob("_leases/*.json")) == [Path(str(own))]


@pytest.mark.usefixtures("quick_leases")
@pytest.mark.parametrize(
    "on_ctrl_c", [signal.default_int_handler, signal.SIG_IGN], ids=["foreground", "background"]
)
def test_a_holder_whose_claim_was_taken_stops(tmp_path, request, on_ctrl_c):
    handlers = {signal.SIGINT: on_ctrl_c, signal.SIGTERM: signal.default_int_handler}
    for number, handler in handlers.items():
        request.addfinalizer(partial(signal.signal, number, signal.signal(number, handler)))

    def work():
        with lease(Location.of(tmp_path), "a job") as own:
            own.delete()
            threading.Event().wait(10)

    with pytest.raises(TyposcopeError, match="taken over"):
        work()


def test_a_ray_pods_own_disk_is_refused(job, tmp_path, monkeypatch):
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("RAY_CLUSTER_NAME", "typoscope")
    with pytest.raises(TyposcopeError, match="goes when the pod does"):
        run(job, workspace="/typoscope-workspace")
