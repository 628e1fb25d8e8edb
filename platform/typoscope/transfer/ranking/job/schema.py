"""What a transfer job's file holds."""

from itertools import product
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from typoscope.core.settings import Settings
from typoscope.datasets.parallel import ParallelDataSet
from typoscope.directionality.job.schema import Code
from typoscope.jobs.schema import Job, Name
from typoscope.transfer.ranking.fitting import RankerSettings


class TableSettings(Settings):
    task: Literal["parsing", "tagging"] | None = None
    """The task whose rankers are fitted to this table. With none, the table is only scored."""
    held_out: Literal["language", "family"] = "language"
    """Which targets are kept from the ranker that is scored on a target."""
    published: float | None = None
    """The NDCG@3 that the table's authors report."""
    # A ranker is the mean of those with every combination of these.
    temperature: tuple[PositiveFloat, ...] = Field((5,), min_length=1, max_length=10)
    locality: tuple[NonNegativeFloat, ...] = Field((3,), min_length=1, max_length=10)
    standardise: tuple[bool, ...] = Field((False,), min_length=1, max_length=2)
    shrinkage: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field((0,), min_length=1)

    @property
    def grid(self) -> list[RankerSettings]:
        names = list(RankerSettings.model_fields)
        points = product(*(getattr(self, name) for name in names))
        return [RankerSettings(**dict(zip(names, point, strict=True))) for point in points]


class TransferJob(Job):
    transfer: str
    """`published`, or a folder that holds NAME.csv for each of the `tables`."""
    tables: dict[Name, TableSettings] = Field(min_length=1)
    treebanks: str = "ud-2"
    """A data set's name or a folder."""
    licensed: tuple[Code, ...] = Field(min_length=2)
    """The only treebanks that are summarised and learnt from. The others are only scored."""
    parallel: tuple[ParallelDataSet, ...] = ()
    """A language's spelling is taken from the first of these that has it."""
    pretrained: tuple[str, ...] = ()
    """The languages that the tagger's encoder was pretrained on."""
    fewest_sentences: PositiveInt = 400
    """A language with a smaller treebank is no default candidate."""
    seeds: tuple[()] = ()
    """This kind of job draws nothing at random."""

    @model_validator(mode="after")
    def _one_table_a_task(self) -> Self:
        tasks = [table.task for table in self.tables.values() if table.task]
        if len(set(tasks)) < len(tasks):
            raise ValueError("give each task to one table only")
        return self
