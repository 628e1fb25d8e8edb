"""The search driver of every kind of job. A kind only says what a task is."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from typoscope.core.progress import track
from typoscope.core.settings import Settings
from typoscope.formats.storage import Location
from typoscope.jobs.trials import Objective, TaskT, Trial, Trials
from typoscope.runtime.cluster import Cluster, Shared
from typoscope.runtime.search import Assignment, execute


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Driver:
    cluster: Cluster
    storage: Location  # for Tune's own files
    inputs: Callable[[], Shared[Any]]  # what tasks run on; called only if one has work to do
    cpus: int = 1  # for each task
    memory: int = 0

    def search(
        self,
        objectives: Mapping[str, Objective[TaskT]],
        seed: int,
        description: str,
        on_end: Callable[[Trial[TaskT]], None] = _ignore,
    ) -> dict[str, list[Trial[TaskT]]]:
        """Each search's trials, the best first.

        `on_end` hears once of every trial, including those that an earlier launch ran.
        """
        searches = {name: Trials(name, objective, seed) for name, objective in objectives.items()}
        self._run(_Agenda(searches, _ignore, on_end), description)
        return {name: trials.ranked() for name, trials in searches.items()}

    def complete(
        self,
        tasks: Sequence[TaskT],
        description: str,
        on_step: Callable[[TaskT, int], None] = _ignore,
    ) -> None:
        """Run what is left of each task. `on_step` hears of each new step, counted from 1."""
        searches = {str(n): Trials("", _only(task), 0) for n, task in enumerate(tasks)}
        self._run(_Agenda(searches, on_step, _ignore), description)

    def _run(self, agenda: "_Agenda[TaskT]", description: str) -> None:
        if not agenda.has_work():
            return
        inputs = self.inputs()
        with track(description, agenda.steps_left) as agenda.on_progress:
            execute(agenda, self.cluster, inputs, self.storage, cpus=self.cpus, memory=self.memory)


def _only(task: TaskT) -> Objective[TaskT]:
    return Objective(Settings(), None, lambda _: task)


@dataclass
class _Running(Generic[TaskT]):
    trials: Trials[TaskT]
    trial: Trial[TaskT]
    left: set[int]  # steps


class _Agenda(Generic[TaskT]):
    """Turns the searches' trials into work, leaving out whatever is stored."""

    def __init__(
        self,
        searches: Mapping[str, Trials[TaskT]],
        on_step: Callable[[TaskT, int], None],
        on_end: Callable[[Trial[TaskT]], None],
    ) -> None:
        self._searches, self._on_step, self._on_end = list(searches.values()), on_step, on_end
        self._ready = deque[Assignment]()
        self._running: dict[Location, _Running[TaskT]] = {}
        # Trials whose task is running for another trial. They will find its steps stored.
        self._waiting: list[tuple[Trials[TaskT], Trial[TaskT]]] = []
        self.steps_left = sum(trials.total_steps for trials in self._searches)
        self.on_progress: Callable[[int], None] = _ignore

    @property
    def exhausted(self) -> bool:
        proposed = all(trials.exhausted for trials in self._searches)
        return proposed and not self._ready and not self._waiting

    def has_work(self) -> bool:
        while not self._ready and (upcoming := next(self._upcoming(), None)):
            self._start(*upcoming)
        return bool(self._ready)

    def take(self) -> Assignment | None:
        return self._ready.popleft() if self.has_work() else None

    def report(self, assignment: Assignment, step: int) -> bool:
        running = self._running[assignment.task.folder]
        trials, trial = running.trials, running.trial
        running.left.remove(step)
        self._on_step(trial.task, step + 1)
        stop = trials.should_stop(trial, step + 1)
        self._advance(1 + stop * len(running.left))
        if stop or not running.left:
            del self._running[trial.task.folder]
            self._end(trials, trial, step + 1 if stop else trial.task.steps)
        return stop or step == assignment.steps[-1]

    def _upcoming(self) -> Iterator[tuple[Trials[TaskT], Trial[TaskT]]]:
        for place, (_, waiting) in enumerate(self._waiting):
            if waiting.task.folder not in self._running:
                yield self._waiting.pop(place)
        for trials in self._searches:
            if trial := trials.propose():
                yield trials, trial

    def _start(self, trials: Trials[TaskT], trial: Trial[TaskT]) -> None:
        task = trial.task
        if task.folder in self._running:
            self._waiting.append((trials, trial))
            return
        missing = [step for step in range(task.steps) if not task.is_done(step)]
        last = trials.earlier_end(trial)
        if missing and missing[0] < last:
            stops = (n for n in range(1, missing[0] + 1) if trials.should_stop(trial, n))
            last = next(stops, task.steps)
        if not missing or missing[0] >= last:
            self._advance(task.steps)
            self._end(trials, trial, last)
            return
        # Where nothing can be stopped early, folds need not wait for each other.
        apart = task.independent_steps and not trials.stops_early
        spans = [range(n, n + 1) for n in missing] if apart else [range(missing[0], task.steps)]
        left = {step for span in spans for step in span}
        self._running[task.folder] = _Running(trials, trial, left)
        self._ready.extend(Assignment(task, span) for span in spans)
        self._advance(task.steps - len(left))

    def _end(self, trials: Trials[TaskT], trial: Trial[TaskT], steps: int) -> None:
        if trials.end(trial, steps):
            self._on_end(trial)

    def _advance(self, steps: int) -> None:
        if steps:
            self.steps_left -= steps
            self.on_progress(steps)
