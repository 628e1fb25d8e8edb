"""Training runs as Ray Tune trials, with one step for each iteration."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import torch

from typoscope.core.settings import fingerprint
from typoscope.core.vectors import LanguageVectors
from typoscope.core.versions import source_digest
from typoscope.embeddings.examples import TaskData
from typoscope.embeddings.job.schema import EmbeddingJob
from typoscope.embeddings.record import TrainingRecord, best_iteration
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.embeddings.training import train_iteration
from typoscope.jobs.launch import Launch
from typoscope.runtime.cluster import Shared
from typoscope.runtime.search import Trial, Tuning

_MOST_THREADS = 8  # These networks are too small to gain from more.


@dataclass(frozen=True)
class Training:
    name: str
    settings: EmbeddingSettings
    record: TrainingRecord

    @property
    def finished(self) -> bool:
        return self.record.is_finished(self.settings.training)

    def validation_loss(self, iterations: int | None = None) -> float:
        """The best so far, or within the first `iterations`."""
        history = self.record.history()[: None if iterations is None else iterations + 1]
        return history[best_iteration(history)].validation_loss


OnStep = Callable[[Training, int, bool], None]  # the iterations done, and whether that is all


@dataclass(frozen=True, eq=False)
class Material:
    """What workers are given: no test item, and no typology."""

    task: str
    data: TaskData
    start: LanguageVectors
    seed: int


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

    def plan(
        self, name: str, settings: EmbeddingSettings, iterations: int | None = None
    ) -> Training:
        if iterations:
            shorter = settings.training.model_copy(update={"iterations": iterations})
            settings = settings.model_copy(update={"training": shorter})
        key = fingerprint(settings, self.digest, source_digest())
        return Training(name, settings, TrainingRecord(self.launch.workspace / "trainings" / key))

    def search(
        self, trainings: Sequence[Training], *, early_stopping: bool, on_step: OnStep
    ) -> None:
        contest = "search" if early_stopping else None
        trials = [_trial(each, contest, protected=each is trainings[0]) for each in trainings]
        self._tuning(on_step).run(trials, "Searching")

    def train(self, training: Training, *, on_step: OnStep) -> None:
        """One long run, which may use several of a node's CPUs."""
        cpus = 1 if training.finished else min(self.launch.cluster.node_cpus(), _MOST_THREADS)
        self._tuning(on_step, cpus).run([_trial(training)], "Training", cpus=cpus)

    def _tuning(self, on_step: OnStep, threads: int = 1) -> Tuning[Material, Training]:
        storage, run_step = self.launch.workspace / "tune", partial(_run_iteration, threads=threads)
        return Tuning(self.launch.cluster, storage, lambda: self.shared, run_step, on_step)


def _trial(
    training: Training, contest: str | None = None, *, protected: bool = True
) -> Trial[Training]:
    steps = training.settings.training.iterations
    # A run that ran out of patience has nothing to do in its remaining steps.
    done = steps if training.finished else len(training.record.history()) - 1
    losses = [training.validation_loss(step + 1) for step in range(done)]
    return Trial(training, training.record.folder.name, steps, losses, contest, protected)


def _run_iteration(material: Material, training: Training, step: int, *, threads: int) -> float:
    if len(training.record.history()) <= step + 1 and not training.finished:
        torch.set_num_threads(threads)
        train_iteration(
            training.record,
            material.task,
            training.settings,
            material.data,
            material.start,
            material.seed,
        )
    return training.validation_loss(step + 1)
