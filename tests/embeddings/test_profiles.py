import json

import numpy as np
import pandas as pd
import pytest

from language_world import CODES, write_labels, write_texts
from typoscope import export, run
from typoscope.embeddings.profiles.factors import factors
from typoscope.embeddings.profiles.morphology import paradigm_profile
from typoscope.embeddings.profiles.sounds import lexical_similarity, split_sounds
from typoscope.formats.vectors.files import read_vectors

AREAS = ("phonology", "morphology", "word-order")
SMALL = "{kind: labeller, languages: 64, tag_units: 8, word_units: 8, variants: {words: 200}}"
SHORT = "{iterations: 2, batch_size: 64, learning_rate: 0.05}"
METHODS = {
    "from-text": [
        "from_text.morphology.task={kind: marking, corpora: [sib-200]}",
        "from_text.word_order.task={kind: reordering, corpora: [sib-200]}",
        *(f"from_text.{area}.model.training={SHORT}" for area in ("morphology", "word_order")),
    ],
    "supervised": [f"areas.word_order={{folds: 2, model: {SMALL}}}"],
}


def test_asjp_modifiers_belong_to_their_sounds():
    assert split_sounds('kw~a*t"ndy$o') == ["kw", "a*", 't"', "ndy", "o"]


def test_factors_reconstruct_profiles_as_well_as_any_could():
    generator = np.random.default_rng(0)
    profiles = generator.normal(size=(30, 3)) @ generator.normal(size=(3, 12)) + 5
    vectors = np.column_stack([factors(profiles, 3), np.ones(30)])
    np.testing.assert_allclose(vectors @ np.linalg.lstsq(vectors, profiles)[0], profiles)


def test_words_are_alike_only_for_the_same_concept():
    hand, foot = ("1", "hant"), ("2", "fut")
    lists = [[hand, foot], [("1", "hond"), ("2", "vot")], [("2", "hant"), ("1", "fut")], [hand]]
    similarity = lexical_similarity(lists)
    assert similarity[0, 1] > similarity[0, 2] == 0


def test_a_paradigms_profile_tells_prefixes_from_suffixes():
    suffixing, prefixing = (
        np.array(paradigm_profile([("tala", form, "V;PST")])) for form in ("talami", "mitala")
    )
    assert np.isnan(suffixing[:4]).all()
    assert (suffixing - prefixing)[4:][(suffixing != prefixing)[4:]].tolist() == [-1, 1, -1]


def launched(folder, method, *, labels=0, edit=None, workers=0):
    """With data and a workspace of its own, so that nothing stored is used again."""
    write_texts(folder)
    write_labels(folder, labels)
    if edit:
        edit(folder)
    settings = [*METHODS[method], "seeds=1"]
    places = {"workspace": folder, "data": folder, "out": folder / "out"}
    return run("embeddings-best", overrides=settings, workers=workers, **places)


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return {method: launched(tmp_path_factory.mktemp(method), method) for method in METHODS}


@pytest.mark.parametrize("method", METHODS)
def test_the_job_writes_probes_and_records_three_sets_of_vectors(first, method):
    results = first[method]
    for area in AREAS:
        written = read_vectors(results.folder / f"{area}.vec")
        assert written.languages == CODES
        np.testing.assert_array_equal(
            export(area, workspace=results.workspace).values, written.values
        )
        assert -1 <= results.metrics[f"{area}/gain/logistic/family"] <= 1
    compared = {row["vectors"] for row in results.document["comparison"]}
    assert compared == {"ours", "other", "kinship_and_place", "oracle"}
    assert results.document["supervised"] == (method == "supervised")
    assert ("are supervised" in (results.folder / "report.html").read().decode()) == (
        method == "supervised"
    )


def test_tasks_leave_snapshots_and_their_vectors_predict_unseen_families(first):
    results = first["from-text"]
    start, end = (export("word-order", step=n, workspace=results.workspace) for n in (0, 2))
    assert (start.values != end.values).all()
    for area in AREAS[1:]:
        assert (
            results.metrics[f"{area}/task_accuracy"]
            > results.metrics[f"{area}/task_accuracy_shuffled"]
        )
    for database in ("", "grambank/"):
        assert results.metrics[f"word-order/{database}score/1nn/family"] == 1


def test_margins_are_differences_on_the_same_answers(first):
    gains = pd.DataFrame(json.loads((first["from-text"].folder / "results.json").read())["gains"])
    np.testing.assert_allclose(gains["gain"], gains["score"] - gains["rival_score"], atol=1e-9)
    trial = "area == 'word-order' and database == 'WALS' and protocol == 'family' and shared"
    sizes = gains.query(trial).groupby("half")["languages"].unique().map(np.ndarray.item)
    assert sizes["development split"] + sizes["test split"] == sizes["all"] == len(CODES) - 1


@pytest.mark.parametrize("method", METHODS)
def test_other_values_families_and_locations_change_no_vector(first, method, tmp_path):
    second = launched(tmp_path, method, labels=1)
    assert second.metrics != first[method].metrics
    for name in (f"{area}.vec" for area in AREAS):
        assert (second.folder / name).read() == (first[method].folder / name).read()


def test_a_languages_own_trees_do_not_reach_its_supervised_vector(first, tmp_path):
    def relabel(folder):
        file = next((folder / "ud-2").glob(f"{CODES[0]}*"))
        file.write_text(file.read_text().replace("\tobj\t", "\tnsubj\t"))

    before, after = (
        read_vectors(results.folder / "word-order.vec").to_frame()
        for results in (first["supervised"], launched(tmp_path, "supervised", edit=relabel))
    )
    assert before.loc[CODES[0]].equals(after.loc[CODES[0]])
    assert not before.equals(after)


@pytest.mark.ray
def test_ray_gives_the_same_vectors(first, tmp_path):
    results = launched(tmp_path, "from-text", workers=None)
    for name in (f"{area}.vec" for area in AREAS):
        ours, theirs = (read_vectors(r.folder / name).values for r in (results, first["from-text"]))
        np.testing.assert_allclose(ours, theirs, atol=0.02)
