import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil
import pytest
import ray.data

from servers import running, wait_until
from typoscope import TyposcopeError
from typoscope.runtime import tasks


def test_embedded_ray_listens_only_on_loopback(cluster):
    assert list(cluster.map(lambda shared, item: shared + item, cluster.share(1), [2])) == [3]
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    ids = {process.pid for process in family}
    sockets = [socket for socket in psutil.net_connections() if socket.pid in ids]
    assert any(socket.status == "LISTEN" for socket in sockets)
    assert {socket.laddr.ip for socket in sockets} <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


def test_workers_have_reporting_off_and_a_home_that_mirrors_the_users(cluster):
    def look(shared, item):
        return dict(os.environ), {entry.name for entry in Path.home().iterdir()}

    ((variables, entries),) = cluster.map(look, cluster.share(None), [None])
    assert variables["RAY_USAGE_STATS_ENABLED"] == "0"
    assert variables["MLFLOW_DISABLE_TELEMETRY"] == "true"
    assert variables["HOME"] != os.environ["HOME"]
    assert "ray_bootstrap_config.yaml" in entries
    assert len(entries & {entry.name for entry in Path.home().iterdir()}) >= len(entries) - 2


def test_workers_read_shared_arrays_without_copying_them(cluster):
    def look(shared, item):
        return shared["array"].flags.owndata, shared["array"].flags.writeable

    shared = cluster.share({"array": np.zeros(10**6)})
    assert list(cluster.map(look, shared, [1, 2])) == [(False, False)] * 2


def test_a_users_mistake_in_a_worker_arrives_as_it_was(cluster):
    def fail(shared, item):
        raise TyposcopeError("a.conllu:3: wrong")

    with pytest.raises(TyposcopeError, match=r"^a\.conllu:3: wrong$"):
        list(cluster.map(fail, cluster.share(None), [1]))


def test_many_tasks_stream_through_ray_data_which_gives_up_on_a_deadly_one(
    cluster, tmp_path, monkeypatch
):
    def task(shared, item):
        if item == "deadly":
            (tmp_path / str(os.getpid())).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return shared + item

    monkeypatch.setattr(tasks, "MOST_AT_ONCE", 0)
    assert sorted(cluster.map(task, cluster.share(10), [1, 2, 3])) == [11, 12, 13]
    with pytest.raises(TyposcopeError, match="A worker died 4 times"):
        list(cluster.map(task, cluster.share(10), ["deadly"]))
    assert len(list(tmp_path.iterdir())) == 4
    # A fit may take longer than Ray Data's half hour.
    assert ray.data.DataContext.get_current().execution_no_progress_timeout_s == -1


RAY_FIRST = """
import os, ray
from typoscope.runtime.cluster import Cluster

def init(**_):
    setting = os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"]
    print(ray._private.ray_constants.ENABLE_RAY_CLUSTER, setting, flush=True)
    raise SystemExit

ray.init = init
Cluster(workers=1).start()
"""


def test_a_ray_that_was_imported_first_is_kept_on_loopback_too():
    variables = {k: v for k, v in os.environ.items() if k != "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"}
    command = [sys.executable, "-c", RAY_FIRST]
    result = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert result.stdout == "False 0\n"


def test_a_process_that_is_kept_on_loopback_refuses_a_cluster_of_other_nodes(cluster, monkeypatch):
    monkeypatch.setattr("ray.nodes", lambda: [{"NodeManagerAddress": "192.0.2.1"}])
    with pytest.raises(TyposcopeError, match="Set RAY_ADDRESS before Python starts"):
        cluster.start()


TWO_CLUSTERS = """
import os, sys, time
from typoscope.runtime.cluster import Cluster

for name in ("first", "second"):
    with Cluster(workers=1) as cluster:
        list(cluster.map(lambda *_: None, cluster.share(0), [1]))
        if name == "second":
            print(len(os.listdir(os.environ["TMPDIR"])), flush=True)
            time.sleep(300)
    print(len(os.listdir(os.environ["TMPDIR"])), flush=True)
"""


def test_temporary_folders_go_when_ray_ends_and_when_the_driver_is_killed():
    with tempfile.TemporaryDirectory(prefix="", dir="/tmp") as short:
        options = {"env": os.environ | {"TMPDIR": short}, "stdout": subprocess.PIPE, "text": True}
        with running([sys.executable, "-c", TWO_CLUSTERS], **options) as driver:
            assert [driver.stdout.readline() for _ in range(2)] == ["0\n", "1\n"]
            driver.kill()
            wait_until(lambda: not any(Path(short).iterdir()), 30)
