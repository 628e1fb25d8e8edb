import shutil

import duckdb
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from helpers import conllu_text, typoscope
from typoscope import TyposcopeError, featurize, measure, synthesize
from typoscope.datasets.artificial import write_artificial_treebanks
from typoscope.directionality.statistics.windows import (
    COUNT_TABLES,
    FRACTION_TABLES,
    window_statistics,
)
from typoscope.directionality.store import shards
from typoscope.formats.tagged.conllu import read_treebank

pytestmark = pytest.mark.usefixtures("cluster")


@pytest.fixture
def treebanks(tmp_path):
    write_artificial_treebanks(tmp_path / "treebanks", names=("aa", "no"), sentences=40)
    return tmp_path / "treebanks"


def rows(store):
    return {(row["kind"], row["language"]): row for row in pq.read_table(store).to_pylist()}


def files(store):
    return {file.name: file.read_bytes() for file in store.glob("*.parquet")}


def check_row(row, file):
    for prefix, length in (("", 40), ("short_", 10))[: 1 + ("short_bigrams" in row)]:
        counts, fractions = window_statistics(read_treebank(file), max_length=length)
        for name, table in zip(
            COUNT_TABLES + FRACTION_TABLES, [*counts[0], *fractions[0]], strict=True
        ):
            np.testing.assert_array_equal(row[prefix + name], table.ravel())
    (measured,) = measure(file, subtypes=True)
    stored = zip(
        row["relations"], row["relation_right_counts"], row["relation_counts"], strict=True
    )
    assert {name: (right / count, count) for name, right, count in stored} == {
        name: (relation.right, relation.count) for name, relation in measured.relations.items()
    }
    assert (row["sentences"], row["words"]) == (measured.sentences, measured.words)


def test_a_row_describes_the_treebank_that_synthesize_prints(treebanks, tmp_path):
    featurize(
        treebanks=treebanks, out=tmp_path / "store", synthetic="all", seed=3, extras=["short"]
    )
    stored = rows(tmp_path / "store")
    assert len(stored) == 2 + 2 * 3 * 3
    check_row(stored["real", "no"], treebanks / "no-ud-train.conllu")
    for name in ("aa", "no~aa@V", "aa~no@N~aa@V"):
        (tmp_path / "x.conllu").write_text("".join(synthesize(name, treebanks=treebanks, seed=3)))
        check_row(stored["synthetic", name], tmp_path / "x.conllu")


def test_other_tools_read_the_store(treebanks, tmp_path):
    featurize(treebanks=treebanks, out=tmp_path / "store", synthetic=5, extras=["tag-pairs"])
    frame = pd.read_parquet(tmp_path / "store")
    assert [sum(counts) for counts in frame["tag_pair_counts"]] == list(
        frame.words - frame.sentences
    )
    query = "select list_sum(bigrams) = words + sentences, list_sum(left_8_truncated_fraction) > 0"
    assert (
        duckdb.sql(f"{query} from '{tmp_path}/store/**/*.parquet'").fetchall() == [(True, True)] * 7
    )


def test_one_worker_and_two_write_the_same_bytes(treebanks, tmp_path):
    featurize(treebanks=treebanks, out=tmp_path / "two", synthetic="all")
    options = ["--treebanks", treebanks, "--synthetic", "all", "--workers", 1]
    assert typoscope("featurize", *options, "--out", tmp_path / "one").returncode == 0
    assert files(tmp_path / "one") == files(tmp_path / "two")


def test_rows_do_not_depend_on_how_they_are_sharded(treebanks, tmp_path, monkeypatch):
    featurize(treebanks=treebanks, out=tmp_path / "large", synthetic="all")
    monkeypatch.setattr(shards, "_SHARD_ROWS", 3)
    featurize(treebanks=treebanks, out=tmp_path / "small", synthetic="all")
    assert len(files(tmp_path / "small")) > len(files(tmp_path / "large"))
    assert rows(tmp_path / "small") == rows(tmp_path / "large")


def test_a_rerun_computes_only_what_is_missing_or_changed(treebanks, tmp_path):
    def computed(**changes):
        return featurize(treebanks=treebanks, out=store, **{"synthetic": "all", **changes}).computed

    store = tmp_path / "store"
    assert computed(synthetic=5) == 2 + 5
    assert computed() == 18 - 5
    first = files(store)
    assert computed() == 0
    assert computed(seed=1) == 18
    assert computed(release_filter=True) == 18
    assert computed(synthetic="none") == 0
    assert len(rows(store)) == 2
    assert computed() == 0
    assert files(store) == first
    # Of the 20 rows, real aa and its 4 languages with no other source are unaffected.
    write_artificial_treebanks(treebanks, names=("no",), sentences=40, seed=1)
    assert computed() == 20 - 5
    featurize(treebanks=treebanks, out=tmp_path / "fresh", synthetic="all")
    assert files(store) == files(tmp_path / "fresh")


def test_rows_follow_the_ordering_models(treebanks, tmp_path):
    models = tmp_path / "models"
    models.mkdir()
    for name in ("aa@N", "aa@V", "no@N", "no@V"):
        (models / f"{name}.orm").write_text("PRE_@_obj 1\n")
    options = {
        "treebanks": treebanks,
        "out": tmp_path / "store",
        "synthetic": "all",
        "orderings": models,
    }
    featurize(**options)
    (models / "no@V.orm").write_text("PRE_@_obj -1\n")
    assert featurize(**options).computed == 3 + 6
    (models / "no@V.orm").write_text("PRE_@_dobj 1\nBI_NOUN&dobj_EOS 1\n")
    with pytest.raises(TyposcopeError, match=r"UD v1 \(no@V.orm\)"):
        featurize(**options)
    (models / "no@V.orm").unlink()
    with pytest.raises(TyposcopeError, match=r"no ordering model no@V\.orm"):
        featurize(**options)


def test_a_lost_or_truncated_shard_is_made_again(treebanks, tmp_path):
    store = tmp_path / "store"
    featurize(treebanks=treebanks, out=store, synthetic="all")
    before = files(store)
    lost, truncated, _ = (store / name for name in before)
    lost.unlink()
    truncated.write_bytes(truncated.read_bytes()[:1000])
    assert 0 < featurize(treebanks=treebanks, out=store, synthetic="all").computed < 20
    assert files(store) == before


def test_a_treebank_on_disk_takes_the_place_of_a_draw(treebanks, tmp_path):
    file = treebanks / "GD_A/aa~no@N/aa~no@N-gd-train.conllu"
    file.parent.mkdir(parents=True)
    file.write_text("".join(synthesize("aa~no@N", treebanks=treebanks, seed=9)))
    assert featurize(treebanks=treebanks, out=tmp_path / "store", synthetic="all").synthetic == 18
    check_row(rows(tmp_path / "store")["synthetic", "aa~no@N"], file)


def test_the_releases_own_files_are_featurized(reference, tmp_path):
    featurize(treebanks=reference / "gd-sample", out=tmp_path)
    (row,) = rows(tmp_path).values()
    assert (row["kind"], row["substrate"], row["verb_superstrate"]) == ("synthetic", "et", "de")
    check_row(row, next(reference.glob("gd-sample/*/*/*.xz")))


@pytest.mark.parametrize(
    ("name", "tree", "message"),
    [
        (
            "zz-ud-train.conllu",
            [("NOUN", 1, "nmod")],
            r"zz-ud-train.conllu:1: word 1 is its own head",
        ),
        ("zz~aa@N-gd-train.conllu", [("NOUN", 7, "nmod")], r"gd-train.conllu:1: HEAD is 7"),
        ("zz-ud-train.conllu", [("VERB", 0, "root"), ("NOUN", 1, "dobj")], r"UD v1 \(zz\)"),
        ("zz-ud-train.conllu", [("VERB", 0, "root")] * 2, "No sentence of zz .* several roots"),
    ],
)
def test_bad_input_leaves_the_store_as_it_was(treebanks, tmp_path, name, tree, message):
    featurize(treebanks=treebanks, out=tmp_path / "store")
    before = files(tmp_path / "store")
    (treebanks / name).write_text(conllu_text([tree]))
    with pytest.raises(TyposcopeError, match=message):
        featurize(treebanks=treebanks, out=tmp_path / "store", synthetic="all", extras=["short"])
    assert files(tmp_path / "store") == before


def test_a_folder_of_other_parquet_files_is_not_touched(treebanks, tmp_path):
    shutil.copy(treebanks / "aa-ud-train.conllu", tmp_path / "mine.parquet")
    with pytest.raises(TyposcopeError, match=r"mine\.parquet is not part of a feature store"):
        featurize(treebanks=treebanks, out=tmp_path)


def test_her_files_are_not_taken_for_damaged_shards(treebanks, tmp_path):
    (tmp_path / "shard-0001.parquet").write_bytes(b"hers")
    with pytest.raises(TyposcopeError, match=r"0001\.parquet is not part of a feature store"):
        featurize(treebanks=treebanks, out=tmp_path)
    assert (tmp_path / "shard-0001.parquet").read_bytes() == b"hers"


def test_a_shard_whose_rows_she_changed_is_hers(treebanks, tmp_path):
    featurize(treebanks=treebanks, out=tmp_path / "store")
    (shard,) = tmp_path.glob("store/*.parquet")
    with pq.ParquetFile(shard) as file:
        table = file.read()
    pq.write_table(table.slice(1), shard)
    with pytest.raises(TyposcopeError, match=f"{shard.name} is in the way"):
        featurize(treebanks=treebanks, out=tmp_path / "store")
    assert len(rows(tmp_path / "store")) == 1
