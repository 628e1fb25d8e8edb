"""Vectors as models and notebooks export them."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from typoscope import TyposcopeError
from typoscope.formats.vectors.files import read_vectors

CASES = Path(__file__).parents[1] / "cases"
VECTORS = {"deu": [0.5, -1, 2], "nan": [0, 1, 3], "tpi": [0.25, 1, -2]}
KEYS, MATRIX = list(VECTORS), np.array(list(VECTORS.values()), np.float32)
NAMES = ["German", "Min Nan Chinese", "Tok Pisin"]
INDEXED = pd.DataFrame(MATRIX, KEYS).add_prefix("d")
WIDE = INDEXED.reset_index(names="language")
LISTS = pd.DataFrame({"language": KEYS, "embedding": MATRIX.tolist()})


def npz(**arrays):
    np.savez_compressed(content := io.BytesIO(), **arrays)
    return content.getvalue()


def binary(end=b""):
    rows = (f"{key} ".encode() + row.tobytes() + end for key, row in zip(KEYS, MATRIX, strict=True))
    return b"3 3\n" + b"".join(rows)


def lines(form, keys=KEYS):
    return "".join(form.format(key, *row) + "\n" for key, row in zip(keys, MATRIX, strict=True))


def cells(spell):
    return LISTS.assign(embedding=list(map(spell, MATRIX))).to_csv(index=False)


WRAPPERS = (
    "__{}__",
    "__label__{}",
    "__label__{}_Latn",
    ">>{}<<",
    "<2{}>",
    "<|{}|>",
    "<{}>",
    "[{}]",
)
FORMS = {
    **{f"{form}.vec": lines(form + " {} {} {}") for form in WRAPPERS},
    "names.vec": "3 3\n" + lines("{} {} {} {}", NAMES),
    "names under a header.txt": "language a b c\n" + lines("{} {} {} {}", NAMES),
    "a family.txt": lines("{} Family {} {} {}"),
    "decimal commas.txt": lines("{} {} {} {}").replace(".", ","),
    "large numbers.csv": WIDE.assign(people="1,234,567", place="52 10").to_csv(),
    "minus signs.csv": WIDE.to_csv().replace("-", "\N{MINUS SIGN}"),
    "a note.csv": lines("{},{},{},{}").replace("\n", ",see below\n", 1),
    "melted.csv": WIDE.melt("language").to_csv(),
    "melted, with numbers.txt": pd.DataFrame(MATRIX, KEYS).stack().to_csv(header=False, sep=" "),
    "named dimensions.csv": WIDE.set_axis(["iso", "S_SVO", "P_X1", "P_X2"], axis=1).to_csv(),
    "aligned.txt": lines("{:6} {:8} {:8} {:8}"),
    "printed lists.txt": lines("{} [{}, {}, {}]"),
    "printed arrays.txt": lines("{} [ {} {}\n {} ]"),
    "a title.txt": "My vectors\n\n" + lines("{} {} {} {}"),
    "titles.csv": "Vectors\nMade in,2024\n\n" + WIDE.to_csv(index=False),
    "language last.csv": lines("{1},{2},{3},{0}"),
    "family first.csv": lines("Germanic,{},{},{},{}"),
    "text columns.csv": WIDE.assign(name=["a", "b", "c"], note=["ok", "", "3 or 4"]).to_csv(),
    "an empty column.csv": WIDE.assign(note="").to_csv(index=False),
    "codes and names.csv": WIDE.assign(language=["Greek", "Ewe", "Hup"], iso=KEYS).to_csv(),
    "WALS's IDs.csv": WIDE.set_index(pd.Index(["ger", "xia", "tpi"], name="wals_code")).to_csv(),
    "a place.csv": WIDE.assign(Latitude=52.5, Longitude=10).to_csv(index=False),
    "a place among names.csv": "lang,x,lat,y,z\n" + lines("{},{},52.5,{},{}"),
    "any other number.csv": WIDE.assign(bleu=[30.1, 2, None]).to_csv(index=False),
    "sorted rows.csv": WIDE[::-1].to_csv(header=False),
    "a column a language.csv": INDEXED.T.reset_index(drop=True).to_csv(),
    "a column a language, by name.csv": INDEXED.T.to_csv(),
    "lists.csv": LISTS.assign(bleu=1.5).to_csv(),
    "arrays.csv": cells(str),
    "array reprs.csv": cells(repr),
    "NumPy scalars.csv": cells(lambda row: str(list(row))),
    "tensors.csv": cells(lambda row: f"tensor([{row.tolist()}], device='cuda:0')"),
    "bare lists.csv": cells(lambda row: ",".join(map(str, row))),
    "object.json": json.dumps(VECTORS, indent=2),
    "without a suffix": json.dumps(VECTORS),
    "wrapped.json": json.dumps({"model": "m", "dim": 3, "vectors": VECTORS}),
    "nested.json": json.dumps({key: {"n": 7, "vector": row} for key, row in VECTORS.items()}),
    "two lists.json": json.dumps({"languages": KEYS, "vectors": MATRIX.tolist()}),
    "pairs.json": json.dumps(list(VECTORS.items())),
    "an object a line.jsonl": "\n".join(json.dumps({key: row}) for key, row in VECTORS.items()),
    "records.jsonl": LISTS.to_json(orient="records", lines=True),
    **{f"{how}.json": INDEXED.to_json(orient=how) for how in ("columns", "index", "split")},
    **{f"wide {how}.json": WIDE.to_json(orient=how) for how in ("columns", "records", "values")},
    "matrix.npz": npz(vectors=MATRIX, langs=KEYS, step=7, layers=[1, 2], sizes=[5, 6, 7]),
    "unnamed.npz": npz(arr_0=np.array(KEYS, "S"), arr_1=MATRIX.astype(np.float16)),
    "an array a language.npz": npz(**dict(zip(KEYS, MATRIX[:, None], strict=True))),
    "gensim.bin": binary(),
    "word2vec.bin": binary(b"\n"),
    "text.bin": "3 3\n" + lines("{} {} {} {}"),
    "text columns.parquet": LISTS.assign(family="a", speakers=[9, 8, 7]).iloc[:, ::-1].to_parquet(),
    "categories.parquet": WIDE.astype({"language": "category"}).to_parquet(),
}


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return as_lists(read_vectors(tmp_path / name))

    return read


def as_lists(vectors):
    return dict(zip(vectors.languages, vectors.values.tolist(), strict=True))


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_vectors(read, name):
    assert read(name, FORMS[name]) == VECTORS


@pytest.mark.parametrize(
    "case",
    [
        "m2m-tokens.vec",
        "names-with-spaces.vec",
        "array-in-a-cell.csv",
        "language-last.csv",
        "dict.json",
        "numpy.npz",
        "word2vec-binary.bin",
        "vectors-text-column.csv",
    ],
)
def test_a_case_reads_like_the_clean_file(case):
    clean = read_vectors(CASES / "clean.vec")
    assert clean.values.shape == (18, 4)
    assert as_lists(read_vectors(CASES / case)) == as_lists(clean)


def test_coordinates_are_not_dimensions(caplog):
    vectors = read_vectors(CASES / "coordinates.csv")
    table = pd.read_csv(CASES / "coordinates.csv", index_col="language")
    np.testing.assert_allclose(vectors.select(["eng"]).values[0], table.loc["eng", "d0":])
    assert "not read as dimensions: latitude, longitude" in caplog.text


def test_a_column_that_is_not_read_is_named(read, caplog):
    assert read("a.csv", "iso,a,share\ndeu,1,5%\n") == {"deu": [1]}
    assert "not read as dimensions: share" in caplog.text


def test_coordinates_alone_are_vectors(read):
    assert read("a.csv", "language,lat,lon\ndeu,52,10\n") == {"deu": [52, 10]}


@pytest.mark.parametrize("form", ["{},{},{},{}", "{1},{2},{3},{0}"])
def test_whole_numbers_are_neither_a_header_nor_row_numbers(read, form):
    rows = {"deu": [0, 1, 2], "key": [1, 0, 0], "fra": [2, 0, 1]}
    assert read("a.csv", "\n".join(form.format(key, *row) for key, row in rows.items())) == rows


def test_names_that_all_have_two_words_stay_whole(read):
    assert list(read("a.vec", "Tok Pisin 1 2\nScottish Gaelic 3 4\n")) == ["gla", "tpi"]


def test_a_models_special_tokens_are_no_languages(read):
    assert list(read("a.vec", "<pad> 1\n<unk> 2\n<de> 3\n")) == ["<pad>", "<unk>", "deu"]


def test_lang2vecs_gaps_are_named():
    with pytest.raises(TyposcopeError, match=r"tsv:4: .* for fra, -- is a missing value"):
        read_vectors(CASES / "lang2vec-gaps.tsv")


FAULTS = {
    "a.pkl": (pickle.dumps(VECTORS), "is a pickle.* np.savez"),
    "a.npy": (b"", "names no languages"),
    "objects.npz": (npz(languages=np.array(KEYS, object), vectors=MATRIX), "is a pickle"),
    "a matrix.npz": (npz(vectors=MATRIX), "nothing names the matrix's languages"),
    "too few.npz": (npz(languages=KEYS[:2], vectors=MATRIX), "differ in number"),
    "a matrix.csv": ("0.5,1\n1.5,2\n", "nothing names their languages"),
    "cut short.bin": (binary()[:-3], "is whole"),
    "too long.bin": (binary().replace(b"3 3", b"2 3"), "does not hold the 2 vectors"),
    "fastText.bin": (b"\xba\x16O/\x0c\0\0\0", "not word2vec's binary format"),
    "uneven.json": ('{"deu": [1, 2], "fra": [1]}', "row 2: .* equally long"),
    "null.json": ('{"deu": [1, 2], "fra": [1, null]}', "for fra, nan is a missing value"),
    "no vector.json": ('{"deu": [1, 2], "fra": null, "tpi": []}', "row 2: .* equally long"),
    "cut short.json": ('{"deu":\n[1, 2', ":2: not valid JSON"),
    "elided.csv": ("deu,[0.1 0.2 ... 0.3 0.4]\n", ":1: `...` stands for most"),
    "a typo.csv": ("iso,a,b\ndeu,1,2\nfra,1,2x\n", ":3: .* found '2x'"),
    "melted.csv": (WIDE.melt("language")[1:].to_csv(), "for deu, nan is a missing value"),
    "a gap.csv": ("iso,a,b\ndeu,1,2\nfra,1,\n", ":3: .* an empty cell is a missing value"),
    "no language.csv": ("iso,a,b\ndeu,1,2\n,1,3\n", ":3: this row names no language"),
    "no numbers.csv": ("deu\nfra,1,2\ntpi,1,2\n", ":1: expected a language and 2"),
    "WALS's IDs.csv": ("wals_code,a\nger,1\nfre,2\n", "WALS's own IDs"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named(read, name):
    with pytest.raises(TyposcopeError, match=FAULTS[name][1]):
        read(name, FAULTS[name][0])


def test_an_archive_is_not_unpacked_past_the_limit(read, monkeypatch):
    monkeypatch.setattr("typoscope.formats.vectors.exports.MAX_BYTES", 5000)
    with pytest.raises(TyposcopeError, match="limit of 5,000 bytes, unpacked"):
        read("a.npz", npz(deu=np.zeros(1000)))


EIGHT = pd.DataFrame(np.arange(24).reshape(3, 8) / 4 + 0.125, KEYS)
BESIDE = EIGHT.reset_index(names="language")
WORDS = ["de", "the", ",", "running", "cats", "quickly", "whose", "<s>", "</s>", "<mask>"]


def keyed(form, others=()):
    table = pd.concat([EIGHT.rename(form.format), pd.DataFrame(9.5, list(others), EIGHT.columns)])
    return table.to_csv(sep=" ", header=False)


EXPORTS = {
    **{f"{how}.json": BESIDE.to_json(orient=how) for how in ("split", "index", "table")},
    "lang2vec.json": json.dumps({"CODE": [f"S_{n}" for n in range(8)]} | EIGHT.T.to_dict("list")),
    "vocabulary.vec": keyed("__{}__", WORDS),
    "short words.vec": keyed("__{}__", ["deu", "the", "and", "for"]),
    "sentencepiece.vec": keyed("\N{LOWER ONE EIGHTH BLOCK}<2{}>"),
    "colons.txt": keyed("{}:"),
    "a heading that is a code.csv": EIGHT.to_csv(index_label="tgt"),
    "one source language.csv": BESIDE.assign(lang_code="eng").to_csv(index=False),
    "a projection.csv": BESIDE.assign(tsne_1=0.5, tsne_2=1.5, f1=0.75).to_csv(index=False),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_languages_vectors_and_nothing_else(tmp_path, name):
    (tmp_path / name).write_text(EXPORTS[name], encoding="utf-8")
    vectors = read_vectors(tmp_path / name)
    assert (list(vectors.languages), vectors.values.tolist()) == (KEYS, EIGHT.to_numpy().tolist())


@pytest.mark.parametrize("delimiter", ",;\t|")
def test_a_header_may_be_longer_than_the_sample(delimiter, tmp_path):
    frame = pd.DataFrame(np.tile(MATRIX, 400), KEYS).add_prefix("a long name of dimension ")
    frame.columns = [f"{name} of 1200" for name in frame.columns]
    frame.to_csv(file := tmp_path / "wide.txt", sep=delimiter, index_label="language")
    assert np.array_equal(read_vectors(file).values, frame)
