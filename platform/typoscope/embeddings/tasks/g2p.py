"""Grapheme-to-phoneme conversion (§5.1), on WikiPron."""

from rapidfuzz.distance import Levenshtein

from typoscope.datasets.word_lists import read_wikipron
from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Symbols, Task, letters
from typoscope.formats.storage import Location

_GOES_ON = "+"


def _spelling(word: str) -> str:
    return letters(word.lower())


def _in_parts(phones: Symbols) -> list[str]:
    """tʰ becomes t and +ʰ: there are thousands of phones, but only hundreds of parts."""
    return [
        _GOES_ON * bool(place) + part
        for phone in phones
        for place, part in enumerate(letters(phone))
    ]


def _phones(parts: Symbols) -> str:
    return "".join(p[1:] if len(p) > 1 and p[0] == _GOES_ON else f" {p}" for p in parts).strip()


def _read(folder: Location, seed: int) -> dict[str, Splits]:
    return {
        code: split_by_source(
            (Example(_spelling(word), _in_parts(phones)) for word, phones in words),
            f"{code} {seed}",
            most_held_out=100,
        )
        for code, words in read_wikipron(folder).items()
    }


def _score(gold: Symbols, predicted: Symbols) -> tuple[int, int]:
    wanted = _phones(gold).split()
    return len(wanted) - Levenshtein.distance(wanted, _phones(predicted).split()), len(wanted)


TASK = Task(
    "wikipron", "seq2seq", _read, "1 minus the phone error rate", _score, _spelling, _phones
)
