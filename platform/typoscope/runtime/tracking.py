"""MLflow, written to from the driver alone, in batches.

A run is found by its key, so recording the same thing again adds nothing but what has been deleted.
Calls to the client are uninterrupted: Ctrl-C inside SQLAlchemy can become another error, or leave
the database locked.
"""

import json
import posixpath
import re
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typoscope.core.errors import RESUME, TyposcopeError
from typoscope.formats.storage import Location
from typoscope.runtime.connection import connect, every_page, explaining, require_server
from typoscope.runtime.interrupts import uninterrupted
from typoscope.runtime.usage import name_launch
from typoscope.runtime.workspace import Workspace

if TYPE_CHECKING:
    from mlflow import MlflowClient

    from typoscope.runtime.pyfunc import Kind

ROLE = "typoscope.role"  # launch, trial or final
BEST_STEP = "typoscope.best_step"
MODEL_ADDRESS = "typoscope.model"
BEST = "typoscope.best"  # on the trial that won its search
STAGE = "typoscope.stage"
_STOPPED_EARLY = "typoscope.stopped_early"
_SCORES_TEST = "typoscope.scores_test"
_KEY = "typoscope.key"
_WORKSPACE = "typoscope.workspace"
_NOTE = "mlflow.note.content"
_STOPPED_NOTE = "The search stopped this trial early, as it was behind. It has no overall score."
_LONGEST_TAG, _LONGEST_PARAM = 5000, 6000  # that every store of MLflow's takes


def metric_name(*parts: object) -> str:
    """Join the parts of a metric's name, replacing the characters that MLflow refuses."""
    return "/".join(re.sub(r"[^\w\- ]", "_", str(part)) for part in parts)


def as_params(settings: Mapping[str, object]) -> dict[str, str]:
    """As MLflow will keep them."""
    return {
        re.sub(r"[^\w\-. ]", "_", name): str(value)[:_LONGEST_PARAM]
        for name, value in settings.items()
    }


@dataclass(frozen=True)
class EarlierLaunch:
    name: str
    params: Mapping[str, str]
    tags: Mapping[str, str]


@dataclass
class Run:
    client: "MlflowClient"
    experiment_id: str
    id: str
    finished: bool  # whether an earlier launch recorded all of it, and it is all still there
    earlier_metrics: Mapping[str, float]
    parent: "Run | None"
    name: str = ""
    children: dict[str, "Run"] = field(default_factory=dict, repr=False)  # seen so far, by name

    @property
    def link(self) -> str:
        """Its page, from any other page of the MLflow UI."""
        return f"#/experiments/{self.experiment_id}/runs/{self.id}"

    @uninterrupted()
    def log(
        self,
        *,
        params: Mapping[str, object] = {},
        metrics: Mapping[str, float] = {},
        tags: Mapping[str, object] = {},
        step: int = 0,
    ) -> None:
        from mlflow.entities import Metric, Param, RunTag

        now = int(time.time() * 1000)
        self.client.log_batch(
            self.id,
            [
                Metric(name, float(value), now, step)
                for name, value in metrics.items()
                if step or self.earlier_metrics.get(name) != value
            ],
            [Param(name, value) for name, value in as_params(params).items()],
            [RunTag(name, str(value)) for name, value in tags.items()],
        )

    def describe(self, paragraphs: Iterable[str]) -> None:
        """Put Markdown on the run's page."""
        self.log(tags={_NOTE: "\n\n".join(filter(None, paragraphs))[:_LONGEST_TAG]})

    def log_trial(
        self, params: Mapping[str, object], metrics: Mapping[str, float], *, complete: bool
    ) -> None:
        """One that was stopped says so in its name, which is all that a chart's legend shows."""
        tags = {ROLE: "trial", _STOPPED_EARLY: not complete}
        if not complete:
            tags |= {"mlflow.runName": f"{self.name}-stopped", _NOTE: _STOPPED_NOTE}
        self.log(params=params, metrics=metrics, tags=tags)

    def log_final(
        self,
        params: Mapping[str, object],
        metrics: Mapping[str, float] = {},
        *,
        tested: bool = True,
    ) -> None:
        self.log(params=params, metrics=metrics, tags={ROLE: "final", _SCORES_TEST: tested})

    @uninterrupted()
    def log_file(self, name: str, content: bytes) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            (file := Path(scratch, Path(name).name)).write_bytes(content)
            self.client.log_artifact(self.id, str(file), posixpath.dirname(name) or None)

    def log_folder(self, folder: Location, path: str) -> None:
        for file in folder.files(recursive=True):
            self.log_file(posixpath.join(path, file.relative_to(folder)), file.read())

    @uninterrupted()
    def steps_logged(self, metric: str) -> set[int]:
        return {point.step for point in self.client.get_metric_history(self.id, metric)}

    @uninterrupted()
    def log_model(self, saved: Location, kind: "Kind", path: str = "model") -> None:
        from typoscope.runtime.pyfunc import as_mlflow_model

        with as_mlflow_model(saved, kind) as folder:
            self.client.log_artifacts(self.id, str(folder), path)

    @uninterrupted()
    def keep_model(self, address: str, path: str) -> str | None:
        """A working address for the model that was logged at `runs:/ID/path`, unless it is lost.

        A deleted run keeps its files until `mlflow gc`, so they are copied here.
        """
        from mlflow import MlflowException

        owner = address.split("/")[1]
        try:
            deleted = self.client.get_run(owner).info.lifecycle_stage == "deleted"
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None
        if not self.client.list_artifacts(owner, path):
            return None
        if not deleted:
            return address
        with tempfile.TemporaryDirectory() as scratch:
            folder = self.client.download_artifacts(owner, path, scratch)
            self.client.log_artifacts(self.id, folder, path)
        return f"runs:/{self.id}/{path}"

    @uninterrupted()
    def register_model(
        self, saved: Location, kind: "Kind", name: str, metrics: Mapping[str, float]
    ) -> str:
        """Record a model, also as the next version of `name`, and return its address."""
        from typoscope.runtime.pyfunc import as_mlflow_model

        with as_mlflow_model(saved, kind) as folder:
            self.client.log_artifacts(self.id, str(folder), "model")
            # An interrupted launch may have got this far already.
            earlier = [found for found in self.registered() if found.split("/")[1] == name]
            address = earlier[0] if earlier else self._register(folder, name, metrics)
        self.log(tags={MODEL_ADDRESS: address})
        return address

    def registered(self) -> list[str]:
        """The addresses of this run's models. A deleted version's number may pass to another's."""
        import mlflow.artifacts

        return [
            f"models:/{version.name}/{version.version}"
            for version in self.client.search_model_versions(f"run_id = '{self.id}'")
            if mlflow.artifacts.list_artifacts(
                version.source, tracking_uri=self.client.tracking_uri
            )
        ]

    def _register(self, folder: Path, name: str, metrics: Mapping[str, float]) -> str:
        from mlflow.entities import LoggedModelOutput, Metric

        model = self.client.create_logged_model(self.experiment_id, name, self.id)
        self.client.log_model_artifacts(model.model_id, str(folder))
        self.client.finalize_logged_model(model.model_id, "READY")
        self.client.log_outputs(self.id, [LoggedModelOutput(model.model_id, 0)])
        now = int(time.time() * 1000)
        scores = [Metric(key, value, now, 0, model.model_id) for key, value in metrics.items()]
        self.client.log_batch(self.id, scores)
        if not self.client.search_registered_models(f"name = '{name}'"):
            job = self.client.get_experiment(self.experiment_id)
            about = f"The model of the job {job.name}. {job.tags.get(_NOTE, '')}"
            self.client.create_registered_model(name, description=about.strip()[:_LONGEST_TAG])
        tags = {key: f"{value:.4g}" for key, value in metrics.items()}
        version = self.client.create_model_version(
            name, model.artifact_location, self.id, tags, model_id=model.model_id
        )
        address = f"models:/{name}/{version.version}"
        scored = "".join(f"`{key}` is {value}. " for key, value in tags.items())
        about = f"{scored}Its address, for typoscope or `mlflow.pyfunc.load_model`, is `{address}`."
        self.client.update_model_version(name, version.version, about)
        return address

    @uninterrupted()
    def tag(self, name: str) -> str | None:
        return self.client.get_run(self.id).data.tags.get(name)


class Tracker:
    """The MLflow experiment of one job, which must hold the workspace."""

    def __init__(self, workspace: Workspace, experiment: str, description: str) -> None:
        uri = workspace.tracking_uri
        workspace.root.make_folder()
        with explaining(uri, RESUME), uninterrupted():
            self._uri, self._client = uri, connect(workspace)
            self._workspace = workspace.identity()
            self._close_abandoned_runs()
            if found := self._client.get_experiment_by_name(experiment):
                self._experiment_id = found.experiment_id
                if found.lifecycle_stage == "deleted":
                    self._client.restore_experiment(found.experiment_id)
                return
            tags = {_NOTE: description, "mlflow.experimentKind": "custom_model_development"}
            artifacts = None if workspace.is_served else workspace.artifact_uri(experiment)
            self._experiment_id = self._client.create_experiment(experiment, artifacts, tags)

    def _close_abandoned_runs(self) -> None:
        """Whatever opened them was killed, or lost its server."""
        experiments = [found.experiment_id for found in self._client.search_experiments()]
        query = f"attributes.status = 'RUNNING' and tags.`{_WORKSPACE}` = '{self._workspace}'"
        for run in self._client.search_runs(experiments, query) if experiments else ():
            self._client.set_terminated(run.info.run_id, "KILLED")

    def earlier_launches(self) -> tuple[int, EarlierLaunch | None]:
        """How many there have been, and the first that has not been deleted."""
        from mlflow.entities import ViewType

        with explaining(self._uri, RESUME), uninterrupted():
            query = [self._experiment_id], f"tags.`{ROLE}` = 'launch'", ViewType.ALL
            runs = list(every_page(self._client.search_runs, *query))
        live = [run for run in runs if run.info.lifecycle_stage == "active"]
        first = min(live, key=lambda run: run.info.start_time, default=None)
        return len(runs), first and EarlierLaunch(
            first.info.run_name, first.data.params, first.data.tags
        )

    @contextmanager
    def run(
        self, key: str, name: str, *, parent: Run | None = None, seconds_ago: float = 0
    ) -> Iterator[Run]:
        """The run with this key, made if need be, and ended however the block ends."""
        with explaining(self._uri, RESUME), ExitStack() as ending:
            with uninterrupted():
                run = self._find_or_make(key, name, parent, seconds_ago)
                ending.push(lambda _, error, __: self._end(run, error))
                if not run.finished:
                    self._open(run)
                if parent is None:
                    name_launch(run.id)
                else:
                    parent.children[name] = run
            yield run

    def _open(self, run: Run) -> None:
        if run.parent and run.parent.finished:  # Its results speak of what is being recorded anew.
            self._open(run.parent)
        run.finished = False
        self._client.update_run(run.id, "RUNNING")

    def _find_or_make(self, key: str, name: str, parent: Run | None, seconds_ago: float) -> Run:
        key = f"{parent.id if parent else self._workspace}-{key}"
        if found := self._client.search_runs([self._experiment_id], f"tags.`{_KEY}` = '{key}'"):
            stored = found[0]
        else:
            tags = {_KEY: key, _WORKSPACE: self._workspace}
            tags |= {"mlflow.parentRunId": parent.id} if parent else {}
            started = int((time.time() - seconds_ago) * 1000)
            stored = self._client.create_run(self._experiment_id, started, tags, name)
        info, address = stored.info, stored.data.tags.get(MODEL_ADDRESS)
        metrics = stored.data.metrics
        run = Run(self._client, self._experiment_id, info.run_id, False, metrics, parent, name)
        run.finished = info.status == "FINISHED" and (not address or address in run.registered())
        return run

    @uninterrupted()
    def _end(self, run: Run, error: BaseException | None) -> None:
        if run.finished:
            return
        if error is None:
            self._client.set_terminated(run.id)
            return
        with suppress(TyposcopeError), explaining(self._uri, RESUME):
            require_server(self._uri)  # Retrying a dead one would only delay the message.
            status = "FAILED" if isinstance(error, Exception) else "KILLED"
            self._client.set_terminated(run.id, status)


def is_intact(workspace: Workspace, results: Mapping[str, Any]) -> bool:
    """Whether MLflow has all of the launch that wrote these results, and the models they name."""
    from mlflow.entities import ViewType

    with explaining(workspace.tracking_uri, RESUME), uninterrupted():
        client = connect(workspace)
        launch = client.get_run(results["mlflow_run"])
        query = f"tags.`mlflow.parentRunId` = '{launch.info.run_id}'"
        family = [
            launch,
            *every_page(client.search_runs, [launch.info.experiment_id], query, ViewType.ALL),
        ]
        live = [run for run in family if run.info.lifecycle_stage == "active"]
        if {run.data.tags[_KEY] for run in live} != {run.data.tags[_KEY] for run in family}:
            return False
        registered = {
            address
            for run in live
            if MODEL_ADDRESS in run.data.tags
            for address in Run(client, "", run.info.run_id, True, {}, None).registered()
        }
    return registered >= set(re.findall(r'"(models:/[^"]+)"', json.dumps(results)))
