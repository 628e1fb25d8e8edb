"""One search's trials: which come next, and which stop early.

A journal keeps the searcher's and the scheduler's decisions, and tasks keep their own results. So
a search that has ended is read back without either, and without importing Ray.
"""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from pydantic import ValidationError

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import Settings, fingerprint
from typoscope.formats.storage import Location
from typoscope.jobs.configurations import settings_at
from typoscope.jobs.schema import Search
from typoscope.runtime.search import Task
from typoscope.runtime.search_space import Point

if TYPE_CHECKING:
    from typoscope.runtime.searchers import EarlyStopping, RandomSearch, TpeSearch

TaskT = TypeVar("TaskT", bound=Task)

_OWN = -1  # the index of the trial with the job's own settings, which no searcher chose
_OPTUNA_CONCURRENT = 2


@dataclass(frozen=True)
class Objective(Generic[TaskT]):
    """What to search: a job's own settings, the space around them, and the task for any of it."""

    settings: Settings
    search: Search | None
    plan: Callable[[Any], TaskT]


@dataclass(eq=False)
class Trial(Generic[TaskT]):
    search: str  # its search's name
    number: int  # from 1, which has the job's own settings
    task: TaskT
    index: int  # among the searcher's points, which may repeat settings
    steps: int = 0  # that it ran, once it has ended

    @property
    def name(self) -> str:
        return f"{self.search}-{self.number:02}"

    @property
    def stopped(self) -> bool:
        return self.steps < self.task.steps

    @cached_property
    def loss(self) -> float:
        """NaN if it diverged or was stopped, since a loss over fewer steps is not comparable."""
        return math.nan if self.stopped or not self.steps else self.task.loss(self.steps)


class _Journal:
    """For each of the searcher's points, in order, the point and the step at which it stopped."""

    def __init__(self, file: Location) -> None:
        self._file = file
        self.entries: list[dict[str, Any]] = json.loads(file.read()) if file.exists() else []

    def add(self, point: Point) -> None:
        self.entries.append({"point": point, "stopped_after": None})
        self._save()

    def note_stop(self, index: int, steps: int | None) -> None:
        if self.entries[index]["stopped_after"] != steps:
            self.entries[index]["stopped_after"] = steps
            self._save()

    def _save(self) -> None:
        self._file.write(json.dumps(self.entries).encode())


class Trials(Generic[TaskT]):
    def __init__(self, name: str, objective: Objective[TaskT], seed: int) -> None:
        self._name, self._objective, self._seed = name, objective, seed
        self._search = search = objective.search or Search(space={})
        self._own = objective.plan(objective.settings)
        self.stops_early = search.early_stopping and search.points > 0
        # Without `samples`, so that a longer search goes on from a shorter one.
        method = search.searcher, self.stops_early and search.scheduler, seed
        key = fingerprint(list(search.dimensions.items()), objective.settings, method)
        self._journal = _Journal(self._own.folder / f"search-{key}.json")
        self._next, self._running = _OWN, 0
        self._numbers: dict[Location, int] = {}
        self._ended: dict[Location, Trial[TaskT]] = {}
        # What the searcher and the scheduler have yet to hear, should they be needed.
        self._untold: list[Trial[TaskT]] = []
        self._unrecorded: list[Trial[TaskT]] = []
        self._steps_recorded: dict[int, int] = {}

    @property
    def total_steps(self) -> int:
        return (1 + self._search.points) * self._own.steps

    @property
    def exhausted(self) -> bool:
        return self._next == self._search.points

    def propose(self) -> Trial[TaskT] | None:
        """The next trial, unless there is none or it must wait for others to end."""
        learns = self._search.searcher == "optuna"
        limit = self._search.max_concurrent or (_OPTUNA_CONCURRENT if learns else math.inf)
        if self.exhausted or self._running >= limit:
            return None
        index = self._next
        task = self._own if index == _OWN else self._objective.plan(self._settings(index))
        self._next, self._running = index + 1, self._running + 1
        number = self._numbers.setdefault(task.folder, len(self._numbers) + 1)
        return Trial(self._name, number, task, index)

    def earlier_end(self, trial: Trial[TaskT]) -> int:
        """The steps that a trial needs: all of them, unless it was stopped before."""
        if repeated := self._ended.get(trial.task.folder):
            return repeated.steps
        stopped = trial.index != _OWN and self._journal.entries[trial.index]["stopped_after"]
        return stopped or trial.task.steps

    def should_stop(self, trial: Trial[TaskT], steps: int) -> bool:
        """Ask the scheduler about a trial that has done `steps`."""
        if not self.stops_early or steps == trial.task.steps:
            return False
        while self._unrecorded:
            ended = self._unrecorded.pop(0)
            self._record(ended, min(ended.steps, ended.task.steps - 1))
        if trial.index == _OWN:  # It is never stopped, so that every search has a winner.
            self._record(trial, steps)
            return False
        self._steps_recorded[trial.number] = steps
        return self._scheduler.stops(trial.number, steps, trial.task.loss(steps))

    def end(self, trial: Trial[TaskT], steps: int) -> bool:
        """Note that a trial has ended, and say whether its settings are new to this search."""
        trial.steps, self._running = steps, self._running - 1
        if trial.index != _OWN:
            self._journal.note_stop(trial.index, steps if trial.stopped else None)
            self._untold.append(trial)
        if is_new := self._ended.setdefault(trial.task.folder, trial) is trial:
            self._unrecorded.append(trial)
        return is_new

    def ranked(self) -> list[Trial[TaskT]]:
        """The best first. A tie goes to the earlier trial."""
        return sorted(
            self._ended.values(),
            key=lambda trial: (math.inf if math.isnan(trial.loss) else trial.loss, trial.number),
        )

    def _settings(self, index: int) -> Settings:
        if index == len(self._journal.entries):
            self._journal.add(self._suggest(index))
        point, space = self._journal.entries[index]["point"], self._search.space
        try:
            return settings_at(self._objective.settings, space, point)
        except ValidationError as error:
            values = ", ".join(f"{key}={space[key].value(at)}" for key, at in point.items())
            cause = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise TyposcopeError(
                f"The search chose {values}, which the model refuses: {cause}. Narrow its space."
            ) from error

    def _suggest(self, index: int) -> Point:
        while self._untold:
            trial = self._untold.pop(0)
            point, loss = self._journal.entries[trial.index]["point"], trial.task.loss(trial.steps)
            self._searcher.tell(trial.index, point, loss, trial.steps, complete=not trial.stopped)
        return self._searcher.suggest(index)

    def _record(self, trial: Trial[TaskT], last: int) -> None:
        for steps in range(self._steps_recorded.get(trial.number, 0) + 1, last + 1):
            self._scheduler.record(trial.number, steps, trial.task.loss(steps))
            self._steps_recorded[trial.number] = steps

    @cached_property
    def _searcher(self) -> "RandomSearch | TpeSearch":
        from typoscope.runtime.searchers import SEARCHERS

        return SEARCHERS[self._search.searcher](self._search.dimensions, self._seed)

    @cached_property
    def _scheduler(self) -> "EarlyStopping":
        from typoscope.runtime.searchers import EarlyStopping

        return EarlyStopping(self._search.scheduler, self._own.steps)
