"""Name and describe a launch by what sets it apart from its job's first launch."""

from collections.abc import Mapping
from dataclasses import dataclass
from textwrap import shorten

from typoscope.runtime.tracking import EarlierLaunch

SETTING, VERSION = "job.", "version."  # the prefixes of a launch's parameters and tags
_LONGEST_NAME, _MOST_LISTED = 100, 20
_ABSENT = "not set"


@dataclass(frozen=True)
class Differences:
    first: EarlierLaunch | None
    settings: Mapping[str, str]  # as parameters
    versions: Mapping[str, str]  # as tags

    def name(self, job: str, number: int) -> str:
        """Such as `quickstart-2 seed=1`."""
        changes = [f"{self._short(key)}={now}" for key, (_, now) in self._changed().items()]
        words = " ".join(changes or self._renewed()).replace("'", "").replace(", ", ",")
        return shorten(f"{job}-{number} {words}", _LONGEST_NAME, placeholder=" …")

    def paragraphs(self) -> list[str]:
        """Markdown."""
        if self.first is None:
            return []
        lines = [
            f"- {code_span(key.removeprefix(SETTING))} is {code_span(now)}, not {code_span(was)}"
            for key, (was, now) in self._changed().items()
        ]
        if len(lines) > _MOST_LISTED:
            lines[_MOST_LISTED:] = [f"- {len(lines) - _MOST_LISTED} more settings"]
        lines += [f"- It has {what}" for what in self._renewed()]
        return [f"How it differs from {code_span(self.first.name)}:", "\n".join(lines)] * bool(
            lines
        )

    def _changed(self) -> dict[str, tuple[str, str]]:
        """Each setting's value before and now. Those that both launches have come first."""
        before = self.first.params if self.first else self.settings
        keys = sorted({*before, *self.settings}, key=lambda key: (key not in before, key))
        pairs = {key: (before.get(key, _ABSENT), self.settings.get(key, _ABSENT)) for key in keys}
        return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}

    def _renewed(self) -> list[str]:
        before = self.first.tags if self.first else self.versions
        changed = {key for key, now in self.versions.items() if before.get(key, now) != now}
        data = {f"{VERSION}data"}
        return ["other code"] * bool(changed - data) + ["other data"] * bool(changed & data)

    def _short(self, key: str) -> str:
        """The shortest ending of a setting's dotted name that no other setting has."""
        parts = key.split(".")[1:]
        endings = (".".join(parts[start:]) for start in reversed(range(len(parts))))
        others = [other for other in self.settings if other != key]
        unique = (end for end in endings if not any(o.endswith(f".{end}") for o in others))
        return next(unique, ".".join(parts))


def code_span(text: str) -> str:
    """Markdown in which a user's text stays text."""
    return "`" + " ".join(text.replace("`", "'").split()) + "`"
