"""CLDF's table of examples, which its text corpora use too."""

import re
from collections import Counter
from collections.abc import Iterator

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.glossed_text import GlossedSentence
from typoscope.formats.cldf_tables import CldfDataSet
from typoscope.formats.glossed.lines import cells_of
from typoscope.formats.glossed.words import Cell, sentence_of, words_of
from typoscope.formats.storage import Location
from typoscope.formats.tables import MAX_TITLE_ROWS, parse_table, plain_heading

_NEEDED, _OPTIONAL = ("Analyzed_Word", "Gloss"), ("Primary_Text", "Translated_Text", "Language_ID")
# How a spreadsheet of examples may head the same columns, best first.
_HEADINGS = (
    ("analyzedword", "morphemes", "segmentation", "text", "sentence"),
    ("gloss", "glosses"),
    ("primarytext", "text", "sentence"),
    ("translatedtext", "translation", "freetranslation", "english"),
    ("languageid",),
)
_OF_TAGS = re.compile(r"[ux]?(pos|tag|postag)s?")
_TAB = re.compile(r"\t|\\t")  # Some data sets spell it out.


def is_example_table(top: str) -> bool:
    lines = top.split("\n", MAX_TITLE_ROWS)[:MAX_TITLE_ROWS]
    return any(_is_header(re.split(r"[,;\t|]", line)) for line in lines)


def data_set_sentences(place: Location, language: str | None) -> Iterator[GlossedSentence | None]:
    """From a data set's folder or metadata. None is an example whose words and glosses differ."""
    table = CldfDataSet(place).table("examples")
    rows = list(table.rows(*_NEEDED, optional=_OPTIONAL))
    return _sentences(rows, str(table.file), table.column("Gloss").separator, language)


def table_sentences(text: str, name: str, language: str | None) -> Iterator[GlossedSentence | None]:
    """From the table on its own, with CLDF's usual headings or plainer ones."""
    delimiters = "\t" if "\t" in text.lstrip().partition("\n")[0] else ",;|"
    table = parse_table(text, name, delimiters=delimiters, is_header=_is_header)
    headings = list(map(plain_heading, table.header.cells))
    records = (dict(zip(headings, cells, strict=True)) for _, cells in table.records())
    wanted = _wanted(headings)
    rows = [tuple(record[heading] if heading else "" for heading in wanted) for record in records]
    return _sentences(rows, name, "", language)


def _wanted(headings: list[str]) -> list[str]:
    return [next((name for name in names if name in headings), "") for names in _HEADINGS]


def _is_header(cells: list[str]) -> bool:
    """A tagged table, with a word in each row, may have glosses too."""
    forms, glosses, *_ = _wanted(headings := list(map(plain_heading, cells)))
    tagged = forms != _HEADINGS[0][0] and any(map(_OF_TAGS.fullmatch, headings))
    return bool(forms and glosses) and not tagged


def _sentences(
    rows: list[tuple[str, ...]], name: str, separator: str, language: str | None
) -> Iterator[GlossedSentence | None]:
    rows = [row for row in rows if row[1].strip()]
    languages = Counter(row[-1] for row in rows)
    if (len(languages) > 1) if language is None else (language not in languages):
        found = listing(f"{key} ({count:,})" for key, count in languages.most_common())
        raise TyposcopeError(
            f"{name}: its glossed examples have the Language_ID {found}. Choose one of these with "
            "--language."
        )
    for forms, glosses, text, translation, own in rows:
        if language in (None, own):
            above, below = (
                _TAB.split(line.replace(separator or "\t", "\t")) for line in (forms, glosses)
            )
            cells = (
                list(map(Cell, above, below))
                if len(above) == len(below) > 1
                else cells_of(" ".join(above), " ".join(below))
            )
            yield None if cells is None else sentence_of(words_of(cells, text), text, translation)
