"""The settings at a point of a search space."""

from collections.abc import Iterator
from itertools import product
from typing import Any, TypeVar

from typoscope.core.settings import Settings
from typoscope.jobs.schema import Search
from typoscope.runtime.search_space import Point, Space

SettingsT = TypeVar("SettingsT", bound=Settings)


def settings_at(own: SettingsT, space: Space, point: Point) -> SettingsT:
    value = own.model_dump(mode="json")
    for key in sorted(point):  # A part is set before what is inside it.
        value = with_setting(value, key, space[key].value(point[key]))
    return type(own).model_validate(value)


def configurations(own: SettingsT, search: Search | None) -> list[SettingsT]:
    """The job's own settings, and others with every option and both ends of every range.

    They stand for whatever the searcher will choose, so that a job can be checked beforehand.
    """
    if search is None:
        return [own]
    others = (settings_at(own, search.space, point) for point in _landmarks(search))
    return list(dict.fromkeys([own, *others]))


def _landmarks(search: Search) -> Iterator[Point]:
    marks = {name: dimension.landmarks() for name, dimension in search.dimensions.items()}
    grids = search.grids
    for turn in range(max((len(marks[name]) for name in marks.keys() - grids), default=1)):
        point = {name: values[turn % len(values)] for name, values in marks.items()}
        for cell in product(*(marks[name] for name in grids)):
            yield point | dict(zip(grids, cell, strict=True))


def with_setting(settings: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    """A copy with one dotted key set. Parts shared through YAML aliases are left as they were."""
    first, _, rest = key.partition(".")
    if not rest:
        return {**settings, first: value}
    inner = settings[first] if isinstance(settings.get(first), dict) else {}
    # The keys of a search space hold dots themselves.
    changed = {**inner, rest: value} if first == "space" else with_setting(inner, rest, value)
    return {**settings, first: changed}
