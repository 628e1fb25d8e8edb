import os

import pytest
import torch
from threadpoolctl import threadpool_info

from typoscope import TyposcopeError
from typoscope.runtime.cluster import Cluster


def test_tasks_run_here_on_one_thread_whatever_the_address_of_a_cluster(monkeypatch, request):
    def look(shared, item):
        pools = {pool["num_threads"] for pool in threadpool_info()}
        return shared + item, os.getpid(), torch.get_num_threads(), pools

    before = torch.get_num_threads()
    request.addfinalizer(lambda: torch.set_num_threads(before))
    torch.set_num_threads(3)
    monkeypatch.setattr(Cluster, "_connect", lambda _: pytest.fail("Ray was started"))
    monkeypatch.setenv("RAY_ADDRESS", "auto")
    monkeypatch.setenv("OMP_NUM_THREADS", "5")
    with Cluster(workers=0) as cluster:
        assert cluster.node_cpus() == 5
        monkeypatch.delenv("OMP_NUM_THREADS")
        assert cluster.node_cpus() == 1
        seen = list(cluster.map(look, cluster.share(10), [1, 2], gpu=True, memory=2**50))
    assert seen == [(11, os.getpid(), 1, {1}), (12, os.getpid(), 1, {1})]
    assert torch.get_num_threads() == 3


@pytest.mark.parametrize("workers", [-1, 1.5, "2"])
def test_a_wrong_number_of_workers_is_refused(workers):
    with pytest.raises(TyposcopeError, match="or 0 to work without Ray"):
        Cluster(workers=workers)


def test_the_default_number_of_workers_comes_from_the_environment(monkeypatch):
    monkeypatch.setenv("TYPOSCOPE_WORKERS", "0")
    assert (Cluster().in_process, Cluster(workers=1).in_process) == (True, False)
    monkeypatch.setenv("TYPOSCOPE_WORKERS", "all")
    with pytest.raises(TyposcopeError, match="TYPOSCOPE_WORKERS cannot be 'all'"):
        Cluster()
