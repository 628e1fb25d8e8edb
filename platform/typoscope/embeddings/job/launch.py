"""An embedding job from start to finish."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack

import pandas as pd

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint, flatten
from typoscope.embeddings.examples import Examples
from typoscope.embeddings.job.data import JobData, read_job_data
from typoscope.embeddings.job.findings import EmbeddingFindings, FineTuning
from typoscope.embeddings.job.report import report_sections, summary_tables
from typoscope.embeddings.job.runs import Material, Trainer, Training
from typoscope.embeddings.job.schema import EmbeddingJob
from typoscope.embeddings.job.snapshots import SnapshotLog, make_probes
from typoscope.embeddings.record import TrainingRecord, best_iteration
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.formats.frames import read_frame
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.jobs.trials import Trial
from typoscope.runtime.tracking import BEST_STEP, MODEL_ADDRESS, Run, metric_name

logger = logging.getLogger(__name__)

_MOST_METRICS = 400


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
        )
        trainings[0].record.model_folder.copy_files(launch.folder / "model")
        (launch.folder / "languages.vec").write(findings.fine_tuned.to_word2vec().encode())
        return Outcome(findings, summary_tables(findings), report_sections(findings))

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
                run.log_trial(_params(trial.task), scores, complete=not trial.stopped)
                SnapshotLog(run, stored, {}).catch_up(trial.steps)
                run.log_model(stored.model_folder, "embeddings")

    ranked = trainer.search(job.search, record)
    rows = {
        trial.name: {"validation_loss": trial.loss, "iterations": trial.steps} | _params(trial.task)
        for trial in ranked
    }
    return ranked[0].task.chosen, pd.DataFrame.from_dict(rows, "index")


def _params(training: Training) -> dict[str, object]:
    return {"seed": training.seed, **flatten(training.settings.model_dump(mode="json"))}


def _train_and_probe(
    trainer: Trainer, trainings: Sequence[Training], parent: Run, sources: JobData
) -> tuple[dict[int, FineTuning], str]:
    """What came of each seed, and the address of the first one's model."""
    job, logs, by_seed = trainer.job, dict[int, SnapshotLog](), {}
    probes = make_probes(job.probe, sources.typology, sources.probed)
    with ExitStack() as runs:  # The first seed's ends last, so that the job's name stands for it.
        for final in trainings:
            name = "final" if final is trainings[0] else f"final-seed-{final.seed}"
            run = trainer.launch.tracker.run(final.folder.name, name, parent=parent)
            logs[final.seed] = SnapshotLog(runs.enter_context(run), final.record, probes)
            logs[final.seed].run.log_final(_params(final))
        trainer.train(trainings, lambda final, steps: logs[final.seed].catch_up(steps))
        for final in trainings:
            log, history = logs[final.seed], final.record.history()
            log.catch_up(final.steps)
            if best_iteration(history) == 0:
                raise TyposcopeError(
                    f"{job.name}: training never lowered the validation loss. Lower the learning "
                    "rate."
                )
            snapshots = [final.record.snapshot(step) for step in range(len(history))]
            by_seed[final.seed] = FineTuning(
                history=history,
                snapshots=[vectors.select(sources.probed) for vectors in snapshots],
                fine_tuned=snapshots[best_iteration(history)],
                probes=log.scores,
                accuracies=_test(trainer, final.record, sources.test),
            )
            if not log.run.finished:
                _record(
                    log.run, final, by_seed[final.seed], job.name if final is trainings[0] else None
                )
        return by_seed, str(logs[trainings[0].seed].run.tag(MODEL_ADDRESS))


def _test(trainer: Trainer, record: TrainingRecord, test: Examples) -> pd.DataFrame:
    """Each language's accuracy on its test items, with its own embedding and with another's."""
    file = record.folder / f"test-{test.digest()[:12]}.parquet"
    if not file.exists():
        cluster, columns = trainer.launch.cluster, {}
        tasks = [
            (record, "task_accuracy", None),
            (record, "task_accuracy_shuffled", trainer.job.seed),
        ]
        with track("Testing", len(tasks)) as advance:
            for name, values in cluster.map(_accuracies, cluster.share(test), tasks, gpu=True):
                columns[name] = values
                advance(1)
        file.write(
            pd.DataFrame(columns, trainer.material.data.languages).sort_index(axis=1).to_parquet()
        )
    return read_frame(file)


def _accuracies(
    test: Examples, task: tuple[TrainingRecord, str, int | None]
) -> tuple[str, Sequence[float]]:
    from typoscope.embeddings.model import EmbeddingModel

    record, name, shuffle = task
    return name, EmbeddingModel.load(record.model_folder).accuracies(test, shuffle=shuffle).tolist()


def _record(run: Run, final: Training, found: FineTuning, registered: str | None) -> None:
    """Log the test scores and the model, and register it if it is given a name."""
    accuracies = found.accuracies
    # MLflow's pages slow to a halt under thousands of metrics; the file has every language.
    shown = accuracies["task_accuracy"] if len(accuracies) <= _MOST_METRICS else {}
    run.log(
        metrics={metric_name("task_accuracy", c): v for c, v in shown.items()},
        tags={BEST_STEP: found.best},
    )
    run.log_file("accuracies.parquet", accuracies.to_parquet())
    scores = accuracies.mean().to_dict()
    if registered:
        run.register_model(final.record.model_folder, "embeddings", registered, scores)
    else:
        run.log(metrics=scores)
        run.log_model(final.record.model_folder, "embeddings")
