"""References to the Bible's verses, in one spelling: `MRK 1:1`."""

import re

MAX_VERSES_IN_RANGE = 200

# In the Protestant order: USFM's code, then the Bible corpus's, OSIS's and English names.
_BOOKS = [names.split() for names in (
    "GEN Genesis", "EXO Exod Exodus", "LEV Leviticus", "NUM Numbers", "DEU Deut Deuteronomy",
    "JOS Josh Joshua", "JDG Judg Judges", "RUT Ruth", "1SA 1Sam 1Samuel", "2SA 2Sam 2Samuel",
    "1KI 1Kgs 1Kings", "2KI 2Kgs 2Kings", "1CH 1Chr 1Chronicles", "2CH 2Chr 2Chronicles",
    "EZR Ezra", "NEH Nehemiah", "EST Esth Esther", "JOB", "PSA Ps Psalm Psalms",
    "PRO Prov Proverbs", "ECC Eccl Ecclesiastes", "SNG SON SOL Song SongOfSongs SongOfSolomon",
    "ISA Isaiah", "JER Jeremiah", "LAM Lamentations", "EZK EZE Ezek Ezekiel", "DAN Daniel",
    "HOS Hosea", "JOL JOE Joel", "AMO Amos", "OBA Obad Obadiah", "JON Jonah", "MIC Micah",
    "NAM NAH Nahum", "HAB Habakkuk", "ZEP Zeph Zephaniah", "HAG Haggai", "ZEC Zech Zechariah",
    "MAL Malachi", "MAT Matt Matthew", "MRK MAR Mark", "LUK Luke", "JHN JOH John", "ACT Acts",
    "ROM Romans", "1CO 1Cor 1Corinthians", "2CO 2Cor 2Corinthians", "GAL Galatians",
    "EPH Ephesians", "PHP PHI Phil Philippians", "COL Colossians", "1TH 1Thess 1Thessalonians",
    "2TH 2Thess 2Thessalonians", "1TI 1Tim 1Timothy", "2TI 2Tim 2Timothy", "TIT Titus",
    "PHM Phlm Philemon", "HEB Hebrews", "JAS JAM James", "1PE 1Pet 1Peter", "2PE 2Pet 2Peter",
    "1JN 1JO 1John", "2JN 2JO 2John", "3JN 3JO 3John", "JUD Jude", "REV Revelation",
)]  # fmt: skip
_CODES = {name.upper(): names[0] for names in _BOOKS for name in names}
_REFERENCE = re.compile(
    r"(?:b\.)?(\d? ?[A-Za-z][A-Za-z ]{0,20}?)[ ._]*(\d{1,3})[:._](\d{1,3})(?:[-\u2013](\d{1,3}))?"
)
_NUMBERED = re.compile(r"(0[1-9]|[1-5]\d|6[0-6])([01]\d\d)([01]\d\d)")  # 41001001 is MRK 1:1.
_PADDING = re.compile(r"\A0+(?=[1-9]\d*\Z)")


def book_code(name: str) -> str | None:
    return _CODES.get(name.replace(" ", "").upper())


def verse_keys(book: str, chapter: int, first: int, last: int = 0) -> tuple[str, ...]:
    last = min(max(first, last), first + MAX_VERSES_IN_RANGE)
    return tuple(f"{book} {chapter}:{verse}" for verse in range(first, last + 1))


def referenced_verses(reference: str) -> tuple[str, ...]:
    """The verses of `b.MAR.1.1`, `Mark 1:1-3` or `41001001`. Other text names none."""
    if (found := _REFERENCE.fullmatch(reference)) and (book := book_code(found[1])):
        return verse_keys(book, int(found[2]), int(found[3]), int(found[4] or 0))
    if found := _NUMBERED.fullmatch(reference):
        return verse_keys(_BOOKS[int(found[1]) - 1][0], int(found[2]), int(found[3]))
    return ()


def same_chapter(key: str, other: str) -> bool:
    return bool(_REFERENCE.fullmatch(key)) and key.partition(":")[0] == other.partition(":")[0]


def keys_of(identifier: str) -> tuple[str, ...]:
    """The verses that an ID names, or else the ID itself. A spreadsheet makes 7 of 007."""
    return referenced_verses(identifier) or (_PADDING.sub("", identifier),)
