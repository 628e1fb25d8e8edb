"""A search space: for each setting's dotted name, the values to try."""

import zlib
from collections.abc import Mapping
from itertools import product
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from typoscope.core.settings import Settings

_Bound = Annotated[int, Field(gt=-(2**62), lt=2**62)]


class Dimension(Settings):
    """Exactly one of Ray Tune's ways to choose a value."""

    grid: list[Any] | None = Field(None, min_length=1)
    """Try every value."""
    choice: list[Any] | None = Field(None, min_length=1)
    uniform: tuple[float, float] | None = None
    loguniform: tuple[PositiveFloat, PositiveFloat] | None = None
    randint: tuple[_Bound, _Bound] | None = None
    """The upper bound is excluded."""

    @model_validator(mode="after")
    def _one_method(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError(f"give exactly one of {', '.join(type(self).model_fields)}")
        bounds = self.uniform or self.loguniform or self.randint
        if bounds and bounds[0] >= bounds[1]:
            raise ValueError("the lower bound should come first")
        return self


def draw_points(space: Mapping[str, Dimension], samples: int, seed: int) -> list[dict[str, Any]]:
    """`samples` draws of the random dimensions, each with every combination of the grids.

    Each dimension has its own stream, so adding one or drawing more changes no earlier value.
    With no samples, only the grids are tried.
    """
    from ray import tune

    grids = {name: dimension.grid for name, dimension in space.items() if dimension.grid}
    drawn = {}
    for name in space.keys() - grids.keys():
        ((method, arguments),) = space[name].model_dump(exclude_none=True).items()
        domain = tune.choice(arguments) if method == "choice" else getattr(tune, method)(*arguments)
        generator = np.random.default_rng([seed, zlib.crc32(name.encode())])
        values = [domain.sample(random_state=generator) for _ in range(samples)]
        drawn[name] = [float(f"{v:.3g}") if isinstance(v, float) else v for v in values]
    return [
        {name: values[sample] for name, values in drawn.items() if samples}
        | dict(zip(grids, cell, strict=True))
        for sample in range(max(samples, bool(grids)) if drawn else 1)
        for cell in product(*grids.values())
    ]
