"""Morphology and word order from tasks on text, with no typological label."""

from typoscope.core.typology import Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.wals import Area
from typoscope.embeddings.job.data import read_task_data
from typoscope.embeddings.job.findings import FineTuning
from typoscope.embeddings.job.fine_tuning import fine_tune
from typoscope.embeddings.job.runs import Material, Trainer
from typoscope.embeddings.job.schema import Probing
from typoscope.embeddings.profiles.job.schema import ProfileJob
from typoscope.jobs.launch import Launch
from typoscope.runtime.tracking import Run


class FromText:
    """WALS serves only to probe the snapshots. Training is given a `Material`, which lacks it."""

    def __init__(self, job: ProfileJob, launch: Launch, wals: Typology) -> None:
        self._kept_seed, self._tasks = job.training_seeds[0], {}
        self.kept: dict[Area, FineTuning] = {}
        for area, task in job.area_tasks.items():
            own = task.as_job(job.name, job.seed, Probing(area=area, seeds=job.probe_seeds))
            own = own.model_copy(update={"name": f"{job.name}-{area}"})  # for its registered model
            sources = read_task_data(own, launch, wals)
            trainer = Trainer(own, launch, Material(own.task, sources.task, sources.start))
            self._tasks[area] = trainer, sources

    def versions(self) -> dict[str, object]:
        return {
            area: {"training_set": trainer.digest, "test_set": sources.test.digest()}
            for area, (trainer, sources) in self._tasks.items()
        }

    def learn(self, area: Area, seed: int, run: Run) -> LanguageVectors:
        (trainer, sources), is_kept = self._tasks[area], seed == self._kept_seed
        final = trainer.plan(trainer.job.model, seed)
        tuning = fine_tune(trainer, [(final, run)], sources, register=is_kept)[seed]
        if is_kept:
            self.kept[area] = tuning
        return tuning.fine_tuned
