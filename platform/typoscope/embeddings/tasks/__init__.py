"""The tasks that fine-tune language embeddings. Each is a module here that defines `TASK`."""

import pkgutil
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

from typoscope.embeddings.examples import Splits
from typoscope.formats.storage import Location

Symbols = Sequence[str]


def letters(text: str) -> str:
    """Text as the networks read it: accents and Hangul syllables in parts, which are fewer."""
    return unicodedata.normalize("NFD", " ".join(text.split()))


def as_text(symbols: Symbols) -> str:
    return unicodedata.normalize("NFC", "".join(symbols))


def exact_match(gold: Symbols, predicted: Symbols) -> tuple[int, int]:
    return int(list(gold) == list(predicted)), 1


def matching_symbols(gold: Symbols, predicted: Symbols) -> tuple[int, int]:
    return sum(a == b for a, b in zip(gold, predicted, strict=True)), len(gold)


@dataclass(frozen=True)
class Task:
    data_set: str  # its name in the catalogue
    network: Literal["seq2seq", "tagger", "language_model"]
    read: Callable[[Location, int], dict[str, Splits]]  # a folder and a seed, to items by language
    measure: str  # what task_accuracy means
    score: Callable[[Symbols, Symbols], tuple[int, int]]  # points won, and points to be had
    parse: Callable[[str], Symbols] = letters  # a user's input as a source
    show: Callable[[Symbols], str] = as_text  # an output as text


def task_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__))


def load_task(name: str) -> Task:
    return import_module(f"{__name__}.{name}").TASK
