"""CoNLL-U as the text that it annotates: comments, and tokens as they were written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from typoscope.core.errors import TyposcopeError
from typoscope.formats.documents import tidy

_WORD_LINE = re.compile(r"^1(?:-\d+)?(?:\t[^\t\n]*){9}", re.MULTILINE)
_WORD_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_ENGLISH_COMMENTS = ("text_en", "text_eng", "text[en]", "text[eng]", "text-en", "english_text")
_SAMPLE_CHARACTERS = 2**16
_FORM, _MISC = 1, 9


class Token(NamedTuple):
    """A word, or a multiword token."""

    form: str
    misc: str
    words: list[tuple[str, str]]  # the FORM and MISC of each word in it

    @property
    def space_after(self) -> bool:
        return "SpaceAfter=No" not in self.misc


class Sentence(NamedTuple):
    name: str  # the file's, for messages
    line: int  # of its first row
    comments: dict[str, str]  # by their names in lower case
    rows: list[str]

    @property
    def text(self) -> str:
        """Its `# text` line, or else its tokens."""
        spelt = self.comments.get("text") or "".join(
            token.form + " " * token.space_after for token in self.tokens()
        )
        return tidy(spelt)

    @property
    def english(self) -> str:
        """Its English translation, or nothing."""
        return tidy(next(filter(None, map(self.comments.get, _ENGLISH_COMMENTS)), "")).strip("_")

    def tokens(self) -> list[Token]:
        tokens: list[Token] = []
        last_in_token = 0
        for line, row in enumerate(self.rows, start=self.line):
            fields = row.split("\t")
            if len(fields) <= _MISC or not (number := _WORD_ID.fullmatch(fields[0].strip())):
                raise TyposcopeError(
                    f"{self.name}:{line}: expected a word of CoNLL-U, with a number and nine more "
                    f"fields between tabs, but found {row[:60]!r}. Correct the line."
                )
            word = fields[_FORM], fields[_MISC].strip()
            if number[2] == "-":
                tokens.append(Token(*word, []))
                last_in_token = int(number[3])
            elif number[2] is None and tokens and int(number[1]) <= last_in_token:
                tokens[-1].words.append(word)
            elif number[2] is None:
                tokens.append(Token(*word, [word]))
        return tokens


def is_conllu(text: str) -> bool:
    return bool(_WORD_LINE.search(text, 0, _SAMPLE_CHARACTERS))


def conllu_sentences(text: str, name: str) -> Iterator[Sentence]:
    """The sentences that have words."""
    comments: dict[str, str] = {}
    rows: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], start=1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments.setdefault(key.strip().lower(), value.strip())
        elif line.strip():
            rows.append(line)
        elif rows:
            yield Sentence(name, number - len(rows), comments, rows)
            comments, rows = {}, []
