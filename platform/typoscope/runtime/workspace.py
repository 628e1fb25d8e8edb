"""The folder that holds feature stores, search state, results and the embedded MLflow."""

import os
import re
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from typoscope.core.errors import TyposcopeError
from typoscope.formats.outputs import content_of, not_ours
from typoscope.formats.storage import Address, Location, legible

ANOTHER_WORKSPACE = "Name another workspace (--workspace)"

# Each of these parts holds folders that are named by a hash, and that a job can make again.
STORED_WORK = {
    "features": "feature stores",
    "orderings": "fitted ordering models",
    "trials": "the fits of searches and folds",
    "finals": "final fits",
    "trainings": "embedding models and their checkpoints",
}
PARTS = {
    "results": "reports, tables and main models",
    "mlflow.db": "MLflow's runs and registered models",
    "artifacts": "the files of MLflow's runs",
    **STORED_WORK,
    "tune": "Ray Tune's state",
    "artificial": "the artificial treebanks",
}


def lasting(address: Address) -> Location:
    """A folder for results, which must outlive the job."""
    folder = Location.of(address).absolute()
    if "/runtime_resources/working_dir_files/" in folder.address:
        raise TyposcopeError(
            f"{address} lies in the job's uploaded folder, which Ray deletes when the job ends. "
            "Give an absolute path or an s3:// address (--workspace, --out)."
        )
    if (
        folder.is_local
        and "KUBERNETES_SERVICE_HOST" in os.environ
        and "RAY_CLUSTER_NAME" in os.environ
    ):
        existing = next(filter(Path.exists, (Path(str(folder)), *Path(str(folder)).parents)))
        if existing.stat().st_dev in {Path(disk).stat().st_dev for disk in ("/", "/tmp")}:
            raise TyposcopeError(
                f"{address} lies on this Ray pod's own disk, which goes when the pod does. Give an "
                "s3:// address or a mounted volume (--workspace, --out)."
            )
    return folder


def is_served(tracking_uri: str) -> bool:
    """Whether runs go to an MLflow server, and not straight to a database."""
    return tracking_uri.startswith(("http://", "https://"))


def sqlite_uri(file: Address) -> str:
    return f"sqlite:///{quote(str(file))}"


@dataclass(frozen=True)
class Workspace:
    root: Location

    @classmethod
    def at(cls, address: "Address | None" = None) -> Self:
        """The given workspace, or else TYPOSCOPE_WORKSPACE, or else ./workspace."""
        address = address or os.environ.get("TYPOSCOPE_WORKSPACE") or "workspace"
        root = lasting(address)
        if (name := legible(root.address)) != root.address:
            raise TyposcopeError(f"{name}: MLflow needs a path in UTF-8. {ANOTHER_WORKSPACE}.")
        # The other files that are rewritten in a workspace are named by hashes, or are results.
        if root.is_local and (note := root / "artifacts-address.txt").exists():
            content = content_of(note)
            if content is None or not re.fullmatch(rb"(file://\S*/artifacts/)?", content):
                raise not_ours(note, ANOTHER_WORKSPACE)
        return cls(root)

    def __truediv__(self, name: str) -> Location:
        return self.root / name

    @property
    def database(self) -> Location:
        return self.root / "mlflow.db"

    @property
    def needs_database(self) -> bool:
        return not self.tracking_server and not self.database.exists()

    def identity(self) -> str:
        """What marks this workspace's runs on a server that others use too."""
        if not (file := self.root / "identity.txt").exists():
            file.write(uuid.uuid4().hex.encode())
        return file.read().decode()

    @property
    def tracking_server(self) -> str | None:
        return os.environ.get("MLFLOW_TRACKING_URI") or None

    @property
    def is_served(self) -> bool:
        return is_served(self.tracking_uri)

    def require_runs(self) -> None:
        if self.needs_database:
            raise TyposcopeError(
                f"{self.root} has no runs yet. Make some with `typoscope run quickstart`, or name "
                "another workspace with --workspace."
            )

    @property
    def tracking_uri(self) -> str:
        if self.tracking_server:
            return self.tracking_server
        self.require_tracking()
        return sqlite_uri(self.database)

    def require_tracking(self) -> None:
        if not self.tracking_server and not self.root.is_local:
            raise TyposcopeError(
                f"{self.root}: MLflow's SQLite file needs a local disk. Set MLFLOW_TRACKING_URI to "
                "a tracking server, or use a local workspace."
            )

    def artifact_uri(self, experiment: str) -> str:
        folder = self.root / "artifacts"
        return f"{Path(str(folder)).as_uri() if folder.is_local else folder}/{experiment}"
