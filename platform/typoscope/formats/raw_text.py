"""Raw text by language: the UDHR in XML, or a folder of text files."""

from collections import defaultdict

from typoscope.core.languages import language_code
from typoscope.formats.documents import MAX_BYTES, parse_xml
from typoscope.formats.storage import Location


def read_texts(folder: Location) -> dict[str, list[str]]:
    """Each language's paragraphs.

    A `.txt` file is named for its language, as `de.txt` or `deu_news.txt`, and has a paragraph on
    each line. Of a language's several translations of the UDHR only one full one is read,
    since they repeat one another: the first in the Latin script, or else the first.
    """
    texts: dict[str, list[str]] = defaultdict(list)
    translations = defaultdict(list)
    for file in folder.files(recursive=True):
        stem, _, suffix = file.plain_name.rpartition(".")
        if suffix.lower() == "txt":
            lines = file.read_lines(limit=MAX_BYTES)
            texts[language_code(stem)] += [" ".join(line.split()) for _, line in lines]
        elif suffix == "xml" and stem.startswith("udhr_"):
            code, script, paragraphs = _read_translation(file)
            if code != "und":
                translations[code].append((script != "Latn", paragraphs))
    for code, versions in translations.items():
        most = max(len(paragraphs) for _, paragraphs in versions)
        full = [version for version in versions if len(version[1]) >= 0.8 * most]
        texts[code] += min(full, key=lambda version: version[0])[1]
    return {code: texts[code] for code in sorted(texts) if texts[code]}


def _read_translation(file: Location) -> tuple[str, str, list[str]]:
    """Its language, script and paragraphs. Notes are the translators', often in English."""
    root = parse_xml(file.read_text(limit=MAX_BYTES), str(file))
    found = (paragraph for part in root if part.tag != "note" for paragraph in part.iter("para"))
    paragraphs = (" ".join("".join(paragraph.itertext()).split()) for paragraph in found)
    return (
        root.get("iso639-3", "und"),
        root.get("iso15924", ""),
        [paragraph for paragraph in paragraphs if paragraph],
    )
