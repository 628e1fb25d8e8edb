"""What an atlas job's file holds."""

from pydantic import Field

from typoscope.datasets.parallel import ParallelDataSet
from typoscope.jobs.schema import Job


class AtlasJob(Job):
    atlas: tuple[ParallelDataSet, ...] = Field(min_length=1)
    model: str | None = None
    """A text job's `model` folder, in place of the one that comes with typoscope."""
    languages: tuple[str, ...] = ()
    """ISO 639-3 codes. By default, all."""
    seeds: tuple[()] = ()
    """This kind of job has one `seed`."""
