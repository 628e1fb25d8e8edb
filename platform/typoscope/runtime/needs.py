"""What the runs in MLflow still need of a workspace, and which deleted runs can be purged."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlflow.entities import Run, ViewType

from typoscope.core.errors import TyposcopeError
from typoscope.runtime.connection import connect, every_page
from typoscope.runtime.workspace import Workspace

_WEIGHTS_ADDRESS = "model-address.txt"  # holds runs:/ID/PATH, in place of a copy of the weights
_IDS_IN_AN_ARGUMENT = 3000  # Linux allows one 128 kB.


class RecordedRuns:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._client = workspace, connect(workspace)
        client = self._client
        experiments = list(every_page(client.search_experiments, ViewType.ALL))
        self._deleted_experiments = {
            found.experiment_id for found in experiments if found.lifecycle_stage == "deleted"
        }
        # On a server that others use, this workspace's runs are few among many.
        query = (
            workspace.tracking_server and f"tags.`typoscope.workspace` = '{workspace.identity()}'"
        )
        ids = [found.experiment_id for found in experiments]
        self._runs: list[Run] = list(every_page(client.search_runs, ids, query or "", ViewType.ALL))

    def live(self) -> set[str]:
        return {run.info.run_id for run in self._runs if run.info.lifecycle_stage == "active"}

    def purgeable(self) -> dict[str, Path]:
        """The deleted runs that nothing points to, each with its folder in the workspace."""
        if self._workspace.tracking_server:  # Its files are not the workspace's.
            return {}
        live, needed, found = self.live(), set(self._pointed_to()), {}
        for run in self._runs:
            if run.info.run_id in live:
                continue
            if run.info.run_id not in needed and (folder := self._folder(run)):
                found[run.info.run_id] = folder
            elif run.info.experiment_id in self._deleted_experiments:
                return {}  # `mlflow gc` cannot be told to spare a deleted experiment.
        return found

    def purge(self, run_ids: Sequence[str]) -> None:
        uri = self._workspace.tracking_uri
        command = [sys.executable, "-m", "mlflow", "gc", "--backend-store-uri", uri]
        for start in range(0, len(run_ids), _IDS_IN_AN_ARGUMENT):
            ids = ",".join(run_ids[start : start + _IDS_IN_AN_ARGUMENT])
            arguments = [*command, "--tracking-uri", uri, "--run-ids", ids]
            if (done := subprocess.run(arguments, capture_output=True, text=True)).returncode:
                cause = done.stderr.strip().rpartition("\n")[2].rstrip(".")
                raise TyposcopeError(f"MLflow at {uri}: {cause}. Put that right, and try again.")

    def _pointed_to(self) -> Iterator[str]:
        for version in every_page(self._client.search_model_versions):
            yield version.run_id
            yield from version.source.split("/")
        for run in self._runs:
            if run.info.lifecycle_stage == "active" and (folder := self._folder(run)):
                for file in folder.rglob(_WEIGHTS_ADDRESS):
                    yield from file.read_text().split("/")[1:2]

    def _folder(self, run: Run) -> Path | None:
        """None for a run that typoscope did not make, or whose files are elsewhere."""
        path = run.info.artifact_uri.removeprefix(self._workspace.artifact_uri(""))
        if path == run.info.artifact_uri or "typoscope.key" not in run.data.tags:
            return None
        return Path(str(self._workspace / "artifacts"), path)
