"""Recording survives a stop at any point inside MLflow's own code."""

import itertools
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from mlflow import MlflowClient

from typoscope.runtime.interrupts import interrupts_uncovered, uninterrupted
from typoscope.runtime.tracking import Tracker
from typoscope.runtime.workspace import Workspace

KILLED_WHILE_MAKING_THE_DATABASE = """
import os, sys
from typoscope.runtime.tracking import Tracker, Workspace
from sqlalchemy import Engine, event

@event.listens_for(Engine, "after_cursor_execute")
def die(connection, cursor, statement, *rest):
    if "ADD COLUMN" in statement:
        os._exit(9)

Tracker(Workspace.at(sys.argv[1]), "job", "")
"""


@pytest.fixture(autouse=True)
def ctrl_c():
    """A shell's background jobs ignore it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def record(tracker, key, *, stop_at=None):
    """Return how many calls and returns SQLAlchemy made. Ctrl-C comes at the given one."""
    steps = itertools.count()

    def watch(frame, *_):
        if "sqlalchemy" in frame.f_code.co_filename and next(steps) == stop_at:
            signal.raise_signal(signal.SIGINT)

    sys.setprofile(watch)
    try:
        with tracker.run(key, key) as run:
            run.log(params={"rate": 1}, metrics={"loss": 2})
            run.log_file("note.txt", b"text")
            assert (run.steps_logged("loss"), run.tag("absent")) == ({0}, None)
    finally:
        sys.setprofile(None)
    return next(steps)


def test_ctrl_c_at_any_point_stays_ctrl_c_and_leaves_no_run_open(tmp_path):
    tracker = Tracker(workspace := Workspace.at(tmp_path), "job", "")
    steps = min(record(tracker, key) for key in ("first", "warm"))
    for step in random.Random(0).sample(range(int(0.95 * steps)), 40):
        with pytest.raises(KeyboardInterrupt):
            record(tracker, str(step), stop_at=step)
    client = MlflowClient(workspace.tracking_uri)
    found = client.search_runs([client.get_experiment_by_name("job").experiment_id])
    assert len(found) == 2 + 40
    assert {run.info.status for run in found} == {"FINISHED", "KILLED"}


def test_a_second_ctrl_c_is_not_held():
    reached = []

    @uninterrupted()
    def work():
        for count in (1, 2):
            signal.raise_signal(signal.SIGINT)
            reached.append(count)

    with pytest.raises(KeyboardInterrupt):
        work()
    assert reached == [1]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    with ThreadPoolExecutor() as pool:
        assert pool.submit(uninterrupted()(int), "3").result() == 3


def test_an_error_in_cleaning_up_after_ctrl_c_does_not_hide_it():
    def fail(first):
        try:
            raise first
        finally:
            raise AssertionError

    with pytest.raises(KeyboardInterrupt), interrupts_uncovered():
        fail(KeyboardInterrupt)
    with pytest.raises(AssertionError), interrupts_uncovered():
        fail(ValueError)


def test_a_job_killed_while_it_makes_the_database_leaves_a_usable_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-c", KILLED_WHILE_MAKING_THE_DATABASE, tmp_path / "workspace"]
    assert subprocess.run(command, check=False).returncode == 9
    assert record(Tracker(Workspace.at(tmp_path / "workspace"), "job", ""), "run") > 0
