"""What an embedding job's file holds."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from typoscope.core.languages import language_code
from typoscope.core.settings import Settings
from typoscope.datasets.wals import Area
from typoscope.embeddings.settings import EmbeddingSettings
from typoscope.embeddings.tasks import AnyTask, Task
from typoscope.embeddings.tasks.parallel import ParallelTask
from typoscope.jobs.schema import Job, Search
from typoscope.probing.classifiers import AnyClassifier, NearestNeighbour

Language = Annotated[str, AfterValidator(lambda key: language_code(key))]

RANDOM = "random"
RUN_PREFIX = "run:"


class ShortSearch(Search):
    iterations: PositiveInt = 2
    """Each trial trains for this many, and only the winner for the job's full number."""


class Probing(Settings):
    area: Area = "all"
    """The WALS features that the task should teach."""
    classifier: AnyClassifier = NearestNeighbour()
    seeds: int = Field(default=3, ge=1, le=100)
    similarities: tuple[tuple[Language, Language], ...] = ()
    """Pairs of languages whose similarity is plotted over training."""
    tree: tuple[Language, ...] = ()
    """The languages to draw in the trees. Their distance from Glottolog's covers all languages."""


class EmbeddingJob(Job):
    task: AnyTask
    data: str | None = None
    """A data set's name, a folder, or `artificial`. By default, the task's own data set."""
    start: str = "ostling2017_l1"
    """A published set's name, a file of vectors, `run:NAME` for a run's, or `random`."""
    dimensions: int = Field(default=64, ge=1, le=4096)
    """Of random vectors."""
    model: EmbeddingSettings
    search: ShortSearch | None = None
    probe: Probing = Probing()
    paper: dict[str, tuple[float, float, float]] = Field(default_factory=dict)
    """Published accuracies of the baseline, start and fine-tuned vectors, by probe setting."""

    @property
    def reads_through_users_code(self) -> bool:
        return self.task.user_code is not None

    def searches(self) -> Mapping[tuple[str, ...], Self]:
        return {(): self}

    @model_validator(mode="after")
    def _network_suits_the_task(self) -> Self:
        check_task(self.task, self.data, self.model)
        return self


def check_task(task: Task, data: str | None, model: EmbeddingSettings) -> None:
    if not data and not task.data_set:
        raise ValueError(f"the task {task} has no data set of its own, so set `data`")
    if data and isinstance(task, ParallelTask):
        raise ValueError(f"the task {task} names its data in `task.corpora`, and not in `data`")
    if task.network != model.network.kind:
        raise ValueError(f"the task {task} needs a network of the kind {task.network}")
