"""How files of vectors name their languages."""

import re
from collections.abc import Sequence

from typoscope.core.languages import language_code, spelt_code
from typoscope.formats.storage import Location, legible
from typoscope.formats.tables import plain_heading

# fastText's labels; the tokens of M2M-100, Marian, Whisper, multilingual T5 and others.
_WRAPPED = re.compile(
    r"__label__(.+)|__(.+)__|>>(.+)<<|<\|(.+)\|>|<(?:2|(?:lang|to)[:_=])(.+)>"
    r"|[<\[](?!(?i:pad|unk|bos|eos|sos|cls|sep)[>\]])(\w.*)[>\]]"  # Paumarí is pad, but not <pad>.
)
# Headings of the languages' column, the most exact first.
_KEY_HEADINGS = (
    r"iso(639)?p?\d?(code)?s?|(lang|language)?codes?",
    r"glottocodes?",
    r"(lang|language)(id|name)?s?",
    r"(name|key|label|token|word)s?|index",
)
_CODE = re.compile(r"[a-z]{2,3}|[a-z0-9]{4}[0-9]{4}")
_SAMPLE_KEYS = 50
_WORD_START = "\N{LOWER ONE EIGHTH BLOCK}"  # as SentencePiece marks it


def unwrapped(key: str) -> str:
    """`de` for `__de__`, `>>de<<`, `<2de>` or `__label__de`."""
    wrapped = _WRAPPED.fullmatch(key.strip().removeprefix(_WORD_START))
    return next(filter(None, wrapped.groups())) if wrapped else key.strip().removesuffix(":")


def corpus_keys(corpora: Sequence[str]) -> tuple[str, ...]:
    """Names that match languages, if all differ: de for de.txt, and Irish for UD_Irish-IDT."""
    stems = (Location.of(corpus).plain_name.partition(".")[0] for corpus in corpora)
    keys = tuple(re.sub(r"^UD_([^-]+).*|-ud-.*", r"\1", stem) for stem in stems)
    return keys if len(set(keys) - {""}) == len(keys) else tuple(map(legible, corpora))


def language_rows(keys: Sequence[str]) -> Sequence[int]:
    """All, but of a model's whole vocabulary only its languages' tokens: `de` is a word there."""
    tokens, words = [], []
    for row, key in enumerate(keys):
        if not _WRAPPED.fullmatch(key.strip().removeprefix(_WORD_START)):
            words.append(key)
        elif spelt_code(unwrapped(key)):
            tokens.append(row)
    sample = words[:: len(words) // _SAMPLE_KEYS + 1]
    twice = not {unwrapped(keys[row]) for row in tokens}.isdisjoint(words)
    is_vocabulary = len(words) > len(tokens) > 1 and (twice or language_share(sample) < 0.5)
    return tokens if is_vocabulary else range(len(keys))


def language_share(keys: Sequence[str]) -> float:
    """How many different languages some keys name, for each key."""
    codes = [language_code(unwrapped(key)) for key in keys[:_SAMPLE_KEYS]]
    return len(set(filter(is_code, codes))) / max(len(codes), 1)


def is_code(key: str) -> bool:
    """Whether it has the shape of an ISO code or a Glottocode."""
    return bool(_CODE.fullmatch(key))


def key_rank(heading: str) -> int:
    """0 for the best heading of a column of languages."""
    plain = plain_heading(heading)
    ranks = (rank for rank, pattern in enumerate(_KEY_HEADINGS) if re.fullmatch(pattern, plain))
    return next(ranks, len(_KEY_HEADINGS))


def names_keys(heading: str) -> bool:
    return key_rank(heading) < len(_KEY_HEADINGS)
