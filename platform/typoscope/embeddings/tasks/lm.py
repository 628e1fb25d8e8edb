"""Character language modelling (§3.1), on the UDHR or a folder of text files."""

from typing import Literal

from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Symbols, Task, letters, matching_symbols
from typoscope.formats.raw_text import read_texts
from typoscope.formats.storage import Location

_PIECE = 64  # characters in an item


class LanguageModelling(Task):
    kind: Literal["lm"] = "lm"

    data_set = "udhr"
    network = "language_model"
    measure = "the share of next characters guessed"

    def read(self, folder: Location, seed: int) -> dict[str, Splits]:
        found = {}
        for code, paragraphs in read_texts(folder).items():
            text = self.parse(" ".join(paragraphs))
            pieces = (text[end - _PIECE : end] for end in range(_PIECE, len(text) + 1, _PIECE))
            examples = (Example(piece, piece) for piece in pieces)
            found[code] = split_by_source(examples, f"{code} {seed}", most_held_out=20)
        return found

    def score(self, gold: Symbols, predicted: Symbols) -> tuple[int, int]:
        return matching_symbols(gold, predicted)

    def parse(self, text: str) -> Symbols:
        return letters(text.lower())
