"""One launch of a job: its parent run in MLflow, and the results and report that it ends with."""

import json
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from typoscope.core.progress import Progress, watching
from typoscope.core.results import Record, Result
from typoscope.core.settings import fingerprint, flatten
from typoscope.core.versions import code_versions
from typoscope.formats.outputs import OutputFolder, files_under
from typoscope.formats.storage import Address, Location
from typoscope.jobs.launch_names import SETTING, VERSION, Differences, code_span
from typoscope.jobs.results_folder import FORMAT, MODEL, REPORT, RESULTS
from typoscope.jobs.schema import Job
from typoscope.jobs.search import Driver
from typoscope.reporting.html import Plot, Report, render
from typoscope.reporting.tables import SearchTable, Table, table_files
from typoscope.runtime.cluster import Cluster, Shared
from typoscope.runtime.tracking import BEST, ROLE, STAGE, Run, Tracker, as_params
from typoscope.runtime.workspace import Workspace

_METRICS_SHOWN = 3
_STAGE_SECONDS = 3


class Findings(Protocol):
    """What a job found: its predictions, and the scores that follow. Each kind has its own."""

    def metrics(self) -> dict[str, float]: ...

    def details(self) -> dict[str, Any]:
        """Further entries of results.json."""


FindingsT = TypeVar("FindingsT", bound=Findings, covariant=True)


@dataclass(frozen=True)
class Outcome(Generic[FindingsT]):
    """What a job's own work returns."""

    findings: FindingsT
    summary: Sequence[Table]
    sections: Iterable[Table | Plot]  # the rest of the report
    finding: str = ""  # a sentence or two, with which the report opens


@dataclass(frozen=True, repr=False)
class JobResults(Result, Generic[FindingsT]):
    """A finished job. `to_frame()` gives the first table of its summary."""

    job: Job
    findings: FindingsT
    summary: Sequence[Table]
    workspace: Location
    folder: Location  # holds results.json, report.html, the tables and the main model
    document: dict[str, Any]  # the content of results.json
    following: list["JobResults[Findings]"] = field(default_factory=list)  # of the jobs in `then`

    @property
    def metrics(self) -> dict[str, float]:
        return self.document["metrics"]

    def records(self) -> list[Record]:
        table = self.summary[0]
        return [dict(zip(table.columns, row, strict=True)) for row in table.rows]

    def _summary(self) -> str:
        first = list(self.metrics.items())[:_METRICS_SHOWN]
        return f"of {self.job.name}: " + ", ".join(f"{name} {value:.3f}" for name, value in first)


@dataclass(frozen=True, eq=False)
class Launch:
    job: Job
    cluster: Cluster
    workspace: Workspace
    folder: Location  # an empty draft for the job's files, which `record` publishes
    data: "Address | None"
    outputs: Sequence[OutputFolder] = ()  # this job's results folder, then those of later jobs

    @cached_property
    def tracker(self) -> Tracker:
        """Its first use claims the workspace, so a job with a mistake in it leaves none behind."""
        for output in self.outputs:  # The job has read its inputs by now.
            output.check()
        self.cluster.claim(self.workspace.root, f"the job {self.job.name}")
        return Tracker(self.workspace, self.job.name, self.job.description)

    def driver(
        self, inputs: Callable[[], Shared[Any]], *, cpus: int = 1, memory: int = 0
    ) -> Driver:
        """For searches whose tasks run on these inputs."""
        return Driver(self.cluster, self.workspace / "tune", inputs, cpus, memory)

    def record(
        self, data: Mapping[str, Any], work: Callable[[Run], Outcome[FindingsT]]
    ) -> JobResults[FindingsT]:
        """Do the work under a parent run, which the same job, source code and data would reuse."""
        job, versions = self.job.model_dump(mode="json"), {"code": code_versions(), "data": data}
        key = fingerprint(json.dumps(job), versions)  # As text, since the order of systems counts.
        # Under a prefix, the settings stay apart from those that trials are compared on.
        settings = as_params(_without_papers(flatten(job, SETTING)))
        tags = flatten(code_versions() | {"data": fingerprint(data)}, VERSION)
        earlier, first = self.tracker.earlier_launches()
        differences = Differences(first, settings, tags)
        about = [self.job.description, *differences.paragraphs()]
        with self.tracker.run(key, differences.name(self.job.name, earlier + 1)) as run:
            if not run.finished:
                run.log(params=settings, tags={ROLE: "launch", **tags})
                run.describe(about)
            with watching(_StageTag(run)):
                outcome = work(run)
            sections = [*outcome.summary, *outcome.sections]
            tables = [section for section in sections if isinstance(section, Table)]
            winners = dict(table.winner() for table in tables if isinstance(table, SearchTable))
            best = {name: run.children[name] for name in winners if name in run.children}
            provenance = {"job": job, "versions": versions, "mlflow_run": run.id}
            metrics, details = outcome.findings.metrics(), outcome.findings.details()
            document = {"format": FORMAT, "metrics": metrics, **details, **provenance}
            document["best_trials"] = {name: trial.id for name, trial in best.items()}
            appendix = json.dumps(provenance, indent=1)
            report = Report(self.job.name, outcome.finding, about[0], sections, appendix)
            pages = table_files(tables) | {
                REPORT: render(report).encode(),
                RESULTS: json.dumps(document, indent=1, allow_nan=False).encode(),
            }
            # An earlier launch's model is not the one that these results describe.
            self.outputs[0].write(files_under(self.folder) | pages, outdated=MODEL)
            if not run.finished:
                run.log(metrics=metrics, tags={STAGE: "Done"})
                for name, trial in best.items():
                    trial.log(tags={BEST: True})
                    about.append(f"The best trial is [{name}]({trial.link}):")
                    about[-1] += f" {code_span(winners[name])}"
                run.describe([outcome.finding, *about])
                for name, content in pages.items():
                    run.log_file(name, content)
        return JobResults(
            self.job,
            outcome.findings,
            outcome.summary,
            self.workspace.root,
            self.outputs[0].folder,
            document,
        )


@dataclass
class _StageTag:
    """Shows on a launch's run what it is doing."""

    run: Run
    shown: Progress | None = None
    due: float = 0

    def __call__(self, progress: Progress) -> None:
        if not self.run.finished and (progress is not self.shown or time.monotonic() > self.due):
            self.run.log(tags={STAGE: progress})
            self.shown, self.due = progress, time.monotonic() + _STAGE_SECONDS


def _without_papers(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A paper's figures stand in a job file, but are no settings."""
    return {name: value for name, value in settings.items() if "paper" not in name.split(".")[:-1]}
