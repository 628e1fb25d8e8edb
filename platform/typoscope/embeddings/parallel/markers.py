"""How a language marks what English marks: by a suffix, a prefix, a word, or not at all."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy.special import rel_entr

from typoscope.embeddings.parallel.aligned import UNLINKED, AlignedText
from typoscope.embeddings.parallel.english import English, Mask, Strings
from typoscope.text.analysis import Feature
from typoscope.text.runs import Floats, Indices, interned, numbered, sums

_NONE = 0  # among the numbers of candidates
_LENGTHS, _DISTANCES = (1, 2, 3, 4), (1, 2)  # of an affix in letters, and to a marker in words
_KINDS = np.repeat(
    ["suffix", "prefix", "word-after", "word-before"], [len(_LENGTHS)] * 2 + [len(_DISTANCES)] * 2
)
_LEAST_STEM = 2
_LEAST_HOSTS = 3.0
_LEAST_MARKED = 2.5
_LEAST_RATIO = 1.5
_LEAST_SCORE = 4.5  # a log-likelihood ratio
_RECURRENCE = 0.75  # A lemma's forms begin alike whatever marks them, so its repeats count little.
_CONTENT = ("NOUN", "PROPN", "VERB", "ADJ", "NUM")


def find_markers(text: AlignedText, spellings: list[str]) -> Iterator[tuple[str, Indices, Strings]]:
    """For each category, such as `NOUN,plural`: its English words, and what marks each.

    A marker is an edge of the translation, or a word beside it, that is much more frequent among
    the words with the category than among those without.
    """
    for tag, categories in _categories(text.english).items():
        hosts = np.flatnonzero((text.english.tags == tag) & (text.partners != UNLINKED))
        if not len(hosts):
            continue
        candidates = _candidates(text, spellings, text.partners[hosts])
        for name, everywhere in categories.items():
            marked = everywhere[hosts]
            lemmas = 2 * text.english.lemmas[hosts] + marked
            weights = sums(lemmas, np.ones(len(lemmas)))[lemmas] ** -_RECURRENCE
            if min(weights[marked].sum(), weights[~marked].sum()) >= _LEAST_HOSTS:
                scores = _association(candidates, weights, marked)[candidates[marked]]
                kinds = np.where(scores.max(1) > _LEAST_SCORE, _KINDS[scores.argmax(1)], "unmarked")
                yield f"{tag},{name}", hosts[marked], kinds


@lru_cache(maxsize=1)
def _categories(english: English) -> dict[str, dict[str, Mask]]:
    """By tag, the words that have each grammatical category in the English."""
    has, heading = english.analysis.has, english.heading
    related, spelt, pronoun = english.related, english.spelt, english.tags == "PRON"
    subject, plural = related("nsubj", "nsubj:pass"), has(Feature.PLURAL)
    adpositions = {
        "of": "of 's", "in": "in at on", "to": "to for into", "from": "from", "with": "with by",
    }  # fmt: skip
    nouns = {
        "plural": plural,
        "definite": heading(spelt("the")),
        "indefinite": heading(spelt("a an") & related("det")),
        "demonstrative": heading(has(Feature.DEMONSTRATIVE) & related("det")),
        "pronoun-possessor": heading(related("nmod:poss") & pronoun),
        "noun-possessor": heading(related("nmod", "nmod:poss") & ~pronoun),
        "subject": related("nsubj"),
        "object": related("obj"),
        "numeral": heading(related("nummod")),
        "conjunction": heading(related("cc")),
        "adjective": heading(related("amod")),
    } | {name: heading(related("case") & spelt(forms)) for name, forms in adpositions.items()}
    verbs = {
        "negative": heading(
            has(Feature.NEGATIVE) | spelt("never") | subject & heading(spelt("no"))
        ),
        "past": has(Feature.PAST) & has(Feature.FINITE),
        "modal": heading(related("aux") & spelt("will shall can may must should would")),
        "plural-subject": heading(subject & (plural | spelt("they"))),
        "participant-subject": heading(subject & spelt("i we you")),
        "infinitive": heading(related("mark") & spelt("to")),
        "passive": heading(related("aux:pass")),
        "pronoun-object": heading(related("obj") & pronoun),
        "relative": related("acl:relcl", "acl"),
        "transitive": heading(related("obj")),
    }
    adjectives = {
        "attributive": related("amod"),
        "plural-head": related("amod") & plural[english.analysis.trees.heads],
    }
    return {"NOUN": nouns, "VERB": verbs, "ADJ": adjectives}


def _candidates(text: AlignedText, spellings: list[str], hosts: Indices) -> Indices:
    """[hosts, _KINDS] A number for each affix or function word that might mark these words."""
    words, columns = text.words, []
    types, which = np.unique(words.types[hosts], return_inverse=True)
    forms = [spellings[number] for number in types]
    for is_suffix in (True, False):
        for length in _LENGTHS:
            edge = slice(-length, None) if is_suffix else slice(length)
            edges = [form[edge] * (len(form) >= length + _LEAST_STEM) for form in forms]
            columns.append(interned(["", *edges])[1][1:][which])
    could_mark = ~words.punctuation
    could_mark[text.partners[np.isin(text.english.tags, _CONTENT) & (text.partners >= 0)]] = False
    for side in (1, -1):
        for distance in _DISTANCES:
            beside = (hosts + side * distance).clip(0, len(words) - 1)
            usable = could_mark[beside] & (words.sentences[beside] == words.sentences[hosts])
            columns.append((words.types[beside] + 1) * usable)
    numbers = np.stack(columns, axis=1)
    kinds = numbered(_KINDS) * (len(_LENGTHS) + 1) + np.r_[_LENGTHS, _LENGTHS, [0] * 4]
    keys = np.where(numbers == _NONE, _NONE, numbers * (kinds.max() + 1) + kinds)
    return numbered(np.append(_NONE, keys))[1:].reshape(keys.shape)


def _association(candidates: Indices, weights: Floats, marked: Mask) -> Floats:
    """[candidates] The log-likelihood ratio by which each goes with the marked hosts, or 0."""
    count, width = int(candidates.max()) + 1, candidates.shape[1]
    totals = np.array([[weights[part].sum()] for part in (marked, ~marked)])
    seen = np.array(
        [sums(candidates[p].ravel(), weights[p].repeat(width), count) for p in (marked, ~marked)]
    )
    rates = (seen / totals).clip(max=1)
    overall = ((rates * totals).sum(axis=0) / totals.sum()).clip(1e-9, 1 - 1e-9)
    scores = (totals * (rel_entr(rates, overall) + rel_entr(1 - rates, 1 - overall))).sum(axis=0)
    scores[_NONE] = 0
    return np.asarray(scores * (rates[0] > _LEAST_RATIO * rates[1]) * (seen[0] >= _LEAST_MARKED))
