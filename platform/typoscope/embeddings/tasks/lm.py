"""Character language modelling (§3.1), on the UDHR or a folder of text files."""

from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Task, letters, matching_symbols
from typoscope.formats.raw_text import read_texts
from typoscope.formats.storage import Location

_PIECE = 64  # characters in an item


def _read(folder: Location, seed: int) -> dict[str, Splits]:
    found = {}
    for code, paragraphs in read_texts(folder).items():
        text = _lower(" ".join(paragraphs))
        pieces = (text[end - _PIECE : end] for end in range(_PIECE, len(text) + 1, _PIECE))
        examples = (Example(piece, piece) for piece in pieces)
        found[code] = split_by_source(examples, f"{code} {seed}", most_held_out=20)
    return found


def _lower(text: str) -> str:
    return letters(text.lower())


TASK = Task(
    "udhr",
    "language_model",
    _read,
    "the share of next characters guessed",
    matching_symbols,
    _lower,
)
