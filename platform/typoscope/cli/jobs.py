"""The commands that run jobs and show their runs."""

import atexit
import gc
import shlex
import shutil
import sys
from typing import Annotated, Any

import typer

import typoscope
from typoscope.cli import options, output


def run(
    job: Annotated[str, typer.Argument(metavar="JOB", help="A job's name, or a YAML file.")],
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; keys are dotted."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="For results.json and report.html. [default: WORKSPACE/results/JOB]"
        ),
    ] = None,
    workspace: options.Workspace = None,
    data: options.Data = None,
    workers: options.Workers = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Run a job. Running it again resumes it.

    Example: typoscope run quickstart --set systems.hand.search.samples=2
    """
    from typoscope.jobs.receipts import Receipt

    output.check_one_format(as_json, as_csv)
    # At Python's default pace, collecting garbage adds seconds to importing a job's libraries.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    request: dict[str, Any] = {
        "overrides": overrides or (),
        "out": out,
        "workspace": workspace,
        "data": data,
    }
    try:
        receipt = Receipt(job, **request)
        if summaries := receipt.summaries():
            typer.echo("Nothing has changed since this job last ran.", err=True)
        else:
            summaries = receipt.issue(lambda: typoscope.run(job, **request, workers=workers))
    except KeyboardInterrupt:
        typer.echo("Stopped. Finished work is kept, and the same command resumes.", err=True)
        raise
    for_people = not (as_json or as_csv)
    if not for_people:
        output.show(summaries[0].document, summaries[0].tables[0], as_json=as_json, as_csv=as_csv)
    for summary in summaries:
        if for_people:
            output.print_tables(summary.tables, introduction=summary.description.strip())
        typer.echo(f"Report: {summary.folder / 'report.html'}\n", err=not for_people)
    command = "typoscope" if shutil.which("typoscope") else f"{sys.executable} -m typoscope"
    where = f" --workspace {shlex.quote(workspace)}" if workspace else ""
    typer.echo(f"Compare the runs in the MLflow UI: {command} ui{where}", err=not for_people)


def export(
    run: Annotated[str, typer.Argument(metavar="RUN", help="A run's ID or name, or a job's name.")],
    step: Annotated[
        int | None, typer.Option(metavar="N", help="The snapshot. [default: the best]")
    ] = None,
    workspace: options.Workspace = None,
) -> None:
    """Print a run's language vectors as word2vec text.

    Example: typoscope export quickstart > languages.vec
    """
    typer.echo(typoscope.export(run, step=step, workspace=workspace).to_word2vec(), nl=False)


def ui(
    workspace: options.Workspace = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 5000,
) -> None:
    """Open the MLflow UI on the workspace's runs.

    Example: typoscope ui --port 5001
    """
    typoscope.ui(workspace=workspace, port=port)
