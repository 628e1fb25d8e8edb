"""Tags, locales and entries that stand for several languages."""

import pytest
from langcodes.registry_parser import parse_registry

from typoscope.core.languages import language_code
from typoscope.datasets.wals import read_wals

TAGS = {
    "zh-yue": "yue", "zh_yue": "yue", "zh-yue-HK": "yue", "zh-min-nan": "nan", "zh-hakka": "hak",
    "zh-cmn-Hans": "cmn", "zh-classical": "lzh", "zh-Hant-TW": "zho", "ar-arz": "arz",
    "ar-EG": "ara", "PT-BR": "por", "ZH_YUE": "yue", "sgn-US": "ase", "i-klingon": "tlh",
    "no-bok": "nob", "hy-arevmda": "hyw", "en_US.UTF-8": "eng", "sr@latin": "srp",
    "deu_Latn": "deu", "bat-smg": "sgs",
    # CLDR merges these with other languages.
    "sh-Latn": "hbs", "tl-PH": "tgl", "prs-AF": "prs", "cnr-ME": "cnr",
    # Treebanks, whose names may be those of languages.
    "fi_tdt": "fin", "zh_gsd": "zho", "grc_proiel": "grc", "no_nynorsklia": "nno",
    "ajp_madar": "ajp",
    # Names that start like the codes of other languages.
    "tok_pisin": "tpi", "ho-chunk": "win", "old_english": "old_english", "OLD_NORSE": "non",
}  # fmt: skip


@pytest.mark.parametrize("tag", TAGS)
def test_a_tag_names_its_language(tag):
    assert language_code(tag) == TAGS[tag]


def test_extended_language_subtags_are_read_as_ianas_registry_has_them():
    registered = [item for item in parse_registry() if item["Type"] == "extlang"]
    expected = {
        f"{item['Prefix'][0]}-{item['Subtag']}": item["Preferred-Value"]
        for item in registered
        if "Deprecated" not in item
    }
    assert len(expected) > 200
    assert {tag: language_code(tag) for tag in expected} == expected


def test_an_entry_with_several_codes_is_matched_by_any_but_only_once(data_set):
    wals = read_wals(data_set("wals"))
    names = dict(zip(wals.languages, (lect.name for lect in wals.lects), strict=True))
    expected = {
        "azj": "Azerbaijani",
        "azb": "Azari (Iranian)",
        "khc": "Tukang Besi",
        "gvr": "Gurung",
        "uzb": "Uzbek",
        "hsb": "Sorbian (Upper)",
    }
    assert {code: names[partner] for code, partner in wals.match(expected).items()} == expected
    assert len(wals.match(["bhq", "khc"])) == 1
