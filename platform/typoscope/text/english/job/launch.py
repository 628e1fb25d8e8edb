"""Train on one treebank's train file, choose on its dev file, and only then score the tests."""

import json
from dataclasses import dataclass

import pandas as pd

from typoscope.core.errors import TyposcopeError
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.datasets.download import locate
from typoscope.formats.storage import Location
from typoscope.jobs.configurations import configurations
from typoscope.jobs.launch import Launch, Outcome, Results
from typoscope.runtime.tracking import Run
from typoscope.text.analysis import Analysis
from typoscope.text.english.evaluation import calibrated, evaluate
from typoscope.text.english.job.report import DEV, EnglishFindings
from typoscope.text.english.job.schema import EnglishJob
from typoscope.text.english.model import EnglishModel
from typoscope.text.english.settings import EnglishSettings


@dataclass(frozen=True)
class _Trial:
    settings: EnglishSettings
    seed: int
    folder: Location

    @property
    def record(self) -> Location:
        """Written last, so that it marks a finished trial."""
        return self.folder / "trial.json"


def launch_english(job: EnglishJob, launch: Launch) -> Results:
    release = locate(job.english, data=launch.data)
    train, dev = (_read(release / job.treebank, part) for part in ("train", "dev"))
    tests = {name: _read(release / name, "test") for name in job.test}
    learnt_from = [_digest(train), _digest(dev)]

    def work(run: Run) -> Outcome:
        trials = {}
        for number, settings in enumerate(configurations(job.model, job.search, job.seed), start=1):
            key = fingerprint(settings, job.seed, learnt_from, source_digest())
            trials[f"trial-{number:02}"] = _Trial(
                settings, job.seed, launch.workspace / "trials" / key
            )
        tracker = launch.tracker
        if pending := [trial for trial in trials.values() if not trial.record.exists()]:
            with track("Training English analysers", len(pending)) as advance:
                for _ in launch.cluster.map(_train, launch.cluster.share((train, dev)), pending):
                    advance(1)
        rows = {}
        for name, trial in trials.items():
            with tracker.run(name, name, parent=run) as child:
                rows[name] = _log_trial(child, trial)
        ranked = pd.DataFrame.from_dict(rows, "index").sort_values("validation_loss", kind="stable")
        winner = trials[ranked.index[0]]
        model = EnglishModel.load(winner.folder)
        model.save(launch.folder / "model")
        evaluations = {name: evaluate(model, gold) for name, gold in {DEV: dev, **tests}.items()}
        findings, chosen = EnglishFindings(ranked, evaluations), winner.settings.model_dump()
        with tracker.run("final", "final", parent=run) as final:
            if not final.finished:
                final.log_final(chosen, findings.metrics(), tested=bool(tests))
                final.log_folder(launch.folder / "model", "model")
        summary, *sections = findings.tables()
        return Outcome(findings, findings.metrics(), {"settings": chosen}, [summary], sections)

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


def _train(treebanks: tuple[Analysis, Analysis], trial: _Trial) -> None:
    from typoscope.text.english.training import train

    training, dev = treebanks
    model, losses = train(training, trial.settings, trial.seed)
    (model := calibrated(model, dev)).save(trial.folder)
    trial.record.write(json.dumps([losses, evaluate(model, dev).scores]).encode())


def _log_trial(run: Run, trial: _Trial) -> dict[str, object]:
    """Returns its row of the search's table."""
    losses, scores = json.loads(trial.record.read())
    settings, loss = trial.settings.model_dump(), {"validation_loss": 1 - scores["las"]}
    if not run.finished:
        run.log_trial(settings, scores | loss, complete=True)
        for epoch, value in enumerate(losses, start=1):
            run.log(metrics={"train_loss": value}, step=epoch)
        run.log_folder(trial.folder, "model")
    return loss | settings
