"""What the file of a job that learns vectors for each area of grammar holds."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from typoscope.core.settings import Settings
from typoscope.datasets.wals import Area
from typoscope.directionality.models.labeller.settings import LabellerSettings
from typoscope.embeddings.job.schema import RANDOM, EmbeddingJob, Probing, check_task
from typoscope.embeddings.profiles.settings import MorphologySettings, PhonologySettings
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.embeddings.tasks import AnyTask
from typoscope.jobs.schema import Job, Seeds

AREAS: tuple[Area, ...] = ("phonology", "morphology", "word-order")

_PROBE_SEEDS = 3


class WordOrderSettings(Settings):
    folds: int = Field(default=4, ge=2, le=100)
    """Each language is read by a labeller that was trained on the other folds."""
    model: LabellerSettings = LabellerSettings(languages=30_000)


class Areas(Settings):
    phonology: PhonologySettings = PhonologySettings()
    morphology: MorphologySettings | None = None
    word_order: WordOrderSettings | None = None
    """Setting either of these asks for the supervised method for both, in place of `from_text`."""


class AreaTask(Settings):
    """As in an embedding job that starts from random vectors."""

    task: AnyTask
    dimensions: int = Field(ge=1, le=4096)
    model: EmbeddingSettings

    def as_job(self, name: str, seed: int, probe: Probing) -> EmbeddingJob:
        return EmbeddingJob(name=name, seed=seed, start=RANDOM, probe=probe, **dict(self))

    @model_validator(mode="after")
    def _can_be_a_job(self) -> Self:
        check_task(self.task, None, self.model)
        return self


class Tasks(Settings):
    morphology: AreaTask
    word_order: AreaTask


class Sources(Settings):
    """Each is a data set's name, or a folder laid out like it."""

    word_lists: str = "asjp"
    inflections: str = "sigmorphon2017"
    texts: str = "udhr"
    treebanks: str = "ud-2"
    """These three are for the supervised method alone."""
    wals: str = "wals"
    grambank: str | None = "grambank"
    """For the probes alone; Grambank only for those of the vectors that `from_text` gives."""
    published: str | None = "vectors"
    """Every .vec and .lang file in it is compared with ours."""


class ProfileJob(Job):
    areas: Areas
    from_text: Tasks | None = None
    data: Sources = Sources()
    seeds: Annotated[int, Field(ge=1, le=100)] | Seeds = _PROBE_SEEDS  # type: ignore[assignment]
    """A list of seeds to train with, as in any job; or a number, of seeds for the probes."""

    @property
    def area_tasks(self) -> dict[Area, AreaTask]:
        """Empty if morphology and word order are to come from treebanks and paradigms."""
        if not self.from_text or self.areas.morphology or self.areas.word_order:
            return {}
        return {"morphology": self.from_text.morphology, "word-order": self.from_text.word_order}

    @property
    def reads_through_users_code(self) -> bool:
        return any(area.task.user_code for area in self.area_tasks.values())

    @property
    def training_seeds(self) -> tuple[int, ...]:
        return (self.seed,) if isinstance(self.seeds, int) else super().training_seeds

    @property
    def probe_seeds(self) -> int:
        return self.seeds if isinstance(self.seeds, int) else _PROBE_SEEDS
