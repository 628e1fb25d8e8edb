"""What the file of a job that trains on untagged text holds."""

from pydantic import Field

from typoscope.core.settings import Settings
from typoscope.datasets.parallel import ParallelDataSet
from typoscope.directionality.job.schema import Code
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.jobs.schema import Job
from typoscope.prediction.settings import StackerSettings
from typoscope.prediction.tallies import TextEvidence
from typoscope.text.raw.settings import RawSettings


class HeldOutLabellers(Settings):
    """How the shipped labeller was trained. It is trained again without each fold's families."""

    model: LabellerSettings
    treebanks: tuple[Code, ...]


class TextJob(Job):
    evidence: dict[TextEvidence, StackerSettings] = Field(min_length=1)
    """The kinds to learn, each with its stacker's settings."""
    treebanks: str = "ud-2"
    """A data set's name or a folder. Its trees are the truth about directionalities."""
    licensed: tuple[Code, ...] = Field(min_length=2)
    """The only treebanks that models may learn from. The others are only scored."""
    parallel: tuple[ParallelDataSet, ...] = ()
    wals: str = "wals"
    folds: int = Field(5, ge=2, le=100)
    """Each holds out whole families."""
    labeller: HeldOutLabellers
    raw: RawSettings = RawSettings()
    samples: tuple[int, ...] = (300, 100, 30)
    """Besides each whole treebank, samples of so many sentences are learnt from and scored."""
    seeds: tuple[()] = ()
    """This kind of job has one `seed`."""
