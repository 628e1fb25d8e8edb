"""A transfer job from start to finish."""

from collections.abc import Mapping

import pandas as pd

from typoscope.core.progress import track
from typoscope.formats.model_files import CARD
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.runtime.tracking import Run
from typoscope.transfer.ranking.job.data import read_job_data
from typoscope.transfer.ranking.job.findings import TransferFindings, metric_label
from typoscope.transfer.ranking.job.report import finding, model_card, tables
from typoscope.transfer.ranking.job.schema import TransferJob
from typoscope.transfer.ranking.job.study import Study
from typoscope.transfer.ranking.job.summarising import summarise
from typoscope.transfer.ranking.job.validation import held_out_choices
from typoscope.transfer.ranking.model import TransferModel


def launch_transfer(job: TransferJob, launch: Launch) -> JobResults[TransferFindings]:
    data = read_job_data(job, launch.data)

    def work(run: Run) -> Outcome[TransferFindings]:
        known = summarise(job, data, launch.data)
        studies = {name: Study(data.tables[name], job.tables[name], known) for name in job.tables}
        findings = cross_validate(studies)
        rankers = {
            name: ranker
            for study in studies.values()
            if study.settings.task
            for name, ranker in study.final_rankers(study.settings.task)
        }
        model = TransferModel(known.library, rankers)
        model.save(folder := launch.folder / "model")
        summary, *sections = measured = tables(job, findings, model)
        (folder / CARD).write(model_card(job, findings, model, measured).encode())
        _record_uses(launch, run, job, findings)
        with launch.tracker.run("final", "final", parent=run) as final:
            if not final.finished:
                final.log_final({"rankers": len(rankers)}, findings.metrics(), tested=False)
                final.log_folder(folder, "model")
                final.log_file("held-out-choices.parquet", findings.choices.to_parquet())
        return Outcome(findings, [summary], sections, finding(findings))

    return launch.record(data.versions(), work)


def cross_validate(studies: Mapping[str, Study]) -> TransferFindings:
    """A fit takes milliseconds, so all are made in this process."""
    choices = []
    with track(
        "Ranking held-out targets", sum(len(s.targets) for s in studies.values())
    ) as advance:
        for name, study in studies.items():
            for target in study.targets:
                choices.append(held_out_choices(study, target).assign(table=name))
                advance(1)
    return TransferFindings(pd.concat(choices, ignore_index=True))


def _record_uses(launch: Launch, parent: Run, job: TransferJob, findings: TransferFindings) -> None:
    """A run for each table and kind of target, whose metrics line up."""
    for (table, use), row in findings.results.iterrows():
        name = f"{table}-{metric_label(use)}"
        with launch.tracker.run(name, name, parent=parent) as run:
            if not run.finished:
                params = {"table": table, "target": use, **job.tables[table].model_dump()}
                run.log_trial(params, row.to_dict(), complete=True)
