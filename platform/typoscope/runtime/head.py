"""`python -m typoscope.runtime.head [ray start options]`: a Ray head that stays on this machine."""

import os
import socket
import subprocess
import sys
import sysconfig

from typoscope.runtime.isolation import LOOPBACK_ONLY, private_home
from typoscope.runtime.processes import run_until_stopped, scratch_folder

_RAY = (sys.executable, "-m", "ray.scripts.scripts")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def main() -> int:
    # `ray job submit` finds the token in the user's own ~/.ray.
    subprocess.run([*_RAY, "get-auth-token", "--generate"], check=True, capture_output=True)
    # Jobs call `python`, which must be the one that has typoscope's dependencies.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    # Another Ray on this machine would hold the usual ports.
    ports = [f"--dashboard-agent-listen-port={free_port()}", "--min-worker-port=0"]
    ports += ["--max-worker-port=0", f"--ray-client-server-port={free_port()}"]
    with scratch_folder() as scratch:
        variables = {**LOOPBACK_ONLY, **private_home(scratch, share_token=True), "PATH": path}
        return run_until_stopped(
            [*_RAY, "start", "--head", "--block", *ports, *sys.argv[1:]], variables
        )


if __name__ == "__main__":
    sys.exit(main())
