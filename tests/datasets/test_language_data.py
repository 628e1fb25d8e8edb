import gzip

import numpy as np
import pandas as pd
import pytest

from typoscope import TyposcopeError
from typoscope.core.languages import candidates, language_code, match_languages
from typoscope.core.typology import MISSING
from typoscope.core.vectors import LanguageVectors
from typoscope.datasets.glottolog import read_lineages
from typoscope.datasets.wals import read_wals
from typoscope.datasets.word_lists import read_asjp, read_inflections, read_wikipron
from typoscope.formats.raw_text import read_texts
from typoscope.formats.storage import Location
from typoscope.formats.vectors.files import read_vectors


def folder_with(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return Location.of(folder)


@pytest.mark.parametrize(
    "key", ["deu", "de", "ger", "DE", "German", "german", "stan1295", "de_gsd", "deu-x-bible"]
)
def test_a_language_has_one_code_however_it_is_named(key):
    assert language_code(key, {"stan1295": "deu"}) == "deu"


def test_a_name_is_never_cut_down_to_another_languages_code():
    aliases = {"hup": "jup", "ika": "arh", "maori": "mri"}
    keys = ["Old_Norse", "Old_English", "Hup", "hup", "Ika", "Māori"]
    expected = ["non", "Old_English", "jup", "hup", "Ika", "mri"]
    assert [language_code(key, aliases) for key in keys] == expected


def test_awkward_codes():
    keys = ["nan", "no", "no_nynorsk", "not a language"]
    assert [language_code(key) for key in keys] == ["nan", "nor", "nno", "not a language"]
    assert (language_code("mo"), language_code("iw"), language_code("Greek")) == (
        "ron",
        "heb",
        "Greek",
    )
    assert {"Modern Greek (1453-) (ell)", "Ancient Greek (to 1453) (grc)"} <= set(
        candidates("Greek")
    )


def test_macrolanguages_match_their_standard_variety_one_to_one():
    expected = {"nob": "nor", "est": "ekk", "fas": "pes", "arb": "ara"}
    assert match_languages(["nno", "xyz", *expected], set(expected.values())) == expected
    assert match_languages(["nob", "nor"], {"nor"}) == {"nor": "nor"}
    assert match_languages(["zho"], {"yue"}) == {}


def test_wals_is_joined_by_iso_code_and_takes_the_fullest_entry(tmp_path):
    languages = "ID,ISO639P3code,Glottocode,Family,Genus\n"
    languages += "deu,der,,ST,Bodo\ngba,deu,,IE,Germanic\nger,deu,stan1295,IE,Germanic\n"
    languages += "nan,nan,,other,None\ngenus-x,,,,\n"
    files = {
        "areas.csv": "ID,Name\n6,Word Order\n",
        "chapters.csv": 'ID,Area_ID,Citation\n81,6,"two\nlines"\n',
        "parameters.csv": "\ufeffID,Name,Chapter_ID\r\n81A,Order,81\r\n81B,None,81\r\n",
        "languages.csv": languages,
        "values.csv": "Language_ID,Parameter_ID,Value\n"
        "deu,81A,1\ngba,81A,2\nger,81A,7\nger,81B,1\nnan,81A,2\n",
    }
    wals = read_wals(folder_with(tmp_path / "cldf", files).parent)
    assert (wals.languages, wals.families) == (("der", "deu", "nan"), ("ST", "IE", "None"))
    assert wals.values.tolist() == [[1, MISSING], [7, 1], [2, MISSING]]
    assert (wals.features[1].name, wals.features[1].area) == ("None", "Word Order")
    (tmp_path / "cldf/values.csv").write_text("a,b\n1,2\n")
    with pytest.raises(TyposcopeError, match=r"values\.csv: .*Language_ID"):
        read_wals(Location.of(tmp_path))


def test_wikipron_takes_one_file_for_each_language(tmp_path):
    files = {
        "tsv/deu_latn_broad.tsv": '\ufeffnan\tn a n\r\n\r\n"a b"\ta b\r\n',
        "tsv/deu_latn_broad_filtered.tsv": "x\tx\n" * 9,
        "tsv/deu_latn_narrow.tsv": "x\tx\n" * 9,
        "summary.tsv": "x",
    }
    assert read_wikipron(folder_with(tmp_path, files)) == {
        "deu": [("nan", ["n", "a", "n"]), ('"a b"', ["a", "b"])]
    }
    with pytest.raises(TyposcopeError, match=r"fra_latn_broad\.tsv:2: expected word, phones"):
        read_wikipron(folder_with(tmp_path, {"fra_latn_broad.tsv": "a\ta\nb b\n"}))


def test_text_files_are_named_for_their_language(tmp_path):
    files = {"de.txt": "Eins  zwei\r\n\r\nDrei\n", "deu_news.TXT": "Vier", "notes.md": "x"}
    assert read_texts(folder_with(tmp_path, files)) == {"deu": ["Eins zwei", "Drei", "Vier"]}
    (tmp_path / "fr.txt").write_bytes("a\nété".encode("latin-1"))
    with pytest.raises(TyposcopeError, match=r"fr\.txt:2: not UTF-8"):
        read_texts(Location.of(tmp_path))


EXPECTED = {"deu": [0.5, -1, 2], "nan": [0, 1, 3]}
FRAME = pd.DataFrame(EXPECTED).T
VECTOR_FILES = {
    "word2vec": "2 3\ndeu 0.5 -1 2\nnan 0 1 3\n",
    "tab in the header": "2\t3\ndeu 0.5 -1 2 \nnan 0 1 3 \n",
    "no header": "\ufeffnan 0 1 3\r\n\r\ndeu 5e-1 -1 +2",
    "several rows": "de 0 -1 2\ndeu-x-bible 1 -1 2\nnan 0 1 3\n",
    "CSV": 'language,x,y,z\n"German",0.5,-1,2\nnan,0,1,3\n,,,\n',
    "CSV with spaces": "stan1295, 0.5, -1, 2\nnan, 0, 1, 3\n",
    "semicolons": "iso;a;b;c;\ndeu;0.5;-1;2;\nnan;0;1;3;\n",
    "TSV with names": "German\t0.5\t-1\t2\nMin Nan Chinese\t0\t1\t3\n",
    "pandas with tabs": FRAME.to_csv(sep="\t"),
    "pandas with spaces": FRAME.to_csv(sep=" "),
    "numbered columns": "lang,81,82A,83\ndeu,0.5,-1,2\nnan,0,1,3\n",
    "a column of row numbers": "iso,id,a,b,c\ndeu,1,0.5,-1,2\nnan,2,0,1,3\n",
    "R": '"V1" "V2" "V3"\n"deu" 0.5 -1 2\n"nan" 0 1 3\n',
    "a tab after the key": "deu\t0.5 -1 2\nnan\t0 1 3\n",
    "pandas": FRAME.to_csv(),
    "decimal commas": "sep=;\r\n" + FRAME.to_csv(sep=";", decimal=","),
    "decimal commas and tabs": FRAME.to_csv(sep="\t", decimal=",", header=False),
    "saved twice": ",Unnamed: 0,iso,a,b,c,level_0\n0,0,deu,0.5,-1,2,0\n1,1,nan,0,1,3,1\n",
    "pandas with row numbers": FRAME.reset_index().to_csv(),
}


def as_lists(vectors):
    return dict(zip(vectors.languages, vectors.values.tolist(), strict=True))


@pytest.mark.parametrize("text", VECTOR_FILES.values(), ids=VECTOR_FILES)
def test_vectors_as_people_save_them(tmp_path, text):
    (tmp_path / "v.txt.gz").write_bytes(gzip.compress(text.encode()))
    assert as_lists(read_vectors(tmp_path / "v.txt.gz", {"stan1295": "deu"})) == EXPECTED


def test_vectors_in_parquet_and_our_own_formats(tmp_path):
    ours = LanguageVectors(tuple(EXPECTED), FRAME.to_numpy(np.float32))
    files = {
        "wide.parquet": FRAME.rename(columns=str).to_parquet(),
        "numbered.parquet": FRAME.rename(columns=str)
        .reset_index(names="iso")
        .reset_index()
        .to_parquet(),
        "snapshot.parquet": ours.to_parquet(),
        "ours.vec": ours.to_word2vec().encode(),
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        assert as_lists(read_vectors(tmp_path / name)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("deu 1 2\nfra 1\n", ":2: expected a language and 2 finite"),
        ("deu 1 2\nfra 1 nan\n", ":2: expected"),
        ("deu nan nan\nfra 1 2\n", ":1: expected"),
        ("3 2\ndeu 1 2\n", ":1: the header promises 3"),
        ("deu 1e39 2\nfra 1 2\n", ":1: expected"),
        ("", ": expected up to"),
    ],
)
def test_a_bad_vector_file_names_its_line(tmp_path, text, message):
    (tmp_path / "v.vec").write_text(text)
    with pytest.raises(TyposcopeError, match=r"v\.vec" + message):
        read_vectors(tmp_path / "v.vec")


def test_the_real_data_sets_have_their_published_sizes(data_set):
    wals = read_wals(data_set("wals"))
    assert (
        len(wals.features),
        wals.values[wals.languages.index("eng"), [f.id for f in wals.features].index("81A")],
    ) == (192, 2)
    assert len(read_asjp(data_set("asjp"))) == 4664
    assert len(read_wikipron(data_set("wikipron"))) == 306
    assert len(read_texts(data_set("udhr"))) >= 440
    lineages = read_lineages(data_set("glottolog"))
    assert lineages["nob"] == lineages["nno"]
    assert (lineages["deu"][0], lineages["deu"][-1], lineages["eus"]) == (
        "indo1319",
        "stan1295",
        ("basq1248",),
    )
    inflections = read_inflections(data_set("sigmorphon2017"))
    assert {len(code) for code in inflections} == {3}
    assert (len(inflections), len(inflections["nno"][0]), len(inflections["gla"][0])) == (
        52,
        10_000,
        681,
    )
