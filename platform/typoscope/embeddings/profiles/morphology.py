"""What paradigms and running text show of a language's morphology."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from typoscope.embeddings.profiles.factors import (
    Profiles,
    balanced,
    completed,
    factors,
    kernel_factors,
    standardized,
)
from typoscope.embeddings.profiles.settings import MorphologySettings

_CASES = frozenset(
    {"NOM", "ACC", "GEN", "DAT", "INS", "INST", "ESS", "LOC", "ABL", "ALL", "COM", "TERM", "TRANS",
     "PRIV", "VOC", "PRT", "ERG", "ABS", "FRML", "PROL", "BEN"}
)  # fmt: skip
_GENDERS = frozenset({"MASC", "FEM", "NEUT"})
_MARKED_OR_NOT = ("NEUT", "NEG", "DU", "SBJV", "V.CVB")
_ROWS = 3000  # from each language, since more rows show more cells of a paradigm
_LEXICAL_DIMENSIONS = 12
_OWN_WEIGHT = 0.005  # A language with no near neighbour keeps its own profile.


def paradigm_profile(rows: Sequence[Sequence[str]]) -> list[float]:
    """From lemmas, forms and UniMorph tags. What needs nouns or verbs is NaN if there are none."""
    rows = rows[:_ROWS]
    cells = [frozenset(re.split("[;+/:]", tags)) for _, _, tags in rows]
    nouns, verbs = {c for c in cells if c & {"N", "ADJ"}}, {c for c in cells if "V" in c}
    used, on_nouns, on_verbs = (frozenset[str]().union(*subset) for subset in (cells, nouns, verbs))
    whole_tags = {tag for _, _, tags in rows for tag in tags.split(";")}
    nominal = [
        math.log1p(sum(not _CASES.isdisjoint(re.split("[+/]", tag)) for tag in whole_tags)),
        bool(on_nouns & {"DEF", "NDEF", "INDF"}),
        any(tag.startswith("PSS") for tag in used),
        math.log1p(len(nouns)),
    ]
    prefixed, suffixed, growth, inner, periphrastic = np.mean([_change(*r[:2]) for r in rows], 0)
    return [
        *(value if nouns else math.nan for value in nominal),
        math.log1p(len(verbs)) if verbs else math.nan,
        *(bool(tags & _GENDERS) for tags in (used, on_verbs)),
        *(tag in used for tag in _MARKED_OR_NOT),
        any(tag.startswith("ARG") for tag in used),
        *(prefixed**0.5, suffixed, growth, inner, periphrastic**0.5),
        float(np.mean([len(cell) for cell in cells])),
    ]


def text_profile(lines: Sequence[str]) -> list[float]:
    """Of a text that every language translates: how many words it takes, and how they vary."""
    words = re.findall(r"[^\s\d.,;:()।،]+", " ".join(lines).lower()) or [""]
    counts, lengths = Counter(words), np.array([len(word) for word in words])
    commonest = np.array([count for _, count in counts.most_common(20)]) / len(words)
    diversity = (
        math.log(len(words)),
        len(counts) / len(words),
        lengths.mean(),
        (lengths <= 3).mean(),
    )
    return [*diversity, commonest[:3].sum(), commonest.sum()]


def inflection_profile(counts: Mapping[tuple[str, str], int]) -> list[float] | None:
    """From how often each tag bears each feature in a treebank, or None if few words have any."""

    def total(part: str, *tags: str) -> int:
        """The words with these tags that have a feature with this in it; or all, for ""."""
        chosen = ((entry, n) for (tag, entry), n in counts.items() if tag in tags or not tags)
        return sum(n for entry, n in chosen if (part in entry if part else not entry))

    def kinds(feature: str, *tags: str) -> int:
        return len(
            {
                entry
                for (tag, entry), n in counts.items()
                if tag in tags and re.fullmatch(rf"{feature}=\w+", entry)
                if n >= max(3, 0.003 * counts[tag, ""])
            }
        )

    words, nouns = total(""), max(total("", "NOUN"), 1)
    if total("=") < 0.3 * words:
        return None
    cases, genders = kinds("Case", "NOUN"), kinds("Gender", "NOUN")
    return [
        *(math.log1p(cases), cases > 0, genders > 0, genders > 2),
        *(kinds("Gender", tag) > 0 for tag in ("PRON", "VERB")),
        min(8 * total("Definite=Def", "DET", "NOUN", "ADJ") / nouns, 1),
        min(8 * total("Definite=Def", "DET") / nouns, 1),
        min(25 * total("Definite=Ind", "DET") / nouns, 1),
        *(total("[psor]", "NOUN") > 10, total("Person", "ADP") > 10),
        kinds("Person", "VERB", "AUX") > 1,
        *((total("", tag) / words) ** 0.5 for tag in ("ADP", "DET")),
    ]


def morphology_vectors(
    paradigms: Profiles,
    inflections: Profiles,
    text: Profiles,
    syntax: Profiles,
    sounds: Profiles,
    similarity: NDArray[np.float32],
    rows: NDArray[np.int64],
    settings: MorphologySettings,
) -> Profiles:
    """Profiles are NaN where unknown. `rows` are the languages' places in `similarity`, or -1."""
    weighted = (paradigms, 1), (text, settings.text), (syntax, settings.syntax)
    own = np.hstack([weight * balanced(standardized(view)) for view, weight in weighted])
    listed = rows >= 0
    to_all = similarity[rows].astype(np.float64) ** 2 * listed[:, None]
    shares = to_all[:, rows] * listed
    shares /= shares.sum(axis=1, keepdims=True) + _OWN_WEIGHT / 2
    own += settings.borrowing * (shares @ own - shares.sum(axis=1, keepdims=True) * own)
    to_all[np.arange(len(rows)), rows] = to_all.max(axis=1)
    to_all /= np.linalg.norm(to_all, axis=1, keepdims=True).clip(1e-12)
    lexicon = factors(to_all @ to_all.T, _LEXICAL_DIMENSIONS, spread=0.5)
    lexicon = balanced(lexicon)
    clues = np.hstack([balanced(standardized(view)) for view in (paradigms, text)] + [lexicon])
    views = (
        own,
        settings.inflections * balanced(completed(inflections, clues)),
        settings.lexicon * lexicon,
        settings.sounds * balanced(np.nan_to_num(sounds)),
    )
    return kernel_factors(np.hstack(views))


def _change(lemma: str, form: str) -> tuple[float, ...]:
    periphrastic = len(form.split()) > len(lemma.split())
    if " " not in lemma:  # Of an auxiliary and its verb, compare the verb.
        form = max(form.split(), key=lambda word: len(set(pairwise(word)) & set(pairwise(lemma))))
    inner = not form.startswith(lemma[:-3])
    ends_alike = form.endswith(lemma[-2:])
    return lemma[0] != form[0], not ends_alike, len(form) - len(lemma), inner, periphrastic
