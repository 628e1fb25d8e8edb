"""Train the networks that make evidence, once without each fold's families."""

from collections.abc import Sequence
from dataclasses import dataclass

from typoscope.core.progress import track
from typoscope.core.settings import fingerprint
from typoscope.core.versions import source_digest
from typoscope.directionality.models import save_model
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.directionality.models.predictor import Vocabulary
from typoscope.formats.model_files import has_model
from typoscope.formats.storage import Location
from typoscope.formats.tagged.conllu import read_treebank
from typoscope.formats.treebanks import TreebankFiles
from typoscope.jobs.launch import Launch
from typoscope.prediction.job.data import TREEBANKS, JobData
from typoscope.prediction.job.schema import TextJob
from typoscope.text.raw.model import RawModel
from typoscope.text.raw.settings import RawSettings


@dataclass(frozen=True)
class Fit:
    settings: LabellerSettings | RawSettings
    treebanks: Sequence[TreebankFiles]
    seed: int
    folder: Location


@dataclass(frozen=True)
class Networks:
    labellers: Sequence[Fit]  # by fold
    raw: Sequence[Fit]  # by fold, and then the refit; or none


def plan_networks(job: TextJob, data: JobData, launch: Launch) -> Networks:
    def fit(settings: LabellerSettings | RawSettings, codes: Sequence[str], fold: int) -> Fit:
        texts = [t for t in data.texts if t.data_set == TREEBANKS and t.name in codes]
        contents = [text.digest for text in texts if text.fold != fold]
        treebanks = [
            t.source for t in texts if t.fold != fold and isinstance(t.source, TreebankFiles)
        ]
        key = fingerprint(settings, contents, job.seed, source_digest())
        return Fit(settings, treebanks, job.seed, launch.workspace / "trials" / key)

    labellers = [fit(job.labeller.model, job.labeller.treebanks, n) for n in range(job.folds)]
    raw = [
        fit(job.raw, job.licensed, n)
        for n in range(job.folds + 1)
        if set(job.evidence) != {"glosses"}
    ]
    return Networks(labellers, raw)


def train_networks(networks: Networks, launch: Launch) -> None:
    if pending := [
        fit for fit in (*networks.labellers, *networks.raw) if not has_model(fit.folder)
    ]:
        with track("Training networks", len(pending)) as advance:
            for _ in launch.cluster.map(_train, launch.cluster.share(None), pending, gpu=True):
                advance(1)


def _train(_: None, fit: Fit) -> None:
    if isinstance(fit.settings, LabellerSettings):
        trees = {treebank.code: read_treebank(*treebank.files) for treebank in fit.treebanks}
        vocabulary = Vocabulary.counted(trees.values())
        save_model(Labeller.learn(fit.settings, trees, vocabulary, fit.seed), fit.folder)
    else:
        from typoscope.text.raw.treebanks import read_written_treebank

        written = {files.code: read_written_treebank(*files.files) for files in fit.treebanks}
        RawModel.fit(fit.settings, written, fit.seed).save(fit.folder)
