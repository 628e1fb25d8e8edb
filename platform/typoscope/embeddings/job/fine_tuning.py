"""Train in full, probe each snapshot, and score the best one on the task's test items."""

from collections.abc import Sequence

import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.core.progress import track
from typoscope.core.settings import flatten
from typoscope.embeddings.examples import Examples
from typoscope.embeddings.job.data import JobData
from typoscope.embeddings.job.findings import FineTuning
from typoscope.embeddings.job.runs import Trainer, Training
from typoscope.embeddings.job.snapshots import SnapshotLog, make_probes
from typoscope.embeddings.record import TrainingRecord, best_iteration
from typoscope.formats.frames import read_frame
from typoscope.runtime.tracking import BEST_STEP, Run, metric_name

_MOST_METRICS = 400


def training_params(training: Training) -> dict[str, object]:
    return {"seed": training.seed, **flatten(training.settings.model_dump(mode="json"))}


def fine_tune(
    trainer: Trainer, finals: Sequence[tuple[Training, Run]], sources: JobData, *, register: bool
) -> dict[int, FineTuning]:
    """By seed. With `register`, the first training's model is registered under the job's name."""
    job, by_seed = trainer.job, {}
    probes = make_probes(job.probe, sources.typology, sources.probed)
    logs = {final.seed: SnapshotLog(run, final.record, probes) for final, run in finals}
    for final, run in finals:
        run.log_final(training_params(final))
    trainings = [final for final, _ in finals]
    trainer.train(trainings, lambda final, steps: logs[final.seed].catch_up(steps))
    for final, run in finals:
        log, history = logs[final.seed], final.record.history()
        log.catch_up(final.steps)
        if best_iteration(history) == 0:
            raise TyposcopeError(
                f"{job.name}: training never lowered the validation loss. Lower the learning rate."
            )
        snapshots = [final.record.snapshot(step) for step in range(len(history))]
        by_seed[final.seed] = FineTuning(
            history=history,
            snapshots=[vectors.select(sources.probed) for vectors in snapshots],
            fine_tuned=snapshots[best_iteration(history)],
            probes=log.scores,
            accuracies=_test(trainer, final.record, sources.test),
        )
        if not run.finished:
            name = job.name if register and final is trainings[0] else None
            _record(run, final, by_seed[final.seed], name)
    return by_seed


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
