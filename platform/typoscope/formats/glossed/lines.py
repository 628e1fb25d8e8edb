"""Interlinear lines: what their names mean, and how their columns are matched."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import Literal

from typoscope.formats.glossed.words import Cell, is_punctuation

Role = Literal["reference", "text", "morphemes", "glosses", "classes", "translation"]

# Toolbox's markers and ELAN's tiers, the likeliest first. FLEx's exports are named by level.
_NAMES: dict[Role, str] = {
    "reference": "ref rf id block segnum utterance_id",
    "text": "tx t txt text trs utterance transcription phrase-txt word-txt word words wd mot ut",
    "morphemes": "mb m mr mph morph morphs morpheme morphemes morph-txt grammatical_words mo md",
    "glosses": "ge g gl gls gloss glosses morph-gls eg mg gn gs gsp gf gr glosa word-gls",
    "classes": "ps p pos morph-msa morph-pos word-pos rx cat wc",
    "translation": "ft fte l f fe tre tr te et eng en translation free_translation trans "
    "utterance_translation phrase-gls ftn fn fs tn traduccion traduction",
}
_RANKS = {
    name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())
}
_FLEX_TIER = re.compile(r"(?:.*_)?((?:phrase|word|morph)-[a-z]+)(?:-(.*))?")
_ALIGNED = 0.7  # of the parts of the shorter line, which must start where one of the other does
_TOKEN = re.compile(r"\S+")
_TAB_STOP = re.compile(r"\S[^\t]*")
_PHRASE = re.compile(r"\S+(?:(?: +(?=[-=]\S)|(?<=\S[-=]) +)\S+)*")  # `a- b -c`


def role_of(name: str) -> tuple[Role, tuple[bool, int]] | None:
    """What a line holds, and its rank among lines of that role. English comes first."""
    name = name.partition("@")[0].strip().lower()
    known, language = name.replace(" ", "_"), ""
    if known not in _RANKS and (flex := _FLEX_TIER.fullmatch(name)):
        known, language = flex[1], flex[2] or ""
    elif known not in _RANKS:  # `A_gloss`, `gloss-en`, `Translation (English)`
        parts = re.findall(r"[^\W_]+", name)
        known = max((part for part in parts if part in _RANKS), key=len, default="")
        language = parts[-1] if len(known) > 1 and parts[-1] != known else ""
        known = known if len(known) > 1 else ""
    if known not in _RANKS:
        return None
    role, rank = _RANKS[known]
    return role, (bool(language) and not language.startswith("en"), rank)


def best_names(names: Iterable[str]) -> dict[str, Role]:
    """The likeliest name for each role."""
    ranked = sorted((found, name) for name in set(names) if (found := role_of(name)))
    best = {role: name for (role, _), name in reversed(ranked)}
    return {name: role for role, name in best.items()}


def cells_of(forms: str, glosses: str, classes: str = "") -> list[Cell] | None:
    """The columns of three lines, or None if the glosses cannot be matched with the forms."""
    tabbed = "\t" in forms.strip() and "\t" in glosses.strip()
    for pattern in (_TOKEN, _PHRASE, *[_TAB_STOP] * tabbed):
        if (matched := _under(forms, glosses, pattern)) is not None:
            labels = _under(forms, classes, pattern) or [""] * len(matched)
            return list(map(Cell, pattern.findall(forms), matched, labels))
    return None


def _under(upper: str, lower: str, pattern: re.Pattern[str]) -> list[str] | None:
    """What the lower line has under each part of the upper one: by count, or else by column."""
    above, below = pattern.findall(upper), pattern.findall(lower)
    if len(above) == len(below):
        return below
    if sum(not is_punctuation(part) for part in above) == len(below):
        rest = iter(below)
        return ["" if is_punctuation(part) else next(rest) for part in above]
    if "  " not in upper + lower:
        return None
    # Toolbox pads its columns to a number of bytes, and an editor to a number of characters.
    widths: tuple[Callable[[str], int], ...] = (lambda text: len(text.encode()), len)
    layouts = ([_starts(line, pattern, width) for line in (upper, lower)] for width in widths)
    starts, lower_starts = max(layouts, key=lambda pair: len({*pair[0]} & {*pair[1]}))
    if len({*starts} & {*lower_starts}) < max(_ALIGNED * min(len(above), len(below)), 1):
        return None
    columns: list[list[str]] = [[] for _ in above]
    for start, part in zip(lower_starts, below, strict=True):
        columns[max(bisect_right(starts, start) - 1, 0)].append(part)
    return list(map(" ".join, columns))


def _starts(line: str, pattern: re.Pattern[str], width: Callable[[str], int]) -> list[int]:
    starts, column, done = [], 0, 0
    for part in pattern.finditer(line):
        column, done = column + width(line[done : part.start()]), part.start()
        starts.append(column)
    return starts
