"""The order in which a language puts the words of an English tree."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from typoscope.core.corpus import NO_HEAD
from typoscope.embeddings.parallel.aligned import UNLINKED, AlignedText
from typoscope.embeddings.parallel.english import English, Strings
from typoscope.text.analysis import Feature
from typoscope.text.runs import Indices

_SIDES = np.array(["before", "after"])
_SIBLINGS = frozenset({"amod", "aux", "DEM", "NEG", "nmod", "nsubj", "nummod", "obj", "obl"})
_REACH = 6  # At this gap, two linked words are as likely to be unrelated as to form the pair.


def order_answers(text: AlignedText) -> pd.DataFrame:
    """Whether the first word of each pair comes before or after the second, once translated.

    `obj(NOUN,VERB)` asks about an object and its verb, and `nsubj~obj` about two siblings.
    """
    first, second, questions = _pairs(text.english)
    linked = (text.partners[first] != UNLINKED) & (text.partners[second] != UNLINKED)
    linked &= text.partners[first] != text.partners[second]
    first, second, questions = first[linked], second[linked], questions[linked]
    gaps = text.partners[first] - text.partners[second]
    trust = text.probabilities[first] * text.probabilities[second]
    trust /= 1 + ((abs(gaps) - 1) / _REACH) ** 4
    answers = text.answers(first, questions, _SIDES[1 * (gaps > 0)], trust)
    # A set phrase shows its order once, however often it recurs.
    phrases = answers.assign(first=text.english.lemmas[first], second=text.english.lemmas[second])
    phrases = phrases.sort_values("priority", ascending=False, kind="stable")
    return answers.loc[phrases.drop_duplicates(["question", "first", "second"]).index]


@lru_cache(maxsize=1)
def _pairs(english: English) -> tuple[Indices, Indices, Strings]:
    classes, relations = _word_classes(english).tolist(), english.relations.tolist()
    pairs, siblings = [], defaultdict(list)
    for word, head in enumerate(english.analysis.trees.heads.tolist()):
        if head != NO_HEAD and classes[word] != "PUNCT":
            pairs.append((word, head, f"{relations[word]}({classes[word]},{classes[head]})"))
            is_special = classes[word] in _SIBLINGS and relations[word] in ("det", "advmod")
            if (role := classes[word] if is_special else relations[word]) in _SIBLINGS:
                siblings[head].append((role, word))
    for dependents in siblings.values():
        for (role, word), (other_role, other) in combinations(sorted(dependents), 2):
            if role != other_role:
                pairs.append((word, other, f"{role}~{other_role}"))
    first, second = (np.array([pair[place] for pair in pairs], np.int64) for place in (0, 1))
    return first, second, np.array([question for _, _, question in pairs], np.str_)


def _word_classes(english: English) -> Strings:
    """Universal tags, with those words set apart that many languages place otherwise."""
    special = {
        "NEG": english.analysis.has(Feature.NEGATIVE) & english.related("advmod"),
        "DEM": english.analysis.has(Feature.DEMONSTRATIVE),
        "ART": english.spelt("the a an"),
        "NOUN": (english.tags == "PROPN") | english.spelt("everyone everybody"),
    }
    return np.select(list(special.values()), list(special), english.tags)
