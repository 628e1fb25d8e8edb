"""An object gives the result of the file that holds the same data, and meets the same checks."""

import io
from dataclasses import asdict, replace
from pathlib import Path

import conllu
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.neighbors import KNeighborsClassifier
from typer.testing import CliRunner

import typoscope
from typoscope import LanguageVectors, TyposcopeError, impute, measure, probe, synthesize
from typoscope.cli import app

CODES = [
    "deu", "fra", "fin", "hun", "tur", "kaz", "heb", "amh", "tam", "tel", "ind", "tgl", "swh",
    "zul", "eus", "kat",
]  # fmt: skip
MATRIX = np.random.default_rng(0).normal(size=(len(CODES), 4)).astype(np.float32)
TABLE = pd.DataFrame(
    {
        "language": CODES,
        "family": [f"family {n // 2}" for n in range(len(CODES))],
        "macroarea": "Eurasia",
        "tone": np.where(MATRIX[:, 0] > 0, "yes", "no"),
        "cases": [None, *(1 + n % 3 for n in range(1, len(CODES)))],
    }
)


def probed(vectors, features=TABLE, **options):
    result = probe(vectors, features=features, protocol="family", seeds=1, **options)
    return asdict(result) | {"vectors": None}


def printed(*arguments):
    output = CliRunner().invoke(app, [*map(str, arguments), "--csv"]).stdout
    return pd.read_csv(io.StringIO(output))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    (folder / "a.vec").write_text(LanguageVectors(tuple(CODES), MATRIX).to_word2vec())
    TABLE.to_csv(folder / "a.csv", index=False)
    return folder / "a.vec", folder / "a.csv"


@pytest.fixture(scope="module")
def from_files(files):
    expected = probed(*files)
    assert [row["languages"] for row in expected["features"]] == [16, 15]
    return expected


VECTORS = {
    "exported": LanguageVectors(tuple(CODES), MATRIX),
    "its frame": LanguageVectors(tuple(CODES), MATRIX).to_frame(),
    "indexed frame": pd.DataFrame(MATRIX, CODES),
    "a column a language": pd.DataFrame(MATRIX.T, list("wxyz"), CODES),
    "arrays in a column": pd.DataFrame({"iso": CODES, "embedding": list(MATRIX)}),
    "Arrow": pa.table({"language": CODES, "vector": MATRIX.tolist()}),
    "dict": dict(zip(CODES, MATRIX, strict=True)),
    "dict of a matrix": {"languages": CODES, "vectors": MATRIX},
    "series": pd.Series(list(MATRIX), CODES),
    "pairs": list(zip(CODES, MATRIX, strict=True)),
}
FEATURES = {
    "frame": TABLE,
    "indexed frame": TABLE.set_index("language").rename_axis(None),
    "long frame": TABLE.melt(["language", "family", "macroarea"], var_name="feature"),
    "dict": TABLE.set_index("language").to_dict("index"),
    "records": TABLE.to_dict("records"),
}


@pytest.mark.parametrize("kind", VECTORS)
def test_vectors(kind, files, from_files):
    assert probed(VECTORS[kind], files[1]) == from_files


@pytest.mark.parametrize("kind", FEATURES)
def test_features(kind, files, from_files):
    assert probed(files[0], FEATURES[kind]) == from_files


def test_the_classifier_is_an_estimator_or_a_class_in_a_file(files, from_files, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from sklearn.neighbors import KNeighborsClassifier\n"
        "class Nearest(KNeighborsClassifier):\n"
        "    def __init__(self): super().__init__(1)\n"
    )
    named = f"{tmp_path}/mine.py:Nearest"
    for classifier in (KNeighborsClassifier(1), named):
        result = probed(*files, classifier=classifier)
        assert result["features"] == from_files["features"]
        assert result["settings"]["classifier"] == str(classifier)
    options = "--features", files[1], "--protocol", "family", "--seeds", 1, "--classifier", named
    accuracies = [row["accuracy"] for row in from_files["features"]]
    assert list(printed("probe", files[0], *options)["accuracy"]) == pytest.approx(accuracies)


def test_the_rows_of_an_array_are_named(from_files):
    assert probed(MATRIX[::-1], languages=reversed(CODES)) == from_files


@pytest.mark.parametrize(
    ("vectors", "languages", "message"),
    [
        (MATRIX, None, "vectors 1: nothing names the rows' languages"),
        (MATRIX, CODES[1:], "vectors 1 has 16 rows, and `languages` has 15"),
        (VECTORS["dict"], CODES, "these vectors name their own"),
        ({**VECTORS["dict"], "eng": [1, 2]}, None, r"row 17: this vector has the shape \(2,\)"),
        ({**VECTORS["dict"], "eng": [np.nan] * 4}, None, "for eng, nan is a missing value"),
        (pd.DataFrame(MATRIX), None, "nothing names their languages"),
        ({}, None, "vectors 1"),
        (7, None, "expected a path, a data frame"),
    ],
)
def test_faulty_vectors_are_refused(vectors, languages, message):
    with pytest.raises(TyposcopeError, match=message):
        probed(vectors, languages=languages)


def test_a_measurement_is_the_vector_of_its_directionalities(artificial):
    measured = measure(artificial)
    results = [replace(measured[n % 6], corpus=f"ud/{code}.conllu") for n, code in enumerate(CODES)]
    del results[0].relations["det"]
    frame = typoscope.Results(results).to_frame()
    wide = frame.pivot(index="corpus", columns="relation", values="right").fillna(0.5)
    expected = probed(wide.rename(index=lambda name: name[3:6]))
    assert probed(results) == probed(dict(zip(CODES, results, strict=True))) == expected


def test_a_synthetic_treebank_is_measured_as_its_file_is(artificial, tmp_path):
    trees = {path.name.partition("-ud-")[0]: path for path in sorted(artificial.iterdir())}
    first, second, *_ = trees
    for code in (first, second):
        (tmp_path / f"{code}@V.orm").write_text("BI_nsubj_@ -3\n")
    name, options = f"{first}~{second}@V", {"orderings": tmp_path, "release_filter": False}
    synthetic = synthesize(name, treebanks=artificial, **options)
    (file := tmp_path / "a.conllu").write_text("".join(synthetic))
    results = measure(file, synthetic, synthetic.to_frame(), conllu.parse(file.read_text()))
    assert [result.corpus for result in results] == [str(file), name, "corpus 3", "corpus 4"]
    assert [replace(result, corpus=str(file)) for result in results] == [results[0]] * 4
    assert (len(synthetic), next(synthetic)) == (80, next(iter(synthetic)))
    pd.testing.assert_frame_equal(results[:1].to_frame(), printed("measure", file))
    for substrate in (trees[first], conllu.parse(trees[first].read_text())):
        assert list(synthesize(name, treebanks={first: substrate}, **options)) == list(synthetic)


def test_a_store_follows_the_objects_that_it_is_made_from(artificial, tmp_path):
    def stored(name, treebanks):
        summary = typoscope.featurize(treebanks=treebanks, out=tmp_path / name, workers=0)
        rows = pd.read_parquet(summary.store).drop(columns="fingerprint")
        return summary.computed, rows.sort_values("language").to_json(orient="records")

    text = min(artificial.iterdir()).read_text()
    for name in ("aa-ud-train.conllu", "aa~bb@V-gd-train.conllu"):
        (tmp_path / name).write_text(text)
    trees = {"aa": conllu.parse(text), "aa~bb@V": [text]}
    assert stored("objects", trees) == stored("files", tmp_path)
    assert stored("objects", trees)[0] == 0
    # A change of the same length, past the opening that a file is known by
    padded = "#" * 2**16 + "\n" + text
    stored("objects", trees | {"aa~bb@V": [padded]})
    assert stored("objects", trees | {"aa~bb@V": [padded.replace("NOUN", "PRON")]})[0] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"treebanks": []}, "treebanks cannot be a list"),
        ({"treebanks": {}}, "treebanks is empty"),
        ({"treebanks": {"aa": [["NOUN"]]}}, "aa has no trees"),
        ({"extras": ["tag_pairs"]}, "Choose from short, tag-pairs"),
        ({"synthetic": "some"}, "synthetic cannot be 'some'"),
    ],
)
def test_a_faulty_argument_makes_no_store(options, message, artificial, tmp_path):
    with pytest.raises(TyposcopeError, match=message):
        typoscope.featurize(**{"treebanks": artificial} | options, out=tmp_path / "a", workers=0)
    assert not (tmp_path / "a").exists()


def test_known_values(cut_down_data, tmp_path):
    (file := tmp_path / "known.csv").write_text("language,85A,13A\nfao,Postpositions,2\n")
    expected = impute("fao", known=file, data=cut_down_data)
    assert expected[0].attested["13A"].source == "user"
    values = {"85A": "Postpositions", "13A": 2}
    for known in (pd.read_csv(file), {"fao": values}, values, pd.Series(values), expected):
        assert impute("fao", known=known, data=cut_down_data) == expected
    frame = expected.to_frame().round(4)
    csv = printed("impute", "fao", "--known", file, "--data", cut_down_data)
    pd.testing.assert_frame_equal(frame.drop(columns="wals_code"), csv.drop(columns="wals_code"))
    with pytest.raises(TyposcopeError, match="known:2: 'loud' is no value of 13A"):
        impute("fao", known={"13A": "loud"}, data=cut_down_data)
    with pytest.raises(TyposcopeError, match="known: expected a path, a data frame"):
        impute("fao", known=["13A"], data=cut_down_data)


def test_a_corpus_may_be_its_tags_or_its_prediction(cut_down_data):
    file = Path(__file__).parents[2] / "examples/turkish.txt"
    expected, predicted = (
        impute("My language", corpus=file, data=cut_down_data),
        typoscope.predict(file),
    )
    assert expected[0].predicted["85A"].value == "Postpositions"
    with file.open() as lines:
        for corpus in (lines, predicted, predicted[0]):
            assert impute("My language", corpus=corpus, data=cut_down_data) == expected
    with pytest.raises(TyposcopeError, match="corpus holds several"):
        impute("My language", corpus=predicted * 2, data=cut_down_data)


def test_imputed_values_are_never_probed(cut_down_data):
    imputed = impute(*CODES, data=cut_down_data)
    result = probe(VECTORS["dict"], features=imputed, protocol="family", data=cut_down_data)
    frame = imputed.to_frame()
    attested = frame[frame["status"] == "attested"].groupby("feature").size()
    assert attested.min() < len(CODES)
    assert result.to_frame().set_index("feature")["languages"].to_dict() == attested.to_dict()
