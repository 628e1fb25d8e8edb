"""The tasks that fine-tune language embeddings."""

import unicodedata
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal

from typoscope.core.errors import TyposcopeError
from typoscope.core.plugins import MANUAL, Pluggable, Registry
from typoscope.embeddings.examples import Splits
from typoscope.formats.storage import Location

Symbols = Sequence[str]


def letters(text: str) -> str:
    """Text as the networks read it: accents and Hangul syllables in parts, which are fewer."""
    return unicodedata.normalize("NFD", " ".join(text.split()))


def matching_symbols(gold: Symbols, predicted: Symbols) -> tuple[int, int]:
    return sum(a == b for a, b in zip(gold, predicted, strict=True)), len(gold)


class Task(Pluggable):
    """Items to learn, and how answers are scored. A subclass's fields are its settings."""

    data_set: ClassVar[str | None] = None
    """The data set that it reads by default."""
    network: ClassVar[Literal["seq2seq", "tagger", "language_model", "bilinear"]] = "seq2seq"
    measure: ClassVar[str] = "the share of answers that are exactly right"
    """What task_accuracy means."""

    def __str__(self) -> str:
        return self.kind

    @abstractmethod
    def read(self, folder: Location, seed: int) -> Mapping[str, Splits]:
        """Items by language code."""

    def score(self, gold: Symbols, predicted: Symbols) -> tuple[int, int]:
        """Points won, and points to be had."""
        return int(list(gold) == list(predicted)), 1

    def parse(self, text: str) -> Symbols:
        """A user's input as a source."""
        return letters(text)

    def show(self, symbols: Symbols) -> str:
        """An output as text."""
        return unicodedata.normalize("NFC", "".join(symbols))


def _settings_class(named: object) -> type[Task]:
    if not isinstance(named, type) or not issubclass(named, Task):
        raise TyposcopeError(f"it is not a subclass of typoscope.extend.Task; see {MANUAL}")
    return named


TASKS = Registry(
    "task",
    "typoscope.tasks",
    {
        "asjp": "typoscope.embeddings.tasks.asjp:Reconstruction",
        "g2p": "typoscope.embeddings.tasks.g2p:GraphemeToPhoneme",
        "inflection": "typoscope.embeddings.tasks.inflection:Inflection",
        "lm": "typoscope.embeddings.tasks.lm:LanguageModelling",
        "marking": "typoscope.embeddings.tasks.parallel:Marking",
        "pos": "typoscope.embeddings.tasks.pos:Tagging",
        "reordering": "typoscope.embeddings.tasks.parallel:Reordering",
    },
    _settings_class,
    bare=True,
)
AnyTask = Annotated[Task, TASKS]


def load_task(task: Task | str) -> Task:
    return TASKS.settings(task)
