"""Run the trials of searches a step at a time: under Ray Tune, or in this process."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from typoscope.formats.storage import Location
from typoscope.runtime.cluster import Cluster, Shared
from typoscope.runtime.in_process import as_worker


class Task(Protocol):
    """The training of one configuration. It stores each step, so none is ever run twice."""

    @property
    def folder(self) -> Location:
        """Named by a hash of all that decides the outcome."""

    @property
    def steps(self) -> int: ...

    @property
    def independent_steps(self) -> bool:
        """Whether they can run side by side, as folds can and epochs cannot."""

    def is_done(self, step: int) -> bool: ...

    def run(self, inputs: Any, step: int) -> None:
        """On a worker, which is given the `inputs` that all tasks share."""

    def loss(self, steps: int) -> float:
        """After the first `steps`, which are stored."""


@dataclass(frozen=True, eq=False)
class Assignment:
    """Steps of a task that one worker runs in turn."""

    task: Task
    steps: range

    def run(self, inputs: Any, step: int) -> None:
        if not self.task.is_done(step):
            self.task.run(inputs, step)


class Agenda(Protocol):
    """The work that searches ask for, which may depend on the results so far."""

    @property
    def exhausted(self) -> bool:
        """Whether everything has been taken."""

    def take(self) -> Assignment | None:
        """None if there is nothing to start until running work reports."""

    def report(self, assignment: Assignment, step: int) -> bool:
        """Hear that a step is stored, and say whether the assignment ends with it."""


def execute(
    agenda: Agenda,
    cluster: Cluster,
    inputs: Shared[Any],
    storage: Location,
    *,
    cpus: int = 1,
    memory: int = 0,
) -> None:
    """Work through the agenda. Each assignment gets `cpus` CPUs and `memory` bytes."""
    if not cluster.in_process:
        from typoscope.runtime.tuner import tune_agenda

        tune_agenda(agenda, cluster, inputs, storage, cpus, memory)
        return
    while assignment := agenda.take():
        for step in assignment.steps:
            as_worker(partial(assignment.run, inputs.get(), step), cpus=cpus, torch=True)
            if agenda.report(assignment, step):
                break
