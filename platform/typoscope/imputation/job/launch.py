"""An imputation job: choose settings on held-out languages, then answer the shared task, if any."""

import hashlib
from collections.abc import Mapping

import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.typology import Typology
from typoscope.core.versions import source_digest
from typoscope.datasets.download import locate
from typoscope.datasets.sigtyp import Entry, as_typology, read_entries, submission_text
from typoscope.formats.cldf import read_structure
from typoscope.formats.storage import Location
from typoscope.imputation.cache import save_imputer
from typoscope.imputation.imputer import Imputer
from typoscope.imputation.job.cross_validation import Candidate
from typoscope.imputation.job.findings import ImputationFindings
from typoscope.imputation.job.report import report_sections, summary_table
from typoscope.imputation.job.schema import ImputationJob
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.shared_task import fill_blanks, score_submission
from typoscope.imputation.validation import fold_units, validation_metrics
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.jobs.trials import Objective, Trial
from typoscope.runtime.tracking import Run

SUBMISSION = "submission.tab"


def launch_imputation(job: ImputationJob, launch: Launch) -> JobResults[ImputationFindings]:
    folder = locate(job.impute, data=launch.data)
    task = folder / "data"
    is_task = (task / "test_blinded.csv").exists()
    entries = read_entries(task / "train.csv") | read_entries(task / "dev.csv") if is_task else {}
    table = as_typology(entries) if is_task else read_structure(folder)
    blinded = read_entries(task / "test_blinded.csv") if is_task else {}
    if (count := len(set(fold_units(table, task=is_task)))) < job.folds:
        units = "genera" if is_task else "languages"
        raise TyposcopeError(f"{folder} has {count} {units}, too few for {job.folds} folds.")

    def work(run: Run) -> Outcome[ImputationFindings]:
        trials, best, by_seed = _search(job, launch, run, table, task=is_task)
        answers = None
        if is_task:
            with launch.tracker.run("final", "final", parent=run) as final:
                submitted = _submit(final, launch.folder, entries, blinded, best)
                # The answers are read only now, and only to score.
                answers = score_submission(submitted, blinded, read_entries(task / "test_gold.csv"))
        findings = ImputationFindings(best.model_dump(mode="json"), trials, by_seed, answers)
        return Outcome(findings, [summary_table(findings)], report_sections(findings))

    tests = [task / "test_blinded.csv", task / "test_gold.csv"] if is_task else []
    hashes = {file.name: hashlib.sha256(file.read()).hexdigest() for file in tests}
    versions = {"table": table.digest(), "test": hashes}
    return launch.record(versions, work)


def _search(
    job: ImputationJob, launch: Launch, parent: Run, table: Typology, *, task: bool
) -> tuple[pd.DataFrame, ImputerSettings, dict[int, pd.DataFrame]]:
    """A row for each trial, the best first; its settings; and their guesses with each seed."""
    shared, rows = (job.folds, task, table.digest(), source_digest()), {}

    def plan(model: ImputerSettings, seed: int = job.seed) -> Candidate:
        folder = launch.workspace / "trials" / fingerprint(model, seed, shared)
        return Candidate(model, seed, folder, job.folds, task)

    def record(name: str, candidate: Candidate, folds: int) -> None:
        settings, complete = candidate.model.model_dump(), folds == job.folds
        # A mean over fewer folds would not be comparable.
        metrics = validation_metrics(candidate.guesses(folds)) if complete else {}
        rows[name] = metrics | settings
        with launch.tracker.run(f"{name}-{folds}", name, parent=parent) as run:
            if not run.finished:
                params = settings | {"seed": candidate.seed}
                run.log_trial(params, metrics | {"folds": folds}, complete=complete)

    def on_end(trial: Trial[Candidate]) -> None:
        record(trial.name, trial.task, trial.steps)

    driver = launch.driver(lambda: launch.cluster.share(table))
    objectives = {"trial": Objective(job.model, job.search, plan)}
    ranked = driver.search(objectives, job.seed, "Imputing held-out languages", on_end)["trial"]
    best = ranked[0].task.model
    repeats = [plan(best, seed) for seed in job.training_seeds]
    driver.complete(repeats, "Imputing with each seed")
    for repeat in repeats:
        if repeat.seed != job.seed:
            record(f"{ranked[0].name}-seed-{repeat.seed}", repeat, job.folds)
    trials = pd.DataFrame.from_dict({trial.name: rows[trial.name] for trial in ranked}, "index")
    return trials, best, {repeat.seed: repeat.guesses(job.folds) for repeat in repeats}


def _submit(
    run: Run,
    folder: Location,
    training: Mapping[str, Entry],
    blinded: Mapping[str, Entry],
    settings: ImputerSettings,
) -> dict[str, Entry]:
    """Learn from the training files and what the test languages show, and fill their blanks."""
    imputer = Imputer.fit(as_typology({**training, **blinded}), settings)
    submitted = fill_blanks(imputer, blinded)
    (folder / SUBMISSION).write(text := submission_text(submitted).encode())
    save_imputer(imputer, folder / "model")
    if not run.finished:
        run.log_final(settings.model_dump())
        run.log_file(SUBMISSION, text)
        run.log_folder(folder / "model", "model")
    return submitted
