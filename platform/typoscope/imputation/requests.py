"""The languages that a user asks about, with all that is known of each."""

import logging
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import plain_name
from typoscope.core.typology import MISSING, Lect, Typology
from typoscope.formats.feature_tables import FeatureTable
from typoscope.imputation.descent import common_clade
from typoscope.imputation.known_values import overlay
from typoscope.imputation.lookup import AmbiguousLanguageError, Lookup

logger = logging.getLogger(__name__)

_NEW = "new-"  # starts the ID of a language that is in neither the data set nor Glottolog


class Asked(NamedTuple):
    key: str  # as the user wrote it
    row: int


@dataclass(frozen=True, eq=False)
class Request:
    table: Typology  # the data set's values, and over them the user's
    attested: NDArray[np.int16]  # [languages, features], the data set's values alone
    entries: Sequence[str]  # the ID of each row's entry in the data set, or empty
    asked: Sequence[Asked]  # in the command, or else in the table

    @property
    def given(self) -> NDArray[np.bool_]:
        """[languages, features], the values that only the user has."""
        return np.not_equal(self.table.values, self.attested)


class _Subject(NamedTuple):
    """A language, and the lects of the user's table whose values count for it."""

    lect: Lect
    sources: tuple[str, ...] = ()
    variety: str = ""  # the table's own name for it, if that stands beside a code

    @property
    def identity(self) -> tuple[object, ...]:
        return self.lect.id, self.lect.code, self.sources


def gather(
    database: Typology,
    lookup: Lookup,
    languages: Sequence[str],
    known: FeatureTable | None,
    *,
    described: bool,
    everything: bool,
) -> Request:
    """The named languages, or else those in `known` and, if `everything`, the whole database.

    A name that nobody knows is a new language if `known` has it, or if it is `described` otherwise.
    """
    if known and "" in known.lects:
        known = _about(known, languages)
    listed, own = (_listed(known, lookup), known.lects) if known else ([], {})
    if languages:
        found = {
            key: _subject(key, listed, own, lookup, described) for key in dict.fromkeys(languages)
        }
        asked = [(key, found[key]) for key in languages]
    else:
        asked = [(own[subject.sources[0]].name, subject) for subject in listed]
        for key, (lect, sources, _) in asked:
            # A code or a Glottocode says what is meant, and a name alone may not.
            if own[sources[0]].id == key and (remark := lookup.remark(key, lect)):
                logger.info("%s", remark)
    if known and not any(subject.sources for _, subject in asked):
        raise TyposcopeError(
            f"{known.file} has values for {listing(lect.name for lect in own.values())}, and none "
            f"for {listing(languages)}. Name the language as the file does."
        )
    whole = database.lects if everything and not languages else ()
    subjects, row_of = _rows([subject for _, subject in asked], whole)
    entry_rows = {lect.id: row for row, lect in enumerate(database.lects)}
    attested = np.full((len(subjects), len(database.features)), MISSING, np.int16)
    entries, lects = [], []
    for row, (key, (lect, sources, _)) in enumerate(subjects.items()):
        entries.append(lect.id * (lect.id in entry_rows))
        if lect.id in entry_rows:
            attested[row] = database.values[entry_rows[lect.id]]
        elif lect.id.startswith(_NEW):
            logger.warning("%s It is taken as a new language.", lookup.unknown(lect.name))
        lect = lookup.placed(lect)
        for source in sources:
            lect = _described(lect, own[source], database, lookup.title)
        lects.append(replace(lect, id=key))
    table = Typology(tuple(lects), database.features, attested.copy())
    if known:
        overlay(table, [subject.sources for subject in subjects.values()], known, lookup.title)
    rows = [Asked(key, row_of[subject.identity]) for key, subject in asked]
    return Request(table, attested, entries, rows)


def _about(known: FeatureTable, languages: Sequence[str]) -> FeatureTable:
    """A table that names no language is about the one in the command."""
    if len(set(languages)) != 1:
        raise TyposcopeError(
            f"{known.file} names no language. Add a column `language`, or name one."
        )
    name = languages[0]
    cells = [cell._replace(language=name) for cell in known.cells]
    return replace(known, lects={name: replace(known.lects[""], id=name, name=name)}, cells=cells)


def _listed(known: FeatureTable, lookup: Lookup) -> list[_Subject]:
    """The table's lects, bar ambiguous ones. `de` and `German` are one, and two dialects two."""
    subjects, unclear = dict[tuple[str, ...], _Subject](), []
    for number, (key, own) in enumerate(known.lects.items(), start=1):
        try:
            lect = lookup.identify(own) or Lect(f"{_NEW}{number}", own.name)
        except AmbiguousLanguageError as error:
            unclear.append(f"{known.file}: {error}")
            continue
        variety = "" if own.name == own.id else _spelling(own.name)
        identity = lect.id, lect.code, "" if variety == _spelling(lect.name) else variety
        sources = subjects[identity].sources if identity in subjects else ()
        subjects[identity] = _Subject(lect, (*sources, key), identity[2])
    if unclear and not subjects:
        raise TyposcopeError(unclear[0])
    for message in unclear:
        logger.warning("%s Its values are left out.", message)
    return list(subjects.values())


def _subject(
    key: str, listed: Sequence[_Subject], own: Mapping[str, Lect], lookup: Lookup, described: bool
) -> _Subject:
    """A name that the table has means what it means there."""
    name = _spelling(key)
    named = [s for s in listed if any(_spelling(own[k].name) == name for k in s.sources)]
    if len(named) == 1 and named[0].variety:
        return named[0]
    if (lect := named[0].lect if len(named) == 1 else lookup.find(key)) is None:
        if not (described or named):
            raise lookup.refusal(key)
        lect = named[0].lect if named else Lect(f"{_NEW}0", key)
    if remark := lookup.remark(key, lect):
        logger.info("%s", remark)
    alike = [subject for subject in listed if lookup.is_same(subject.lect, lect)]
    # Its dialects speak for a language only if the table does not have the language itself.
    chosen = [subject for subject in alike if not subject.variety] or alike
    return _Subject(lect, tuple(source for subject in chosen for source in subject.sources))


def _spelling(name: str) -> str:
    """Case tells the name `Ika` from the code `ika`, and nothing in longer names."""
    return plain_name(name) if len(name) > 3 else name


def _rows(
    asked: Sequence[_Subject], whole: Sequence[Lect]
) -> tuple[dict[str, _Subject], dict[tuple[object, ...], int]]:
    """The rows by their IDs, and each subject's place. The first to share an entry takes its ID."""
    subjects = {lect.id: _Subject(lect) for lect in whole}
    keys, uses = dict[tuple[object, ...], str](), Counter[str]()
    for subject in asked:
        if subject.identity not in keys:
            uses[key := subject.lect.id] += 1
            keys[subject.identity] = key if uses[key] == 1 else f"{key}-{uses[key]}"
            subjects[keys[subject.identity]] = subject
    places = {key: row for row, key in enumerate(subjects)}
    return subjects, {identity: places[key] for identity, key in keys.items()}


def _described(lect: Lect, own: Lect, database: Typology, title: str) -> Lect:
    """What the user's table says of a language comes first."""
    if not math.isnan(own.latitude + own.longitude):
        lect = replace(lect, latitude=own.latitude, longitude=own.longitude)
    if not (own.genus or own.family):
        return lect
    for name in filter(None, (own.genus, own.family)):
        if kin := [entry for entry in database.lects if entry.genus.casefold() == name.casefold()]:
            lineage = lect.lineage if lect.genus == kin[0].genus else common_clade(kin)
            groups = {level: getattr(kin[0], level) for level in ("family", "subfamily", "genus")}
            return replace(lect, **groups, lineage=lineage)
        if kin := [entry for entry in database.lects if entry.family.casefold() == name.casefold()]:
            if lect.family == kin[0].family:
                return lect
            lineage = common_clade(kin)[:1]
            return replace(lect, family=kin[0].family, subfamily="", genus="", lineage=lineage)
    logger.warning("%s has no group %r, so that tells nothing.", title, own.genus or own.family)
    return lect if lect.family else replace(lect, family=own.family, genus=own.genus)
