"""Glottolog's trees."""

import re

import newick
import pytest

from typoscope.datasets.glottolog import Glottolog


@pytest.fixture(scope="module")
def glottolog(data_set):
    return Glottolog(data_set("glottolog"))


def test_lineages_are_those_that_a_newick_parser_finds(glottolog, data_set):
    text = (data_set("glottolog") / "cldf/classification.nex").read().decode()
    trees = newick.loads("\n".join(re.findall(r"\[&R\] (.*)", text)))
    unrelated = {"Sign Language", "Pidgin", "Bookkeeping", "Unclassifiable", "Unattested"}
    unrelated |= {"Artificial Language", "Mixed Language", "Speech Register"}
    leaves = [(tree, leaf) for tree in trees for leaf in tree.get_leaves()]
    assert len(leaves) > 8000
    for tree, leaf in leaves:
        path = [leaf]
        while path[0].ancestor and glottolog.names[tree.name] not in unrelated:
            path.insert(0, path[0].ancestor)
        assert glottolog.lineage(leaf.name) == tuple(node.name for node in path)


def test_sign_languages_descend_from_each_other_only_within_their_families(glottolog):
    british, auslan, american = (
        glottolog.descent(glottolog.find(code).glottocode) for code in ("bfi", "asf", "ase")
    )
    assert british[0] == auslan[0] != american[0]
    assert glottolog.descent("stan1295") == glottolog.lineage("stan1295")


def test_languages_are_no_dialects_families_or_retired_ones(glottolog):
    codes = {lect.code for lect in glottolog.languages()}
    assert {"deu", "eus", "ase", "epo", "nor"} <= codes
    assert not {"nob", "kur"} & codes
    assert not glottolog.retired & {lect.id for lect in glottolog.languages()}
