"""The families of treebanks, and folds that keep each family whole."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code
from typoscope.datasets.glottolog import Glottolog
from typoscope.formats.treebanks import TreebankFiles


def treebank_families(treebanks: Iterable[TreebankFiles], glottolog: Glottolog) -> dict[str, str]:
    """By treebank code, for those whose code or folder names a language of Glottolog."""
    families = {}
    for treebank in treebanks:
        codes = (language_code(key) for key in (treebank.code, treebank.language))
        found = [*filter(None, map(glottolog.find, codes))] or glottolog.named(treebank.language)
        if found:
            families[treebank.code] = found[0].family
    return families


def is_development(family: str) -> bool:
    """Whether the methods were designed with this family's scores in view."""
    return hashlib.sha256(family.encode()).digest()[0] % 2 == 0


def family_folds(families: Mapping[str, str], count: int) -> list[list[str]]:
    """The keys in `count` folds. From the largest family down, each joins the smallest fold."""
    members = defaultdict(list)
    for key in sorted(families):
        members[families[key]].append(key)
    if len(members) < count:
        raise TyposcopeError(
            f"{count} folds need as many families, and there are {len(members)}: "
            f"{listing(sorted(members))}. Ask for fewer folds."
        )
    folds: list[list[str]] = [[] for _ in range(count)]
    for family in sorted(members, key=lambda family: (-len(members[family]), family)):
        min(folds, key=len).extend(members[family])
    return folds
