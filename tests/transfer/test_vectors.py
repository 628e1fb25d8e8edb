"""`vectors` and `distances`, on the real data sets."""

import io
import json
import logging
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances
from typer.testing import CliRunner

import typoscope
from typoscope import TyposcopeError
from typoscope.cli import app
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.language_data import load_vectors
from typoscope.datasets.wals import read_wals
from typoscope.transfer import tables
from typoscope.transfer.languages import Finder, asked_for

UNKNOWN = ("std", "uam")  # Sentinel and Uamué, of which only the place is known
KEYS = ("deu", "nl", "Afrikaans", "hun", "fin", "jpn", "zho_Hans", "de", "ase", "bfi", *UNKNOWN)


@pytest.fixture(scope="module", autouse=True)
def finder(data_set):
    data_set("wals"), data_set("grambank")
    return Finder(Glottolog(data_set("glottolog")), None)


@pytest.fixture(scope="module")
def found():
    return typoscope.vectors(KEYS, kind="syntax+morphology+phonology+family+geography+text")


@pytest.fixture(scope="module")
def apart():
    return typoscope.distances(*KEYS)


@pytest.fixture
def notes(caplog, monkeypatch):
    logger = logging.getLogger("typoscope")
    monkeypatch.setattr(logger, "propagate", True)
    monkeypatch.setattr(logger, "handlers", [])
    caplog.set_level("INFO", "typoscope")
    return caplog


@pytest.mark.parametrize(
    ("key", "glottocode", "is_noted"),
    [
        *((key, "stan1295", False) for key in ("deu", "de", "ger", "de-AT", "STAN1295", " German")),
        *((key, "mand1415", True) for key in ("zh", "zho_Hans", "Chinese")),
        ("yue_Hant", "yuec1235", False),
        ("ku", "nort2641", True),
        ("Kurdish", "nort2641", True),
        ("no", "norw1258", False),
        ("nb", "norw1259", False),
        ("hrv", "croa1245", False),
        ("Cypriot Greek", "cypr1249", False),
        ("Bernese", "bern1242", True),
        ("iw", "hebr1245", False),
        ("nan", "minn1241", False),
        ("ASL", "asil1242", True),
    ],
)
def test_a_request_finds_its_lect_and_says_if_that_may_surprise(
    finder, notes, key, glottocode, is_noted
):
    assert finder.find_all([key])[key].glottocode == glottocode
    assert bool(notes.text) == is_noted


def test_one_error_names_every_unknown_request(finder):
    with pytest.raises(TyposcopeError, match=r"Did you mean German(.|\n)*'xx'(.|\n)*'Greek' may"):
        finder.find_all(["deu", "Germn", "xx", "Greek"])


@pytest.mark.parametrize(
    ("given", "everything", "message"),
    [
        ([], False, "name some languages"),
        (["deu"], True, "name some languages"),
        ([pd.Series(["deu", None])], False, "keep_default_na"),
        ([["deu"] * 10_001], False, "at most 10,000"),
    ],
)
def test_a_wrong_request_is_refused(finder, given, everything, message):
    with pytest.raises(TyposcopeError, match=message):
        asked_for(given, everything, finder)


@pytest.mark.parametrize("kind", ["syntax_knn", [], "syntax+", None])
def test_an_unknown_kind_lists_the_kinds(kind):
    with pytest.raises(TyposcopeError, match="syntax, morphology, phonology, family"):
        typoscope.vectors("deu", kind=kind)


def test_each_value_is_there_with_its_status(found):
    values, status = found.to_frame(), found.status_frame()
    assert tuple(values.index) == KEYS
    assert values.columns.is_unique
    assert np.isfinite(values).all(axis=None)
    assert values.loc["de"].equals(values.loc["deu"])
    assert (values.loc["jpn", "81A=SOV"], status.loc["jpn", "81A=SOV"]) == (1, "attested")
    assert (values.loc["jpn", "obj"] < 0.1, status.loc["jpn", "obj"]) == (True, "measured")
    assert status.loc["std", ["81A=SOV", "obj", "x"]].tolist() == [*["predicted"] * 2, "attested"]
    assert values.filter(regex="^81A=").loc["std"].sum() == pytest.approx(1)
    assert (status.loc["ase"].filter(regex="^(13A|81A|GB|obj)") == "inapplicable").all()
    assert (status.loc["ase"].filter(regex="^140A") == "attested").all()
    assert (values[status == "inapplicable"].fillna(0) == 0).all(axis=None)


def test_attested_values_are_those_of_wals(found, data_set):
    wals, status = read_wals(data_set("wals")), found.status_frame().loc["hun"]
    row, checked = found.values[KEYS.index("hun")], 0
    for (name, _, value), number in zip(found.dimensions, row, strict=True):
        if name[0].isdigit() and status[name] == "attested":
            assert number == (wals.value("hun", name.partition("=")[0]) == value), name
            checked += 1
    assert checked > 400


def test_distances_are_those_that_a_linguist_expects(apart):
    distances, predicted = apart.to_frame(), apart.predicted_frame()
    assert tuple(distances.index) == tuple(distances.columns) == KEYS
    assert distances.equals(distances.T)
    assert distances.loc["de", "deu"] == predicted.loc["de", "deu"] == 0
    assert distances["Afrikaans"].drop("Afrikaans").idxmin() == "nl"
    assert distances["hun"].drop("hun").idxmin() == "fin"
    assert distances.loc[UNKNOWN] > distances.loc["hun", "fin"]
    assert predicted.loc[UNKNOWN] == pytest.approx(1)
    assert predicted.loc["hun", "fin"] < 0.2
    assert distances.loc["ase", "bfi"] < distances.loc["ase", "deu"] == 1


def test_geography_is_the_great_circle(finder):
    lects = [lect for lect in finder.glottolog.languages()[::50] if not np.isnan(lect.latitude)]
    found = typoscope.distances([lect.id for lect in lects], "tlh", "qya", kind="geography")
    expected = haversine_distances(np.radians([(lect.latitude, lect.longitude) for lect in lects]))
    assert np.allclose(found.distances[:-2, :-2], expected / np.pi, atol=1e-4)
    assert not found.predicted[:-2, :-2].any()
    # Klingon and Quenya have no place, and that does not make them neighbours.
    assert found.distances[-1, -2] > 0.1
    assert found.predicted[-1, -2] == 1


def test_all_languages_are_named_by_their_codes():
    everywhere = typoscope.vectors(kind="geography", all_languages=True).to_frame()
    assert len(everywhere) > 8000
    assert everywhere.index.is_unique
    assert np.isfinite(everywhere).all(axis=None)
    assert everywhere.loc["isl", "z"] > 0.85


def test_probe_reads_the_vectors_as_csv_and_as_they_are(found, data_set, tmp_path):
    (tmp_path / "v.csv").write_text("".join(tables.vectors_csv(found, status=False)))
    wals = read_wals(data_set("wals"))
    written, direct = (load_vectors(source, wals, None) for source in (tmp_path / "v.csv", found))
    assert written.values.shape == (len(KEYS) - 1, len(found.dimensions))
    assert np.allclose(written.select(direct.languages).values, direct.values, atol=1e-4)


def run(monkeypatch, result, *arguments):
    monkeypatch.setattr(typoscope, arguments[0], lambda *_, **__: result, raising=False)
    return CliRunner().invoke(app, [*arguments, "deu"], catch_exceptions=False).stdout


def test_the_command_prints_the_vectors(found, monkeypatch):
    def table(option):
        return pd.read_csv(io.StringIO(run(monkeypatch, found, "vectors", option)), index_col=0)

    pd.testing.assert_frame_equal(table("--csv"), found.to_frame(), check_dtype=False, atol=6e-5)
    assert table("--status").equals(found.status_frame())
    document = json.loads(run(monkeypatch, found, "vectors", "--json"))
    assert np.allclose(document["values"], found.values, atol=6e-5)
    assert document["status"] == found.status_frame().to_numpy().tolist()
    assert [dimension["name"] for dimension in document["dimensions"]] == found.columns
    text = run(monkeypatch, found, "vectors")
    assert "zho_Hans: Mandarin Chinese (cmn, mand1415, Sino-Tibetan)" in text
    assert "81A       attested   Order of Subject, Object and Verb: SOV\n" in text


def test_the_command_prints_the_distances(apart, monkeypatch):
    for option, cells in {"--csv": apart.distances, "--predicted": apart.predicted}.items():
        table = pd.read_csv(io.StringIO(run(monkeypatch, apart, "distances", option)), index_col=0)
        assert tuple(table.index) == tuple(table.columns) == KEYS
        assert np.allclose(table, cells, atol=6e-5)
    lines = run(monkeypatch, apart, "distances").splitlines()
    assert lines[2].split() == ["deu", *(f"{cell:.3f}" for cell in apart.distances[0])]


def test_a_distance_that_does_not_exist_is_null_and_explained_with_no_heavy_library():
    code = (
        "import sys; from typoscope.cli import app; app(standalone_mode=False); "
        "sys.exit(' '.join({'pandas', 'torch', 'ray', 'mlflow', 'numba'} & {*sys.modules}) or 0)"
    )
    arguments = "distances", "ase", "bfi", "eng", "--kind", "phonology", "--json"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["distances"] == [[0, None, 1], [None, 0, 1], [1, 1, 0]]
    assert "No feature of phonology applies to ase, bfi" in done.stderr
