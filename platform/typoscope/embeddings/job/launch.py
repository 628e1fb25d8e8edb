"""An embedding job from start to finish."""

import logging
import math
from collections.abc import Sequence

import pandas as pd

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint, flatten
from typoscope.embeddings.examples import Examples
from typoscope.embeddings.job.data import JobData, read_job_data
from typoscope.embeddings.job.findings import EmbeddingFindings
from typoscope.embeddings.job.report import report_sections, summary_tables
from typoscope.embeddings.job.runs import Material, Trainer, Training
from typoscope.embeddings.job.schema import EmbeddingJob
from typoscope.embeddings.job.snapshots import SnapshotLog, make_probes
from typoscope.embeddings.model import EmbeddingModel
from typoscope.embeddings.record import TrainingRecord, best_iteration
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.embeddings.tasks import load_task
from typoscope.formats.frames import read_frame
from typoscope.jobs.configurations import configurations
from typoscope.jobs.launch import Launch, Outcome, Results
from typoscope.runtime.tracking import BEST_STEP, MODEL_ADDRESS, Run, metric_name

logger = logging.getLogger(__name__)

_MOST_METRICS = 400


def launch_embeddings(job: EmbeddingJob, launch: Launch) -> Results:
    sources = read_job_data(job, launch)
    named = {*job.probe.tree, *(code for pair in job.probe.similarities for code in pair)}
    if absent := sorted(named - set(sources.probed)):
        logger.warning("Left out of the plots, having no data or no vector: %s.", listing(absent))
    trainer = Trainer(job, launch, Material(job.task, sources.task, sources.start, job.seed))

    def work(parent: Run) -> Outcome:
        settings, trials = _search(trainer, parent)
        final = trainer.plan("final", settings)
        with launch.tracker.run(final.record.folder.name, "final", parent=parent) as run:
            findings = _train_and_probe(trainer, final, run, sources, trials)
            address = run.tag(MODEL_ADDRESS) if run.finished else _record(run, job, final, findings)
        final.record.model_folder.copy_files(launch.folder / "model")
        (launch.folder / "languages.vec").write(findings.fine_tuned.to_word2vec().encode())
        details = {
            "model": address,
            "settings": settings.model_dump(mode="json"),
            **findings.details(),
        }
        return Outcome(
            findings, findings.metrics, details, summary_tables(findings), report_sections(findings)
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
    candidates = configurations(job.model, job.search, job.seed)
    if job.search is None or len(candidates) == 1:
        return job.model, pd.DataFrame()
    iterations, rows = job.search.iterations, {}
    trials = [
        trainer.plan(f"trial-{n:02}", each, iterations) for n, each in enumerate(candidates, 1)
    ]

    def on_step(trial: Training, steps: int, ended: bool) -> None:
        if not ended:
            return
        params = flatten(trial.settings.model_dump(mode="json"))
        loss = trial.validation_loss() if steps == iterations else math.nan
        seconds = sum(each.seconds for each in trial.record.history()[: steps + 1])
        rows[trial.name] = {"validation_loss": loss, "iterations": steps, **params}
        with trainer.launch.tracker.run(
            trial.name, trial.name, parent=parent, seconds_ago=seconds
        ) as run:
            if not run.finished:
                scores = {"best_validation_loss": loss} if steps == iterations else {}
                run.log_trial(params, scores, complete=steps == iterations)
                SnapshotLog(run, trial.record, {}).catch_up(steps)
                run.log_model(trial.record.model_folder, "embeddings")

    trainer.search(trials, early_stopping=job.search.early_stopping, on_step=on_step)
    table = pd.DataFrame([rows[trial.name] for trial in trials], [trial.name for trial in trials])
    return candidates[table["validation_loss"].argmin()], table.sort_values("validation_loss")


def _train_and_probe(
    trainer: Trainer, final: Training, run: Run, sources: JobData, trials: pd.DataFrame
) -> EmbeddingFindings:
    job = trainer.job
    run.log_final(flatten(final.settings.model_dump(mode="json")))
    log = SnapshotLog(run, final.record, make_probes(job.probe, sources.typology, sources.probed))
    trainer.train(final, on_step=lambda _, steps, __: log.catch_up(steps))
    history = final.record.history()
    if best_iteration(history) == 0:
        raise TyposcopeError(
            f"{job.name}: training never lowered the validation loss. Lower the learning rate."
        )
    return EmbeddingFindings(
        measure=load_task(job.task).measure,
        area=job.probe.area,
        history=history,
        snapshots=[
            final.record.snapshot(step).select(sources.probed) for step in range(len(history))
        ],
        fine_tuned=final.record.snapshot(best_iteration(history)),
        probes=log.scores,
        accuracies=_test(trainer, final.record, sources.test),
        start_size=sources.start_size,
        lineages=sources.lineages,
        similarities=job.probe.similarities,
        tree=job.probe.tree,
        trials=trials,
        paper=job.paper,
    )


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
    record, name, shuffle = task
    return name, EmbeddingModel.load(record.model_folder).accuracies(test, shuffle=shuffle).tolist()


def _record(run: Run, job: EmbeddingJob, final: Training, findings: EmbeddingFindings) -> str:
    accuracies = findings.accuracies
    # MLflow's pages slow to a halt under thousands of metrics; the file has every language.
    shown = accuracies["task_accuracy"] if len(accuracies) <= _MOST_METRICS else {}
    run.log(
        metrics={metric_name("task_accuracy", c): v for c, v in shown.items()},
        tags={BEST_STEP: findings.best},
    )
    run.log_file("accuracies.parquet", accuracies.to_parquet())
    scores = accuracies.mean().to_dict()
    return run.register_model(final.record.model_folder, "embeddings", job.name, scores)
