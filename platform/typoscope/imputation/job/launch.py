"""An imputation job: choose settings on held-out languages, then answer the shared task, if any."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.typology import Typology
from typoscope.core.versions import source_digest
from typoscope.datasets.download import locate
from typoscope.datasets.sigtyp import Entry, as_typology, read_entries, submission_text
from typoscope.formats.cldf import read_structure
from typoscope.formats.frames import read_frame
from typoscope.formats.storage import Location
from typoscope.imputation.cache import save_imputer
from typoscope.imputation.imputer import Imputer
from typoscope.imputation.job.report import ImputationFindings
from typoscope.imputation.job.schema import ImputationJob
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.shared_task import fill_blanks, score_submission
from typoscope.imputation.validation import fold_units, held_out_guesses, validation_metrics
from typoscope.jobs.configurations import configurations
from typoscope.jobs.launch import Launch, Outcome, Results
from typoscope.runtime.search import Trial, Tuning
from typoscope.runtime.tracking import Run

SUBMISSION = "submission.tab"


@dataclass(frozen=True)
class _Candidate:
    number: int
    model: ImputerSettings
    folder: Location
    job: ImputationJob
    task: bool

    def file(self, fold: int) -> Location:
        return self.folder / f"fold-{fold + 1}.parquet"

    def guesses(self, folds: int) -> pd.DataFrame:
        tables = [read_frame(self.file(n)) for n in range(folds)]
        return pd.concat(tables, ignore_index=True)

    def loss(self, folds: int) -> float:
        return validation_metrics(self.guesses(folds))["validation_loss"]


def launch_imputation(job: ImputationJob, launch: Launch) -> Results:
    folder = locate(job.impute, data=launch.data)
    task = folder / "data"
    is_task = (task / "test_blinded.csv").exists()
    entries = read_entries(task / "train.csv") | read_entries(task / "dev.csv") if is_task else {}
    table = as_typology(entries) if is_task else read_structure(folder)
    blinded = read_entries(task / "test_blinded.csv") if is_task else {}
    if (count := len(set(fold_units(table, task=is_task)))) < job.folds:
        units = "genera" if is_task else "languages"
        raise TyposcopeError(f"{folder} has {count} {units}, too few for {job.folds} folds.")

    def work(run: Run) -> Outcome:
        trials, winner = _search(job, launch, run, table, task=is_task)
        answers = None
        if is_task:
            with launch.tracker.run("final", "final", parent=run) as final:
                submitted = _submit(final, launch.folder, entries, blinded, winner.model)
                # The answers are read only now, and only to score.
                answers = score_submission(submitted, blinded, read_entries(task / "test_gold.csv"))
        findings = ImputationFindings(trials, winner.guesses(job.folds), answers)
        details = {"settings": winner.model.model_dump(mode="json")}
        summary, *sections = findings.tables()
        return Outcome(findings, findings.metrics(), details, [summary], sections)

    tests = [task / "test_blinded.csv", task / "test_gold.csv"] if is_task else []
    hashes = {file.name: hashlib.sha256(file.read()).hexdigest() for file in tests}
    versions = {"table": table.digest(), "test": hashes}
    return launch.record(versions, work)


def _search(
    job: ImputationJob, launch: Launch, parent: Run, table: Typology, *, task: bool
) -> tuple[pd.DataFrame, _Candidate]:
    shared = job.folds, job.seed, task, table.digest(), source_digest()
    contest = job.name if job.search and job.search.early_stopping else None
    trials, rows = [], {}
    for number, model in enumerate(configurations(job.model, job.search, job.seed), start=1):
        key = fingerprint(model, shared)
        candidate = _Candidate(number, model, launch.workspace / "trials" / key, job, task)
        done = sum(candidate.file(fold).exists() for fold in range(job.folds))
        losses = [candidate.loss(folds) for folds in range(1, done + 1)]
        trials.append(Trial(candidate, key, job.folds, losses, contest, protected=number == 1))

    def on_step(candidate: _Candidate, folds: int, ended: bool) -> None:
        if not ended:
            return
        name, settings = f"trial-{candidate.number:02}", candidate.model.model_dump()
        # A mean over fewer folds would not be comparable.
        metrics = validation_metrics(candidate.guesses(folds)) if folds == job.folds else {}
        rows[candidate.number] = {"trial": name, **metrics, **settings}
        with launch.tracker.run(f"{name}-{folds}", name, parent=parent) as run:
            if not run.finished:
                run.log_trial(settings, metrics | {"folds": folds}, complete=folds == job.folds)

    storage = launch.workspace / "tune"
    tuning = Tuning(
        launch.cluster, storage, lambda: launch.cluster.share(table), _run_fold, on_step
    )
    tuning.run(trials, "Imputing held-out languages")
    ranked = pd.DataFrame.from_dict(rows, "index").sort_index().sort_values("validation_loss")
    return ranked.set_index("trial"), trials[ranked.index[0] - 1].task


def _run_fold(table: Typology, candidate: _Candidate, fold: int) -> float:
    if not candidate.file(fold).exists():
        split = fold, candidate.job.folds, candidate.job.seed
        guesses = held_out_guesses(table, candidate.model, *split, task=candidate.task)
        candidate.file(fold).write(guesses.to_parquet())
    return candidate.loss(fold + 1)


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
