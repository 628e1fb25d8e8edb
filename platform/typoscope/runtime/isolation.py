"""The settings that keep Ray and MLflow, whose defaults contact other hosts, on this machine."""

import os
import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

NO_REPORTING = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
}
# Otherwise Ray finds the machine's address through a public DNS server, and listens on it.
LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

_BOOTSTRAP = "ray_bootstrap_config.yaml"
_TOKEN = secrets.token_hex(32)  # Ray reads its token only once in a process.
_confined = False


def ray_address() -> str:
    return os.environ.get("RAY_ADDRESS") or "local"


def confine_ray() -> None:
    """Ray reads this setting as it is imported."""
    global _confined
    if "ray" not in sys.modules:
        if ray_address() == "local":
            os.environ.update(LOOPBACK_ONLY)
        _confined = LOOPBACK_ONLY.items() <= os.environ.items()


def is_confined() -> bool:
    return _confined


@contextmanager
def on_loopback() -> Iterator[None]:
    """For starting an embedded Ray, even if the caller imported Ray first."""
    if _confined:
        yield
        return
    from ray._private import ray_constants  # There is no public way left to set it.

    before, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
    try:
        with environment(LOOPBACK_ONLY):
            yield
    finally:
        ray_constants.ENABLE_RAY_CLUSTER = before


def private_home(parent: Path, *, share_token: bool = False) -> dict[str, str]:
    """Make a HOME for Ray's processes, which probe cloud metadata servers unless it has one file.

    It links to everything in the user's own, so credentials and caches still work. Ray's token
    stays private too, unless other commands must share it to reach the cluster.
    """
    (home := parent / "home").mkdir()
    (home / _BOOTSTRAP).write_text("{}\n")
    for entry in Path.home().glob("*"):
        if entry.name != _BOOTSTRAP and (share_token or entry.name != ".ray"):
            (home / entry.name).symlink_to(entry)
    if not share_token:
        token = home / ".ray" / "auth_token"
        token.parent.mkdir(0o700)
        token.touch(0o600)
        token.write_text(_TOKEN)
    return {"HOME": str(home)}


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set environment variables for a while."""
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
