"""An ordering model's features and weights, and the `.orm` files that hold them."""

import hashlib
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError, listing
from typoscope.formats.storage import Address, Location
from typoscope.galactic.names import HeadKind

PAIR_TEMPLATES = ("BFR", "BTW", "AFT", "PRE", "BI")
BFR, BTW, AFT, PRE, BI = range(len(PAIR_TEMPLATES))
SHORTEST_RUN, LONGEST_RUN = 3, 5
NO_SYMBOL = -1
MAX_WEIGHT = 40.0  # keeps the product of one step's factors within floating point
_MAX_FILE_BYTES = 2**28


@dataclass(frozen=True, eq=False)
class OrderingModel:
    """Log-linear weights over the orders of a head and its dependents."""

    spellings: tuple[str, ...]  # such as NOUN&nsubj, NOUN, nsubj, @VERB&@ and BOS
    pairs: NDArray[np.int32]  # [pair features, 3]: template, first spelling, second spelling
    pair_weights: NDArray[np.float64]
    runs: NDArray[np.int32]  # [HI features, LONGEST_RUN] spellings, padded with NO_SYMBOL
    run_weights: NDArray[np.float64]

    @classmethod
    def read(cls, file: Address) -> Self:
        """Read an `.orm` file, which has a feature and its weight on each line."""
        content = Location.of(file).read(limit=_MAX_FILE_BYTES)
        return cls.parse(content.decode("utf-8-sig", errors="replace"), name=str(file))

    @classmethod
    def parse(cls, text: str, *, name: str = "ordering model") -> Self:
        index: dict[str, int] = {}
        spell = index.setdefault
        templates = {template: number for number, template in enumerate(PAIR_TEMPLATES)}
        pairs, runs, pair_weights, run_weights = list[int](), list[int](), [], []
        for number, line in enumerate(text.splitlines(), start=1):
            if not (fields := line.split()):
                continue
            try:
                feature, weight = fields[0], float(*fields[1:] or "?")
                template, *parts = feature.split("_")
                if not abs(weight) <= MAX_WEIGHT:
                    raise ValueError
                if template == "HI" and SHORTEST_RUN <= len(parts) <= LONGEST_RUN:
                    runs += [spell(part, len(index)) for part in parts]
                    runs += [NO_SYMBOL] * (LONGEST_RUN - len(parts))
                    run_weights.append(weight)
                else:
                    first, second = parts
                    pairs += (
                        templates[template],
                        spell(first, len(index)),
                        spell(second, len(index)),
                    )
                    pair_weights.append(weight)
            except (ValueError, KeyError, TypeError):
                raise TyposcopeError(
                    f"{name}:{number}: expected a feature and a weight within ±{MAX_WEIGHT:g}, "
                    f"such as 'BI_det_@ 1.5', but found {line[:80]!r}. Correct the line."
                ) from None
        return cls(
            tuple(re.sub(r"^CONJ\b", "CCONJ", spelling) for spelling in index),
            np.array(pairs, np.int32).reshape(-1, 3),
            np.array(pair_weights, np.float64),
            np.array(runs, np.int32).reshape(-1, LONGEST_RUN),
            np.array(run_weights, np.float64),
        )

    def features(self) -> dict[str, float]:
        """Each feature's weight, by its name in an `.orm` file."""
        spelt = self.spellings
        names = [f"{PAIR_TEMPLATES[t]}_{spelt[a]}_{spelt[b]}" for t, a, b in self.pairs.tolist()]
        names += [
            "_".join(["HI", *(spelt[symbol] for symbol in run if symbol != NO_SYMBOL)])
            for run in self.runs.tolist()
        ]
        weights = self.pair_weights.tolist() + self.run_weights.tolist()
        return dict(zip(names, weights, strict=True))

    def write(self, file: Address) -> None:
        lines = (f"{feature} {weight!r}\n" for feature, weight in self.features().items())
        Location.of(file).write("".join(lines).encode())

    @property
    def relations(self) -> set[str]:
        return {spelling.partition("&")[2] for spelling in self.spellings} - {"", "@"}

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(" ".join(self.spellings).encode())
        for array in (self.pairs, self.pair_weights, self.runs, self.run_weights):
            digest.update(array.tobytes())
        return digest.hexdigest()


def read_orderings(
    folder: Address, wanted: Iterable[tuple[str, HeadKind]]
) -> dict[tuple[str, HeadKind], OrderingModel]:
    """Read each wanted treebank's `<code>@N.orm` or `<code>@V.orm` from anywhere under a folder."""
    files = {file.plain_name: file for file in Location.of(folder).files(recursive=True)}
    names = {(code, kind): f"{code}@{kind}.orm" for code, kind in sorted(set(wanted))}
    if missing := [name for name in names.values() if name not in files]:
        raise TyposcopeError(
            f"{folder}: no ordering model {listing(missing)}. Add what is missing, or name no "
            "folder of orderings, and they will be fitted to the treebanks."
        )
    with ThreadPoolExecutor(2) as pool:  # One decompresses while the other parses.
        models = pool.map(OrderingModel.read, [files[name] for name in names.values()])
        return dict(zip(names, models, strict=True))
