"""One Ray Tune experiment for all of a job's searches, so that they share the cluster's actors.

An experiment has one searcher and one scheduler. These pass Tune's questions on to the agenda,
where each search has its own.
"""

import io
import logging
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, TypeVar

from ray import cloudpickle, tune
from ray.tune.experiment import Trial
from ray.tune.schedulers import FIFOScheduler
from ray.tune.search import Searcher

from typoscope.core.errors import TyposcopeError
from typoscope.formats.storage import Location
from typoscope.runtime.cluster import RETRIES, Cluster, Shared, explained, gpu_warning
from typoscope.runtime.isolation import environment
from typoscope.runtime.search import Agenda, Assignment

Answer = TypeVar("Answer")

_TUNE_SETTINGS = {
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",  # MLflow holds the results.
    "TUNE_DISABLE_SIGINT_HANDLER": "1",  # Steps are stored as they end, so Ctrl-C need not wait.
    "TUNE_MAX_PENDING_TRIALS_PG": "200",  # With the default of 1, a cluster would hardly scale up.
    "RAY_CHDIR_TO_TRIAL_DIR": "0",
}


def tune_agenda(
    agenda: Agenda, cluster: Cluster, inputs: Shared[Any], storage: Location, cpus: int, memory: int
) -> None:
    for name in ("ray.tune", "ray.train", "ray.air"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    gpus, memory = cluster.reservation(gpu=True, memory=memory)
    searcher, state = _AgendaSearcher(agenda), storage / "state"
    filesystem, path = state.resolve()
    # Tune prints a banner whatever its verbosity.
    with environment(_TUNE_SETTINGS), redirect_stdout(io.StringIO()), _scratch(state):
        results = tune.Tuner(
            tune.with_resources(_trainable(inputs), {"cpu": cpus, "gpu": gpus, "memory": memory}),
            tune_config=tune.TuneConfig(
                search_alg=searcher,
                scheduler=_AgendaScheduler(searcher, cluster.warn),
                num_samples=-1,  # until the searcher has no more
                reuse_actors=True,
                trial_dirname_creator=lambda trial: trial.trial_id,
            ),
            run_config=tune.RunConfig(
                name=uuid.uuid4().hex[:12],
                storage_path=path,
                storage_filesystem=filesystem,
                stop=_StopOnFailure(searcher),
                verbose=0,
                failure_config=tune.FailureConfig(max_failures=RETRIES),
                checkpoint_config=tune.CheckpointConfig(checkpoint_at_end=False),
            ),
        ).fit()
    if failure := searcher.failure or next(iter(results.errors), None):
        raise explained(failure)


@contextmanager
def _scratch(folder: Location) -> Iterator[None]:
    """Tune's own state is never restored: a search resumes from what its tasks stored."""
    try:
        yield
    finally:
        with suppress(TyposcopeError):
            folder.delete_folder()


def _trainable(inputs: Shared[Any]) -> type:
    class Stepper(tune.Trainable):
        def setup(self, config: dict[str, Any]) -> None:
            self.inputs: Any = None
            self.reset_config(config)

        def reset_config(self, new_config: dict[str, Any]) -> bool:
            self.pickled, self.steps_run = new_config["assignment"], 0
            return True

        def step(self) -> dict[str, Any]:
            try:
                if self.inputs is None:
                    self.inputs = inputs.get()
                else:
                    inputs.check_worker()
                assignment = cloudpickle.loads(self.pickled)
                assignment.run(self.inputs, step := assignment.steps[self.steps_run])
            except TyposcopeError as error:  # A user's mistake is neither retried nor traced.
                return {"mistake": str(error)}
            self.steps_run += 1
            return {"step": step, "warning": gpu_warning()}

    return Stepper


class _DriverOnly:
    def __reduce__(self) -> tuple[Any, ...]:
        """Tune pickles these with its own state, and they reach MLflow's client."""
        return object, ()


class _AgendaSearcher(_DriverOnly, Searcher):
    def __init__(self, agenda: Agenda) -> None:
        super().__init__()
        self._agenda = agenda
        self._running: dict[str, tuple[Assignment, int]] = {}  # with the step that is due
        self.failure: Exception | None = None
        self.halted = False

    def suggest(self, trial_id: str) -> Any:
        assignment = None if self.halted else self._guarded(self._agenda.take)
        if assignment is None:
            return self.FINISHED if self.halted or self._agenda.exhausted else None
        self._running[trial_id] = assignment, assignment.steps.start
        return {"assignment": cloudpickle.dumps(assignment)}

    def ends_with(self, trial_id: str, step: int) -> bool:
        assignment, due = self._running[trial_id]
        if step < due:  # A retried trial passes its old steps again.
            return False
        self._running[trial_id] = assignment, step + 1
        return self._guarded(lambda: self._agenda.report(assignment, step)) is not False

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        self._running.pop(trial_id, None)
        self.halted |= error

    def fail(self, error: Exception) -> None:
        self.failure, self.halted = self.failure or error, True

    def _guarded(self, call: Callable[[], Answer]) -> Answer | None:
        try:
            return call()
        except Exception as error:  # Tune would bury it in one of its own.
            self.fail(error)
            return None


class _AgendaScheduler(_DriverOnly, FIFOScheduler):
    def __init__(self, searcher: _AgendaSearcher, warn: Callable[[str | None], None]) -> None:
        super().__init__()
        self._searcher, self._warn = searcher, warn

    def on_trial_result(self, tune_controller: Any, trial: Trial, result: dict[str, Any]) -> str:
        if "mistake" in result:
            self._searcher.fail(TyposcopeError(result["mistake"]))
            return self.STOP
        self._warn(result["warning"])
        ends = self._searcher.ends_with(trial.trial_id, result["step"])
        return self.STOP if ends else self.CONTINUE


class _StopOnFailure(_DriverOnly, tune.Stopper):
    def __init__(self, searcher: _AgendaSearcher) -> None:
        self._searcher = searcher

    def __call__(self, trial_id: str, result: dict[str, Any]) -> bool:
        return False

    def stop_all(self) -> bool:
        return self._searcher.halted
