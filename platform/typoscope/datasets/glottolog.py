"""Glottolog's languages, with their places and their family trees."""

import re
from collections import defaultdict
from functools import cached_property

from typoscope.core.languages import GLOTTOCODE, match_languages, plain_name
from typoscope.core.typology import Lect
from typoscope.formats.cldf import coordinate, read_rows
from typoscope.formats.cldf_tables import MAX_TABLE_BYTES, tables_of
from typoscope.formats.storage import Location

# Glottolog's groups for languages that it does not classify by descent.
_NOT_FAMILIES = frozenset(
    {"arti1236", "book1242", "mixe1287", "pidg1258", "sign1238", "spee1234", "unat1236", "uncl1493"}
)
_BOOKKEEPING = "book1242"  # holds what Glottolog no longer takes to be a language
_SIGNED = "sign1238"  # which WALS treats as a genus
# The groups of sign languages below these are by descent, as BANZSL is.
_KINDS_OF_SIGNING = frozenset({_SIGNED, "deaf1237", "auxi1235"})
_COLUMNS = ("Name", "Family_ID", "Level", "Macroarea", "Latitude", "Longitude")


class Glottolog:
    def __init__(self, folder: Location) -> None:
        self._folder = folder
        rows = list(
            read_rows(folder, "languages", "ID", "ISO639P3code", "Language_ID", optional=_COLUMNS)
        )
        self.names = names = {row[0]: row[3] for row in rows}  # by Glottocode, families too
        self._languages = {key: above or key for key, _, above, *_ in rows}
        self.retired = {row[0] for row in rows if row[4] == _BOOKKEEPING}
        self.levels = {row[0]: row[5] for row in rows}  # family, language or dialect
        self.lects: dict[str, Lect] = {}  # by Glottocode; a family only if ISO calls it a language
        for key, code, above, name, family, level, macroarea, latitude, longitude in rows:
            if level != "family" or code:
                top = family if family and family not in _NOT_FAMILIES else above or key
                place = macroarea.partition(";")[0], coordinate(latitude), coordinate(longitude)
                groups = names.get(top, top), "", "Sign Languages" * (family == _SIGNED)
                self.lects[key] = Lect(key, name, code, key, *groups, *place)
        self.by_code = {lect.code: lect for lect in self.lects.values() if lect.code}

    def find(self, key: str) -> Lect | None:
        """The lect with this Glottocode or ISO 639-3 code, or the one that stands for the code."""
        partner = match_languages([key], self.by_code).get(key, "")
        return self.lects.get(key) or self.by_code.get(partner)

    def named(self, name: str) -> list[Lect]:
        return self._by_name.get(plain_name(name), [])

    def language_of(self, lect: Lect) -> Lect:
        """A dialect's language, or else the lect itself."""
        return self.lects.get(self._languages.get(lect.glottocode, ""), lect)

    def dialect_of(self, lect: Lect) -> str:
        """The name and family of its language, if the lect is a dialect with no code of its own."""
        language = self.language_of(lect)
        is_dialect = language.glottocode != lect.glottocode and not lect.code
        return f"{language.name} ({language.family})" * is_dialect

    def languages(self) -> list[Lect]:
        """All but the retired ones, with no dialects or families."""
        current = (lect for key, lect in self.lects.items() if key not in self.retired)
        return [lect for lect in current if self.levels[lect.glottocode] == "language"]

    def lineage(self, glottocode: str) -> tuple[str, ...]:
        """The Glottocodes from its family down to its language. Isolates have no tree."""
        path = self._path(glottocode)
        return path[-1:] if path[0] in _NOT_FAMILIES else path

    def descent(self, glottocode: str) -> tuple[str, ...]:
        """Its lineage, or for a sign language its place in a family of sign languages."""
        if (path := self._path(glottocode))[0] != _SIGNED:
            return self.lineage(glottocode)
        return tuple(clade for clade in path if clade not in _KINDS_OF_SIGNING)

    def _path(self, glottocode: str) -> tuple[str, ...]:
        language = self._languages.get(glottocode, glottocode)
        return self._paths.get(language, (language,))

    @cached_property
    def _by_name(self) -> dict[str, list[Lect]]:
        found = defaultdict(list)
        for lect in self.lects.values():
            found[plain_name(lect.name)].append(lect)
        return found

    @cached_property
    def _paths(self) -> dict[str, tuple[str, ...]]:
        text = tables_of(self._folder).find("classification.nex").read_text(limit=MAX_TABLE_BYTES)
        trees = "".join(re.findall(r"^\s*tree \S+ = \[&R\] (.*)$", text, re.M))
        # Read backwards, Newick names each clade before its members. A full parser takes 0.4 s.
        paths: dict[str, tuple[str, ...]] = {}
        above: tuple[str, ...] = ()
        last = above
        for token in reversed(re.findall(rf"[()]|{GLOTTOCODE.pattern}", trees)):
            if token == ")":
                above = last
            elif token == "(":
                above = above[:-1]
            else:
                paths[token] = last = (*above, token)
        return paths


def read_lineages(folder: Location) -> dict[str, tuple[str, ...]]:
    """By ISO 639-3 code."""
    glottolog = Glottolog(folder)
    return {code: glottolog.lineage(lect.glottocode) for code, lect in glottolog.by_code.items()}
