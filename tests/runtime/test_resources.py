"""GPUs that cannot be used, and tasks that need much memory."""

import subprocess
import sys
import warnings
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import ray
import torch

from helpers import treebank_of
from servers import ROOT
from tuning import run_steps
from typoscope.core import neural
from typoscope.core.corpus import Treebank
from typoscope.directionality.gold import Directions
from typoscope.embeddings.profiles.job import word_order
from typoscope.embeddings.profiles.job.schema import WordOrderSettings
from typoscope.formats.storage import Location

OLD_DRIVER = "CUDA initialization: The NVIDIA driver on your system is too old"
WITH_A_GPU_THAT_IS_NOT_THERE = """
import functools, sys
from typoscope.runtime.cluster import Cluster
import ray

def device(*_):
    from typoscope.core.neural import best_device
    return best_device().type

ray.init = functools.partial(ray.init, num_gpus=1)
with Cluster(workers=1) as cluster:
    list(cluster.map(lambda *_: None, cluster.share(0), [1]))
    print("asked for", file=sys.stderr)
    print(*cluster.map(device, cluster.share(0), [1, 2], gpu=True))
"""


@pytest.fixture
def counted_gpu(monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nfor this device")

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "_lazy_init", fail)
    monkeypatch.setattr(torch, "ones", fail)
    neural.gpu_fault.cache_clear()
    yield
    neural.gpu_fault.cache_clear()


@pytest.mark.usefixtures("counted_gpu")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("is_available", "fault"),
    [
        (lambda: bool(warnings.warn(OLD_DRIVER, stacklevel=1)), OLD_DRIVER),
        (lambda: True, "CUDA error: no kernel image is available"),
    ],
    ids=["old-driver", "old-gpu"],
)
def test_a_gpu_that_is_counted_but_unusable_gives_way_to_the_cpu(monkeypatch, is_available, fault):
    monkeypatch.setattr(torch.cuda, "is_available", is_available)
    assert (neural.best_device().type, neural.gpu_fault()) == ("cpu", fault)


def test_seeding_passes_over_a_gpu_whose_driver_is_too_old(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with neural.seeded(7):
        drawn = torch.rand(3)
    assert drawn.equal(torch.rand(3, generator=torch.Generator().manual_seed(7)))


def test_a_job_says_once_that_its_tasks_hold_a_gpu_that_they_cannot_use():
    if torch.cuda.is_available():
        pytest.skip("this machine's GPU works")
    command = [sys.executable, "-c", WITH_A_GPU_THAT_IS_NOT_THERE]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True)
    before, after = result.stderr.split("asked for")
    assert result.stdout.split() == ["cpu", "cpu"]
    assert [part.count("holds a GPU that torch cannot use") for part in (before, after)] == [0, 1]


def test_the_image_finds_the_driver_where_gke_mounts_it():
    assert "ENV LD_LIBRARY_PATH=/usr/local/nvidia/lib64\n" in (ROOT / "Dockerfile").read_text()


@pytest.mark.parametrize("share", [0.6, 100])
def test_ray_sets_memory_aside_for_a_task_up_to_a_whole_node(cluster, tmp_path, share):
    def held(*_):
        return ray.get_runtime_context().get_assigned_resources()["memory"]

    def step(*_):
        (reserved,) = ray.util.get_current_placement_group().bundle_specs
        (tmp_path / "reserved").write_text(str(reserved["memory"]))
        return 0.0

    node = ray.cluster_resources()["memory"]
    asked, shared = int(share * node), cluster.share(0)
    assert list(cluster.map(held, shared, [1, 2], memory=asked)) == [min(asked, node)] * 2
    run_steps(cluster, tmp_path, shared, step, memory=asked)
    assert float((tmp_path / "reserved").read_text()) == min(asked, node)


def test_a_fold_of_word_order_vectors_asks_for_memory_by_its_training_words(tmp_path, monkeypatch):
    sentences = {
        "deu": [("NOUN", 2, "nsubj:pass"), ("VERB", 0, "root")],
        "fra": [("VERB", 0, "root"), ("NOUN", 1, "obj"), ("ADJ", 2, "amod")],
        "tur": [("NOUN", 2, "obj"), ("VERB", 0, "root")],
    }
    treebanks = {code: treebank_of([sentence] * 100) for code, sentence in sentences.items()}
    cluster = Mock(**{"map.side_effect": InterruptedError})
    launch = SimpleNamespace(workspace=Location.of(tmp_path), cluster=cluster)
    with pytest.raises(InterruptedError):
        word_order.held_out_outputs(treebanks, WordOrderSettings(folds=3), launch, 0)
    assert cluster.map.call_args.kwargs["memory"] == 2**30 + 50 * (300 + 200)

    # Its relations are counted a treebank at a time, with the same result as all at once.
    monkeypatch.setattr(word_order.Labeller, "learn", learn := Mock(side_effect=InterruptedError))
    task, _, (fold, *_) = cluster.map.call_args.args
    with pytest.raises(InterruptedError):
        task(treebanks, fold)
    _, training, vocabulary, _ = learn.call_args.args
    counted = Directions.count(Treebank.joined(list(training.values())), "universal")
    assert vocabulary.relations == (*counted.relations, "unk")
    assert list(vocabulary.shares) == [*counted.shares[0], 0]
