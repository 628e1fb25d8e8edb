"""From English text to an analysis."""

import re
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.core.corpus import Treebank
from typoscope.core.softmax import softmax
from typoscope.text.analysis import Analysis, Feature
from typoscope.text.english.archaic import modern
from typoscope.text.english.inference import Inference, parse
from typoscope.text.english.model import EnglishModel, shipped_model
from typoscope.text.english.tokens import Tokens, tokenise
from typoscope.text.english.vocabulary import with_plain_marks

_SAMPLE_SEGMENTS, _SAMPLE_CHARACTERS = 300, 1000
_ENGLISH = 0.5  # of the letters


def analyse(segments: Sequence[str], model: EnglishModel | None = None) -> Analysis:
    """Split each segment (a verse, paragraph or fragment) into sentences, then tag and parse."""
    return analyse_tokens(tokenise(segments), list(segments), model or shipped_model())


def analyse_tokens(tokens: Tokens, texts: list[str], model: EnglishModel) -> Analysis:
    segments = np.repeat(tokens.segments, np.diff(tokens.starts))
    forms, types = _modernised(tokens, segments, model)
    parses = parse(model, forms, types, tokens.starts)
    # Each pair of a form and a class is lemmatised once.
    pairs, which = np.unique(types * len(model.classes) + parses.classes, return_inverse=True)
    lemmas = [
        model.lemmatiser.lemma(kind, forms[form].lower())
        for form, kind in (divmod(pair, len(model.classes)) for pair in pairs.tolist())
    ]
    hashes = np.array([zlib.crc32(lemma.casefold().encode(errors="replace")) for lemma in lemmas])
    tags, features = np.ascontiguousarray(model.classes[parses.classes].T)
    is_case = (np.array(model.relations) == "case")[parses.relations]
    trees = Treebank(
        tags,
        tokens.starts,
        parses.heads,
        parses.relations,
        model.relations,
        (hashes[which] * is_case).astype(np.uint32),
        features & int(Feature.DEMONSTRATIVE) != 0,
    )
    places = zip(segments.tolist(), *tokens.spans.T.tolist(), strict=True)
    return Analysis(
        trees,
        tokens.segments,
        [texts[segment][start:end] for segment, start, end in places],
        list(map(lemmas.__getitem__, which.tolist())),
        tokens.spans,
        features,
        texts,
        parses.confidence,
    )


def tag_probabilities(
    words: Sequence[str], model: EnglishModel | None = None
) -> NDArray[np.float32]:
    """[words, TAGS] For words out of context, such as glosses. An unknown one goes by spelling."""
    model = model or shipped_model()
    forms = (modern(with_plain_marks(word), model.vocabulary) for word in words)
    network = Inference(model.weights)
    return softmax(network.linear("lexical_tags", network.embed(model.vocabulary.encode(forms))))


def english_share(segments: Sequence[str]) -> float:
    """The share of letters that are in known English words, in an even sample of the text."""
    written = [segment for segment in segments if segment.strip()]
    sample = written[:: len(written) // _SAMPLE_SEGMENTS + 1]
    text = " ".join(segment[:_SAMPLE_CHARACTERS] for segment in sample)
    words, known = re.findall(r"[^\W\d_]+", text.lower()), shipped_model().vocabulary
    english = sum(len(word) for word in words if modern(word, known) in known)
    return english / max(sum(map(len, words)), 1)


def is_english(segments: Sequence[str]) -> bool:
    """A creole that is spelt like English may pass."""
    return english_share(segments) >= _ENGLISH


def _modernised(
    tokens: Tokens, segments: NDArray[np.int32], model: EnglishModel
) -> tuple[list[str], NDArray[np.int64]]:
    """The forms to analyse, and each word's index among them."""
    thou = np.array([form.lower() == "thou" for form in tokens.forms], bool)[tokens.types]
    with_thou = np.isin(segments, segments[thou])
    keys, types = np.unique(2 * tokens.types + with_thou, return_inverse=True)
    forms = [
        modern(tokens.forms[key // 2], model.vocabulary, with_thou=key % 2 == 1)
        for key in keys.tolist()
    ]
    return forms, types
