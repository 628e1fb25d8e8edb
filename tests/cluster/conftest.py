"""What the Kubernetes manifests deploy, as processes on loopback."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from servers import HEAD, ROOT, answers, isolated, program, running, wait_until
from typoscope.runtime.head import free_port


def container(manifest):
    *_, workload = yaml.safe_load_all((ROOT / "k8s/base" / manifest).read_text())
    return workload["spec"]["template"]["spec"]["containers"][0]


def start_postgres(stack, port):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    # PostgreSQL will not run as root. In a namespace of its own, root looks like another user.
    other = ["unshare", "--map-user=1000", "--map-group=1000"] * (os.geteuid() == 0)
    create = [program("initdb"), "--username=mlflow", "--auth=trust", "--no-sync", folder]
    subprocess.run([*other, *create], check=True, capture_output=True)
    command = [program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
    stack.enter_context(running([*other, *command], stop=signal.SIGINT, stderr=subprocess.DEVNULL))
    make = [program("createdb"), "-h", "127.0.0.1", "-p", str(port), "-U", "mlflow", "mlflow"]
    wait_until(lambda: subprocess.run(make, capture_output=True, check=False).returncode == 0)


def start_storage(stack, folder, port):
    own = [word for word in container("storage.yaml")["command"][1:] if "0.0.0.0" not in word]
    ports = [f"-s3.port={port}", f"-s3.port.grpc={free_port()}"]
    for part in ("master", "volume", "filer"):
        ports += [f"-{part}.port={free_port()}", f"-{part}.port.grpc={free_port()}"]
    command = [program("weed"), *own, f"-dir={folder}", *ports]
    options = {"cwd": folder, "stderr": subprocess.DEVNULL, "stop": signal.SIGKILL}
    stack.enter_context(running(command, **options))


def start_mlflow(stack, port, database_port):
    described = container("mlflow.yaml")
    command = [
        word.replace("@postgres/", f"@127.0.0.1:{database_port}/") for word in described["command"]
    ]
    command = [word for word in command if not word.startswith(("--host=", "--port="))]
    settings = {entry["name"]: entry["value"] for entry in described["env"] if "value" in entry}
    address = ["--host=127.0.0.1", f"--port={port}"]
    options = {"env": os.environ | settings, "stderr": subprocess.DEVNULL}
    stack.enter_context(running([sys.executable, "-m", *command, *address], **options))


@pytest.fixture(scope="session")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("services")
    s3, database, tracking, gcs, dashboard = (free_port() for _ in range(5))
    settings = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{s3}",
        "AWS_ACCESS_KEY_ID": "tester",
        "AWS_SECRET_ACCESS_KEY": "only-for-this-test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    found = SimpleNamespace(
        tracking=f"http://127.0.0.1:{tracking}",
        ray=f"http://127.0.0.1:{dashboard}",
        join=[sys.executable, Path(__file__).with_name("second_node.py"), f"127.0.0.1:{gcs}"],
    )
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        for name, value in settings.items():
            patch.setenv(name, value)
        found.variables = isolated(
            folder,
            RAY_AUTH_MODE="token",
            PATH=os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            MLFLOW_TRACKING_URI=found.tracking,
            TYPOSCOPE_DATA="s3://typoscope/data",
            TYPOSCOPE_WORKSPACE="s3://typoscope/workspace",
            # Ray otherwise takes half a minute to give a lost node up.
            RAY_health_check_initial_delay_ms="0",
            RAY_health_check_period_ms="1000",
            RAY_health_check_failure_threshold="3",
        )
        head = [*HEAD, f"--port={gcs}", f"--dashboard-port={dashboard}", "--num-cpus=1"]
        stack.enter_context(running(head, env=found.variables))
        start_storage(stack, folder, s3)
        start_postgres(stack, database)
        start_mlflow(stack, tracking, database)
        for url in (f"{settings['AWS_ENDPOINT_URL']}/healthz", found.tracking, found.ray):
            wait_until(lambda url=url: answers(url))
        yield found
    shutil.rmtree(folder)
