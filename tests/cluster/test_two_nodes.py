import json
import re
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from mlflow import MlflowClient

from servers import RAY, ROOT, family_of, kill, on_a_private_disk, running, submission, wait_until
from typoscope import TyposcopeError, export, predict, run
from typoscope.datasets import download
from typoscope.datasets.artificial import LANGUAGES, write_artificial_treebanks
from typoscope.datasets.catalogue import INCOMPLETE, is_present
from typoscope.formats.storage import Location
from typoscope.runtime.lease import lease

BUCKET = Location("s3://typoscope")
SETTINGS = [
    f"folds=[[{', '.join(LANGUAGES[:4])}], [{', '.join(LANGUAGES[4:8])}]]",
    f"test=[{LANGUAGES[8]}]",
    "systems.hand.search.samples=3",
    "systems.hand.search.early_stopping=false",
    "then=[]",
]


def submitted(services, *arguments):
    options = {"cwd": ROOT, "env": services.variables, "text": True, "stderr": subprocess.STDOUT}
    return running(submission(services.ray, *arguments), stdout=subprocess.PIPE, **options)


@contextmanager
def second_node(services, prefix=()):
    options = {"env": services.variables, "text": True}
    with (
        tempfile.TemporaryDirectory() as own,
        running([*prefix, *services.join, own], stdout=subprocess.PIPE, **options) as node,
    ):
        assert any("joined" in line for line in node.stdout)
        yield node


def rows(workspace):
    files = [f for f in (workspace / "features").files(recursive=True) if ".parquet" in f.name]
    table = pa.concat_tables(pq.read_table(pa.BufferReader(file.read())) for file in files)
    return table.sort_by([("kind", "ascending"), ("language", "ascending")])


def runs(services, experiment):
    client = MlflowClient(services.tracking)
    return client.search_runs([client.get_experiment_by_name(experiment).experiment_id])


def busy(node, title):
    return any(process.name().startswith(title) for process in family_of(node))


def test_losing_a_node_midway_changes_no_row_and_no_result(services, tmp_path, monkeypatch):
    treebanks, workspace = BUCKET / "treebanks", BUCKET / "workspace"
    write_artificial_treebanks(treebanks, names=LANGUAGES[:9])
    settings = [*SETTINGS, f"data.treebanks={treebanks}"]
    arguments = ["run", "quickstart", *(f"--set={setting}" for setting in settings)]
    with second_node(services) as node, submitted(services, *arguments) as job:
        # It is killed with a task of featurizing in hand, and its successor with a trial.
        wait_until(lambda: (workspace / "orderings").files(recursive=True))
        wait_until(
            lambda: (workspace / "features").files(recursive=True) and busy(node, "ray::_run")
        )
        kill(family_of(node))
        with second_node(services) as successor:
            wait_until(lambda: busy(successor, "ray::Reso"))
            kill(family_of(successor))
        output = job.communicate(timeout=400)[0]
    assert job.returncode == 0, output
    local = run("quickstart", overrides=settings, workspace=tmp_path)
    assert rows(workspace).equals(rows(Location.of(tmp_path)))
    assert len(rows(workspace)) == 8 + 8 * 9 * 9
    results = json.loads((workspace / "results/quickstart/results.json").read())
    assert results["metrics"] == pytest.approx(local.metrics)
    recorded = runs(services, "quickstart")
    assert {run.info.status for run in recorded} == {"FINISHED"}
    assert len({run.info.run_name for run in recorded}) == len(recorded) == 1 + 5 + 2
    monkeypatch.setenv("MLFLOW_TRACKING_URI", services.tracking)
    corpus = treebanks / f"{LANGUAGES[8]}-ud-train.conllu"
    assert predict(corpus, model=results["systems"]["hand"]["model"])[0].relations
    assert (BUCKET / "artifacts").files(recursive=True)


def test_a_private_disk_is_refused_and_an_embedding_job_needs_none(services, tmp_path, monkeypatch):
    with second_node(services, on_a_private_disk(tmp_path)):
        with submitted(services, "run", "quickstart", f"--workspace={tmp_path}/w") as job:
            assert f"cannot see {tmp_path}/w" in job.communicate(timeout=120)[0]
        assert {entry.name for entry in (tmp_path / "w").iterdir()} == {"artificial", "_leases"}
        with submitted(services, "run", "quickstart-embeddings") as job:
            output = job.communicate(timeout=400)[0]
    assert job.returncode == 0, output
    assert {run.info.status for run in runs(services, "quickstart-embeddings")} == {"FINISHED"}
    monkeypatch.setenv("MLFLOW_TRACKING_URI", services.tracking)
    written = BUCKET / "workspace/results/quickstart-embeddings/languages.vec"
    assert export("quickstart-embeddings").to_word2vec().encode() == written.read()


def test_a_stopped_job_closes_its_runs(services):
    with submitted(
        services, "run", "quickstart", "--set=name=stopped", "--set=data.synthetic=none"
    ) as job:
        name = next(found[0] for line in job.stdout if (found := re.search(r"raysubmit_\w+", line)))
        client = MlflowClient(services.tracking)
        wait_until(lambda: client.get_experiment_by_name("stopped") and runs(services, "stopped"))
        stop = [*RAY, "job", "stop", "--address", services.ray, name]
        subprocess.run(stop, env=services.variables, check=True, capture_output=True)
    wait_until(lambda: "RUNNING" not in {run.info.status for run in runs(services, "stopped")}, 30)
    wait_until(lambda: not (BUCKET / "workspace/_leases").files(), 30)


def test_a_workspace_on_s3_has_one_holder_and_needs_a_tracking_server(services):
    with lease(BUCKET / "held", "the first"), pytest.raises(TyposcopeError, match="by the first"):
        lease(BUCKET / "held", "the second").__enter__()
    with pytest.raises(TyposcopeError, match="Set MLFLOW_TRACKING_URI"):
        run("quickstart", workspace=BUCKET / "untracked")
    assert not (BUCKET / "untracked").files(recursive=True)


def test_ctrl_c_never_leaves_part_of_an_object(services, monkeypatch):
    file = BUCKET / "interrupted"
    filesystem, path = file.resolve()

    def open_and_interrupt(*arguments, **options):
        stream = filesystem.open_output_stream(*arguments, **options)
        time.sleep(0.1)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return stream

    with monkeypatch.context() as patch:
        interrupting = SimpleNamespace(open_output_stream=open_and_interrupt)
        patch.setattr(Location, "resolve", lambda _: (interrupting, path))
        with pytest.raises(KeyboardInterrupt):
            file.write(b"all of it")
    assert file.read() == b"all of it"


def test_a_data_set_is_present_on_s3_only_when_it_is_whole(services, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(b"as it is")
    folder = BUCKET / "data/wals"
    for name in (INCOMPLETE, "a.csv.gz"):
        (folder / name).write(b"cut sh")
    assert not is_present("wals", data=folder.parent)
    download._install(tmp_path, folder)
    assert is_present("wals", data=folder.parent)
    assert (folder / "a.csv.gz").stamp()[0] == len(b"as it is")
