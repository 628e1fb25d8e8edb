"""The data sets that inform each other, joined by language into one table."""

import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from typoscope.core.errors import TyposcopeError
from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.datasets.download import fetch
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.grambank import read_grambank
from typoscope.datasets.language_data import DATABASES, read_features
from typoscope.formats.cldf import read_structure
from typoscope.formats.storage import Address, Location
from typoscope.imputation.counts import Indices, Values
from typoscope.imputation.descent import common_clade

logger = logging.getLogger(__name__)

ATLAS, OWN = "atlas", "own"  # the names of two sources; the second is any other data set
PUBLIC = (*DATABASES, ATLAS)
TITLES = DATABASES | {ATLAS: "the atlas"}

# Where the directionalities of the atlas are cut into three values. Its labels are never read,
# because they were fitted to WALS's values for the same languages.
_CUTS = dict.fromkeys(("det", "nsubj", "nummod"), (0.15, 0.4)) | dict.fromkeys(
    ("acl", "advcl", "amod", "aux", "case", "ccomp", "cop", "mark", "nmod", "obj", "obl", "xcomp"),
    (1 / 3, 2 / 3),
)


@dataclass(frozen=True, eq=False)
class Sources:
    """One table alone is used as it is. Several need Glottolog, whose trees they then use too."""

    tables: Mapping[str, Typology]
    glottolog: Glottolog | None = None

    @classmethod
    def of(cls, tables: Mapping[str, Typology], glottolog: Glottolog | None) -> Self:
        if glottolog is None:
            return cls(tables)
        return cls({name: _placed(table, glottolog) for name, table in tables.items()}, glottolog)

    @cached_property
    def joined(self) -> Typology:
        """The first source's lects, and then those that only later ones have."""
        lects: dict[int, Lect] = {}
        for name, table in self.tables.items():
            for row, lect in zip(self.rows[name].tolist(), table.lects, strict=True):
                if row not in lects:
                    lects[row] = replace(lect, id=f"{name}:{lect.id}")
        blocks = [
            _taken(table, self._entries(name, len(lects))) for name, table in self.tables.items()
        ]
        features = [
            replace(feature, source=name)
            for name, table in self.tables.items()
            for feature in table.features
        ]
        return Typology(
            tuple(map(lects.__getitem__, sorted(lects))), tuple(features), np.hstack(blocks)
        )

    @cached_property
    def rows(self) -> dict[str, Indices]:
        """Each entry's row in `joined`. Two entries of one source never share a row."""
        found, index, size = {}, dict[str, int](), 0
        for name, table in self.tables.items():
            rows, taken, order = np.full(len(table.lects), -1), set[int](), _fullest_first(table)
            keys = [self._keys(lect) for lect in table.lects]
            for exactness in range(3):
                for entry in order:
                    row = index.get(keys[entry][exactness], -1)
                    if rows[entry] < 0 <= row and row not in taken:
                        rows[entry] = row
                        taken.add(row)
            rows[rows < 0] = np.arange(size, size := size + len(rows) - len(taken))
            index = {key: int(rows[entry]) for key, entry in self._indexes[name].items()} | index
            found[name] = rows
        return found

    def find(self, name: str, lects: Sequence[Lect]) -> Indices:
        """Each lect's entry in a source, or else its language's, or -1."""
        index = self._indexes[name]
        entries = (next((index[k] for k in self._keys(lect) if k in index), -1) for lect in lects)
        return np.fromiter(entries, np.int64)

    def as_entered(self, lects: Sequence[Lect]) -> list[Lect]:
        """Glottolog's lects, each as the first source that has it or its language describes it."""
        entered = list(lects)
        for name, table in reversed([*self.tables.items()]):
            for row, entry in enumerate(self.find(name, lects).tolist()):
                entered[row] = table.lects[entry] if entry >= 0 else entered[row]
        # The other sources are searched for the very lect that was asked for.
        return [
            replace(own, glottocode=lect.glottocode, code=lect.code, genus=own.genus or lect.genus)
            for own, lect in zip(entered, lects, strict=True)
        ]

    def question(self, lects: Sequence[Lect], entries: Mapping[str, Indices]) -> Typology:
        """All that is known of these lects, laid out as `joined`.

        `entries` has those of any source in which they have been looked up, and comes first.
        """
        found = dict(entries) | {n: self.find(n, lects) for n in self.tables if n not in entries}
        rows = np.full(len(lects), -1)
        for name, own in reversed(found.items()):
            rows[own >= 0] = self.rows[name][own[own >= 0]]
        named = [
            replace(
                _located(lect, self.glottolog), id=self.joined.lects[row].id if row >= 0 else ""
            )
            for lect, row in zip(lects, rows.tolist(), strict=True)
        ]
        values = np.hstack([_taken(table, found[name]) for name, table in self.tables.items()])
        return Typology(tuple(named), self.joined.features, values)

    def _entries(self, name: str, size: int) -> Indices:
        entries = np.full(size, -1)
        entries[self.rows[name]] = np.arange(len(self.rows[name]))
        return entries

    @cached_property
    def _indexes(self) -> dict[str, dict[str, int]]:
        """The fullest entry with each key, for each source."""
        return {
            name: {
                key: entry
                for entry in reversed(_fullest_first(table))
                for key in filter(None, self._keys(table.lects[entry]))
            }
            for name, table in self.tables.items()
        }

    def _keys(self, lect: Lect) -> tuple[str, str, str]:
        """The lect itself, its language and its ISO code, any of which may be empty."""
        language = self.glottolog.language_of(lect).glottocode if self.glottolog else ""
        return lect.glottocode, language and f"language {language}", lect.code


def public_sources(
    wanted: Sequence[str], data: "Address | None", glottolog: Glottolog | None = None
) -> Sources:
    """All of `PUBLIC`, or the one database that is `wanted` if the others cannot be had."""
    for name in wanted:
        fetch(name, data=data)
    try:
        for name in (*DATABASES, "glottolog"):
            fetch(name, data=data)
    except TyposcopeError as error:
        logger.info("Only %s is used, which is less accurate. %s", TITLES[wanted[0]], error)
        return read_sources(wanted, data, glottolog)
    return read_sources(PUBLIC, data, glottolog)


def read_sources(
    names: Collection[str], data: "Address | None", glottolog: Glottolog | None = None
) -> Sources:
    """Some of `PUBLIC`. WALS alone needs no other data, and has its own families and genera."""
    if list(names) == ["wals"]:
        return Sources({"wals": read_structure(fetch("wals", data=data))})
    glottolog = glottolog or Glottolog(fetch("glottolog", data=data))
    readers = {
        "wals": lambda: read_structure(fetch("wals", data=data)),
        "grambank": lambda: read_grambank(fetch("grambank", data=data), glottolog),
        ATLAS: lambda: _atlas(glottolog),
    }
    return Sources.of({name: read() for name, read in readers.items() if name in names}, glottolog)


def own_source(place: Location, data: "Address | None") -> Sources:
    """A CLDF data set or a table."""
    glottolog = Glottolog(fetch("glottolog", data=data))
    table = read_features(place, data, glottolog=glottolog)
    # A name that nobody knows stands as its own code.
    lects = [replace(e, code=e.code * bool(re.fullmatch("[a-z]{3}", e.code))) for e in table.lects]
    return Sources.of({OWN: replace(table, lects=tuple(lects))}, glottolog)


def _atlas(glottolog: Glottolog) -> Typology:
    """The mean over each language's texts of some directionalities, cut into three values."""
    from typoscope.prediction.atlas.table import SHIPPED_ATLAS, read_table

    table = read_table(SHIPPED_ATLAS)
    codes, languages = np.unique(table["iso639_3"].to_pylist(), return_inverse=True)
    values = np.full((len(codes), len(_CUTS)), MISSING, np.int16)
    for column, (relation, cuts) in enumerate(_CUTS.items()):
        found = np.array(table[relation].to_pylist(), float)
        texts, sums = (np.bincount(languages, part) for part in (found >= 0, np.nan_to_num(found)))
        values[texts > 0, column] = np.digitize(sums[texts > 0] / texts[texts > 0], cuts)
    lects = {row: lect for row, code in enumerate(codes.tolist()) if (lect := glottolog.find(code))}
    # Two codes may stand for one language.
    rows = list({lect.id: row for row, lect in lects.items()}.values())
    features = tuple(Feature(relation, relation) for relation in _CUTS)
    return Typology(tuple(lects[row] for row in rows), features, values[rows])


def _placed(table: Typology, glottolog: Glottolog) -> Typology:
    """A lect that Glottolog lacks is put in the clade of its genus, or else of its family."""
    lects = [_located(lect, glottolog) for lect in table.lects]
    groups = defaultdict(list)
    for lect in lects:
        for name in {lect.genus, lect.family} - {""}:
            groups[name].append(lect)

    def clades(lect: Lect) -> Iterable[tuple[str, ...]]:
        return filter(None, (common_clade(groups[name]) for name in (lect.genus, lect.family)))

    placed = (
        lect if lect.lineage else replace(lect, lineage=next(iter(clades(lect)), ()))
        for lect in lects
    )
    return replace(table, lects=tuple(placed))


def _located(lect: Lect, glottolog: Glottolog | None) -> Lect:
    """With Glottolog's lineage and place, where it has none."""
    if glottolog is None or lect.glottocode not in glottolog.names:
        return lect
    if np.isnan(lect.latitude):
        own = glottolog.lects.get(lect.glottocode, lect)
        place = glottolog.language_of(own) if np.isnan(own.latitude) else own
        lect = replace(lect, latitude=place.latitude, longitude=place.longitude)
    if lect.lineage or lect.glottocode in glottolog.retired:
        return lect
    return replace(lect, lineage=glottolog.lineage(lect.glottocode))


def _fullest_first(table: Typology) -> list[int]:
    return np.argsort(-(table.values != MISSING).sum(axis=1), kind="stable").tolist()


def _taken(table: Typology, entries: Indices) -> Values:
    return np.where(entries[:, None] < 0, np.int16(MISSING), table.values[entries])
