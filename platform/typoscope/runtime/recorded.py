"""Read back what MLflow holds: models by address, and a run's language vectors."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mlflow.artifacts
from mlflow import MlflowClient
from mlflow.entities import Run

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.vectors import SNAPSHOTS, LanguageVectors, snapshot_file, snapshot_step
from typoscope.directionality.models import load_model
from typoscope.directionality.models.predictor import Predictor
from typoscope.formats.storage import Address
from typoscope.runtime.isolation import environment
from typoscope.runtime.tracking import BEST_STEP, connect, explaining
from typoscope.runtime.workspace import Workspace


def recorded_model(address: str, workspace: "Address | None") -> Predictor:
    """Load `models:/NAME/VERSION`, `models:/NAME@ALIAS` or `runs:/ID/PATH`. No stored code runs."""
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
            return load_model(folder)
        except TyposcopeError as error:
            raise TyposcopeError(str(error).replace(folder, address)) from error


def export(
    run: str, *, step: int | None = None, workspace: "Address | None" = None
) -> LanguageVectors:
    """A run's language vectors at a step, by default the one that it kept.

    `run` is an MLflow run's ID or name, or a job's name for its latest run with vectors.
    """
    with _reading(workspace) as client, tempfile.TemporaryDirectory() as scratch:
        for found in _runs_called(client, run):
            files = client.list_artifacts(found.info.run_id, SNAPSHOTS)
            if steps := sorted(snapshot_step(file.path) for file in files):
                break
        else:
            raise TyposcopeError(
                f"No run called {run!r} has language vectors. Give the ID or name of the final run "
                "of a model with a hidden layer, such as hand-final, or its job's name."
            )
        if step is not None and step not in steps:
            raise TyposcopeError(
                f"{run} has no vectors at step {step}. Choose from {listing(steps)}."
            )
        kept = int(found.data.tags.get(BEST_STEP, steps[-1]))
        file = snapshot_file(kept if step is None else step)
        local = client.download_artifacts(found.info.run_id, file, scratch)
        return LanguageVectors.from_parquet(Path(local).read_bytes(), f"{run}: {file}")


def _runs_called(client: MlflowClient, name: str) -> list[Run]:
    """The runs that a name may mean, the last to end first."""
    if not re.fullmatch(r"[\w .-]+", name):  # Anything else would be read as part of the query.
        return []
    experiments = {each.name: each.experiment_id for each in client.search_experiments()}
    newest = ["attributes.end_time DESC"]
    if name in experiments:
        return client.search_runs(
            [experiments[name]],
            "tags.`typoscope.role` = 'final' and attributes.status = 'FINISHED'",
            order_by=newest,
        )
    everywhere = list(experiments.values())
    if by_id := client.search_runs(everywhere, f"attributes.run_id = '{name}'"):
        return by_id
    named = client.search_runs(everywhere, f"attributes.run_name = '{name}'", order_by=newest)
    if len({each.info.experiment_id for each in named}) > 1:
        ids = listing(each.info.run_id for each in named)
        raise TyposcopeError(f"Several jobs have a run called {name}. Give one of the IDs {ids}.")
    return named


@contextmanager
def _reading(workspace: "Address | None") -> Iterator[MlflowClient]:
    place = Workspace.at(workspace)
    place.require_runs()
    with explaining(place.tracking_uri, "Check the address, and the workspace."):
        yield connect(place)
