"""What every job file holds."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from typoscope.core.settings import Settings
from typoscope.runtime.search_space import Dimension

# Names become folders, MLflow names and parts of --set keys.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=60)]

ARTIFICIAL = "artificial"  # stands for the built-in artificial languages


class Search(Settings):
    space: dict[str, Dimension]
    """A file in search_spaces/ by name, a path, or the space itself."""
    samples: int = Field(default=8, ge=0, le=10_000)
    """Draws from the space. The job's own settings are always tried as well."""
    early_stopping: bool = True


class Job(Settings):
    name: Name
    description: str = ""
    seed: int = Field(default=0, ge=0, lt=2**32)
    then: tuple[str, ...] = ()
    """Jobs to run after this one, by name or path."""

    def searches(self) -> Mapping[tuple[str, ...], Any]:
        """The parts that have a `model` and a `search`, by their keys in the file."""
        return {}
