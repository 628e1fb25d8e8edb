"""A language's version of a text that has been translated into many."""

from dataclasses import dataclass
from functools import lru_cache

from typoscope.core.parallel_text import ParallelText
from typoscope.formats.parallel.pairing import pair
from typoscope.formats.parallel.read import read_side
from typoscope.formats.parallel.segments import Side
from typoscope.formats.storage import Location


@dataclass(frozen=True)
class Variety:
    name: str  # unique within its data set, such as `deu_Latn`
    code: str  # ISO 639-3
    script: str  # ISO 15924
    files: tuple[Location, ...]
    english: tuple[Location, ...]  # the files of the English version

    def parallel_text(self) -> ParallelText:
        stamps = tuple(file.stamp() for file in self.english)
        return pair(read_side(self.files, self.name), _english(self.english, stamps))


@lru_cache(maxsize=1)
def _english(files: tuple[Location, ...], _stamps: object) -> Side:
    return read_side(files, "the English version")
