"""Readers of word lists by language: ASJP, WikiPron and the SIGMORPHON 2017 inflections."""

import re
from collections import defaultdict

from typoscope.core.errors import TyposcopeError
from typoscope.core.languages import language_code
from typoscope.formats.cldf import read_rows
from typoscope.formats.storage import Location

MAX_LIST_BYTES = 2**28

_WIKIPRON_NAME = re.compile(
    r"(?P<code>[a-z]{3})_.*(?P<kind>broad|narrow)(?P<filtered>_filtered)?\.tsv"
)
# The file names that are not ISO 639's names.
_SIGMORPHON_CODES = {
    "kurmanji": "kmr", "norwegian-bokmal": "nob", "slovene": "slv", "sorani": "ckb",
    "serbo-croatian": "hbs",
}  # fmt: skip


def read_asjp(folder: Location) -> dict[str, list[str]]:
    """Each language's distinct forms."""
    entries = read_asjp_entries(folder)
    return {code: sorted({form for _, form in pairs}) for code, pairs in entries.items()}


def read_asjp_entries(folder: Location) -> dict[str, list[tuple[str, str]]]:
    """Each language's concepts and their forms in ASJPcode, over all its lists."""
    codes = {row[0]: row[1] for row in read_rows(folder, "languages", "ID", "ISO639P3code")}
    forms = defaultdict(set)
    rows = read_rows(folder, "forms", "Language_ID", "Form", optional=["Parameter_ID"])
    for word_list, form, concept in rows:
        # % marks a loan, and is no sound.
        if codes.get(word_list) and (sounds := form.replace("%", "").strip()):
            forms[codes[word_list]].add((concept, sounds))
    return {code: sorted(forms[code]) for code in sorted(forms)}


def read_wikipron(folder: Location) -> dict[str, list[tuple[str, list[str]]]]:
    """Each language's words and their phones, from its largest broad, unfiltered file if any."""
    files = defaultdict(list)
    for file in folder.files(recursive=True):
        if match := _WIKIPRON_NAME.fullmatch(file.plain_name):
            rank = match["kind"] == "broad", not match["filtered"], file.stamp()[0]
            files[match["code"]].append((rank, file))
    return {
        code: [
            (word, phones.split())
            for word, phones in _columns(max(files[code])[1], "word", "phones")
        ]
        for code in sorted(files)
    }


def read_inflections(folder: Location) -> dict[str, list[list[list[str]]]]:
    """Each language's training, dev and test rows of lemma, form and tags."""
    task, answers, found = folder / "all/task1", folder / "answers/task1", {}
    present = {file.plain_name: file for file in task.files()}
    for name in sorted(name.removesuffix("-dev") for name in present if name.endswith("-dev")):
        sizes = [f"{name}-train-{size}" for size in ("high", "medium", "low")]
        train = task.find(
            next((candidate for candidate in sizes if candidate in present), sizes[0])
        )
        files = train, present[f"{name}-dev"], answers.find(f"{name}-uncovered-test")
        code = _SIGMORPHON_CODES.get(name) or language_code(name.replace("-", " "))
        found[code] = [_columns(file, "lemma", "form", "tags") for file in files]
    return dict(sorted(found.items()))


def _columns(file: Location, *names: str) -> list[list[str]]:
    rows = []
    for number, line in file.read_lines(limit=MAX_LIST_BYTES):
        rows.append([cell.strip() for cell in line.rstrip().split("\t")])
        if len(rows[-1]) != len(names) or not all(rows[-1]):
            raise TyposcopeError(
                f"{file}:{number}: expected {', '.join(names)}, separated by tabs, but found "
                f"{line[:60]!r}. Correct or remove the line."
            )
    return rows
