"""An imputation job: choose settings on held-out languages, then answer the shared task, if any."""

import hashlib
from collections.abc import Mapping

import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.typology import Typology
from typoscope.core.versions import source_digest
from typoscope.datasets.download import locate
from typoscope.datasets.language_data import DATABASES
from typoscope.datasets.sigtyp import Entry, as_typology, read_entries, submission_text
from typoscope.formats.cldf import read_structure
from typoscope.formats.cldf_tables import is_cldf
from typoscope.formats.model_files import CARD
from typoscope.formats.storage import Address, Location
from typoscope.imputation.cache import databases_of, save_imputer
from typoscope.imputation.gaps import Protocol, fold_units
from typoscope.imputation.imputer import Imputer
from typoscope.imputation.job.cross_validation import Candidate
from typoscope.imputation.job.findings import ImputationFindings
from typoscope.imputation.job.report import model_card, report_sections, summary_table
from typoscope.imputation.job.schema import ImputationJob
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.shared_task import fill_blanks, score_submission
from typoscope.imputation.sources import OWN, own_source, read_sources
from typoscope.imputation.validation import validation_metrics
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.jobs.trials import Objective, Trial
from typoscope.runtime.tracking import Run

SUBMISSION = "submission.tab"


def launch_imputation(job: ImputationJob, launch: Launch) -> JobResults[ImputationFindings]:
    folder = locate(job.impute, data=launch.data)
    task = folder / "data"
    is_task = (task / "test_blinded.csv").exists()
    entries = read_entries(task / "train.csv") | read_entries(task / "dev.csv") if is_task else {}
    source, table = ("", as_typology(entries)) if is_task else _read(job, folder, launch.data)
    blinded = read_entries(task / "test_blinded.csv") if is_task else {}
    shapes = ("scattered",) if is_task else tuple(dict.fromkeys(job.gaps))
    protocol = Protocol(source, shapes, job.folds, job.languages, job.baselines)
    by_genus = "scattered" in shapes
    if (count := len(set(fold_units(table, by_genus=by_genus)))) < job.folds:
        units = "genera" if by_genus else "languages"
        raise TyposcopeError(f"{folder} has {count} {units}, too few for {job.folds} folds.")

    def work(run: Run) -> Outcome[ImputationFindings]:
        trials, best, by_seed = _search(job, launch, run, table, protocol)
        answers = None
        if is_task:
            with launch.tracker.run("final", "final", parent=run) as final:
                submitted = _submit(final, launch.folder, entries, blinded, best)
                # The answers are read only now, and only to score.
                answers = score_submission(submitted, blinded, read_entries(task / "test_gold.csv"))
        findings = ImputationFindings(best.model_dump(mode="json"), trials, by_seed, answers)
        if job.release and not is_task:
            with launch.tracker.run("final", "final", parent=run) as final:
                card = model_card(job, findings, list(table.sources))
                (launch.folder / "model" / CARD).write(card.encode())
                _keep(final, launch.folder, Imputer.fit(table, best, None, databases_of(table)))
        return Outcome(findings, [summary_table(findings)], report_sections(findings))

    tests = [task / "test_blinded.csv", task / "test_gold.csv"] if is_task else []
    hashes = {file.name: hashlib.sha256(file.read()).hexdigest() for file in tests}
    versions = {"table": table.digest(), "test": hashes}
    return launch.record(versions, work)


def _read(job: ImputationJob, folder: Location, data: "Address | None") -> tuple[str, Typology]:
    """The name of the source to impute, and the table that holds it."""
    if job.impute in DATABASES:
        return job.impute, read_sources({job.impute, *job.informed_by}, data).joined
    table = read_structure(folder) if is_cldf(folder) else None
    # One that is laid out like WALS has its own genera, and needs no other data.
    if table and all(lect.genus for lect in table.lects):
        return "", table
    return OWN, own_source(folder, data).joined


def _search(
    job: ImputationJob, launch: Launch, parent: Run, table: Typology, protocol: Protocol
) -> tuple[pd.DataFrame, ImputerSettings, dict[int, pd.DataFrame]]:
    """A row for each trial, the best first; its settings; and their guesses with each seed."""
    shared, rows = (repr(protocol), table.digest(), source_digest()), {}

    def plan(model: ImputerSettings, seed: int = job.seed) -> Candidate:
        folder = launch.workspace / "trials" / fingerprint(model, seed, shared)
        return Candidate(model, seed, folder, protocol)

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
    if not run.finished:
        run.log_file(SUBMISSION, text)
    _keep(run, folder, imputer)
    return submitted


def _keep(run: Run, folder: Location, imputer: Imputer) -> None:
    save_imputer(imputer, folder / "model")
    if not run.finished:
        run.log_final(imputer.settings.model_dump())
        run.log_folder(folder / "model", "model")
