"""Word boundaries in scripts that do not write them, from how syllables stick together."""

import numpy as np
import regex
from numpy.typing import NDArray

from typoscope.text.runs import Indices, interned, numbered

_SCRIPTS = (
    "Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar", "Tai_Tham", "Tai_Viet",
    "New_Tai_Lue", "Yi", "Javanese", "Balinese",
)  # fmt: skip
UNSPACED = "[[" + "".join(rf"\p{{{script}}}" for script in _SCRIPTS) + r"\u30fc]&&\p{L}]"
_KATAKANA = r"[\p{Katakana}\u30fc][\p{Katakana}\u30fc\p{M}]*"  # a run is one loanword or name
_LEADING_VOWEL = r"[\u0e40-\u0e44\u0ec0-\u0ec4]"
_STACKED = r"[\u17d2\u1039\u1a60\ua9c0\u1b44]\p{L}"  # a consonant written under another
_CLOSING = r"\p{L}\u1037?\u103a|[\u0e30\u0e32\u0e33\u0e45\u0eb0\u0eb2\u0eb3]"
# The least stretch that no word boundary can fall inside.
SYLLABLE = rf"{_KATAKANA}|{_LEADING_VOWEL}?{UNSPACED}(?:{_STACKED}|{_CLOSING}|\p{{M}})*"

_SCRIPT = regex.compile("|".join(rf"(\p{{{script}}})" for script in _SCRIPTS))
_COHESIONS = (0.5, 0.3, 0.2, 0.15, 0.1, 0.1)  # the least that joins two units, round by round
_LONGEST = {"Han": 3}
_LONGEST_OTHER = 5


def word_openings(written: list[str], tokens: Indices, spans: Indices) -> NDArray[np.bool_]:
    """[tokens] Those that begin a word. Only touching syllables of one script are joined."""
    found = [_SCRIPT.match(token) if token[:1].isalpha() else None for token in written]
    scripts = np.array([(match and match.lastindex) or 0 for match in found])[tokens]
    longest = np.array([0, *(_LONGEST.get(name, _LONGEST_OTHER) for name in _SCRIPTS)])[scripts]
    joinable = (spans[1:, 0] == spans[:-1, 1]) & (scripts[1:] == scripts[:-1])
    firsts, units = np.arange(len(tokens)), interned(written)[1][tokens]
    for least in _COHESIONS:
        lengths = np.diff(firsts, append=len(tokens))
        allowed = joinable[firsts[1:] - 1] & (lengths[:-1] + lengths[1:] <= longest[firsts[1:]])
        pairs = numbered(units[:-1] * len(tokens) + units[1:])
        together, alone = np.bincount(pairs, allowed)[pairs], np.bincount(units)[units]
        cohesion = allowed * (together - 1) / np.sqrt(alone[:-1] * alone[1:])
        beside = np.pad(cohesion, 1)
        joined = np.flatnonzero(
            (cohesion >= least) & (cohesion > beside[:-2]) & (cohesion >= beside[2:])
        )
        units[joined] = units.max() + 1 + pairs[joined]
        firsts, units = np.delete(firsts, joined + 1), numbered(np.delete(units, joined + 1))
    opens = np.zeros(len(tokens), bool)
    opens[firsts] = True
    return opens
