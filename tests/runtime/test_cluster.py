import os
from pathlib import Path

import numpy as np
import psutil
import pytest

from typoscope import TyposcopeError


def test_embedded_ray_listens_only_on_loopback(cluster):
    assert list(cluster.map(lambda shared, item: shared + item, cluster.share(1), [2])) == [3]
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    ids = {process.pid for process in family}
    sockets = [each for each in psutil.net_connections() if each.pid in ids]
    assert any(each.status == "LISTEN" for each in sockets)
    assert {each.laddr.ip for each in sockets} <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}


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
