"""A table of languages' values for some features, from WALS or any other source."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from typoscope.core.languages import match_languages, plain_name

MISSING = -1


@dataclass(frozen=True)
class Lect:
    """A language or dialect as a data set describes it. What it does not say is empty."""

    id: str
    name: str = ""
    code: str = ""  # ISO 639-3
    glottocode: str = ""
    family: str = ""
    subfamily: str = ""
    genus: str = ""
    macroarea: str = ""
    latitude: float = math.nan
    longitude: float = math.nan
    covers: tuple[str, ...] = ()  # the ISO 639-3 codes of an entry that stands for several
    lineage: tuple[str, ...] = ()  # Glottolog's clades, from its family down to its language


@dataclass(frozen=True)
class Feature:
    id: str
    name: str
    area: str = ""
    values: tuple[tuple[int, str], ...] = ()  # each value's number and name
    source: str = ""  # in a table that joins several data sets, the one that it is from


@dataclass(frozen=True, eq=False)
class Typology:
    lects: tuple[Lect, ...]
    features: tuple[Feature, ...]
    values: NDArray[np.int16]  # [lects, features], the value's number or MISSING

    @classmethod
    def of(
        cls,
        lects: Sequence[Lect],
        features: Sequence[Feature],
        cells: Iterable[tuple[str, str, int]],
    ) -> Self:
        """From (lect, feature, number) cells. Those of other lects or features are passed over."""
        rows = {lect.id: row for row, lect in enumerate(lects)}
        columns = {feature.id: column for column, feature in enumerate(features)}
        values = np.full((len(lects), len(features)), MISSING, np.int16)
        for lect, feature, number in cells:
            if lect in rows and feature in columns:
                values[rows[lect], columns[feature]] = number
        return cls(tuple(lects), tuple(features), values)

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """ISO 639-3 codes, or for a lect with none, whatever else names it."""
        return tuple(lect.code or lect.glottocode or lect.name for lect in self.lects)

    @cached_property
    def families(self) -> tuple[str, ...]:
        return tuple(lect.family for lect in self.lects)

    @cached_property
    def sources(self) -> Mapping[str, slice]:
        """The features of each source, which are adjacent."""
        names = [feature.source for feature in self.features]
        starts = {name: names.index(name) for name in dict.fromkeys(names)}
        return {name: slice(start, start + names.count(name)) for name, start in starts.items()}

    @cached_property
    def aliases(self) -> Mapping[str, str]:
        """Glottocodes and plain names to ISO 639-3, where they have one meaning."""
        meanings = defaultdict(set)
        for lect in self.lects:
            for alias in filter(None, (lect.glottocode, plain_name(lect.name))):
                meanings[alias].add(lect.code)
        return {
            alias: min(codes) for alias, codes in meanings.items() if len(codes) == 1 and min(codes)
        }

    def match(self, codes: Iterable[str]) -> dict[str, str]:
        """Pair codes with `languages`, one to one."""
        covered = {code: lect.code for lect in self.lects for code in lect.covers}
        return match_languages(codes, set(self.languages), covered)

    def select(self, rows: Sequence[int] | NDArray[np.integer]) -> Self:
        lects = tuple(self.lects[row] for row in rows)
        return replace(self, lects=lects, values=self.values[np.asarray(rows, np.int64)])

    def by_language(self) -> Self:
        """One row for each of the `languages`: of its several lects, the one with most values."""
        known, chosen = (self.values != MISSING).sum(axis=1), dict[str, int]()
        for row in np.argsort(-known, kind="stable").tolist():
            if known[row]:
                chosen.setdefault(self.languages[row], row)
        return self.select([chosen[language] for language in sorted(chosen)])

    def value(self, language: str, feature: str) -> str | None:
        column = [known.id for known in self.features].index(feature)
        number = self.values[self.languages.index(language), column]
        return dict(self.features[column].values).get(number)

    def digest(self) -> str:
        names = repr((self.lects, self.features)).encode()
        return hashlib.sha256(names + self.values.tobytes()).hexdigest()
