"""Grapheme-to-phoneme conversion (§5.1), on WikiPron."""

from typing import Literal

from rapidfuzz.distance import Levenshtein

from typoscope.datasets.word_lists import read_wikipron
from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Symbols, Task, letters
from typoscope.formats.storage import Location

_GOES_ON = "+"


def _in_parts(phones: Symbols) -> list[str]:
    """tʰ becomes t and +ʰ: there are thousands of phones, but only hundreds of parts."""
    return [
        _GOES_ON * bool(place) + part
        for phone in phones
        for place, part in enumerate(letters(phone))
    ]


class GraphemeToPhoneme(Task):
    kind: Literal["g2p"] = "g2p"

    data_set = "wikipron"
    measure = "1 minus the phone error rate"

    def read(self, folder: Location, seed: int) -> dict[str, Splits]:
        return {
            code: split_by_source(
                (Example(self.parse(word), _in_parts(phones)) for word, phones in words),
                f"{code} {seed}",
                most_held_out=100,
            )
            for code, words in read_wikipron(folder).items()
        }

    def score(self, gold: Symbols, predicted: Symbols) -> tuple[int, int]:
        wanted = self.show(gold).split()
        return len(wanted) - Levenshtein.distance(wanted, self.show(predicted).split()), len(wanted)

    def parse(self, text: str) -> Symbols:
        return letters(text.lower())

    def show(self, symbols: Symbols) -> str:
        parts = (p[1:] if len(p) > 1 and p[0] == _GOES_ON else f" {p}" for p in symbols)
        return "".join(parts).strip()
