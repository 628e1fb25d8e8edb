"""One language's profile."""

import csv
import io
import json
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from typer.testing import CliRunner

import typoscope
from typoscope import Example, Statement, TextFinding, TyposcopeError
from typoscope.cli import app
from typoscope.datasets.glottolog import Glottolog
from typoscope.datasets.grambank import read_grambank
from typoscope.datasets.wals import read_wals
from typoscope.formats.cldf_sources import references
from typoscope.profile.comparison import compare
from typoscope.profile.counterparts import IMPLIED, contradicting
from typoscope.profile.page import render_page

GLOSSED = Path(__file__).parents[2] / "examples/glossed.txt"


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(content.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for key, value in attributes if key in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def said(source, **values):
    return {key.strip("_"): Statement(key.strip("_"), "", v, source) for key, v in values.items()}


def test_disagreements_with_a_database_come_before_those_with_a_guess():
    text = {key: TextFinding(value, 0.9) for key, value in (("82A", "SV"), ("83A", "OV"))}
    text["89A"] = TextFinding("Numeral-Noun", 0.9)
    wals = said("imputed", _82A="VS") | said("WALS", _83A="OV", _89A="Noun-Numeral")
    first, second, *others = compare(text, wals, said("Grambank", GB024="N-Num"))
    assert first.disagreements == [
        "The text shows Numeral-Noun, but WALS has Noun-Numeral.",
        "The text shows Numeral-Noun, but Grambank has GB024 “N-Num”.",
    ]
    assert second.disagreements == ["The text shows SV, but VS is imputed."]
    assert not any(found.disagreements for found in others)


@pytest.mark.parametrize(
    ("feature", "value", "grambank", "against"),
    [
        ("81A", "SOV", {"GB133": "absent"}, ["GB133"]),
        ("81A", "SOV", {"GB133": "present", "GB132": "present"}, []),
        ("81A", "No dominant order", {"GB133": "absent"}, []),
        ("83A", "VO", {"GB131": "absent"}, []),
        ("83A", "VO", {"GB131": "absent", "GB132": "absent"}, ["GB131", "GB132"]),
        ("82A", "VS", {"GB130": "both"}, []),
    ],
)
def test_grambank_disagrees_only_with_what_it_rules_out(feature, value, grambank, against):
    assert contradicting(feature, value, grambank) == against


def test_the_counterparts_mostly_hold_between_the_real_databases(data_set):
    wals = read_wals(data_set("wals"))
    grambank = read_grambank(data_set("grambank"), Glottolog(data_set("glottolog"))).by_language()

    def values(table):
        names = [dict(feature.values) for feature in table.features]
        return {
            language: {
                f.id: own[n] for f, own, n in zip(table.features, names, row, strict=True) if n >= 0
            }
            for language, row in zip(table.languages, table.values.tolist(), strict=True)
        }

    in_wals, in_grambank = values(wals), values(grambank)
    for feature, implied in IMPLIED.items():
        clashes = [
            bool(contradicting(feature, own[feature], in_grambank[language]))
            for language, own in in_wals.items()
            if language in in_grambank and own.get(feature) in implied
        ]
        assert len(clashes) > 100
        assert sum(clashes) / len(clashes) < 0.12, feature


def test_references_are_written_as_a_linguist_writes_them():
    cited = "Abel-and-Bird-1991[3; 7];Cole-et-al-2001a;g_Dunn_Tsimshian[12]"
    assert references(cited) == [
        "Abel and Bird 1991: 3; 7",
        "Cole et al. 2001a",
        "g_Dunn_Tsimshian[12]",
    ]


@pytest.fixture(scope="module")
def data(data_set):
    return str(data_set("grambank").parent)


@pytest.fixture(scope="module")
def welsh(data, tmp_path_factory):
    """With a Turkish text, so that the sources disagree."""
    page = tmp_path_factory.mktemp("profile") / "page.html"
    return typoscope.describe("Welsh", corpus=GLOSSED, out=page, data=data), page


def test_a_profile_sets_the_text_beside_the_databases(welsh, data_set):
    profile, _ = welsh
    clause = profile.features[0]
    assert (clause.feature, clause.text.value, clause.wals.value) == ("81A", "SOV", "VSO")
    assert clause.disagreements[0] == "The text shows SOV, but WALS has VSO."
    with Path(data_set("wals") / "cldf/values.csv").open() as file:
        (row,) = (row for row in csv.DictReader(file) if row["ID"] == "81A-wel")
    assert clause.wals.references == references(row["Source"]) != []
    assert [statement.feature for statement in clause.grambank] == ["GB131", "GB132", "GB133"]
    assert profile.nearest[0].language in ("Irish", "Scottish Gaelic")
    assert typoscope.predict(GLOSSED)[0].model_version in profile.citation


def test_the_users_text_does_not_sway_the_imputed_values(welsh, data):
    alone = typoscope.describe("cym", data=data)
    assert alone.wals == welsh[0].wals
    assert alone.evidence == "atlas"


def test_the_page_stands_alone_and_opens_with_the_disagreements(welsh):
    profile, file = welsh
    page = Page(file.read_bytes())
    assert all(address.startswith(("#", "data:image/png")) for address in page.addresses)
    assert page.text.index("but WALS has VSO") < page.text.index("Two databases")
    assert profile.features[0].text.examples[0].text in page.text
    assert profile.citation in page.text


def test_a_users_text_stays_text(welsh):
    profile, markup = welsh[0], "<script>alert(1)</script>"
    example = Example("SOV", markup, ["<script>"], [(0, 8)], markup)
    found = replace(profile.features[0], text=TextFinding("SOV", 0.9, {"SOV": 1}, [example]))
    page = Page(render_page(replace(profile, language=markup, text=markup, features=[found])))
    assert "script" not in page.tags
    assert page.text.count(markup) >= 4


def test_a_new_language_has_only_what_its_text_shows(data):
    arguments = ["describe", "Zzyzxish", "--corpus", str(GLOSSED), "--data", data]
    profile = json.loads(CliRunner().invoke(app, [*arguments, "--json"]).stdout)
    assert (profile["wals"], profile["grambank"], profile["nearest"]) == ([], [], [])
    rows = list(csv.DictReader(io.StringIO(CliRunner().invoke(app, [*arguments, "--csv"]).stdout)))
    assert (rows[0]["value"], {row["source"] for row in rows}) == ("SOV", {"text"})


def test_mistakes_are_named_and_no_file_of_the_users_is_replaced(tmp_path):
    with pytest.raises(TyposcopeError, match="Give --corpus"):
        typoscope.describe("tur", raw=True)
    (own := tmp_path / "index.html").write_text("<p>mine</p>")
    with pytest.raises(TyposcopeError, match="is not a profile that typoscope wrote"):
        typoscope.describe("tur", out=own)
    assert own.read_text() == "<p>mine</p>"
