"""No result, and no machine code, is reused once anything that made it has changed."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import typoscope

KEYS = """
import numpy as np
from typoscope.core.corpus import Treebank
from typoscope.directionality.store.shards import RowInputs, plan_shards
from typoscope.galactic.synthesis import Synthesis
from typoscope.galactic.galaxy import Galaxy

galaxy = Galaxy({"xx": Treebank(*np.zeros((4, 1)), ("root",))}, {}, False)
(shard,) = plan_shards(RowInputs(galaxy, (), 0, {}), [], [], {})
print(Synthesis(galaxy, [], {}, 0).digest, shard.name)
"""


@pytest.fixture
def copy(tmp_path):
    package, caches = Path(typoscope.__file__).parent, shutil.ignore_patterns("__pycache__")
    return shutil.copytree(package, tmp_path / "typoscope", ignore=caches)


def printed(copy, script):
    """By a new process that imports the copy of the package."""
    (file := copy.parent / "script.py").write_text(script)
    return subprocess.check_output([sys.executable, "-B", file], text=True).split()


def test_the_keys_of_fits_and_shards_change_with_any_file(copy):
    before = printed(copy, KEYS)
    with (copy / "core/corpus.py").open("a") as file:
        file.write("EDITED = True\n")
    assert [old == new for old, new in zip(before, printed(copy, KEYS), strict=True)] == [False] * 2


CALLED = """
from typing import NamedTuple

import numpy as np

from typoscope.core.kernels import inner_kernel

SCALE, TABLE = 10, np.array([100, 200])

class Pair(NamedTuple):
    first: int
    second: int

@inner_kernel
def deepest(number, step=1):
    return number + step

@inner_kernel
def called(number):
    return deepest(number) * 2

def make_pair():
    return Pair(first=1000, second=2000)
"""
CALLER = """
from called import SCALE, TABLE, called
from typoscope.core.kernels import kernel

@kernel
def caller(pair):
    return pair.first + TABLE[1] + SCALE * called(1)
"""


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Import two files afresh, and return a kernel's result and whether it came from the cache."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "caller.py").write_text(CALLER)

    def call(called):
        (tmp_path / "called.py").write_text(called)
        try:
            kernel = __import__("caller").caller
            return kernel(sys.modules["called"].make_pair()), bool(kernel.stats.cache_hits)
        finally:
            del sys.modules["caller"], sys.modules["called"]

    return call


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("* 2", "* 3", 1260),
        ("number + step", "number - step", 1200),
        ("step=1", "step=2", 1260),
        ("= 10,", "= 11,", 1244),
        ("200]", "300]", 1340),
        ("first: int\n    second: int", "second: int\n    first: int", 1240),
    ],
)
def test_a_kernel_is_compiled_again_when_another_file_changes_it(call, old, new, result):
    assert call(CALLED) == (1240, False)
    assert call(CALLED.replace(old, new)) == (result, False)


def test_a_kernel_is_reused_after_edits_that_cannot_touch_it(call):
    call(CALLED)
    assert call(f"# A comment.\nOTHER = 1\n{CALLED}") == (1240, True)


EXTENDED = """
import numpy as np
from typoscope.directionality.statistics.lanes import LANES, fill, store
from typoscope.core.kernels import kernel

@kernel
def combine(out):
    store(out, 0, fill(5.0) + fill(3.0))

combine(out := np.zeros((1, LANES)))
print(out[0, 0], bool(combine.stats.cache_hits))
"""


def test_a_new_process_reuses_a_kernel_until_an_operator_that_it_uses_changes(copy):
    assert [printed(copy, EXTENDED) for _ in range(2)] == [["8.0", "False"], ["8.0", "True"]]
    (lanes,) = copy.rglob("lanes.py")
    lanes.write_text(lanes.read_text().replace("IRBuilder.fadd", "IRBuilder.fmul"))
    assert printed(copy, EXTENDED) == ["15.0", "False"]
