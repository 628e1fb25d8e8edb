"""An embedding job from start to finish."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack

import pandas as pd

from typoscope.core.errors import listing
from typoscope.core.settings import fingerprint
from typoscope.embeddings.job.data import JobData, read_job_data
from typoscope.embeddings.job.findings import EmbeddingFindings, FineTuning
from typoscope.embeddings.job.fine_tuning import fine_tune, training_params
from typoscope.embeddings.job.report import finding, report_sections, summary_tables
from typoscope.embeddings.job.runs import Material, Trainer, Training
from typoscope.embeddings.job.schema import EmbeddingJob
from typoscope.embeddings.job.snapshots import SnapshotLog, make_probes, one_family_probe
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.jobs.seeds import mean_table
from typoscope.jobs.trials import Trial
from typoscope.runtime.tracking import MODEL_ADDRESS, Run

logger = logging.getLogger(__name__)


def launch_embeddings(job: EmbeddingJob, launch: Launch) -> JobResults[EmbeddingFindings]:
    sources = read_job_data(job, launch)
    named = {*job.probe.tree, *(code for pair in job.probe.similarities for code in pair)}
    if absent := sorted(named - set(sources.probed)):
        logger.warning("Left out of the plots, having no data or no vector: %s.", listing(absent))
    trainer = Trainer(job, launch, Material(job.task, sources.task, sources.start))

    def work(parent: Run) -> Outcome[EmbeddingFindings]:
        settings, trials = _search(trainer, parent)
        trainings = [trainer.plan(settings, seed) for seed in job.training_seeds]
        by_seed, address = _train_and_probe(trainer, trainings, parent, sources)
        probed = job.probe, sources.typology, sources.probed
        one_family = one_family_probe(*probed)
        findings = EmbeddingFindings(
            by_seed=by_seed,
            chosen=settings.model_dump(mode="json"),
            model=address,
            measure=job.task.measure,
            area=job.probe.area,
            start_size=sources.start_size,
            lineages=sources.lineages,
            similarities=job.probe.similarities,
            tree=job.probe.tree,
            trials=trials,
            paper=job.paper,
            kinship={name: probe.kinship_scores() for name, probe in make_probes(*probed).items()},
            one_family=mean_table([run.one_family(one_family) for run in by_seed.values()]),
        )
        trainings[0].record.model_folder.copy_files(launch.folder / "model")
        (launch.folder / "languages.vec").write(findings.fine_tuned.to_word2vec().encode())
        return Outcome(
            findings, summary_tables(findings), report_sections(findings), finding(findings)
        )

    versions = {
        "languages": len(sources.task.languages),
        "items": {"train": len(sources.task.train), "test": len(sources.test)},
        "training_set": trainer.digest,
        "test_set": sources.test.digest(),
        "typology": fingerprint(sources.typology.digest(), sources.lineages, sources.probed),
    }
    return launch.record(versions, work)


def _search(trainer: Trainer, parent: Run) -> tuple[EmbeddingSettings, pd.DataFrame]:
    """The settings with the least validation loss after a short run, and a row for each trial."""
    job = trainer.job
    if job.search is None or not job.search.points:
        return job.model, pd.DataFrame()

    def record(trial: Trial[Training]) -> None:
        name, stored = trial.name, trial.task.record
        seconds = sum(iteration.seconds for iteration in stored.history()[: trial.steps + 1])
        with trainer.launch.tracker.run(name, name, parent=parent, seconds_ago=seconds) as run:
            if not run.finished:
                scores = {} if trial.stopped else {"best_validation_loss": trial.loss}
                run.log_trial(training_params(trial.task), scores, complete=not trial.stopped)
                SnapshotLog(run, stored, {}).catch_up(trial.steps)
                run.log_model(stored.model_folder, "embeddings")

    ranked = trainer.search(job.search, record)
    rows = {
        trial.name: {"validation_loss": trial.loss, "iterations": trial.steps}
        | training_params(trial.task)
        for trial in ranked
    }
    return ranked[0].task.chosen, pd.DataFrame.from_dict(rows, "index")


def _train_and_probe(
    trainer: Trainer, trainings: Sequence[Training], parent: Run, sources: JobData
) -> tuple[dict[int, FineTuning], str]:
    """What came of each seed, and the address of the first one's model."""
    with ExitStack() as runs:  # The first seed's ends last, so that the job's name stands for it.
        finals = []
        for final in trainings:
            name = "final" if final is trainings[0] else f"final-seed-{final.seed}"
            run = trainer.launch.tracker.run(final.folder.name, name, parent=parent)
            finals.append((final, runs.enter_context(run)))
        by_seed = fine_tune(trainer, finals, sources, register=True)
        return by_seed, str(finals[0][1].tag(MODEL_ADDRESS))
