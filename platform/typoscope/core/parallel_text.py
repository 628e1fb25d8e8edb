"""A text and its translation, segment by segment."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class ParallelText:
    """Pairs of segments (sentences, verses or paragraphs), in the text's order.

    Neither side of a pair is empty. Both are in Unicode's NFC, with single spaces.
    """

    ids: tuple[str, ...]  # a line's number, a row's ID, a verse such as `MRK 1:1`, an article
    texts: tuple[str, ...]
    translations: tuple[str, ...]
    # If the translation is CoNLL-U, each pair's sentence in that file, counted from 0.
    parsed_sentences: tuple[int, ...] | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def select(self, pairs: Iterable[int]) -> "ParallelText":
        """These pairs, in this order."""
        chosen, parsed = list(pairs), self.parsed_sentences
        return ParallelText(
            tuple(self.ids[pair] for pair in chosen),
            tuple(self.texts[pair] for pair in chosen),
            tuple(self.translations[pair] for pair in chosen),
            None if parsed is None else tuple(parsed[pair] for pair in chosen),
        )


def has_words(segment: str) -> bool:
    """A placeholder such as `...` or `?` has none, and is as good as blank."""
    return any(map(str.isalnum, segment))
