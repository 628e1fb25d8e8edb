"""A directionality job from start to finish."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from typoscope.core.settings import flatten
from typoscope.directionality.job.cross_validation import Candidate, repeat_systems, search_systems
from typoscope.directionality.job.data import JobData, read_job_data
from typoscope.directionality.job.findings import DirectionalityFindings, SystemResult
from typoscope.directionality.job.fits import NOISY, SEEN, Fit
from typoscope.directionality.job.recording import Recorder
from typoscope.directionality.job.refit import refit
from typoscope.directionality.job.release import make_release
from typoscope.directionality.job.report import finding, report_sections
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.directionality.job.study import Study
from typoscope.directionality.job.tables import summary_table
from typoscope.galactic.synthesis import prepare_synthesis
from typoscope.jobs.configurations import configurations
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.jobs.trials import Trial
from typoscope.runtime.tracking import Run


def launch_directionality(
    job: DirectionalityJob, launch: Launch
) -> JobResults[DirectionalityFindings]:
    systems = job.systems.values()
    every = [model for system in systems for model in configurations(system.model, system.search)]
    longest = min(model.longest_read for model in every)
    sources = read_job_data(job, launch.workspace, launch.data, longest)
    tracker = launch.tracker  # A server that is down should show before any work is done.
    synthesis = prepare_synthesis(
        launch.cluster,
        sources.training,
        synthetic=job.data.synthetic if job.reads_galaxy else "none",
        orderings=sources.orderings,
        fitted=launch.workspace / "orderings",
        release_filter=job.data.release_filter,
        seed=job.seed,
    )
    lengths = tuple(sorted({length for model in every for length in model.lengths_read}))
    study = Study(job, launch.cluster, launch.workspace, synthesis, lengths, sources.retagged)
    driver = launch.driver(lambda: study.material, memory=study.memory_needed(every))

    def work(run: Run) -> Outcome[DirectionalityFindings]:
        recorder = Recorder(job, tracker, run)
        ranked = search_systems(
            study, driver, lambda trial: recorder.trial(trial.name, trial.task, trial.steps)
        )
        chosen = {name: trials[0].task.model for name, trials in ranked.items()}
        winners = repeat_systems(study, driver, chosen)
        for seed in (seed for seed in winners if seed != job.seed):
            for name, winner in winners[seed].items():
                recorder.trial(f"{ranked[name][0].name}-seed-{seed}", winner, winner.steps)
        refits = refit(study, winners, sources.test)
        main, first, release = job.main_system, job.training_seeds[0], None
        if job.release:
            release = make_release(job, sources, winners[first][main], refits[first][main])
        results = [
            _system_result(
                recorder,
                trials,
                {seed: (winners[seed][name], refits[seed].get(name)) for seed in winners},
            )
            for name, trials in ranked.items()
        ]
        if main in refits[first]:
            refits[first][main].model_folder.copy_files(launch.folder / "model")
        findings = DirectionalityFindings(
            results, job.comparisons, sources.tagger_accuracy, release
        )
        sections = report_sections(findings)
        return Outcome(findings, [summary_table(findings)], sections, finding(findings))

    return launch.record(_data_versions(study, sources), work)


def _system_result(
    recorder: Recorder,
    ranked: Sequence[Trial[Candidate]],
    by_seed: Mapping[int, tuple[Candidate, Fit | None]],
) -> SystemResult:
    job, best = recorder.job, ranked[0].task
    trials = [
        {
            "trial": trial.name,
            "cv_loss": trial.loss,
            "folds": trial.steps,
            "seconds": trial.task.seconds(trial.steps),
            **flatten(trial.task.model.model_dump(mode="json")),
        }
        for trial in ranked
    ]
    # The first seed's run ends last, so that the job's name stands for it.
    addresses = [
        recorder.final(winner, fit) for winner, fit in reversed([*by_seed.values()]) if fit
    ]
    return SystemResult(
        name=best.system,
        settings=best.model.model_dump(mode="json"),
        synthetic=job.systems[best.system].synthetic,
        is_baseline=best.model.is_baseline,
        trials=pd.DataFrame(trials),
        by_seed={seed: _predictions(job, *trained) for seed, trained in by_seed.items()},
        model=addresses[-1] if addresses else None,
        paper=job.systems[best.system].paper.model_dump(exclude_defaults=True),
        scored_relations=max(
            (list(system.paper.accuracy_by_relation) for system in job.systems.values()), key=len
        ),
    )


def _predictions(
    job: DirectionalityJob, winner: Candidate, final: Fit | None
) -> dict[str, pd.DataFrame]:
    predictions = {}
    if job.folds:
        predictions["cv_loss"] = winner.predictions()
    if job.tagger_sentences:
        predictions["noisy_cv_loss"] = winner.predictions(NOISY)
    if final and job.test:
        predictions["test_loss"] = final.predictions()
    if final and not predictions:
        predictions["train_loss"] = final.predictions(SEEN)
    return predictions


def _data_versions(study: Study, sources: JobData) -> dict[str, Any]:
    return {
        "treebanks": {
            code: {"sentences": trees.sentences, "words": trees.words, "sha256": trees.digest}
            for code, trees in {**sources.training, **sources.test}.items()
        },
        "names": dict(sources.names),
        "wals": sources.wals and sources.wals.digest(),
        "synthetic_languages": len(study.synthesis.languages),
        "training_set": study.digest,
    }
