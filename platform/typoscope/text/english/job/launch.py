"""Train on one treebank's train file, choose on its dev file, and only then score the tests."""

import json
from dataclasses import dataclass

import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.datasets.download import locate
from typoscope.formats.storage import Location
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.jobs.trials import Objective
from typoscope.runtime.tracking import Run
from typoscope.text.analysis import Analysis
from typoscope.text.english.evaluation import calibrated, evaluate
from typoscope.text.english.job.findings import DEV, EnglishFindings
from typoscope.text.english.job.report import finding, report_tables
from typoscope.text.english.job.schema import EnglishJob
from typoscope.text.english.model import EnglishModel
from typoscope.text.english.settings import EnglishSettings


@dataclass(frozen=True)
class _Training:
    """A task of one step."""

    settings: EnglishSettings
    seed: int
    folder: Location
    steps = 1
    independent_steps = False

    @property
    def record(self) -> Location:
        """Written last, so that it marks a finished trial."""
        return self.folder / "trial.json"

    def is_done(self, step: int) -> bool:
        return self.record.exists()

    def run(self, inputs: tuple[Analysis, Analysis], step: int) -> None:
        from typoscope.text.english.training import train

        training, dev = inputs
        model, losses = train(training, self.settings, self.seed)
        (model := calibrated(model, dev)).save(self.folder)
        self.record.write(json.dumps([losses, evaluate(model, dev).scores]).encode())

    def loss(self, steps: int) -> float:
        _, scores = json.loads(self.record.read())
        return 1 - scores["las"]


def launch_english(job: EnglishJob, launch: Launch) -> JobResults[EnglishFindings]:
    release = locate(job.english, data=launch.data)
    train, dev = (_read(release / job.treebank, part) for part in ("train", "dev"))
    tests = {name: _read(release / name, "test") for name in job.test}
    learnt_from = [_digest(train), _digest(dev)]

    def plan(settings: EnglishSettings, seed: int = job.seed) -> _Training:
        key = fingerprint(settings, seed, learnt_from, source_digest())
        return _Training(settings, seed, launch.workspace / "trials" / key)

    def work(run: Run) -> Outcome[EnglishFindings]:
        tracker, driver = launch.tracker, launch.driver(lambda: launch.cluster.share((train, dev)))
        objectives = {"trial": Objective(job.model, job.search, plan)}
        trials = driver.search(objectives, job.seed, "Training English analysers")["trial"]
        rows, best = {}, trials[0].task.settings
        for trial in trials:
            with tracker.run(trial.name, trial.name, parent=run) as child:
                rows[trial.name] = _log_trial(child, trial.task)
        repeats, by_seed = [plan(best, seed) for seed in job.training_seeds], {}
        driver.complete(repeats, "Training with each seed")
        for repeat in repeats:
            if repeat.seed != job.seed:
                name = f"{trials[0].name}-seed-{repeat.seed}"
                with tracker.run(name, name, parent=run) as child:
                    _log_trial(child, repeat)
            model, treebanks = EnglishModel.load(repeat.folder), {DEV: dev, **tests}
            by_seed[repeat.seed] = {name: evaluate(model, gold) for name, gold in treebanks.items()}
        EnglishModel.load(repeats[0].folder).save(launch.folder / "model")
        chosen = best.model_dump()
        findings = EnglishFindings(pd.DataFrame.from_dict(rows, "index"), chosen, by_seed)
        with tracker.run("final", "final", parent=run) as final:
            if not final.finished:
                final.log_final(chosen, findings.metrics(), tested=bool(tests))
                final.log_folder(launch.folder / "model", "model")
        summary, *sections = report_tables(findings)
        return Outcome(findings, [summary], sections, finding(findings))

    versions = {"treebank": learnt_from, "test": {name: _digest(t) for name, t in tests.items()}}
    return launch.record(versions, work)


def _read(treebank: Location, part: str) -> Analysis:
    files = treebank.files() if treebank.is_folder() else []
    if not (files := [file for file in files if file.plain_name.endswith(f"-{part}.conllu")]):
        raise TyposcopeError(
            f"{treebank}: no file named like en_ewt-ud-{part}.conllu. Name a treebank that has one."
        )
    return Analysis.from_conllu(files[0])  # A second would be its compressed copy.


def _digest(treebank: Analysis) -> str:
    words = treebank.texts, treebank.forms, treebank.lemmas, treebank.features.tolist()
    return fingerprint(treebank.trees.digest, *words)


def _log_trial(run: Run, trial: _Training) -> dict[str, object]:
    """Returns its row of the search's table."""
    losses, scores = json.loads(trial.record.read())
    settings, loss = trial.settings.model_dump(), {"validation_loss": trial.loss(trial.steps)}
    if not run.finished:
        run.log_trial(settings, scores | loss, complete=True)
        for epoch, value in enumerate(losses, start=1):
            run.log(metrics={"train_loss": value}, step=epoch)
        run.log_folder(trial.folder, "model")
    return loss | settings
