"""The languages that a user asks for, each as a lect of Glottolog."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code, match_languages, spelt_code, varieties
from typoscope.core.typology import Lect
from typoscope.datasets.download import fetch
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.cldf import read_structure
from typoscope.formats.feature_tables import WALS_ID
from typoscope.formats.storage import Address
from typoscope.imputation.lookup import Lookup

logger = logging.getLogger(__name__)

_MOST_LANGUAGES = 10_000
_MOST_SHOWN = 10


@dataclass(frozen=True)
class Identity:
    """Which lect of Glottolog a request was taken to mean."""

    name: str
    iso639_3: str
    glottocode: str
    family: str

    @classmethod
    def of(cls, lect: Lect) -> Self:
        return cls(lect.name, lect.code, lect.glottocode, lect.family)


def asked_for(
    given: Sequence[str | Iterable[str]], everything: bool, finder: "Finder"
) -> tuple[tuple[str, ...], list[Lect]]:
    """The keys, which may be given one by one or in lists, and the lect of each."""
    keys = [
        key
        for item in given
        for key in (item if isinstance(item, Iterable) and not isinstance(item, str) else [item])
    ]
    if bool(keys) == everything:
        raise TyposcopeError("Either name some languages, or ask for all of them (--all).")
    if everything:
        lects = {lect.code or lect.glottocode: lect for lect in finder.glottolog.languages()}
        return tuple(sorted(lects)), [lects[key] for key in sorted(lects)]
    if strange := [repr(key) for key in keys if not isinstance(key, str)]:
        raise TyposcopeError(
            f"A language is a code or a name, and not {listing(strange, most=3)}. If pandas took "
            "the code `nan` for a missing value, read the table with keep_default_na=False."
        )
    if len(keys) > _MOST_LANGUAGES:
        raise TyposcopeError(f"Give at most {_MOST_LANGUAGES:,} languages, not {len(keys):,}.")
    found = finder.find_all(keys)
    return tuple(map(str, keys)), [found[key] for key in keys]


class Finder:
    def __init__(self, glottolog: Glottolog, data: "Address | None") -> None:
        self.glottolog, self._data = glottolog, data
        self._current = {
            key: lect
            for lect in glottolog.lects.values()
            if glottolog.levels[lect.id] != "family" and lect.id not in glottolog.retired
            for key in (lect.glottocode, lect.code)
            if key
        }

    def find_all(self, keys: Iterable[str]) -> dict[str, Lect]:
        """By key. One error names those that are unknown or ambiguous."""
        found, notes, faults = dict[str, Lect](), list[str](), list[str]()
        for key in dict.fromkeys(keys):
            try:
                found[key], note = self._find(key.strip())
                notes += filter(None, [note])
            except TyposcopeError as error:
                faults.append(str(error))
                if len(faults) > _MOST_SHOWN:
                    faults[-1] = "There are more such."
                    break
        if faults:
            raise TyposcopeError("\n".join(faults))
        if notes:
            logger.info("Taking %s.", listing(notes, most=_MOST_SHOWN))
        return found

    def coded(self, code: str) -> Lect | None:
        """The lect with this ISO 639-3 code, or the variety that a macrolanguage's is used for."""
        if code in self._current:
            return self._current[code]
        members = self._current.keys() & set(varieties(code))
        if not (variety := match_languages([code], self._current).get(code)) and members:
            from langcodes.data_dicts import NORMALIZED_MACROLANGUAGES  # CLDR's choices

            variety = min(members & NORMALIZED_MACROLANGUAGES.keys(), default="")
        return self._current.get(variety or "")

    def _find(self, key: str) -> tuple[Lect, str]:
        """With a note, if it may not be the lect that the user expects."""
        if len(key) > 3 and (lect := self._current.get(key.lower())):
            return lect, ""
        code = language_code(key)
        lect = self.coded(code) if spelt_code(key) or varieties(code) else None
        lect = lect or self._named(key)
        if language := self.glottolog.dialect_of(lect):
            return lect, f"{key} as a dialect of {language}"
        # In capitals it may be meant as an abbreviation: ASL is the code of Asilulu.
        is_plain = (code == lect.code and not key.isupper()) or key.lower() == lect.name.lower()
        return lect, "" if is_plain else f"{key} as {lect.name} ({lect.code or lect.glottocode})"

    def _named(self, key: str) -> Lect:
        if (entry := self._lookup.find(key)) is None:
            raise TyposcopeError(f"{self._lookup.unknown(key)} Give a code or an English name.")
        own = self._current.get(entry.glottocode)  # which may be a dialect of the one with its code
        if own and (key.startswith(WALS_ID) or own in self.glottolog.named(key)):
            return own
        # A few languages of WALS or ISO 639 are none of Glottolog's.
        unlisted = replace(entry, glottocode=entry.glottocode or WALS_ID + entry.id)
        return self.coded(entry.code) or own or unlisted

    @cached_property
    def _lookup(self) -> Lookup:
        wals = read_structure(fetch("wals", data=self._data))
        return Lookup(wals, self._data, glottolog=self.glottolog)
