"""The names of synthetic languages, and the galaxy that a set of treebanks spans."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from typoscope.core.errors import TyposcopeError

HeadKind = Literal["N", "V"]
HEAD_KINDS: tuple[HeadKind, ...] = ("N", "V")

_NAME = re.compile(r"([^~@]+)(?:~([^~@]+)@N)?(?:~([^~@]+)@V)?")


@dataclass(frozen=True, slots=True)
class Language:
    """The substrate's trees, with noun and verb dependents ordered as in two superstrates.

    A superstrate of None keeps the substrate's real order.
    """

    substrate: str
    noun: str | None = None
    verb: str | None = None

    @classmethod
    def parse(cls, name: str) -> Self:
        if not (match := _NAME.fullmatch(name)):
            raise TyposcopeError(
                f"{name!r} is not a language's name. Write SUBSTRATE~A@N~B@V, such as "
                "en~fr@N~hi@V; either suffix may be left out, and codes cannot hold ~ or @."
            )
        return cls(*match.groups())

    def __str__(self) -> str:
        noun = f"~{self.noun}@N" if self.noun else ""
        verb = f"~{self.verb}@V" if self.verb else ""
        return self.substrate + noun + verb

    def superstrate(self, kind: HeadKind) -> str | None:
        return self.noun if kind == "N" else self.verb

    @property
    def sources(self) -> frozenset[str]:
        """Every real treebank that this language derives from."""
        return frozenset(code for code in (self.substrate, self.noun, self.verb) if code)

    @property
    def orderings(self) -> list[tuple[str, HeadKind]]:
        """The ordering models that it draws from: each superstrate's, and the substrate's."""
        return [
            (code, kind)
            for kind in HEAD_KINDS
            if (superstrate := self.superstrate(kind))
            for code in (superstrate, self.substrate)
        ]


def galaxy_size(treebanks: int) -> int:
    return treebanks * (treebanks + 1) ** 2


def galaxy_languages(
    codes: Iterable[str], *, sample: int | None = None, seed: int = 0
) -> list[Language]:
    """The n(n+1)² languages of n treebanks, or a sample of them that is part of any larger one."""
    substrates = sorted(codes)
    superstrates = [None, *substrates]
    size, width = galaxy_size(len(substrates)), len(superstrates)
    indices: Iterable[int] = range(size)
    if sample is not None and sample < size:
        generator, chosen = random.Random(seed), set[int]()
        while len(chosen) < sample:
            chosen.add(generator.randrange(size))
        indices = sorted(chosen)
    return [
        Language(
            substrates[i // width**2], superstrates[i // width % width], superstrates[i % width]
        )
        for i in indices
    ]
