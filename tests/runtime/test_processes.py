"""A killed command takes its servers with it."""

import signal
import sys

from helpers import COMMAND
from servers import alive, family_of, kill, running, serving, wait_until
from typoscope.runtime.head import free_port
from typoscope.runtime.tracking import Tracker
from typoscope.runtime.workspace import Workspace

# As a Ray head's jobs do, the server's child leaves its process group.
SERVER = """
import sys
from typoscope.runtime.processes import run_until_stopped

run_until_stopped(["sh", "-c", 'setsid sleep 300 & touch "$0"; wait', sys.argv[1]], {})
"""


def assert_all_end_with(process):
    family = family_of(process)
    assert len(family) >= 3
    try:
        process.send_signal(signal.SIGKILL)
        wait_until(lambda: not alive(family), 30)
    finally:
        kill(family)


def test_killing_the_ui_ends_its_server(tmp_path):
    Tracker(Workspace.at(tmp_path), "job", "")
    port = free_port()
    command = [*COMMAND, "ui", f"--workspace={tmp_path}", f"--port={port}"]
    with serving(command, f"http://127.0.0.1:{port}") as ui:
        assert_all_end_with(ui)


def test_a_killed_command_ends_even_what_has_left_its_servers_group(tmp_path):
    with running([sys.executable, "-c", SERVER, tmp_path / "started"]) as command:
        wait_until((tmp_path / "started").exists)
        assert_all_end_with(command)
