"""A search space: for each setting's dotted name, the values to try."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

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

    @property
    def options(self) -> list[Any] | None:
        return self.grid or self.choice

    def value(self, coordinate: float) -> Any:
        """The setting's value. Real numbers keep three digits, so that people can copy them."""
        if self.options:
            return self.options[int(coordinate)]
        return int(coordinate) if self.randint else float(f"{coordinate:.3g}")

    def landmarks(self) -> list[float]:
        """The coordinates of every option, or of the two ends of a range."""
        if self.randint:
            return [self.randint[0], self.randint[1] - 1]
        if bounds := self.uniform or self.loguniform:
            # A bound itself is not drawn, and the setting may exclude it.
            margin = (bounds[1] - bounds[0]) / 100
            return [bounds[0] + margin, bounds[1] - margin]
        return list(range(len(self.options or ())))


Space = Mapping[str, Dimension]
# What searchers choose: for each dimension, a number in its range or the index of an option.
Point = Mapping[str, float]
