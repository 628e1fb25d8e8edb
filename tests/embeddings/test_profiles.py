import csv
import random

import numpy as np
import pandas as pd
import pytest

from typoscope import export, run
from typoscope.datasets.artificial import LANGUAGES, write_artificial_treebanks
from typoscope.embeddings.profiles.factors import factors
from typoscope.embeddings.profiles.morphology import paradigm_profile
from typoscope.embeddings.profiles.sounds import lexical_similarity, split_sounds
from typoscope.formats.vectors.files import read_vectors

CODES = LANGUAGES[:8]
AREAS = ("phonology", "morphology", "word-order")
SMALL = "{kind: labeller, languages: 64, tag_units: 8, word_units: 8, variants: {words: 200}}"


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


def write_table(file, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", newline="") as stream:
        csv.writer(stream, delimiter="," if file.suffix == ".csv" else "\t").writerows(rows)


def write_sources(folder):
    draw = random.Random(0)

    def word():
        return "".join(
            draw.choice("ptkmsl") + draw.choice("aiu") for _ in range(draw.randint(1, 3))
        )

    write_artificial_treebanks(folder / "ud-2", names=CODES, sentences=30)
    write_table(folder / "asjp/languages.csv", [("ID", "ISO639P3code"), *((c, c) for c in CODES)])
    forms = [(code, concept, word()) for code in CODES for concept in range(20)]
    write_table(folder / "asjp/forms.csv", [("Language_ID", "Parameter_ID", "Form"), *forms])
    for code in CODES:
        rows = [(word(), word(), draw.choice(["N;GEN", "V;PST", "N;ACC"])) for _ in range(9)]
        for name in (
            "all/task1/{}-train-high",
            "all/task1/{}-dev",
            "answers/task1/{}-uncovered-test",
        ):
            write_table(folder / "sigmorphon2017" / name.format(code), rows)
        write_table(folder / f"udhr/{code}.txt", [[word() for _ in range(30)]])
    write_table(folder / "vectors/other.vec", [(code, draw.random()) for code in CODES])


def write_wals(folder, seed):
    draw, areas = random.Random(seed), ["Phonology", "Morphology", "Word Order"]
    languages = [(c, c, f"f{(n + seed) % 4}", f"m{n % 2}") for n, c in enumerate(CODES)]
    tables = {
        "languages": [("ID", "ISO639P3code", "Family", "Macroarea"), *languages],
        "areas": [("ID", "Name"), *enumerate(areas)],
        "chapters": [("ID", "Area_ID"), *((n, n) for n in range(3))],
        "parameters": [("ID", "Chapter_ID"), *((f"{n}A", n) for n in range(3))],
        "values": [("Language_ID", "Parameter_ID", "Value")]
        + [(code, f"{n}A", draw.randint(1, 2)) for code in CODES for n in range(3)],
    }
    for name, rows in tables.items():
        write_table(folder / f"wals/{name}.csv", rows)


@pytest.fixture(scope="module")
def launch(cluster, tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiles")
    write_sources(folder)
    settings = [f"areas.word_order={{folds: 2, model: {SMALL}}}", "seeds=1"]

    def launched(name, wals_seed=0):
        write_wals(folder, wals_seed)
        places = {"workspace": folder, "data": folder, "out": folder / name}
        return run("embeddings-best", overrides=settings, **places)

    return folder, launched, launched("first")


def test_the_job_writes_probes_and_records_three_sets_of_vectors(launch):
    folder, _, results = launch
    for area in AREAS:
        written = read_vectors(folder / f"first/{area}.vec")
        assert written.languages == CODES
        np.testing.assert_array_equal(export(area, workspace=folder).values, written.values)
        assert -1 <= results.metrics[f"{area}/gain/logistic/family"] <= 1
    assert {row["vectors"] for row in results.document["comparison"]} == {"ours", "other"}
    assert "not estimable" in (folder / "first/report.html").read_text()


def test_other_wals_values_and_families_change_no_vector(launch):
    folder, launched, results = launch
    assert launched("second", wals_seed=1).metrics != results.metrics
    for name in (f"{area}.vec" for area in AREAS):
        assert (folder / "second" / name).read_text() == (folder / "first" / name).read_text()


def test_a_languages_own_trees_do_not_reach_its_word_order_vector(launch):
    folder, launched, _ = launch
    file = next((folder / "ud-2").glob(f"{CODES[0]}*"))
    file.write_text(file.read_text().replace("\tobj\t", "\tnsubj\t"))
    launched("third")
    before, after = (
        pd.read_csv(folder / name / "word-order.vec", sep=" ", skiprows=1, header=None, index_col=0)
        for name in ("first", "third")
    )
    assert before.loc[CODES[0]].equals(after.loc[CODES[0]])
    assert not before.equals(after)
