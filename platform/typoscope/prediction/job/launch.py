"""A text job from start to finish."""

from collections.abc import Sequence

import pandas as pd

from typoscope.core.progress import track
from typoscope.core.settings import fingerprint, flatten
from typoscope.formats.model_files import CARD
from typoscope.jobs.launch import JobResults, Launch, Outcome
from typoscope.prediction.job.data import Text, read_job_data
from typoscope.prediction.job.findings import TextFindings
from typoscope.prediction.job.networks import plan_networks, train_networks
from typoscope.prediction.job.report import finding, model_card, tables
from typoscope.prediction.job.schema import TextJob
from typoscope.prediction.job.tallying import Tallied, tally_texts
from typoscope.prediction.job.validation import fit_stacker, held_out_answers
from typoscope.prediction.settings import StackerSettings
from typoscope.prediction.tallies import TextEvidence
from typoscope.prediction.text_model import TextModel
from typoscope.prediction.translated import english_digest
from typoscope.runtime.tracking import Run
from typoscope.text.raw.model import RawModel

_Task = tuple[TextEvidence, StackerSettings, int]  # and the fold
_Inputs = tuple[Sequence[Tallied], Sequence[Text]]


def launch_text(job: TextJob, launch: Launch) -> JobResults[TextFindings]:
    data = read_job_data(job, launch.data)
    networks = plan_networks(job, data, launch)

    def work(run: Run) -> Outcome[TextFindings]:
        train_networks(networks, launch)
        tallied = tally_texts(job, data.texts, networks, launch)
        findings = _cross_validate(job, launch, (tallied, data.texts))
        stackers = {
            kind: fit_stacker(kind, settings, tallied, data.texts, None)
            for kind, settings in job.evidence.items()
        }
        raw = RawModel.load(networks.raw[-1].folder) if networks.raw else None
        TextModel(stackers, raw).save(folder := launch.folder / "model")
        summary, *sections = measured = tables(findings)
        (folder / CARD).write(model_card(job, findings, measured).encode())
        with launch.tracker.run("final", "final", parent=run) as final:
            if not final.finished:
                final.log_final(
                    flatten(job.raw.model_dump(), "raw."), findings.metrics(), tested=False
                )
                final.log_folder(folder, "model")
                final.log_file("held-out-relations.parquet", findings.relations.to_parquet())
                final.log_file("held-out-labels.parquet", findings.labels.to_parquet())
        return Outcome(findings, [summary, sections.pop(0)], sections, finding(findings))

    texts = fingerprint([(text.name, text.digest, text.family) for text in data.texts])
    versions = {"texts": texts, "wals": data.wals.digest(), "english": english_digest()}
    return launch.record(versions, work)


def _cross_validate(job: TextJob, launch: Launch, inputs: _Inputs) -> TextFindings:
    tasks = [(*part, fold) for part in job.evidence.items() for fold in range(job.folds)]
    answers = {}
    with track("Fitting stackers on the folds", len(tasks)) as advance:
        for task, found in launch.cluster.map(_answer, launch.cluster.share(inputs), tasks):
            answers[task] = found
            advance(1)
    tables = zip(*(answers[task] for task in tasks), strict=True)
    return TextFindings(*(pd.concat(parts, ignore_index=True) for parts in tables))


def _answer(inputs: _Inputs, task: _Task) -> tuple[_Task, tuple[pd.DataFrame, pd.DataFrame]]:
    evidence, settings, fold = task
    return task, held_out_answers(evidence, settings, *inputs, fold)
