"""A prediction from part-of-speech tags."""

import logging
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from typoscope.core.errors import listing
from typoscope.core.tags import universal_relation
from typoscope.directionality.gold import UNKNOWN
from typoscope.directionality.label_probabilities import label_from_tags
from typoscope.directionality.models.labeller.disagreement import Part, disagreeing_parts
from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.output import LabellerOutput
from typoscope.directionality.models.labeller.sample import Sample
from typoscope.directionality.models.predictor import Predictor
from typoscope.directionality.release import Release
from typoscope.directionality.settings import longest_read
from typoscope.directionality.sizes import MIN_SENTENCES, require_evidence
from typoscope.directionality.word_order import VALUES
from typoscope.formats.tagged.quotation import TaggedText
from typoscope.prediction.quoting import Example, quote, sighted
from typoscope.prediction.results import Neighbour, PredictedFeature, PredictedRelation, Prediction

logger = logging.getLogger(__name__)

_NOTABLE_SHARE = 0.2


def from_tags(
    model: Predictor, name: str, tagged: TaggedText, *, subtypes: bool = False, nearest: int = 5
) -> Prediction:
    text = tagged.corpus
    require_evidence(text, name, longest_read(model.settings))
    longest = longest_read(model.settings)
    if (skipped := text.lengths[text.lengths > longest].sum() / text.words) > _NOTABLE_SHARE:
        message = "%s: %.0f%% of the words are in sentences of over %d words, which are not read."
        logger.warning(message, name, 100 * skipped, longest)
    size = name, text.sentences, text.words
    if not isinstance(model, Labeller):
        shares = np.array(model.vocabulary.shares)
        return Prediction(*size, _bare(model, model.predict([text])[0], shares, subtypes))
    output = model.read_sample(sample := Sample.of(text))
    parts = disagreeing_parts(model, sample, output) if output.ordered else []
    _explain(name, sample, output, parts)
    # Of a mixture, only what holds in both parts is true of anything.
    labelled = {
        feature: _feature(model.release, output, feature, tagged)
        for feature, value in output.word_order.items()
        if all(part.word_order.get(feature) == value for part in parts)
    }
    orders = {feature: value for feature, (value, _) in labelled.items()}
    features = {feature: found for feature, (_, found) in labelled.items()}
    if model.release is None:
        relations, neighbours = _bare(model, output.right, output.counts, subtypes), []
    else:
        relations = _bounded(model.release, output)
        one_language = output.ordered and not parts
        neighbours = _nearest(model.release, output)[: max(nearest, 0)] if one_language else []
    return Prediction(*size, relations, orders, neighbours, features, parts)


def _explain(name: str, sample: Sample, output: LabellerOutput, parts: Sequence[Part]) -> None:
    if (different := sample.text.sentences) < MIN_SENTENCES:
        message = "%s shows no word order: that takes %d different sentences, and it has %d."
        logger.warning(message, name, MIN_SENTENCES, different)
    elif not output.ordered:
        logger.warning(
            "%s shows no word order: its tags cannot be told from the same tags shuffled. Give "
            "more text, and check that the words stand in their own order.",
            name,
        )
    elif parts:
        first, second = (part.word_order for part in parts)
        differing = [feature for feature in VALUES if first.get(feature) != second.get(feature)]
        descriptions = [
            f"{part.share:.0%} of its sentences (such as numbers {listing(part.examples)}) show "
            + (listing(filter(None, map(part.word_order.get, differing))) or "none of that")
            for part in parts
        ]
        logger.warning(
            "The parts of %s disagree: %s, but %s. It may hold two languages; give each as a "
            "corpus of its own. Only the labels on which the parts agree are given.",
            name,
            *descriptions,
        )


def _feature(
    release: Release | None, output: LabellerOutput, feature: str, tagged: TaggedText
) -> tuple[str, PredictedFeature]:
    """With its label. A model that has no probabilities goes by WALS's rule on the counts."""
    value, expected = output.word_order[feature], output.examples[feature]
    chances, priors = dict[str, float](), dict[str, float]()
    if release and release.labels:
        chances = release.labels.probabilities(feature, expected)
        priors = dict(zip(chances, release.labels.priors[feature], strict=True))
        value = label_from_tags(feature, expected, chances)
    counts = dict(zip(VALUES[feature], expected.round(1).tolist(), strict=True))
    examples = _examples(output, feature, value, tagged)
    return value, PredictedFeature(counts, chances.get(value), chances, priors, examples)


def _examples(
    output: LabellerOutput, feature: str, label: str, tagged: TaggedText
) -> list[Example]:
    texts = {}

    def place(sentence: int, word: int) -> tuple[int, int, int]:
        words = tagged.words(sentence)
        texts[sentence], start = " ".join(words), sum(map(len, words[:word])) + word
        return sentence, start, start + len(words[word])

    return quote(sighted(output, feature, tagged.corpus, place), label, texts.__getitem__)


def _nearest(release: Release, output: LabellerOutput) -> list[Neighbour]:
    neighbours = [
        Neighbour(known.language, known.treebank, known.family, known.distance(output.arcs))
        for known in release.known
    ]
    return sorted(neighbours, key=lambda neighbour: neighbour.distance)


def _bounded(release: Release, output: LabellerOutput) -> dict[str, PredictedRelation]:
    columns = (output.right, *release.calibration.bounds(output.evidence), output.attested)
    return {
        output.relations[row]: PredictedRelation(*(column[row].item() for column in columns))
        for row in np.lexsort((-output.counts, ~output.attested))
        if output.relations[row] != UNKNOWN
    }


def _bare(
    model: Predictor, right: NDArray[np.float64], weights: NDArray[np.float64], subtypes: bool
) -> dict[str, PredictedRelation]:
    """Subtypes fold into their relation."""
    members = defaultdict(list)
    for index, name in enumerate(model.relations):
        if name != UNKNOWN:
            members[name if subtypes else universal_relation(name)].append(index)
    return {
        name: PredictedRelation(float(np.average(right[rows], weights=weights[rows])))
        for name, rows in sorted(members.items(), key=lambda item: -weights[item[1]].sum())
    }
