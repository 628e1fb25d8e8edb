"""What every job file holds."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal, Protocol, Self

from pydantic import AfterValidator, Field, PositiveInt, StringConstraints, model_validator

from typoscope.core.settings import Settings
from typoscope.runtime.search_space import Dimension, Space

if TYPE_CHECKING:
    from typoscope.formats.storage import Address
    from typoscope.runtime.workspace import Workspace

ARTIFICIAL = "artificial"  # stands for the built-in artificial languages
_MOST_TRIALS = 100_000


def _distinct(seeds: tuple[int, ...]) -> tuple[int, ...]:
    if len(set(seeds)) < len(seeds):
        raise ValueError("list each seed once, since a repeat would narrow the intervals")
    return seeds


# Names become folders, MLflow names and parts of --set keys.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=60)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Seeds = Annotated[tuple[Seed, ...], Field(max_length=1000), AfterValidator(_distinct)]


class Search(Settings):
    space: dict[str, Dimension]
    """A file in search_spaces/ by name, a path, or the space itself."""
    samples: int = Field(default=8, ge=0, le=10_000)
    """Draws from the space. The job's own settings are always tried as well."""
    searcher: Literal["random", "optuna"] = "random"
    early_stopping: bool = True
    scheduler: Literal["median", "asha"] = "median"
    """The rule by which trials are stopped early."""
    max_concurrent: PositiveInt | None = None
    """Trials at a time. By default, 2 for Optuna, which learns from those that have ended."""

    @property
    def grids(self) -> list[str]:
        """The dimensions whose every combination is tried. Optuna treats a grid as a choice."""
        exhaustive = self.searcher == "random"
        return [name for name, dimension in self.space.items() if dimension.grid and exhaustive]

    @property
    def dimensions(self) -> Space:
        """Those that are searched: with no samples, only the grids."""
        return self.space if self.samples else {name: self.space[name] for name in self.grids}

    @property
    def points(self) -> int:
        """How many the searcher is asked for."""
        cells = math.prod(len(self.space[name].landmarks()) for name in self.grids)
        draws = self.samples if len(self.dimensions) > len(self.grids) else 1
        return cells * draws if self.dimensions else 0

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if self.points > _MOST_TRIALS:
            raise ValueError(
                f"the grids and samples make {self.points:,} trials, and a search may have "
                f"{_MOST_TRIALS:,}. Turn some grids into a `choice`"
            )
        return self


class Searchable(Protocol):
    """A part of a job whose settings may be searched."""

    @property
    def model(self) -> Settings: ...

    @property
    def search(self) -> Search | None: ...


class Job(Settings):
    name: Name
    description: str = ""
    seed: Seed = 0
    seeds: Seeds = ()
    """Train the chosen settings with each of these, and report means with intervals."""
    then: tuple[str, ...] = ()
    """Jobs to run after this one, by name or path."""

    @property
    def training_seeds(self) -> tuple[int, ...]:
        """The first gives the model that the job keeps."""
        return self.seeds or (self.seed,)

    @property
    def reads_through_users_code(self) -> bool:
        """Whether it may read files without typoscope's knowing which."""
        return False

    def prepared(self, workspace: "Workspace", data: "Address | None") -> Self:
        """The job with the settings that depend on its data filled in."""
        return self

    def searches(self) -> Mapping[tuple[str, ...], Searchable]:
        """By their keys in the file."""
        return {}
