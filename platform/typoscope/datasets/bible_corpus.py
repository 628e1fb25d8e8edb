"""Christodoulopoulos & Steedman's Bible in 100 languages."""

from typoscope.core.languages import language_code
from typoscope.datasets.varieties import Variety
from typoscope.formats.storage import Location
from typoscope.formats.tables import read_table

_ENGLISH = "English-WEB.xml"  # English.xml is the King James Version, which parsers read badly.
_SCRIPTS = {
    "Aboriginal Syllabics": "Cans", "Arabic": "Arab", "Armenian": "Armn", "Cherokee": "Cher",
    "Chinese": "Hani", "Coptic": "Copt", "Cyrillic": "Cyrl", "Devanagari": "Deva",
    "Ethiopic": "Ethi", "Greek": "Grek", "Gujarati": "Gujr", "Hangul": "Hang", "Hebrew": "Hebr",
    "Kanjii": "Jpan", "Kannada": "Knda", "Latin": "Latn", "Malayalam": "Mlym", "Myanmar": "Mymr",
    "Syriac": "Syrc", "Telugu": "Telu", "Thai": "Thai",
}  # fmt: skip
_UNKNOWN_SCRIPT = "Zzzz"


def varieties(folder: Location) -> list[Variety]:
    """By name, English among them. A `-tok` file repeats another, and is left out."""
    english = ((folder / "bibles").find(_ENGLISH),)
    files = {file.plain_name: file for file in (folder / "bibles").files()}
    table = read_table(folder.find("metadata.csv"))
    rows = (dict(zip(table.header.cells, cells, strict=False)) for _, cells in table.rows())
    found = [
        Variety(
            name.removesuffix(".xml"),
            language_code(row["ISO_639-3"]),
            _SCRIPTS.get(row["Script"], _UNKNOWN_SCRIPT),
            (files[name],),
            english,
        )
        for row in rows
        if (name := row["Filename"]) in files and not name.endswith("-tok.xml")
    ]
    return sorted(found, key=lambda variety: variety.name)
