"""Summaries, fitting and validation, on the shipped library and results that are made up."""

import math
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import ndcg_score

from typoscope.core.corpus import Corpus
from typoscope.core.tags import TAGS
from typoscope.datasets.transfer_tables import TransferTable
from typoscope.transfer.ranking.job.metrics import ndcg, regret
from typoscope.transfer.ranking.job.schema import TableSettings
from typoscope.transfer.ranking.job.study import Study
from typoscope.transfer.ranking.job.summarising import Summarised
from typoscope.transfer.ranking.job.validation import held_out_choices
from typoscope.transfer.ranking.model import TransferModel, open_transfer_model
from typoscope.transfer.ranking.ranker import Comparison
from typoscope.transfer.ranking.spelling import Spelling
from typoscope.transfer.ranking.summaries import tag_trigrams

ROOT = Path(__file__).parents[2]
KEYS = "afr ara ces dan deu fin fra gle hin ind jpn kaz kor nld por ron rus spa swe tur".split()  # noqa: SIM905
VIEWS = frozenset({"language", "spelling", "tags"})
WEIGHTS = np.array([30, 0, 2, 0, 20, 8, 0])


@pytest.fixture(scope="module")
def model():
    return open_transfer_model(None, None)


@pytest.fixture(scope="module")
def known(model):
    summaries = {key: model.library.of_language(key) for key in KEYS}
    tagged, texts = ({key: own[n] for key, own in summaries.items()} for n in (0, 1))
    given = {"tags": tagged, "code": texts, "raw": texts}
    return Summarised(model.library, given, {}, frozenset())


@pytest.fixture(scope="module")
def accuracies(known):
    """Each target has a level, each source an effect, and the similarities count by WEIGHTS."""
    random, summaries = np.random.default_rng(0), list(known.given["tags"].values())
    points = Comparison.of(summaries, summaries, known.library).similarities @ WEIGHTS
    points += random.normal(20, 10, (len(KEYS), 1)) + random.normal(0, 2, len(KEYS))
    return {(t, s): points[i, j] for i, t in enumerate(KEYS) for j, s in enumerate(KEYS) if i != j}


def study(known, accuracies, **settings):
    return Study(TransferTable(accuracies, {}), TableSettings(**settings), known)


def numbers(ranker):
    return [
        ranker.weights.tolist(),
        ranker.slopes.tolist(),
        np.array([*ranker.records.values()]).tolist(),
    ]


def test_sketches_estimate_the_bhattacharyya_coefficient():
    texts = [(ROOT / name).read_text() for name in ("LICENSE", "examples/translation/english.txt")]
    texts.append(texts[0][::-1])

    def roots(text):
        spaced = " ".join(
            ["", *"".join(c if c.isalpha() else " " for c in text.lower()).split(), ""]
        )
        counts = Counter(spaced[n - 1 : n + 2] for n, c in enumerate(spaced) if c != " ")
        repeated = sum(count for count in counts.values() if count > 1)
        return {trigram: math.sqrt(count / repeated) for trigram, count in counts.items()}

    for other in texts[1:]:
        first, second = roots(texts[0]), roots(other)
        exact = sum(root * second.get(trigram, 0) for trigram, root in first.items())
        assert Spelling.of(texts[0]).sketch @ Spelling.of(other).sketch == pytest.approx(
            exact, abs=0.06
        )


def test_spelling_ignores_case_composition_and_digits():
    plain, typed = Spelling.of("café да " * 50), Spelling.of("CAFE\u0301, 12 Да!\n" * 50)
    assert np.array_equal(plain.sketch, typed.sketch)
    assert plain.latin == pytest.approx(4 / 6)
    assert Spelling.of("_ 12 " * 500) is None


def test_tag_trigrams_are_counted_with_boundaries():
    found = tag_trigrams(Corpus.from_tags([["DET", "NOUN"], ["DET", "NOUN"], ["VERB"]]))
    cube, (det, noun) = found.reshape(18, 18, 18), map(TAGS.index, ("DET", "NOUN"))
    assert (cube[17, det, noun], cube[noun, 17, det], cube.sum()) == pytest.approx(
        (2 / 7, 1 / 7, 1)
    )


@pytest.mark.parametrize("seed", range(5))
def test_ndcg_is_scikit_learns_on_langranks_gains(seed):
    random = np.random.default_rng(seed)
    accuracies = random.permutation(15).astype(float)
    scores = accuracies + random.normal(0, 4, 15)
    gains = 2 ** np.maximum(accuracies - 4, 0) - 1
    assert ndcg(scores, accuracies) == pytest.approx(ndcg_score([gains], [scores], k=3))
    assert regret(scores, accuracies) == 14 - accuracies[scores.argmax()]


def test_planted_weights_and_effects_are_found(known, accuracies):
    planted = study(known, accuracies, temperature=[30], locality=[0])
    ranker = planted.fit(planted.without("por"), "tags", VIEWS)
    comparison = Comparison.of([known.given["tags"]["por"]], planted.candidates, known.library)
    errors = ranker.scores(comparison) - planted.accuracies[KEYS.index("por")]
    assert np.nanstd(errors) < 0.05 * np.nanstd(planted.accuracies[KEYS.index("por")])
    assert (ranker.weights >= 0).all()


@pytest.mark.parametrize(
    ("held_out", "hidden"), [("language", {"tur"}), ("family", {"tur", "kaz"})]
)
def test_nothing_of_a_held_out_target_reaches_its_ranker(known, accuracies, held_out, hidden):
    def fitted(changed):
        table = {pair: 90 - n if changed(*pair) else n for pair, n in accuracies.items()}
        some = study(known, table, held_out=held_out, standardise=[False, True])
        return numbers(some.fit(some.without("tur"), "tags", VIEWS))

    before = fitted(lambda *_: False)
    assert fitted(lambda target, source: target in hidden or source == "tur") == before
    assert fitted(lambda target, _: target == "fin") != before


def test_nothing_is_learnt_from_an_unlicensed_treebank(known, accuracies):
    def fitted(summary, unlicensed):
        given = {**known.given, "tags": {**known.given["tags"], "fin": summary}}
        some = study(replace(known, given=given, unlicensed=unlicensed), accuracies)
        return numbers(some.fit(some.accuracies, "tags", VIEWS))

    real = known.given["tags"]["fin"]
    mirrored = replace(real, right=1 - real.right)
    assert fitted(real, {real.name}) == fitted(mirrored, {real.name})
    assert fitted(real, set()) != fitted(mirrored, set())


def test_a_text_that_is_taken_for_a_source_loses_that_source(known, accuracies):
    spanish = replace(known.given["raw"]["spa"], name="a text")
    mistaken = replace(known, given={**known.given, "raw": {**known.given["raw"], "por": spanish}})
    choices = held_out_choices(study(mistaken, accuracies), "por").set_index(["use", "system"])
    assert choices.loc[("plain text", "rank"), "taken for"] == "spa"
    assert choices.loc[("plain text", "rank"), "chosen"] != "spa"
    assert choices.loc[("plain text, no language", "rank"), "chosen"] == "spa"


def test_a_saved_model_gives_the_same_scores(model, tmp_path):
    def scores(some):
        target, sources = some.library.of_language("fao")[0], some.library.candidates()
        ranker = some.ranker("tagging", target.evidence, target.views)
        return ranker.scores(Comparison.of([target], sources, some.library))

    model.save(tmp_path)
    assert scores(TransferModel.load(tmp_path)) == pytest.approx(scores(model), abs=1e-3)
