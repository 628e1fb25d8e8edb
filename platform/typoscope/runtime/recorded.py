"""Read back what MLflow holds: models by address, and runs' files."""

import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import mlflow.artifacts
from mlflow import MlflowClient
from mlflow.entities import Run

from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.storage import Address
from typoscope.runtime.isolation import environment
from typoscope.runtime.tracking import ROLE, connect, explaining
from typoscope.runtime.workspace import Workspace

Model = TypeVar("Model")

_FINALS = f"tags.`{ROLE}` = 'final' and attributes.status = 'FINISHED'"
_NEWEST = ["attributes.end_time DESC"]


@dataclass(frozen=True)
class RecordedRun:
    client: MlflowClient
    id: str
    tags: Mapping[str, str]

    def files(self, folder: str) -> list[str]:
        return [file.path for file in self.client.list_artifacts(self.id, folder)]

    def read(self, path: str) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            return Path(self.client.download_artifacts(self.id, path, scratch)).read_bytes()


def recorded_model(
    address: str, workspace: "Address | None", load: Callable[[str], Model]
) -> Model:
    """`load` reads a copy of the folder at an MLflow address. The stored script is not run."""
    with _reading(workspace) as client, tempfile.TemporaryDirectory() as scratch:
        # MLflow looks up a version's files through its global setting.
        with environment({"MLFLOW_TRACKING_URI": client.tracking_uri}):
            folder = mlflow.artifacts.download_artifacts(
                address,
                dst_path=scratch,
                tracking_uri=client.tracking_uri,
                registry_uri=client.tracking_uri,
            )
        try:
            return load(folder)
        except TyposcopeError as error:
            raise TyposcopeError(str(error).replace(folder, address)) from error


@contextmanager
def recorded_runs(name: str, workspace: "Address | None") -> Iterator[list[RecordedRun]]:
    """The runs that a name or ID may mean, the last to end first.

    A job or a launch stands for its final runs.
    """
    with _reading(workspace) as client:
        runs = _runs_called(client, name)
        if runs and runs[0].data.tags.get(ROLE) == "launch":
            query = f"{_FINALS} and tags.`mlflow.parentRunId` = '{runs[0].info.run_id}'"
            runs = client.search_runs([runs[0].info.experiment_id], query, order_by=_NEWEST)
        yield [RecordedRun(client, run.info.run_id, run.data.tags) for run in runs]


def _runs_called(client: MlflowClient, name: str) -> list[Run]:
    if not re.fullmatch(r"[^'\"`\\]+", name):  # Anything else would be read as part of the query.
        return []
    experiments = {job.name: job.experiment_id for job in client.search_experiments()}
    if name in experiments:
        return client.search_runs([experiments[name]], _FINALS, order_by=_NEWEST)
    everywhere = list(experiments.values())
    if by_id := client.search_runs(everywhere, f"attributes.run_id = '{name}'"):
        return by_id
    named = client.search_runs(everywhere, f"attributes.run_name = '{name}'", order_by=_NEWEST)
    if len({run.info.experiment_id for run in named}) > 1:
        ids = listing(run.info.run_id for run in named)
        raise TyposcopeError(f"Several jobs have a run called {name}. Give one of the IDs {ids}.")
    return named


@contextmanager
def _reading(workspace: "Address | None") -> Iterator[MlflowClient]:
    place = Workspace.at(workspace)
    place.require_runs()
    with explaining(place.tracking_uri, "Check the address, and the workspace."):
        yield connect(place)
