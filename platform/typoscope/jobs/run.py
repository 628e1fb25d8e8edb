"""Run a job."""

from collections.abc import Sequence
from pkgutil import resolve_name

from typoscope.core.errors import TyposcopeError, cause_of
from typoscope.core.settings import flatten
from typoscope.datasets.artificial import artificial_output
from typoscope.formats.outputs import OutputFolder, noting_inputs
from typoscope.formats.storage import Address, Location
from typoscope.jobs.files import load_job
from typoscope.jobs.kinds import kind_of
from typoscope.jobs.launch import JobResults, Launch
from typoscope.jobs.results_folder import results_folder, results_place
from typoscope.jobs.schema import ARTIFICIAL, Job
from typoscope.runtime.cluster import Cluster
from typoscope.runtime.connection import empty_database
from typoscope.runtime.interrupts import interrupts_uncovered
from typoscope.runtime.processes import scratch_folder
from typoscope.runtime.usage import noting_usage
from typoscope.runtime.workspace import ANOTHER_WORKSPACE, Workspace


@noting_inputs()
def run(
    job: Address,
    *,
    overrides: Sequence[str] = (),
    out: "Address | None" = None,
    workspace: "Address | None" = None,
    data: "Address | None" = None,
    workers: int | None = None,
) -> JobResults:
    """Run a job, given by name or path. Running it again does only what is left to do.

    Each of the `overrides` is `dotted.key=value`. They apply to this job, and not to those that it
    names in `then`, whose results go into folders of their own under `out`. `workers` is the number
    of CPUs for Ray; with 0, the work is done in this process, without Ray.
    """
    first, place = load_job(job, overrides), Workspace.at(workspace)
    later = [load_job(name) for name in first.then]
    folder = results_place(first, place, out)
    place.require_tracking()
    jobs = [first, *later]
    outputs = [results_folder(job, folder if job is first else folder / job.name) for job in jobs]
    for output in outputs:
        output.check()
    if any(map(_is_artificial, jobs)):
        artificial_output(place / ARTIFICIAL, ANOTHER_WORKSPACE).check()
    with Cluster(workers=workers) as cluster, interrupts_uncovered():
        if place.needs_database:  # The workspace is new.
            cluster.expect_work(empty_database)
        results, *following = (
            _launch(job, cluster, place, data, outputs[number:]) for number, job in enumerate(jobs)
        )
    results.following.extend(following)
    return results


def _is_artificial(job: Job) -> bool:
    return ARTIFICIAL in flatten(job.model_dump(include={"data"})).values()


def _launch(
    job: Job,
    cluster: Cluster,
    workspace: Workspace,
    data: "Address | None",
    outputs: Sequence[OutputFolder],
) -> JobResults:
    recipe = resolve_name(kind_of(type(job).model_fields).launch)
    try:
        job = job.prepared(workspace, data)
        with scratch_folder() as draft, noting_usage(workspace):
            return recipe(job, Launch(job, cluster, workspace, Location.of(draft), data, outputs))
    except OSError as error:  # Ray and MLflow write files of their own.
        where = error.filename2 or error.filename or workspace.root
        raise TyposcopeError(f"{where}: {cause_of(error)}") from error
