"""Refit each system's best settings on all the training languages, and score the test languages."""

from collections.abc import Mapping

from typoscope.core.corpus import Treebank
from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.directionality.job.cross_validation import Candidate
from typoscope.directionality.job.fits import HELD_OUT, SEEN, Fit
from typoscope.directionality.job.study import Material, Study


def refit(
    study: Study, winners: Mapping[int, Mapping[str, Candidate]], test: Mapping[str, Treebank]
) -> dict[int, dict[str, Fit]]:
    """The final fits, by seed and system."""
    fits = {seed: _plan(study, candidates, test, seed) for seed, candidates in winners.items()}
    every = (fit for by_system in fits.values() for fit in by_system.values())
    pending = {fit.folder: fit for fit in every if not fit.done}.values()
    if not pending:
        return fits
    material = study.material
    with track("Training the final models", len(pending)) as advance:
        for combining in (False, True):  # A product waits for its experts.
            if tasks := [(fit, test) for fit in pending if bool(fit.experts) == combining]:
                memory = study.memory_needed(fit.model for fit, _ in tasks)
                for _ in study.cluster.map(_run_refit, material, tasks, gpu=True, memory=memory):
                    advance(1)
    return fits


def _plan(
    study: Study, winners: Mapping[str, Candidate], test: Mapping[str, Treebank], seed: int
) -> dict[str, Fit]:
    job, fits = study.job, dict[str, Fit]()
    digests = {code: treebank.digest for code, treebank in test.items()}
    for name, system in job.systems.items():
        if system.final:
            fits[name] = Fit(
                study.workspace / "finals" / fingerprint(winners[name].folder.name, digests),
                winners[name].model,
                job.training_languages,
                system.synthetic,
                seed,
                [fits[expert] for expert in system.combines or ()],
                assessed=job.releases(name),
            )
    return fits


def _run_refit(material: Material, task: tuple[Fit, Mapping[str, Treebank]]) -> None:
    fit, test = task
    listed = material.everything.galaxy.treebanks
    seen = {code: treebank for code, treebank in listed.items() if code in fit.languages}
    unlicensed = {code: treebank for code, treebank in listed.items() if code not in seen}
    corpora = {SEEN: seen, HELD_OUT: {**test, **unlicensed}}
    fit.run(material.everything, corpora, final=True)
