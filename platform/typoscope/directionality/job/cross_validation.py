"""Search each system's settings on the folds, and repeat the best with each seed."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from typoscope.core.errors import diverged
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.directionality.evaluation import language_losses
from typoscope.directionality.job.fits import HELD_OUT, NOISY, Fit
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.directionality.job.study import Material, Study
from typoscope.directionality.settings import ModelSettings
from typoscope.formats.storage import Location
from typoscope.jobs.search import Driver
from typoscope.jobs.trials import Objective, Trial


@dataclass(frozen=True, eq=False)
class Candidate:
    """A system with one configuration and one seed: a task whose steps are the folds."""

    system: str
    model: ModelSettings
    folder: Location
    fits: Sequence[Fit]
    held_out: Sequence[Sequence[str]]  # by fold
    independent_steps = True
    _losses: dict[int, pd.Series] = field(default_factory=dict, repr=False)

    @property
    def steps(self) -> int:
        return len(self.fits)

    def is_done(self, step: int) -> bool:
        return self.fits[step].done

    def run(self, inputs: Material, step: int) -> None:
        sources = {HELD_OUT: inputs.everything.galaxy.treebanks, NOISY: inputs.retagged}
        corpora = {
            name: {code: treebanks[code] for code in treebanks if code in self.held_out[step]}
            for name, treebanks in sources.items()
        }
        self.fits[step].run(inputs.everything, corpora)

    def loss(self, steps: int) -> float:
        """The mean over the languages of the first folds; NaN if a model diverged."""
        losses = pd.concat([self.fold_losses(fold) for fold in range(steps)])
        return float(losses.sort_index().mean(skipna=False))

    def fold_losses(self, fold: int) -> pd.Series:
        if fold not in self._losses:
            self._losses[fold] = language_losses(self.fits[fold].predictions())
        return self._losses[fold]

    def seconds(self, steps: int) -> float:
        return sum(fit.seconds for fit in self.fits[:steps])

    def predictions(self, corpora: str = HELD_OUT) -> pd.DataFrame:
        fits = enumerate(self.fits, start=1)
        tables = [fit.predictions(corpora).assign(fold=number) for number, fit in fits]
        return pd.concat(tables, ignore_index=True)


def search_systems(
    study: Study, driver: Driver, on_end: Callable[[Trial[Candidate]], None]
) -> dict[str, list[Trial[Candidate]]]:
    """Each system's trials, the best first. `on_end` hears of each as it finishes or stops."""
    job, ranked = study.job, dict[str, list[Trial[Candidate]]]()
    for names in _in_turn(job):
        winners = {name: trials[0].task for name, trials in ranked.items()}
        objectives = {
            name: Objective(
                job.systems[name].model,
                job.systems[name].search,
                partial(_plan, study, name, job.seed, winners),
            )
            for name in names
        }
        ranked |= driver.search(objectives, job.seed, "Training on the folds", on_end)
        for name in names:
            if job.folds and math.isnan(ranked[name][0].loss):
                raise diverged(name)
    return {name: ranked[name] for name in job.systems}


def repeat_systems(
    study: Study, driver: Driver, models: Mapping[str, ModelSettings]
) -> dict[int, dict[str, Candidate]]:
    """Each system's chosen model on the folds, by seed and system."""
    job = study.job
    by_seed: dict[int, dict[str, Candidate]] = {seed: {} for seed in job.training_seeds}
    for names in _in_turn(job):
        for seed, planned in by_seed.items():
            planned |= {name: _plan(study, name, seed, planned, models[name]) for name in names}
        tasks = [planned[name] for planned in by_seed.values() for name in names]
        driver.complete(tasks, "Training with each seed")
    for seed, planned in by_seed.items():
        for name, candidate in planned.items():
            if job.seeds and job.folds and math.isnan(candidate.loss(candidate.steps)):
                raise diverged(f"{name} with seed {seed}")
    return by_seed


def _in_turn(job: DirectionalityJob) -> Iterator[list[str]]:
    """Systems that can be trained together. One that combines others waits for them."""
    for combining in (False, True):
        yield [name for name, system in job.systems.items() if bool(system.combines) == combining]


def _plan(
    study: Study, name: str, seed: int, earlier: Mapping[str, Candidate], model: ModelSettings
) -> Candidate:
    job, system = study.job, study.job.systems[name]
    if experts := [earlier[expert] for expert in system.combines or ()]:
        model = model.model_copy(update={"experts": tuple(expert.model for expert in experts)})
    split = job.folds, job.training_languages, job.releases(name)
    key = fingerprint(model, system.synthetic, split, seed, study.digest, source_digest())
    folder, fits = study.workspace / "trials" / key, []
    for index, fold in enumerate(job.folds):
        others = sorted(set(job.training_languages) - set(fold))
        parts = [expert.fits[index] for expert in experts]
        place = folder / f"fold-{index + 1}"
        fits.append(Fit(place, model, others, system.synthetic, seed, parts, job.releases(name)))
    return Candidate(name, model, folder, fits, job.folds)
