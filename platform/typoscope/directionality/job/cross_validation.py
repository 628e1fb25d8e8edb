"""Search each system's settings, scoring them on the folds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np
import pandas as pd

from typoscope.core.errors import diverged
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.directionality.evaluation import language_losses
from typoscope.directionality.job.fits import HELD_OUT, NOISY, Fit
from typoscope.directionality.job.study import Material, Study
from typoscope.directionality.settings import ModelSettings
from typoscope.formats.storage import Location
from typoscope.runtime.search import Trial, Tuning


@dataclass(frozen=True)
class Candidate:
    """One configuration of a system, with a fit for each fold that it runs."""

    system: str
    number: int
    model: ModelSettings
    folder: Location
    fits: Sequence[Fit]
    stopped: bool = False  # before the last fold

    @property
    def name(self) -> str:
        return f"{self.system}-{self.number:02}"

    def predictions(self, corpora: str = HELD_OUT) -> pd.DataFrame:
        fits = enumerate(self.fits, start=1)
        tables = [fit.predictions(corpora).assign(fold=number) for number, fit in fits]
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def cv_loss(self) -> float:
        """The loss over all the folds; NaN if it did not run them all, or diverged."""
        return _mean_loss(self.fits) if self.fits and not self.stopped else np.nan


def search_systems(
    study: Study, models: Mapping[str, Sequence[ModelSettings]], on_end: Callable[[Candidate], None]
) -> dict[str, list[Candidate]]:
    """Each system's candidates, the best first. `on_end` hears of each as it finishes or stops."""
    systems, ranked = study.job.systems, dict[str, list[Candidate]]()
    for combining in (False, True):  # A product waits for its experts.
        names = [name for name, system in systems.items() if bool(system.combines) == combining]
        experts = {name: [ranked[e][0] for e in systems[name].combines or ()] for name in names}
        candidates = [c for name in names for c in _plan(study, name, models[name], experts[name])]
        if study.job.folds:
            candidates = _cross_validate(study, candidates, on_end)
        candidates.sort(key=lambda c: (np.nan_to_num(c.cv_loss, nan=np.inf), c.number))
        for name in names:
            ranked[name] = [each for each in candidates if each.system == name]
            if study.job.folds and np.isnan(ranked[name][0].cv_loss):
                raise diverged(name)
    return {name: ranked[name] for name in systems}


def _plan(
    study: Study, system: str, models: Sequence[ModelSettings], experts: Sequence[Candidate]
) -> list[Candidate]:
    job, candidates = study.job, []
    synthetic = job.systems[system].synthetic
    for number, model in enumerate(models, start=1):
        if experts:
            model = model.model_copy(update={"experts": tuple(each.model for each in experts)})
        split = job.folds, job.training_languages, job.releases(system)
        key = fingerprint(model, synthetic, split, job.seed, study.digest, source_digest())
        folder, fits = study.workspace / "trials" / key, []
        for index, fold in enumerate(job.folds):
            others = sorted(set(job.training_languages) - set(fold))
            parts = [each.fits[index] for each in experts]
            place = folder / f"fold-{index + 1}"
            fits.append(Fit(place, model, others, synthetic, job.seed, parts, job.releases(system)))
        candidates.append(Candidate(system, number, model, folder, fits))
    return candidates


@dataclass(frozen=True)
class _Stint:
    """Some of a candidate's folds, which one worker runs in turn."""

    candidate: Candidate
    folds: range
    held_out: Sequence[Sequence[str]]  # of all the folds

    def loss(self, steps: int) -> float:
        return _mean_loss([self.candidate.fits[fold] for fold in self.folds[:steps]])


def _mean_loss(fits: Sequence[Fit]) -> float:
    predictions = pd.concat([fit.predictions() for fit in fits], ignore_index=True)
    return float(language_losses(predictions).mean(skipna=False))


def _cross_validate(
    study: Study, candidates: Sequence[Candidate], on_end: Callable[[Candidate], None]
) -> list[Candidate]:
    # Two systems may share a configuration, which is then trained once and never stopped.
    sharing, trials, outcomes = defaultdict(list), [], []
    for candidate in candidates:
        sharing[candidate.folder].append(candidate)
    for candidate, *twins in sharing.values():
        search, every = study.job.systems[candidate.system].search, range(len(candidate.fits))
        contest = candidate.system if search and search.early_stopping else None
        # A system's own settings always run to the end, so that every search has a winner.
        protected = candidate.number == 1 or bool(twins)
        # Where nothing can be stopped early, the folds need not wait for each other.
        for folds in [every] if contest else [every[n : n + 1] for n in every]:
            stint = _Stint(candidate, folds, study.job.folds)
            done = takewhile(lambda fit: fit.done, candidate.fits[folds.start : folds.stop])
            losses = [stint.loss(steps) for steps, _ in enumerate(done, start=1)]
            key = f"{candidate.folder.name}-{folds.start}"
            trials.append(Trial(stint, key, len(folds), losses, contest, protected))
    running = Counter(trial.task.candidate.folder for trial in trials)
    folds_run = Counter[Location]()

    def on_step(stint: _Stint, steps: int, ended: bool) -> None:
        if not ended:
            return
        folder = stint.candidate.folder
        running[folder] -= 1
        folds_run[folder] += steps
        for each in () if running[folder] else sharing[folder]:
            fits = each.fits[: folds_run[folder]]
            outcomes.append(replace(each, fits=fits, stopped=len(fits) < len(each.fits)))
            on_end(outcomes[-1])

    tuning = Tuning(
        study.cluster, study.workspace / "tune", lambda: study.material, _run_fold, on_step
    )
    memory = study.memory_needed(candidate.model for candidate in candidates)
    tuning.run(trials, "Training on the folds", memory=memory)
    return outcomes


def _run_fold(material: Material, stint: _Stint, step: int) -> float:
    fit, held_out = stint.candidate.fits[stint.folds[step]], stint.held_out[stint.folds[step]]
    if not fit.done:
        sources = {HELD_OUT: material.everything.galaxy.treebanks, NOISY: material.retagged}
        corpora = {
            name: {code: each for code, each in treebanks.items() if code in held_out}
            for name, treebanks in sources.items()
        }
        fit.run(material.everything, corpora)
    return stint.loss(step + 1)
