"""Find the language that a user means, in a data set or else in Glottolog."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import (
    GLOTTOCODE,
    Spellings,
    candidates,
    language_code,
    match_languages,
    named_code,
    plain_name,
    retirement,
    spelt_code,
    varieties,
)
from typoscope.core.typology import MISSING, Lect, Typology
from typoscope.datasets.download import fetch
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.cldf import read_structure
from typoscope.formats.cldf_tables import CldfDataSet
from typoscope.formats.feature_tables import WALS_ID, is_misfiled
from typoscope.formats.storage import Address

_OWN_ID = "id:"  # before the ID of an entry of any data set


class AmbiguousLanguageError(TyposcopeError):
    @classmethod
    def of(cls, key: str, meanings: Sequence[str]) -> Self:
        return cls(f"{key!r} may mean {listing(meanings, most=12)}. Give the code that you mean.")


def _glossed_codes(name: str) -> list[str]:
    """Of the languages that ISO calls by this name and a gloss, which need not be written.

    That is a period, as in `Old English (ca. 450-1100)`, or any that tells it from no other.
    """
    labels = [plain_name(label) for label in candidates(name)]
    gloss = "[^()]+" if len(labels) == 1 else r"[^()]*\d[^()]*"
    glossed = re.compile(rf"{re.escape(plain_name(name))} \({gloss}\) \((\w+)\)")
    return [found[1] for found in map(glossed.fullmatch, labels) if found]


class Lookup:
    """What it finds has the ID of the table's entry or Glottolog's, and the code asked for."""

    def __init__(
        self,
        table: Typology,
        data: "Address | None",
        title: str = "WALS",
        glottolog: Glottolog | None = None,
    ) -> None:
        self.title, self._is_wals, self._data = title, title == "WALS", data
        if glottolog:
            self._glottolog = glottolog
        # Of several entries for a language, the fullest comes first.
        order = np.argsort(-(table.values != MISSING).sum(axis=1), kind="stable")
        self._entries = [table.lects[row] for row in order]
        self._by_id = {entry.id: entry for entry in self._entries}
        self._by_glottocode = {entry.glottocode: entry for entry in reversed(self._entries)}
        self._by_code = {entry.code: entry for entry in reversed(self._entries)}
        self._covered = {
            code: entry.code for entry in reversed(self._entries) for code in entry.covers
        }
        self._by_name = defaultdict[str, list[Lect]](list)
        for entry in self._entries:
            self._by_name[plain_name(entry.name)].append(entry)

    def find(self, key: str) -> Lect | None:
        """By code, tag, Glottocode, name, `wals:ID` or `id:ID`. A bare code is always ISO's."""
        if not (key := key.strip()):
            raise TyposcopeError("The language's name is empty. Give its code or English name.")
        if key.startswith(WALS_ID):
            return self._of_wals(key.removeprefix(WALS_ID))
        if key.startswith(_OWN_ID):
            return self._by_id.get(key.removeprefix(_OWN_ID))
        if GLOTTOCODE.fullmatch(glottocode := key.lower()):
            found = self._by_glottocode.get(glottocode)
            return found or self._outside(self._glottolog.find(glottocode))
        if (code := spelt_code(key)) and (len(key) <= 3 or plain_name(key) not in self._by_name):
            return self._coded(code)
        named = self._named(key)
        others = self._also_called(key, named)
        meanings = self._choices([*others, *named]) if named else self._meanings(key, others)
        named = [*others, *named]
        if len(meanings := list(dict.fromkeys(meanings))) > bool(named):
            raise AmbiguousLanguageError.of(key, meanings)
        # `Deu` is a code only when it is no name at all.
        return named[0] if named else self._coded(language_code(key))

    def identify(self, own: Lect) -> Lect | None:
        """A lect of a user's table, by the most exact of its names that is known."""
        entry = self._by_id.get(own.id)
        if entry and self._is_wals and is_misfiled(own, entry):
            return entry
        is_copy = entry and (entry.name, entry.glottocode) == (own.name, own.glottocode)
        own_id = _OWN_ID + own.id if is_copy else own.id * own.id.startswith(WALS_ID)
        keys = filter(None, (own_id, own.glottocode, own.code, *own.covers, own.name))
        found = next(filter(None, map(self.find, keys)), None)
        if found and own.code:  # The table may say which of an entry's languages it means.
            with suppress(AmbiguousLanguageError):
                coded = self.find(own.code)
                return coded if coded and coded.id == found.id else found
        return found

    def is_same(self, first: Lect, second: Lect) -> bool:
        """Serbian and Croatian are each their one entry's language, but not each other."""
        codes, own = (first.code, second.code), self._by_id.get(first.id, first).code
        return first.id == second.id and (first.code == second.code or own in codes)

    def remark(self, key: str, lect: Lect) -> str:
        """Which of the entries stands for the language, if the user may expect another."""
        if key.startswith((WALS_ID, _OWN_ID)):
            return ""
        if (entry := self._by_id.get(lect.id)) is None:
            language = self._dialect_of(lect)
            return language and f"{key} is taken as a dialect of {language}."
        twins = [
            entry
            for entry in self._entries
            if lect.code and lect.code in (entry.code, *entry.covers)
        ]
        is_exact = lect.code == entry.code and not any(twin.covers for twin in twins)
        is_code = key.lower() == entry.glottocode or spelt_code(key)
        if plain_name(key) == plain_name(entry.name) or (is_code and is_exact):
            return ""
        taken, *others = self._choices(list(dict.fromkeys([entry, *twins])))
        return f"{key} is taken as {taken}." + f" {self.title} also has {listing(others)}." * bool(
            others
        )

    def unknown(self, key: str) -> str:
        """That `find` has no such language, with what may be meant."""
        glottolog = self._glottolog
        if notice := retirement(key.lower()):
            return f"ISO 639 has retired the code {key}. {notice.ret_remedy}".strip(" .") + "."
        if not GLOTTOCODE.fullmatch(key):
            cause = f"No language is called {key!r}."
            hints = self._spellings.near(key)
        elif key in glottolog.names and key not in glottolog.retired:
            cause = f"{key} is {glottolog.names[key]}, a family of languages."
            hints = self._choices([entry for entry in self._entries if key in self._lineage(entry)])
        else:
            # A Glottocode starts with the first letters of its language's name.
            cause = f"The Glottocode {key} is retired, or misspelt."
            alike = [entry for entry in self._entries if entry.name.lower().startswith(key[:4])]
            hints = self._choices(sorted(alike, key=lambda entry: len(entry.name)))
        return cause + f" Did you mean {listing(hints, most=5)}?" * bool(hints)

    def refusal(self, key: str) -> TyposcopeError:
        return TyposcopeError(
            f"{self.unknown(key)} Give a language's ISO 639 code, Glottocode or English name. For "
            "one that has none, give what is known of it with --known or --corpus."
        )

    def _named(self, name: str) -> list[Lect]:
        named = list(self._by_name.get(plain_name(name), ()))
        codes = {code for entry in named for code in (entry.code, *entry.covers)}
        # A name that ISO gives to one language, WALS may give to another.
        if (code := named_code(name)) and not match_languages([code], codes):
            named += filter(None, [self._coded(code)])
        named = named or list(filter(None, map(self._outside, self._glottolog.named(name))))
        return named or list(filter(None, map(self._coded, _glossed_codes(name))))

    def _also_called(self, name: str, named: Sequence[Lect]) -> list[Lect]:
        """The entries that WALS lists under this name too, unless it is a language's main name."""
        if len(name) <= 3 or not all(map(self._dialect_of, named)):
            return []
        # A dialect and its own language do not make a name ambiguous.
        own = {self._outside(self._glottolog.language_of(dialect)) for dialect in named}
        keys = self._other_names.get(plain_name(name), set()) - {lect.id for lect in own if lect}
        return [entry for entry in self._entries if entry.id in keys]

    def _dialect_of(self, lect: Lect) -> str:
        is_glottologs = lect.glottocode and not lect.code and lect.id not in self._by_id
        return self._glottolog.dialect_of(lect) if is_glottologs else ""

    def _meanings(self, name: str, others: Sequence[Lect]) -> list[str]:
        """The `others`, and the languages whose names hold this one."""
        word = re.compile(rf"\b{re.escape(plain_name(name))}\b")
        alike = [
            entry for known, named in self._by_name.items() if word.search(known) for entry in named
        ]
        alike = [*others, *alike]
        codes = tuple(f"({entry.code})" for entry in alike)
        return [*self._choices(alike), *(c for c in candidates(name) if not c.endswith(codes))]

    @cached_property
    def _glottolog(self) -> Glottolog:
        return Glottolog(fetch("glottolog", data=self._data))

    @cached_property
    def _other_names(self) -> dict[str, set[str]]:
        """The IDs of the entries that have each further name."""
        keys = defaultdict[str, set[str]](set)
        wals = CldfDataSet(fetch("wals", data=self._data)) if self._is_wals else None
        if wals and wals.has("language_names"):
            for name, entries in wals.table("language_names").rows("Name", "Language_ID"):
                head, _, modifier = name.partition(", ")  # as in `Farsi, Western`
                for spelling in (name, f"{modifier} {head}".strip()):
                    keys[plain_name(spelling)].update(entries.split())
        return keys

    @cached_property
    def _spellings(self) -> Spellings:
        lects = [*self._glottolog.lects.values(), *reversed(self._entries)]
        return Spellings((lect.name, self._key(lect)) for lect in lects)

    def _of_wals(self, key: str) -> Lect | None:
        """The language of the entry that has this ID in WALS."""
        if self._is_wals:
            return self._by_id.get(key)
        entry = self._wals.get(key)
        return entry and self._outside(self._glottolog.find(entry.glottocode or entry.code))

    @cached_property
    def _wals(self) -> dict[str, Lect]:
        return {lect.id: lect for lect in read_structure(fetch("wals", data=self._data)).lects}

    def _lineage(self, lect: Lect) -> tuple[str, ...]:
        return self._glottolog.lineage(lect.glottocode)

    def _entry(self, code: str) -> Lect | None:
        """The one for this language alone, or else one that stands for it among others."""
        partner = code and match_languages([code], self._by_code, self._covered).get(code)
        return replace(self._by_code[partner], code=code) if partner else None

    def _coded(self, code: str) -> Lect | None:
        if found := self._entry(code):
            return found
        if members := [entry for entry in self._entries if entry.code in varieties(code)]:
            raise AmbiguousLanguageError.of(code, self._choices(members))
        successor = notice.change_to if (notice := retirement(code)) else ""
        found = self._outside(self._glottolog.find(successor or code))
        return found and replace(found, code=code)

    def _outside(self, lect: Lect | None) -> Lect | None:
        """The table's entry for Glottolog's lect, or else the lect itself."""
        if lect is None:
            return None
        # Glottolog keeps no place or kin for a retired lect, so nothing could be said of it.
        is_retired = lect.id in self._glottolog.retired and (not lect.code or retirement(lect.code))
        entry = self._by_glottocode.get(lect.glottocode) or self._entry(lect.code)
        return entry or (None if is_retired else lect)

    def _key(self, lect: Lect) -> str:
        """The plainest key that finds this very lect."""
        if lect.id not in self._by_id:
            return lect.code or lect.glottocode
        is_first = lect.code and self._by_code.get(lect.code, lect).id == lect.id
        if is_first or (not self._is_wals and lect.id == lect.glottocode):
            return lect.code if is_first else lect.id
        return (WALS_ID if self._is_wals else _OWN_ID) + lect.id

    def _choices(self, lects: Sequence[Lect]) -> list[str]:
        return [
            f"{lect.name} ({self._key(lect)})" + (language and f" of {language}")
            for lect in lects
            for language in [self._dialect_of(lect)]
        ]

    def placed(self, lect: Lect) -> Lect:
        """Glottolog's language, in each of the table's groups whose common clade holds it."""
        if lect.id in self._by_id or not lect.glottocode:
            return lect
        lineage, language = self._lineage, self._glottolog.language_of(lect)
        own = lineage(lect)
        depths = {
            entry.id: sum(a == b for a, b in zip(own, lineage(entry), strict=False))
            for entry in self._entries
        }
        closest = self._by_id[max(depths, key=depths.__getitem__)]
        groups: dict[str, Any] = dict.fromkeys(("family", "subfamily", "genus"), "")
        if depths[closest.id]:
            groups["family"] = closest.family
            for level in ("subfamily", "genus"):
                name = getattr(closest, level)
                members = [
                    entry
                    for entry in self._entries
                    if getattr(entry, level) == name and depths[entry.id]
                ]
                clades = Counter(clade for member in members for clade in lineage(member))
                if {clade for clade, count in clades.items() if count == len(members)} <= set(own):
                    groups[level] = name
        groups["genus"] = lect.genus or groups["genus"]
        place = language if np.isnan(lect.latitude) else lect
        return replace(lect, latitude=place.latitude, longitude=place.longitude, **groups)
