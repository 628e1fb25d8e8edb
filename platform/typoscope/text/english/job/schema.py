"""What the file of a job that trains the English analyser holds."""

from collections.abc import Mapping
from typing import Self

from typoscope.jobs.schema import Job, Name, Search
from typoscope.text.english.settings import EnglishSettings


class EnglishJob(Job):
    english: str
    """`ud-2`, or a folder laid out like a release of UD."""
    treebank: Name = "UD_English-EWT"
    """Its train file is learnt from, and its dev file chooses the trial and the temperature."""
    test: tuple[Name, ...] = ()
    """Treebanks whose test files are scored at the end."""
    model: EnglishSettings = EnglishSettings()
    search: Search | None = None

    def searches(self) -> Mapping[tuple[str, ...], Self]:
        return {(): self}
