"""What an imputation job's file holds."""

from collections.abc import Mapping
from typing import Self

from pydantic import Field

from typoscope.imputation.settings import ImputerSettings
from typoscope.jobs.schema import Job, Search


class ImputationJob(Job):
    impute: str
    """`wals`, `sigtyp2020`, or a folder laid out like either."""
    folds: int = Field(4, ge=2, le=100)
    """Groups of languages, or for the shared task of genera, each held out in turn."""
    model: ImputerSettings = ImputerSettings()
    search: Search | None = None

    def searches(self) -> Mapping[tuple[str, ...], Self]:
        return {(): self}
