"""Language codes. Every data set is joined to the others by ISO 639-3."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache

from iso639 import Lang, iter_langs
from iso639.exceptions import DeprecatedLanguageValue, InvalidLanguageValue

GLOTTOCODE = re.compile(r"[a-z0-9]{4}[0-9]{4}")

# A code, its subtags, and what a POSIX locale adds. In title case it would be a name.
_TAG = re.compile(r"([a-z]{1,3}|[A-Z]{1,3})(?:([-_].+?)(?:\..+)?)?(?:@\w+)?")
_NEAR = 0.7  # the least similarity, by edit distance, of a misspelling to a name

# A macrolanguage and the standard varieties that its code is used for, the likeliest first.
_STANDARDS = {
    "aka": ("twi",), "ara": ("arb",), "aze": ("azj", "azb"), "est": ("ekk",), "fas": ("pes",),
    "grn": ("gug",), "hbs": ("hrv", "srp", "bos"), "kok": ("knn", "gom"), "lav": ("lvs",),
    "mlg": ("plt",), "mon": ("khk",), "msa": ("zsm", "zlm"), "nep": ("npi",),
    "nor": ("nob", "nno"), "ori": ("ory",), "pus": ("pbu", "pst"), "que": ("quz",),
    "sqi": ("als",), "swa": ("swh",), "uzb": ("uzn",), "yid": ("ydd",), "zha": ("zgb",),
    "zho": ("cmn",),
}  # fmt: skip
_MACROLANGUAGES = {code: macro for macro, codes in _STANDARDS.items() for code in codes}
# Retired two-letter codes that are still in use, and Wikipedia's and UD's tags outside BCP 47.
_ALIASES = {
    "in": "ind", "iw": "heb", "ji": "yid", "jw": "jav", "mo": "ron", "sh": "hbs",
    "bat-smg": "sgs", "fiu-vro": "vro", "roa-rup": "rup", "zh-classical": "lzh",
    "no-bokmaal": "nob", "no-nynorsk": "nno", "no-nynorsklia": "nno",
}  # fmt: skip


def language_code(key: str, aliases: Mapping[str, str] = {}) -> str:
    """The ISO 639-3 code for an ISO 639 code, a BCP 47 tag, an English name or one of `aliases`.

    A key that is unknown, or that ISO and the aliases give to different languages, is returned as
    it is.
    """
    key = key.strip()
    alias = aliases.get(plain_name(key))
    # `hup` is a code before it is a name, but `ho-chunk` is no variety of Hiri Motu.
    if (code := spelt_code(key)) and (len(key) <= 3 or not alias):
        return code
    meanings = [meaning for meaning in (alias, named_code(key)) if meaning]
    if len(set(map(macrolanguage, meanings))) == 1:
        return meanings[0]
    # `Ewe` is a name before it is a code, but `Deu` can only be a code.
    return (not meanings and len(key) <= 3 and spelt_code(key.lower())) or key


def spelt_code(key: str) -> str | None:
    """The ISO 639-3 code for a key that is written as a code, a BCP 47 tag or a locale."""
    if not (written := _TAG.fullmatch(key)):
        return None
    first = written[1].lower()
    code = _ALIASES.get(first) or _in_iso(first) or (first if retirement(first) else None)
    code = code if len(first) > 1 else None  # `E` is a language's name.
    if not written[2]:
        return code
    import langcodes

    tag = first + written[2].lower().replace("_", "-")
    if tag in _ALIASES:
        return _ALIASES[tag]
    is_valid = langcodes.tag_is_valid(tag)
    # `tok_pisin` and `OLD_IRISH` only start like codes, while `grc_proiel` is a treebank.
    if named_code(key) or (not is_valid and (written[1].isupper() or candidates(key))):
        return None
    # Only whole tags are normalized: of a bare code, CLDR would make Serbian of Serbo-Croatian.
    meant = is_valid and langcodes.get(tag).language
    if meant and (len(first) == 1 or meant != langcodes.get(first).language):
        return _in_iso(meant)
    # An extended language subtag names a macrolanguage's variety, or a sign language.
    under = varieties(code) if code else ()
    for subtag in (subtag for subtag in tag.split("-")[1:3] if len(subtag) == 3):
        notice = retirement(subtag)
        if first == "sgn" or (notice.change_to if notice else subtag) in under:
            return subtag
    return code


def named_code(name: str) -> str | None:
    return _in_iso(name.replace("_", " ")) or _in_iso(plain_name(name).title())


def fits_code(name: str, key: str) -> bool:
    """Whether a name is ISO's for a code, or has all of that name's words, or only some of them."""
    if not (code := _in_iso(language_code(key))):
        return False
    own, known = (set(re.findall(r"\w+", plain_name(text))) for text in (name, Lang(code).name))
    named = named_code(name)
    return macrolanguage(named) == macrolanguage(code) if named else own <= known or known <= own


def plain_name(name: str) -> str:
    """Without case, accents or underscores."""
    parts = unicodedata.normalize("NFKD", name.replace("_", " ").casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _in_iso(spelling: str) -> str | None:
    with suppress(InvalidLanguageValue, DeprecatedLanguageValue):
        return Lang(spelling).pt3 or None
    return None


def macrolanguage(code: str) -> str:
    """That of a standard variety, or else the code itself."""
    return _MACROLANGUAGES.get(code, code)


@cache
def varieties(code: str) -> Collection[str]:
    """All that ISO puts under a macrolanguage."""
    return {variety.pt3 for variety in Lang(code).individuals()} if _in_iso(code) else ()


def retirement(code: str) -> DeprecatedLanguageValue | None:
    """ISO's notice, if it has withdrawn this code."""
    try:
        Lang(code)
    except DeprecatedLanguageValue as notice:
        return notice
    except InvalidLanguageValue:
        pass
    return None


def common_code(codes: Sequence[str], taken: Collection[str]) -> str:
    """One code for an entry that lists several: the macrolanguage that they make up, or else the
    first that is in use and not `taken` by another entry."""
    wholes = [m for m in map(macrolanguage, codes) if set(varieties(m)) == set(codes)]
    return next((code for code in (*wholes, *codes) if code not in taken and _in_iso(code)), "")


@cache
def _iso_names() -> list[tuple[str, str]]:
    """Each language's plain name, and its name and code for a message."""
    languages = (language for language in iter_langs() if language.pt3)
    return [(plain_name(lang.name), f"{lang.name} ({lang.pt3})") for lang in languages]


def candidates(name: str) -> list[str]:
    """The languages that a name which is not ISO's own, such as `Greek`, may stand for."""
    if len(name) <= 3 and not name.istitle():
        return []
    word = re.compile(rf"\b{re.escape(plain := plain_name(name))}\b")
    return [label for known, label in _iso_names() if plain in known and word.search(known)]


class Spellings:
    """The names of ISO 639, and `others`, which are pairs of a name and a key."""

    def __init__(self, others: Iterable[tuple[str, str]]) -> None:
        labels = {plain_name(name): f"{name} ({key})" for name, key in others}
        self._labels = dict(_iso_names()) | labels

    def near(self, name: str) -> list[str]:
        """The languages that a misspelt name is nearest to. Any code is near to many."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        nearest = process.extract(
            plain_name(name), [*self._labels], scorer=OSA.normalized_similarity, score_cutoff=_NEAR
        )
        best = [self._labels[known] for known, score, _ in nearest if score == nearest[0][1]]
        return best if len(name) > 3 else []


def match_languages(
    codes: Iterable[str], available: Collection[str], covered: Mapping[str, str] = {}
) -> dict[str, str]:
    """Pair codes with those of another data set, one to one.

    A code that is not there takes its macrolanguage, its standard variety, its successor, or the
    code under which it is `covered`. No two codes get the same partner, since a probe would then
    find a language's own twin.
    """
    wanted = set(codes)
    matches = {code: code for code in wanted if code in available}
    taken = set(matches)
    for code in sorted(wanted - taken, key=_precedence):
        stand_ins = _stand_ins(code)
        partners = (*stand_ins, *(covered[c] for c in (code, *stand_ins) if c in covered))
        if partner := next((c for c in partners if c in available and c not in taken), None):
            matches[code] = partner
            taken.add(partner)
    return dict(sorted(matches.items()))


def _precedence(code: str) -> tuple[int, str]:
    return _STANDARDS[_MACROLANGUAGES[code]].index(code) if code in _MACROLANGUAGES else 0, code


def _stand_ins(code: str) -> tuple[str, ...]:
    if code in _MACROLANGUAGES:
        return (_MACROLANGUAGES[code],)
    if notice := retirement(code):
        return (notice.change_to,) if notice.change_to else ()
    return _STANDARDS.get(code, ())
