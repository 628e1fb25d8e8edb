"""What the network sees of a word: its lower-case form, its affixes and its shape."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

UNKNOWN = 0  # the index of any attribute that training did not keep
ATTRIBUTES = 8  # of each word; the first is the word itself
_FEWEST_TOKENS, _FEWEST_TYPES = 2, 4  # to keep a word, and to keep an affix or shape

# One character for another, so that positions in the text stay as they are.
_PLAIN_MARKS = dict.fromkeys("‘’‚‛ʼ´`‹›", "'") | dict.fromkeys("“”„‟«»", '"')
_PLAIN_MARKS |= dict.fromkeys("‐‑−", "-")
_FANCY_MARK = re.compile(f"[{''.join(_PLAIN_MARKS)}]")
_LONG_MARKS = {"—": "--", "–": "--", "―": "--", "…": "..."}
_DIGITS = str.maketrans(string.digits, "0" * 10)
_SHAPES = str.maketrans(string.ascii_letters + string.digits, "x" * 26 + "X" * 26 + "0" * 10)
_LONG_RUN = re.compile(r"(.)\1\1+")


def with_plain_marks(text: str) -> str:
    """With ASCII's quotation marks and hyphen, as in most of the training text."""
    return _FANCY_MARK.sub(lambda mark: _PLAIN_MARKS[mark[0]], text)


def attributes(form: str) -> tuple[str, ...]:
    form = _LONG_MARKS.get(form) or with_plain_marks(form)
    word = form.lower().translate(_DIGITS)
    shape = _LONG_RUN.sub(r"\1\1", form.translate(_SHAPES))[:6]
    return (
        f"w{word}",
        f"s{shape}",
        f"1{word[-1:]}",
        f"2{word[-2:]}",
        f"3{word[-3:]}",
        f"4{word[-4:]}",
        f"p{word[:2]}",
        f"q{word[:4]}",
    )


@dataclass(frozen=True, eq=False)
class Vocabulary:
    entries: Sequence[str]  # attributes, each with a row of the embedding table

    @classmethod
    def of(cls, forms: Iterable[str]) -> "Vocabulary":
        words, parts = Counter[str](), Counter[str]()
        for form, count in Counter(forms).items():
            word, *others = attributes(form)
            parts.update(others[:1] if word in words else others)
            words[word] += count
        kept = [word for word, count in words.items() if count >= _FEWEST_TOKENS]
        kept += [part for part, count in parts.items() if count >= _FEWEST_TYPES]
        return cls(["", *sorted(kept)])

    def encode(self, forms: Iterable[str]) -> NDArray[np.int64]:
        """[forms, ATTRIBUTES]"""
        find = self._index.get
        found = [find(attribute, UNKNOWN) for form in forms for attribute in attributes(form)]
        return np.array(found, np.int64).reshape(-1, ATTRIBUTES)

    def __contains__(self, word: object) -> bool:
        """For a word in lower case."""
        return f"w{word}" in self._index

    @cached_property
    def _index(self) -> dict[str, int]:
        return {entry: number for number, entry in enumerate(self.entries)}


def numbered(forms: Sequence[str]) -> tuple[list[str], NDArray[np.int64]]:
    """The distinct forms, and the index among them of each form."""
    index = {form: number for number, form in enumerate(dict.fromkeys(forms))}
    return list(index), np.fromiter(map(index.__getitem__, forms), np.int64, len(forms))
