"""Folds by family."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from typoscope import TyposcopeError
from typoscope.datasets.artificial import LANGUAGES, family_of
from typoscope.datasets.families import family_folds
from typoscope.jobs.files import load_job

CODES = ("de", "en_ewt", "et", "fi", "fi_ftb", "ja", "tr")


@pytest.fixture
def prepared(tmp_path):
    """Over treebanks that are only names, and a Glottolog of six languages."""
    (treebanks := tmp_path / "treebanks").mkdir()
    for code in CODES:
        (treebanks / f"{code}-ud-train.conllu").touch()
    (treebanks / "de~en@N-gd-train.conllu").touch()
    families = {"Germanic": "deu eng", "Uralic": "est ekk fin", "Japonic": "jpn", "Turkic": "tur"}
    rows = ["ID,ISO639P3code,Language_ID,Name,Family_ID,Level"]
    for family, codes in families.items():
        rows += [f"{family},,,{family},,family"]
        rows += [f"{code}1234,{code},,{code},{family},language" for code in codes.split()]
    (tmp_path / "glottolog/cldf").mkdir(parents=True)
    (tmp_path / "glottolog/cldf/languages.csv").write_text("\n".join(rows))
    (tmp_path / "job.yaml").write_text(
        f"data: {{treebanks: {treebanks}}}\nfolds: {{by: family, count: 3}}\n"
        "systems: {constant: {model: {kind: constant}}}\n"
    )
    return lambda *overrides: load_job(tmp_path / "job.yaml", overrides).prepared(None, tmp_path)


def test_every_real_treebank_joins_the_fold_of_its_family(prepared):
    job = prepared()
    assert job.folds == (("et", "fi", "fi_ftb"), ("de", "en_ewt"), ("ja", "tr"))
    assert job.family_of("fi_ftb") == "Uralic"
    assert type(job).model_validate(job.model_dump(mode="json")) == job


def test_a_treebank_of_unknown_family_needs_one_or_is_excluded(prepared, tmp_path):
    (tmp_path / "treebanks/fieldnotes.conllu").touch()
    with pytest.raises(TyposcopeError, match=r"no family for fieldnotes. .*families: .*exclude"):
        prepared()
    job = prepared("families={Turkic: [fieldnotes, ja]}")
    assert ("fieldnotes", "ja", "tr") in job.folds
    job = prepared("folds.exclude=[fieldnotes, Uralic]")
    assert job.folds == (("de", "en_ewt"), ("ja",), ("tr",))


def test_a_test_languages_own_treebanks_go_and_its_relatives_are_pointed_out(prepared, caplog):
    assert set(prepared("test=[fi]").listed_languages) == set(CODES) - {"fi", "fi_ftb"}
    assert "relatives of languages in test or train (et)" in caplog.text
    caplog.clear()
    job = prepared("test=[fi]", "split_languages=[fi]", "folds.relatives=keep")
    assert ("et", "fi_ftb") in job.folds
    job = prepared("train=[fi]", "folds.relatives=exclude")
    assert (job.folds, job.train) == ((("de", "en_ewt"), ("ja",), ("tr",)), ("fi",))
    assert "relatives" not in caplog.text


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("folds.count=5", "5 folds need as many families, and there are 4"),
        ("folds.cuont=2", "no setting folds.cuont. Did you mean count"),
        ("folds.by=area", "folds.by is 'area': Input should be 'family'"),
        ("folds.exclude=[xx]", "folds.exclude names xx"),
        ("families={Uralic: [hu]}", "has no treebank hu"),
        ("families={Other: [fi_ftb], Another: [et]}", "treebanks of fi are in different folds"),
    ],
)
def test_a_mistake_names_its_remedy(prepared, override, message):
    with pytest.raises(TyposcopeError, match=message):
        prepared(override)


def test_the_artificial_languages_need_no_data_and_a_rule_is_inherited(tmp_path):
    (tmp_path / "job.yaml").write_text("extends: quickstart\ntest: []\n")
    job = load_job(tmp_path / "job.yaml", ["folds.count=4"]).prepared(None, tmp_path / "nothing")
    assert sorted(job.listed_languages) == list(LANGUAGES)
    assert [len(set(map(family_of, fold))) for fold in job.folds] == [1, 1, 1, 1]


@given(st.lists(st.integers(0, 9), max_size=60), st.integers(2, 5))
def test_folds_keep_families_whole_and_differ_by_at_most_a_family(numbers, count):
    families = {f"t{place}": f"f{n}" for place, n in enumerate([*range(5), *numbers])}
    folds = family_folds(families, count)
    assert sorted(code for fold in folds for code in fold) == sorted(families)
    assert sum(len({families[code] for code in fold}) for fold in folds) == len(
        {*families.values()}
    )
    smallest = min(map(len, folds))
    for fold in folds:
        assert len(fold) - min(Counter(map(families.get, fold)).values()) <= smallest


def test_the_release_holds_out_whole_families_of_universal_dependencies(ud2, data_set):
    job = load_job("directionality-release").prepared(None, data_set("glottolog").parent)
    assert job.folds[0] == job.families["Indo-European"]
    assert {"en_ewt", "hi_pud", "ht_autogramm"} < set(job.folds[0])
    assert job.family_of("hu_szeged") == job.family_of("fi_tdt") == "Uralic"
