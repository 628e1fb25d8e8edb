"""Vectors and features from wherever a user has them, keyed so that they can be joined."""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import replace

from typoscope.core.errors import listing
from typoscope.core.languages import GLOTTOCODE, fits_code, language_code
from typoscope.core.typology import Lect, Typology
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.download import fetch
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.grambank import read_grambank, with_areas
from typoscope.datasets.wals import read_wals
from typoscope.formats.cldf import read_structure
from typoscope.formats.cldf_tables import is_cldf
from typoscope.formats.feature_tables import WALS_ID, is_misfiled, read_feature_table
from typoscope.formats.storage import Address, Location, is_address
from typoscope.formats.vectors.files import read_vectors, vectors_in
from typoscope.formats.vectors.objects import VectorObject, object_columns

logger = logging.getLogger(__name__)

DATABASES = {"wals": "WALS", "grambank": "Grambank"}  # by their names in the catalogue

_LOPSIDED = 0.95
_PUBLISHED = re.compile(r"ostling2017_(l[123]|all)")


def load_vectors(
    source: "Address | VectorObject",
    typology: Typology,
    data: "Address | None",
    *,
    name: str = "vectors",
    languages: Sequence[str] | None = None,
) -> LanguageVectors:
    """From a file, a published set such as `ostling2017_l1`, or an object that is called `name`."""
    if is_address(source):
        name, file = str(source), Location.of(source)
        if _PUBLISHED.fullmatch(name) and not file.exists():
            file = (fetch("vectors", data=data) / "ostling/language-vectors").find(f"{name}.lang")
        vectors = read_vectors(file, typology.aliases)
    else:
        vectors = vectors_in(object_columns(source, name, languages), typology.aliases)
    spread = vectors.values.var(axis=0, dtype=float)
    if len(spread) > 2 and spread.max() > _LOPSIDED * spread.sum():
        logger.warning(
            "%s: number %d of each row holds nearly all the variance, and drowns the others. If it "
            "is no part of the vectors, drop its column.",
            *(name, spread.argmax() + 1),
        )
    return vectors


def database_named(source: object) -> str:
    """The key in `DATABASES` that a user's `features` stands for, or empty for her own table.

    A file or folder that is called `wals` comes first. One called `grambank` is `./grambank`.
    """
    if source is None:
        return "wals"
    if not isinstance(source, str) or (name := source.lower()) not in DATABASES:
        return ""
    return "" if name == "wals" and Location.of(source).exists() else name


def load_features(source: "Address | None", data: "Address | None") -> Typology:
    """`wals`, `grambank`, a CLDF data set or a table, with one row for each language.

    Glottolog adds the codes, families and macroareas that it lacks.
    """
    if (name := database_named(source)) == "wals":
        return read_wals(fetch(name, data=data))
    if name == "grambank":
        glottolog = Glottolog(fetch("glottolog", data=data))
        return read_grambank(fetch(name, data=data), glottolog).by_language()
    table = read_features(Location.of(source or ""), data)
    if unplaced := [lect.name for lect in table.lects if not lect.family]:
        logger.warning("%s: left out for having no known family: %s.", source, listing(unplaced))
    return table.select([row for row, lect in enumerate(table.lects) if lect.family]).by_language()


def read_features(
    place: Location, data: "Address | None", *, glottolog: Glottolog | None = None
) -> Typology:
    """Every lect of a CLDF data set or a table. Glottolog is read only if some lect needs it."""
    if is_cldf(place):  # A data set's own IDs may only look like ISO codes.
        table = read_structure(place)
        lects = list(table.lects)
    else:
        table = read_feature_table(place).typology()
        lects = _coded(table.lects, data)
    if glottolog or not all(
        lect.family and lect.macroarea and (lect.code or not lect.glottocode) for lect in lects
    ):
        glottolog = glottolog or Glottolog(fetch("glottolog", data=data))
        # Sources name families differently, so a mix could give one family two names.
        own_families = all(lect.family for lect in lects)
        lects = [_completed(lect, glottolog, own_family=own_families) for lect in lects]
    return with_areas(replace(table, lects=tuple(lects)))


def _coded(lects: Sequence[Lect], data: "Address | None") -> list[Lect]:
    """A table's lects, with the codes that their names stand for."""
    entries = {}
    if any(map(_may_have_wals_id, lects)):
        entries = {
            WALS_ID + entry.id: entry for entry in read_structure(fetch("wals", data=data)).lects
        }

    def coded(lect: Lect) -> Lect:
        entry = entries.get(WALS_ID + lect.code if lect.code else lect.id)
        if entry and (is_misfiled(lect, entry) if lect.code else not lect.glottocode):
            return replace(entry, family=lect.family, genus=lect.genus, macroarea=lect.macroarea)
        if GLOTTOCODE.fullmatch(lect.id):
            lect = replace(lect, glottocode=lect.glottocode or lect.id)
        key = lect.code or ("" if lect.glottocode else lect.id)
        return replace(lect, code=key and language_code(key))

    return [coded(lect) for lect in lects]


def _may_have_wals_id(lect: Lect) -> bool:
    """A table whose codes fit its names is read without WALS."""
    if lect.id.startswith(WALS_ID):
        return not (lect.code or lect.glottocode)
    return bool(lect.code) and lect.name != lect.id and not fits_code(lect.name, lect.code)


def _completed(lect: Lect, glottolog: Glottolog, *, own_family: bool) -> Lect:
    found = glottolog.find(lect.glottocode) or glottolog.find(lect.code)
    if found is None and len(named := glottolog.named(lect.name)) == 1:
        found, lect = named[0], replace(lect, code="")
        if language := glottolog.dialect_of(found):
            logger.warning("%s is taken as a dialect of %s.", lect.name, language)
    if found is None:
        return lect
    placed = found if math.isnan(lect.latitude + lect.longitude) else lect
    return replace(
        lect,
        latitude=placed.latitude,
        longitude=placed.longitude,
        code=lect.code or found.code,
        glottocode=lect.glottocode or found.glottocode,
        family=lect.family if own_family else found.family,
        macroarea=lect.macroarea or found.macroarea,
    )
