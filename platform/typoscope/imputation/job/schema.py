"""What an imputation job's file holds."""

from collections.abc import Mapping
from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from typoscope.imputation.gaps import Shape
from typoscope.imputation.settings import ImputerSettings
from typoscope.jobs.schema import Job, Search


class ImputationJob(Job):
    impute: str
    """`wals`, `grambank`, `sigtyp2020`, a folder laid out like one of them, or a table."""
    informed_by: tuple[Literal["wals", "grambank", "atlas"], ...] = ()
    """The other data sets that the imputer sees, for `wals` and `grambank`. Baselines do not."""
    gaps: tuple[Shape, ...] = Field(("sibling chapters", "one chapter", "borrowed"), min_length=1)
    """How values are hidden. The first gives the headline scores. The shared task has its own."""
    baselines: tuple[Literal["ridge", "neighbours", "softimpute"], ...] = ("ridge",)
    """Those to score beside the most frequent value."""
    folds: int = Field(4, ge=2, le=100)
    """Groups of languages, or for the shared task of genera, each held out in turn."""
    languages: PositiveInt | None = None
    """The most that a fold holds out. A fold of families holds out all of their languages."""
    release: bool = False
    """Also fit the imputer on every language, and write it with a card."""
    model: ImputerSettings = ImputerSettings()
    search: Search | None = None

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.informed_by and self.impute not in ("wals", "grambank"):
            raise ValueError("only wals and grambank can be informed_by others. Leave that out")
        if "scattered" in self.gaps and len(self.gaps) > 1:
            raise ValueError("the gap `scattered` has folds of its own. Give it alone")
        return self

    def searches(self) -> Mapping[tuple[str, ...], Self]:
        return {(): self}
