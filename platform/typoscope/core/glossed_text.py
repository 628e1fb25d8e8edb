"""Interlinear glossed text: words cut into morphemes, each with its meaning."""

from dataclasses import dataclass
from typing import NamedTuple


class Morpheme(NamedTuple):
    form: str  # empty if the source glosses a word in parts without cutting it
    gloss: str  # such as `dog`, `ERG` or `go.PST`; empty if it has none
    word_class: str = ""
    boundary: str = ""  # before it: `-` within a word, `=` at a clitic, nothing for the first
    bound: bool = False  # whether the source marks it as an affix or a clitic


class GlossedWord(NamedTuple):
    """A word with its clitics, or a punctuation mark."""

    form: str
    morphemes: tuple[Morpheme, ...]  # at least one
    word_class: str = ""

    @property
    def gloss(self) -> str:
        """As the Leipzig Glossing Rules write it: `dog-PL=LOC`."""
        return "".join(morpheme.boundary + morpheme.gloss for morpheme in self.morphemes)


class GlossedSentence(NamedTuple):
    text: str
    words: tuple[GlossedWord, ...]
    translation: str = ""


@dataclass(frozen=True)
class GlossedText:
    """Sentences in one language, each with at least one gloss."""

    name: str  # for messages
    sentences: tuple[GlossedSentence, ...]
    unglossed: int = 0  # how many more sentences the source has
