"""Training runs as tasks of the search driver, with one step for each iteration."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from typoscope.core.settings import fingerprint
from typoscope.core.vectors import LanguageVectors
from typoscope.core.versions import source_digest
from typoscope.embeddings.examples import TaskData
from typoscope.embeddings.job.schema import EmbeddingJob, ShortSearch
from typoscope.embeddings.record import TrainingRecord, best_iteration
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.embeddings.tasks import Task
from typoscope.formats.storage import Location
from typoscope.jobs.launch import Launch
from typoscope.jobs.trials import Objective, Trial
from typoscope.runtime.cluster import Shared

_MOST_THREADS = 8  # These networks are too small to gain from more.


@dataclass(frozen=True, eq=False)
class Material:
    """What workers are given: no test item, and no typology."""

    task: Task
    data: TaskData
    start: LanguageVectors


@dataclass(frozen=True)
class Training:
    chosen: EmbeddingSettings
    settings: EmbeddingSettings  # the same, but with fewer iterations in a search
    seed: int
    folder: Location
    threads: int = 1
    independent_steps = False

    @property
    def record(self) -> TrainingRecord:
        return TrainingRecord(self.folder)

    @property
    def steps(self) -> int:
        return self.settings.training.iterations

    @property
    def finished(self) -> bool:
        return self.record.is_finished(self.settings.training)

    def is_done(self, step: int) -> bool:
        """A run that ran out of patience has nothing to do in its remaining steps."""
        return self.finished or len(self.record.history()) > step + 1

    def run(self, inputs: Material, step: int) -> None:
        import torch

        from typoscope.embeddings.training import train_iteration

        torch.set_num_threads(self.threads)
        task, data, start = inputs.task, inputs.data, inputs.start
        train_iteration(self.record, task, self.settings, data, start, self.seed)

    def loss(self, steps: int) -> float:
        """The best validation loss within the first iterations."""
        history = self.record.history()[: steps + 1]
        return history[best_iteration(history)].validation_loss


@dataclass(frozen=True, eq=False)
class Trainer:
    job: EmbeddingJob
    launch: Launch
    material: Material

    @cached_property
    def digest(self) -> str:
        data, start = self.material.data, hashlib.sha256(self.material.start.values.tobytes())
        items = data.train.digest(), data.validation.digest()
        return fingerprint(self.job.task, self.job.seed, data.languages, items, start.hexdigest())

    @cached_property
    def shared(self) -> Shared[Material]:
        return self.launch.cluster.share(self.material)

    def plan(self, chosen: EmbeddingSettings, seed: int, iterations: int | None = None) -> Training:
        length = {"iterations": iterations or chosen.training.iterations}
        settings = chosen.model_copy(update={"training": chosen.training.model_copy(update=length)})
        key = fingerprint(settings, seed, self.digest, source_digest())
        return Training(chosen, settings, seed, self.launch.workspace / "trainings" / key)

    def search(
        self, search: ShortSearch, on_end: Callable[[Trial[Training]], None]
    ) -> list[Trial[Training]]:
        """Short runs, the best first."""
        shortened = partial(self.plan, seed=self.job.seed, iterations=search.iterations)
        objectives = {"trial": Objective(self.job.model, search, shortened)}
        driver = self.launch.driver(lambda: self.shared)
        return driver.search(objectives, self.job.seed, "Searching", on_end)["trial"]

    def train(
        self, trainings: Sequence[Training], on_step: Callable[[Training, int], None]
    ) -> None:
        """Long runs, each of which may use several of a node's CPUs."""
        if not all(training.finished for training in trainings):
            cpus = min(self.launch.cluster.node_cpus(), _MOST_THREADS)
            driver = self.launch.driver(lambda: self.shared, cpus=cpus)
            driver.complete([replace(run, threads=cpus) for run in trainings], "Training", on_step)
