"""Symbols as numbers."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

PADDING, UNKNOWN, START, END = range(4)
_RESERVED = ("", "\ufffd", "<s>", "</s>")


class Alphabet:
    def __init__(self, symbols: Sequence[str]) -> None:
        self.symbols = tuple(symbols)
        self._all = (*_RESERVED, *symbols)
        self._numbers = {symbol: number for number, symbol in enumerate(symbols, len(_RESERVED))}

    @classmethod
    def most_frequent(cls, counts: Mapping[str, int], most: int) -> Self:
        """Symbols seen once stay unknown, so that the network learns what to do with unknowns."""
        ranked = sorted(counts, key=lambda symbol: (-counts[symbol], symbol))
        return cls([symbol for symbol in ranked[:most] if counts[symbol] > 1])

    def __len__(self) -> int:
        return len(self._all)

    def encode(
        self, sequences: Sequence[Sequence[str]], *, ends: bool = False
    ) -> NDArray[np.int64]:
        """[sequences, longest], padded; with `ends`, between START and END."""
        number, start, end = self._numbers.get, [START] * ends, [END] * ends
        rows = [[*start, *[number(symbol, UNKNOWN) for symbol in row], *end] for row in sequences]
        longest = max(1, *map(len, rows))
        return np.array([row + [PADDING] * (longest - len(row)) for row in rows], np.int64)

    def decode(self, numbers: Sequence[int]) -> list[str]:
        return [self._all[number] for number in numbers]
