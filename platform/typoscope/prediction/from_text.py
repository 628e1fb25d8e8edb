"""A prediction from untagged text, whichever kind of evidence it has."""

import logging
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from typoscope.directionality.models.labeller.model import Labeller
from typoscope.directionality.models.labeller.output import LabellerOutput
from typoscope.directionality.release import KnownLanguage
from typoscope.directionality.word_order import VALUES
from typoscope.prediction.quoting import Example, quote, sighted
from typoscope.prediction.results import Neighbour, PredictedFeature, PredictedRelation, Prediction
from typoscope.prediction.tallies import TextEvidence, read_evidence
from typoscope.prediction.text_model import TextModel
from typoscope.text.evidence import RELATIONS, Evidence

logger = logging.getLogger(__name__)


def from_text(
    model: TextModel,
    labeller: Labeller,
    name: str,
    kind: TextEvidence,
    evidence: Evidence,
    *,
    nearest: int = 5,
) -> Prediction:
    stacker = model.stacker(kind)
    tally, output = read_evidence(kind, evidence, labeller, model.raw)
    if not tally.ordered:
        logger.warning(
            "%s shows no word order: it cannot be told from the same words shuffled. Give more "
            "text, and check that the words stand in their own order.",
            name,
        )
    columns = stacker.relations(tally)
    cells = [columns[key].tolist() for key in ("predicted", "low", "high", "attested")]
    relations = {
        RELATIONS[row]: PredictedRelation(*(column[row] for column in cells))
        for row in np.lexsort((-columns["expected"], ~columns["attested"]))
        if RELATIONS[row] != "root"
    }
    orders, features = {}, {}
    for feature, (value, counts, probabilities, priors) in stacker.labels(tally).items():
        if not (examples := _examples(evidence, output, feature, value)):
            continue  # Its count is a sum of faint chances, none of which is worth quoting.
        rounded, orders[feature] = {order: round(n, 1) for order, n in counts.items()}, value
        features[feature] = PredictedFeature(
            rounded, probabilities[value], probabilities, priors, examples
        )
    known = labeller.release.known if labeller.release and tally.ordered else ()
    neighbours = sorted((_neighbour(k, columns) for k in known), key=lambda near: near.distance)
    size = len(evidence.sentences), evidence.words
    return Prediction(name, *size, relations, orders, neighbours[:nearest], features, evidence=kind)


def _examples(
    evidence: Evidence, output: LabellerOutput | None, feature: str, label: str
) -> list[Example]:
    """The evidence's own, which name both words. If it has none of the label, the labeller's."""
    texts, seen = (evidence.sentences.__getitem__, evidence.translations), evidence.examples
    own = quote(seen[feature], label, *texts) if feature in seen else []
    tags, places = evidence.tags, evidence.places
    shown = own and (own[0].value == label or label not in VALUES.get(feature, ()))
    if shown or feature not in VALUES or output is None or tags is None or places is None:
        return own
    found = sighted(output, feature, tags, lambda at, word: places[tags.starts[at] + word])
    return quote(found, label, *texts) or own


def _neighbour(known: KnownLanguage, columns: Mapping[str, NDArray[Any]]) -> Neighbour:
    """Untagged text does not show how frequent relations are, so only their sides can differ."""
    right = dict(zip(RELATIONS, columns["predicted"].tolist(), strict=True))
    arcs = {
        relation: (sum(sides) * (1 - right[relation]), sum(sides) * right[relation])
        for relation, sides in known.arcs.items()
        if relation in right
    }
    return Neighbour(known.language, known.treebank, known.family, known.distance(arcs))
