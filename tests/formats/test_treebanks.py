import pytest

from typoscope import TyposcopeError
from typoscope.formats.treebanks import (
    TAGGED_SUFFIXES,
    find_corpora,
    find_treebanks,
    require_one_ud_version,
)


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return folder


def found(folder, **options):
    return {(t.kind, t.code): [f.name for f in t.files] for t in find_treebanks(folder, **options)}


def test_a_training_set_split_over_files_is_one_corpus(tmp_path):
    train = ["de_hdt-ud-train-a-1.conllu", "de_hdt-ud-train-b-1.conllu"]
    make(tmp_path, *train, "de_hdt-ud-dev.conllu", "x/de_gsd-ud-test.conllu.xz")
    assert found(tmp_path, split="train") == {
        ("real", "de_gsd"): ["de_gsd-ud-test.conllu.xz"],
        ("real", "de_hdt"): train,
    }
    assert len(found(tmp_path)["real", "de_hdt"]) == 3


def test_copies_and_clutter_are_not_counted(tmp_path):
    copies = ["en-ud-dev.conllu", "en-ud-dev.conllu.gz", "en-ud-dev.conllx", "._en-ud-dev.conllu"]
    make(tmp_path, *copies, "not-to-release/a.conllu", ".git/b.conllu", "en-ud-dev.txt")
    assert found(tmp_path) == {("real", "en"): ["en-ud-dev.conllu"]}


def test_gd_files_are_synthetic_and_other_files_are_named_after_themselves(tmp_path):
    make(tmp_path, "GD_English/en~fr@N/en~fr@N-gd-train.conllu", "mine.conllu")
    assert set(found(tmp_path)) == {("synthetic", "en~fr@N"), ("real", "mine")}


def test_two_releases_in_one_folder_are_not_merged(tmp_path):
    make(tmp_path, "old/en-ud-dev.conllu", "new/en-ud-dev.conllu")
    with pytest.raises(TyposcopeError, match="Two treebanks are named 'en'"):
        find_treebanks(tmp_path)


def test_a_folder_is_one_corpus_unless_it_holds_several_treebanks(tmp_path):
    make(tmp_path, "a/en-ud-dev.conllu", "a/en-ud-test.conllu", "b/fr-ud-dev.conllu")
    assert list(find_corpora(tmp_path / "a")) == [str(tmp_path / "a")]
    assert list(find_corpora(tmp_path)) == ["en", "fr"]


def test_a_folder_may_hold_conllu_plus_and_vertical_files(tmp_path):
    make(tmp_path, "a.conllup", "b.vert", "c.png")
    (files,) = find_corpora(tmp_path, other_suffixes=TAGGED_SUFFIXES).values()
    assert [file.name for file in files] == ["a.conllup", "b.vert"]


def test_a_folder_with_no_treebank_is_refused(tmp_path):
    with pytest.raises(TyposcopeError, match="no CoNLL-U files"):
        find_treebanks(tmp_path)
    with pytest.raises(TyposcopeError, match="no such folder"):
        find_treebanks(tmp_path / "missing")


def test_versions_of_ud_cannot_mix():
    require_one_ud_version({"a": ["dobj"], "b": ["nsubj"]})
    with pytest.raises(TyposcopeError, match=r"v1 \(a\) and UD v2 \(b\)"):
        require_one_ud_version({"a": ["dobj"], "b": ["obl:tmod"]})
