"""What the file of a job that learns vectors from profiles holds."""

from typing import Annotated

from pydantic import Field

from typoscope.core.settings import Settings
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.embeddings.profiles.settings import MorphologySettings, PhonologySettings
from typoscope.jobs.schema import Job, Seeds

_PROBE_SEEDS = 3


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
    seeds: Annotated[int, Field(ge=1, le=100)] | Seeds = _PROBE_SEEDS  # type: ignore[assignment]
    """A list of seeds to train with, as in any job; or a number, of seeds for the probes."""

    @property
    def training_seeds(self) -> tuple[int, ...]:
        return (self.seed,) if isinstance(self.seeds, int) else super().training_seeds

    @property
    def probe_seeds(self) -> int:
        return self.seeds if isinstance(self.seeds, int) else _PROBE_SEEDS
