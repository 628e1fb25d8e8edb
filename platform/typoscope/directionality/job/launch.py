"""A directionality job from start to finish."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from typoscope.core.settings import flatten
from typoscope.directionality.job.cross_validation import Candidate, search_systems
from typoscope.directionality.job.data import JobData, read_job_data
from typoscope.directionality.job.findings import Findings, SystemResult
from typoscope.directionality.job.fits import NOISY, SEEN, Fit
from typoscope.directionality.job.recording import Recorder
from typoscope.directionality.job.refit import refit
from typoscope.directionality.job.release import make_release
from typoscope.directionality.job.report import report_sections
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.directionality.job.study import Study
from typoscope.directionality.job.tables import summary_table
from typoscope.directionality.settings import lengths_read, longest_read
from typoscope.galactic.synthesis import prepare_synthesis
from typoscope.jobs.configurations import configurations
from typoscope.jobs.launch import Launch, Outcome, Results
from typoscope.runtime.tracking import Run


def launch_directionality(job: DirectionalityJob, launch: Launch) -> Results:
    models = {
        name: configurations(each.model, each.search, job.seed)
        for name, each in job.systems.items()
    }
    every = [model for each in models.values() for model in each]
    sources = read_job_data(job, launch.workspace, launch.data, min(map(longest_read, every)))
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
    lengths = tuple(sorted({length for model in every for length in lengths_read(model)}))
    study = Study(job, launch.cluster, launch.workspace, synthesis, lengths, sources.retagged)

    def work(run: Run) -> Outcome:
        recorder = Recorder(job, tracker, run)
        ranked = search_systems(study, models, recorder.trial)
        refits = refit(study, {name: each[0] for name, each in ranked.items()}, sources.test)
        main = job.main_system
        release = make_release(job, sources, ranked[main][0], refits[main]) if job.release else None
        systems = [
            _system_result(recorder, each, refits.get(name)) for name, each in ranked.items()
        ]
        if main in refits:
            refits[main].model_folder.copy_files(launch.folder / "model")
        findings = Findings(systems, job.comparisons, sources.tagger_accuracy, release)
        details: dict[str, Any] = {"systems": {system.name: system.summary() for system in systems}}
        details |= release.summary() if release else {}
        summary = [summary_table(findings)]
        return Outcome(findings, findings.metrics(), details, summary, report_sections(findings))

    return launch.record(_data_versions(study, sources), work)


def _system_result(
    recorder: Recorder, ranked: Sequence[Candidate], final: Fit | None
) -> SystemResult:
    job, winner = recorder.job, ranked[0]
    predictions = {}
    if job.folds:
        predictions["cv_loss"] = winner.predictions()
    if job.tagger_sentences:
        predictions["noisy_cv_loss"] = winner.predictions(NOISY)
    if final and job.test:
        predictions["test_loss"] = final.predictions()
    if final and not predictions:
        predictions["train_loss"] = final.predictions(SEEN)
    trials = [
        {
            "trial": each.name,
            "cv_loss": each.cv_loss,
            "folds": len(each.fits),
            "seconds": sum(fit.seconds for fit in each.fits),
            **flatten(each.model.model_dump(mode="json")),
        }
        for each in ranked
    ]
    return SystemResult(
        name=winner.system,
        settings=winner.model.model_dump(mode="json"),
        synthetic=job.systems[winner.system].synthetic,
        trials=pd.DataFrame(trials),
        predictions=predictions,
        model=recorder.final(winner.system, final, winner.cv_loss) if final else None,
        paper=job.systems[winner.system].paper.model_dump(exclude_defaults=True),
        scored_relations=max(
            (list(s.paper.accuracy_by_relation) for s in job.systems.values()), key=len
        ),
    )


def _data_versions(study: Study, sources: JobData) -> dict[str, Any]:
    return {
        "treebanks": {
            code: {"sentences": each.sentences, "words": each.words, "sha256": each.digest}
            for code, each in {**sources.training, **sources.test}.items()
        },
        "names": dict(sources.names),
        "wals": sources.wals and sources.wals.digest(),
        "synthetic_languages": len(study.synthesis.languages),
        "training_set": study.digest,
    }
