"""The language vectors that a run recorded."""

from typing import TYPE_CHECKING

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.vectors import SNAPSHOTS, LanguageVectors, snapshot_file, snapshot_step
from typoscope.formats.storage import Address
from typoscope.runtime.recorded import recorded_runs
from typoscope.runtime.tracking import BEST_STEP

if TYPE_CHECKING:
    from typoscope.jobs.launch import JobResults


def export(
    run: "str | JobResults", *, step: int | None = None, workspace: "Address | None" = None
) -> LanguageVectors:
    """A run's language vectors, which `probe` takes and `to_frame()` turns into a data frame.

    Args:
        run: What `typoscope.run` returned, an MLflow run's ID or name, or a job's name. A job or
            a launch stands for its latest final run that has vectors.
        step: The snapshot; by default, the one that the run kept.
        workspace: The workspace in which the job ran. Results know their own.
    """
    if isinstance(run, str):
        name = run
    else:
        name, workspace = str(run.document["mlflow_run"]), workspace or run.workspace
    with recorded_runs(name, workspace) as runs:
        for found in runs:
            if steps := sorted(map(snapshot_step, found.files(SNAPSHOTS))):
                break
        else:
            raise TyposcopeError(
                f"No run called {name!r} has language vectors. Give the ID or name of the final "
                "run of a model with a hidden layer, such as hand-final, or its job's name, and "
                "the workspace in which it ran."
            )
        if step is not None and step not in steps:
            raise TyposcopeError(
                f"{name} has no vectors at step {step}. Choose from {listing(steps)}."
            )
        file = snapshot_file(int(found.tags.get(BEST_STEP, steps[-1])) if step is None else step)
        return LanguageVectors.from_parquet(found.read(file), f"{name}: {file}")
