"""Ray Tune: trials run a step at a time, with poor ones stopped early.

Callers store the outcome of each step, so a search resumes by running again, and finished steps
cost nothing.
"""

import io
import logging
import math
import statistics
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ray import tune

from typoscope.core.errors import TyposcopeError
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.formats.storage import Location
from typoscope.runtime.cluster import RETRIES, Cluster, Shared, explained, gpu_warning
from typoscope.runtime.isolation import environment

Inputs = TypeVar("Inputs")
Task = TypeVar("Task")

GRACE = 0.4  # the share of its steps that every trial runs
MIN_RIVALS = 3
_TUNE_SETTINGS = {
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",  # MLflow holds the results.
    "TUNE_DISABLE_SIGINT_HANDLER": "1",  # Steps are stored as they end, so Ctrl-C need not wait.
    "RAY_CHDIR_TO_TRIAL_DIR": "0",
}


@dataclass(frozen=True)
class Trial(Generic[Task]):
    task: Task
    key: str  # names what it computes
    steps: int
    losses: Sequence[float]  # after each of the steps that are done already
    contest: str | None = None  # Trials of one contest are compared, and poor ones stopped early.
    protected: bool = False  # It counts as a rival, but is never stopped.


class MedianRule:
    """Stop a trial whose loss is worse than the median of its rivals' at the same step.

    Unlike Tune's schedulers, it keeps several contests apart and can be told of earlier runs.
    """

    def __init__(self) -> None:
        self._losses: dict[tuple[str, int], list[float]] = defaultdict(list)

    def record(self, contest: str | None, step: int, steps: int, loss: float) -> bool:
        """Note a trial's loss after `step` of its `steps`, and say whether it should stop."""
        if contest is None:
            return False
        rivals = self._losses[contest, step]
        judged = step >= GRACE * steps and len(rivals) >= MIN_RIVALS
        stop = judged and not loss <= statistics.median(rivals)
        rivals.append(math.inf if math.isnan(loss) else loss)
        return stop


@dataclass(frozen=True)
class Tuning(Generic[Inputs, Task]):
    cluster: Cluster
    storage: Location
    inputs: Callable[[], Shared[Inputs]]  # called only if there is work to do
    run_step: Callable[[Inputs, Task, int], float]  # on a worker; returns the trial's loss so far
    on_step: Callable[[Task, int, bool], None]  # here, with the steps done and whether that is all

    def run(
        self, trials: Sequence[Trial[Task]], description: str, *, cpus: int = 1, memory: int = 0
    ) -> None:
        """Do what is left of each trial. One that ended earlier is passed once to `on_step`."""
        rule, pending = MedianRule(), []
        # A trial is stopped for its place among certain rivals, and would not be among others.
        rivals = defaultdict(list)
        for trial in trials:
            rivals[trial.contest].append(trial.key)
        fields = {contest: fingerprint(keys) for contest, keys in rivals.items()}
        marks = {
            t.key: self.storage / "stopped" / fingerprint(t.key, fields[t.contest]) for t in trials
        }
        for trial in trials:
            stopped = trial.contest and not trial.protected and marks[trial.key].exists()
            last = int(marks[trial.key].read()) if stopped else trial.steps
            if len(trial.losses) < last:
                pending.append(trial)
                continue
            for step, loss in enumerate(trial.losses[:last], start=1):
                rule.record(trial.contest, step, trial.steps, loss)
            self.on_step(trial.task, last, True)
        if not pending:
            return
        inputs = self.inputs()
        with track(description, sum(trial.steps for trial in pending)) as advance:

            def heard(trial: Trial[Task], steps: int, loss: float) -> bool:
                poor = rule.record(trial.contest, steps, trial.steps, loss) and not trial.protected
                if poor and steps < trial.steps:
                    marks[trial.key].write(str(steps).encode())
                ended = poor or steps == trial.steps
                self.on_step(trial.task, steps, ended)
                advance(1 + (trial.steps - steps) * ended)
                return ended

            if self.cluster.in_process:
                for trial in pending:
                    for step in range(trial.steps):
                        if heard(trial, step + 1, self.run_step(inputs.get(), trial.task, step)):
                            break
                return
            stepper = _stepper([trial.task for trial in pending], self.run_step, inputs)
            gpus, reserved = self.cluster.reservation(gpu=True, memory=memory)
            resources = {"cpu": cpus, "gpu": gpus, "memory": reserved}
            self._tune(
                stepper, _Referee(pending, heard, self.cluster.warn), len(pending), resources
            )

    def _tune(
        self, stepper: type, referee: "_Referee", trials: int, resources: dict[str, float]
    ) -> None:
        for name in ("ray.tune", "ray.train", "ray.air"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        state = self.storage / "state"
        name, (filesystem, path) = uuid.uuid4().hex[:12], state.resolve()
        # Tune prints a banner whatever its verbosity.
        with environment(_TUNE_SETTINGS), redirect_stdout(io.StringIO()), _scratch(state):
            results = tune.Tuner(
                tune.with_resources(stepper, resources),
                param_space={"trial": tune.grid_search(list(range(trials)))},
                tune_config=tune.TuneConfig(reuse_actors=True),
                run_config=tune.RunConfig(
                    name=name,
                    storage_path=path,
                    storage_filesystem=filesystem,
                    stop=referee,
                    verbose=0,
                    failure_config=tune.FailureConfig(max_failures=RETRIES),
                    checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
                ),
            ).fit()
        failures = [failure for failure in (referee.failure, *results.errors) if failure]
        if failures:
            raise explained(failures[0])


@contextmanager
def _scratch(folder: Location) -> Iterator[None]:
    """Tune's own state is never restored."""
    try:
        yield
    finally:
        with suppress(TyposcopeError):
            folder.delete_folder()


def _stepper(tasks: Sequence[Any], run_step: Callable[..., float], inputs: Shared) -> type:
    class Stepper(tune.Trainable):
        def setup(self, config: dict[str, Any]) -> None:
            self.inputs: Any = None
            self.reset_config(config)

        def reset_config(self, new_config: dict[str, Any]) -> bool:
            self.number, self.steps_done = new_config["trial"], 0
            return True

        def step(self) -> dict[str, Any]:
            try:
                if self.inputs is None:
                    self.inputs = inputs.get()
                else:
                    inputs.check_worker()
                loss = run_step(self.inputs, tasks[self.number], self.steps_done)
            except TyposcopeError as error:  # A user's mistake is neither retried nor traced.
                return {"mistake": str(error)}
            self.steps_done += 1
            progress = {"loss": loss, "trial": self.number, "steps": self.steps_done}
            return progress | {"warning": gpu_warning()}

    return Stepper


class _Referee(tune.Stopper):
    """Hears each step in the driver, and tells Tune when a trial, or the whole search, ends."""

    def __init__(
        self,
        trials: Sequence[Trial],
        heard: Callable[[Trial, int, float], bool],
        warn: Callable[[str | None], None],
    ) -> None:
        self._trials, self._heard, self._warn = trials, heard, warn
        self._steps_heard: dict[int, int] = defaultdict(int)
        self.failure: Exception | None = None

    def __call__(self, trial_id: str, result: dict[str, Any]) -> bool:
        if "mistake" in result:
            self.failure = TyposcopeError(result["mistake"])
            return True
        self._warn(result["warning"])
        number, steps = result["trial"], result["steps"]
        if steps <= self._steps_heard[number]:  # A retried trial passes its old steps again.
            return steps == self._trials[number].steps
        self._steps_heard[number] = steps
        try:
            return self._heard(self._trials[number], steps, result["loss"])
        except Exception as error:  # Tune would bury it in one of its own.
            self.failure = error
            return True

    def stop_all(self) -> bool:
        return self.failure is not None

    def __reduce__(self) -> tuple[Any, ...]:
        # Tune pickles its stopper with its own state.
        return tune.stopper.NoopStopper, ()
