"""What the file of a job that learns vectors from profiles holds."""

from pydantic import Field

from typoscope.core.settings import Settings
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.embeddings.profiles.settings import MorphologySettings, PhonologySettings
from typoscope.jobs.schema import Job


class WordOrderSettings(Settings):
    folds: int = Field(default=4, ge=2, le=100)
    """Each language is read by a labeller that was trained on the other folds."""
    model: LabellerSettings = LabellerSettings(languages=30_000)


class Areas(Settings):
    phonology: PhonologySettings = PhonologySettings()
    morphology: MorphologySettings = MorphologySettings()
    word_order: WordOrderSettings = WordOrderSettings()


class Sources(Settings):
    """Each is a data set's name, or a folder laid out like it."""

    word_lists: str = "asjp"
    inflections: str = "sigmorphon2017"
    texts: str = "udhr"
    treebanks: str = "ud-2"
    wals: str = "wals"
    """For the probes alone."""
    published: str | None = "vectors"
    """Every .vec and .lang file in it is compared with ours."""


class ProfileJob(Job):
    areas: Areas
    data: Sources = Sources()
    seeds: int = Field(default=3, ge=1, le=100)
    """Of the probes."""
