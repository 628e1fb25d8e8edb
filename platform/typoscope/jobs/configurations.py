"""The settings that a search tries."""

from typing import Any, TypeVar

from typoscope.core.settings import Settings
from typoscope.jobs.schema import Search
from typoscope.runtime.search_space import draw_points

SettingsT = TypeVar("SettingsT", bound=Settings)


def configurations(own: SettingsT, search: Search | None, seed: int) -> list[SettingsT]:
    """The job's own settings, then those drawn from its space, without repeats."""
    found = [own]
    for point in draw_points(search.space, search.samples, seed) if search else ():
        value = own.model_dump(mode="json")
        for key, setting in point.items():
            value = with_setting(value, key, setting)
        found.append(type(own).model_validate(value))
    return list(dict.fromkeys(found))


def with_setting(settings: dict[str, Any], key: str, value: Any) -> dict[str, Any]:
    """A copy with one dotted key set. Parts shared through YAML aliases are left as they were."""
    first, _, rest = key.partition(".")
    if not rest:
        return {**settings, first: value}
    inner = settings[first] if isinstance(settings.get(first), dict) else {}
    # The keys of a search space hold dots themselves.
    changed = {**inner, rest: value} if first == "space" else with_setting(inner, rest, value)
    return {**settings, first: changed}
