"""A text's own habits of glossing: its language, and abbreviations that are not in capitals."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from typoscope.text.glosses.abbreviations import PIECE, is_listed, parse_gloss
from typoscope.text.glosses.metalanguages import Metalanguage

_SHORT = re.compile(r"[a-z]{1,5}")
_FEWEST_HOSTS = 3  # different lexemes, for something short to be taken as an affix


@dataclass(frozen=True)
class Notation:
    metalanguage: Metalanguage
    abbreviations: frozenset[str]  # that would otherwise be taken for lexemes

    @classmethod
    def of(cls, glosses: Mapping[str, int]) -> Self:
        """From how often the text has each gloss of a whole word."""
        lexemes = {gloss: parse_gloss(gloss).lexeme for gloss in glosses}
        words = {word for lexeme in lexemes.values() for word in lexeme}
        metalanguage = Metalanguage.of({word for word in words if word.islower()} or words)
        cases = Counter[bool]()
        hosts, alone = defaultdict(set), set[str]()
        for gloss, count in glosses.items():
            pieces = PIECE.findall(gloss)
            alone.update(pieces if len(pieces) == 1 else ())
            for piece in pieces:
                hosts[piece].add(max(lexemes[gloss], key=len, default=""))
                cases[piece.islower()] += count * (piece not in lexemes[gloss] and piece.isalnum())
        if cases[True] <= cases[False]:
            return cls(metalanguage, frozenset())
        other_script = 2 * sum(not word[0].isascii() for word in words) > len(words)

        def is_abbreviation(piece: str) -> bool:
            productive = len(hosts[piece] - {piece}) >= _FEWEST_HOSTS
            if other_script or len(piece) == 1:
                return other_script or (productive and is_listed(piece))
            if metalanguage.language_of(piece):
                return is_listed(piece) and productive and piece not in alone
            return is_listed(piece) or productive

        return cls(
            metalanguage, frozenset(filter(is_abbreviation, filter(_SHORT.fullmatch, hosts)))
        )

    def in_capitals(self, gloss: str) -> str:
        """With its abbreviations as the Leipzig Glossing Rules write them."""
        if not self.abbreviations:
            return gloss
        return PIECE.sub(lambda x: x[0].upper() if x[0] in self.abbreviations else x[0], gloss)
