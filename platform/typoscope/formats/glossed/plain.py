"""Examples as a grammar prints them: words, their glosses and a translation, with no markers."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from typoscope.core.glossed_text import GlossedSentence
from typoscope.formats.conllu_text import is_conllu
from typoscope.formats.glossed.lines import cells_of
from typoscope.formats.glossed.words import SMALL_CAPITALS, sentence_of, words_of

# `(12)`, `12.`, `b.`, or two of them.
_NUMBER = re.compile(r"\s*(?:(?:\(\d[\d.]*[a-z]?\)|\d+[a-z]?[.)])\s+)?(?:\(?[a-z][.)]\s)?")
_OPENS_QUOTE = re.compile(r"\s*[\u2018`“„«'\"]")
_QUOTED = re.compile(r"\s*.(.*)[\u2019'”\"“»][.,]?\s*(?:[(\[][^()\[\]]*[)\]])?")  # and its source
_ABBREVIATION = re.compile(
    r"[^\W\d_][-=.](?:[A-Z]{2}|[123]|(?:sg|pl|erg|abs|nom|acc|gen|dat|loc|pst|prs|fut)\b)"
    r"|[A-Z]{2}[-=.][^\W\d_]|\b[123](?:SG|PL|sg|pl)\b"
)
_TAG = re.compile(r"[A-Z]{2}")
_MOST_LINES = 24  # of one example


def is_interlinear(top: str) -> bool:
    """Whether a third of the paragraphs are clearly glossed examples, as no tagged text's are."""
    blocks = list(_blocks(top))
    return 3 * sum(map(_is_clearly_glossed, blocks)) >= len(blocks) > 0 and not is_conllu(top)


def interlinear_sentences(text: str) -> Iterator[GlossedSentence | None]:
    """None is an example whose lines cannot be matched.

    Titles and prose are passed over, and so is an example with a star, which cannot be said.
    """
    for block in _blocks(text):
        lines, translation = _without_translation(block)
        if not 2 <= len(lines) <= _MOST_LINES or lines[0].lstrip().startswith("*"):
            continue
        written = lines.pop(0) if len(lines) % 2 else ""  # as it is spelt, or the language's name
        pairs = list(map(cells_of, lines[::2], lines[1::2]))  # A long example is wrapped.
        if None not in pairs:
            words = words_of((cell for cells in pairs for cell in cells or ()), written)
            is_text = 2 * len(written.split()) > len(words)
            yield sentence_of(words, written if is_text else "", translation)
        elif any(map(_abbreviates, lines)):
            yield None


def _blocks(text: str) -> Iterator[list[str]]:
    """Each ends at a blank line or at the next example's number, which gives way to spaces."""
    block: list[str] = []
    for line in [*text.split("\n"), ""]:
        number = found[0] if (found := _NUMBER.match(f"{line} ")) else ""
        rest = line[len(number) :].rstrip()
        if block and (number.strip() or not rest):
            yield block
            block = []
        if rest:
            block.append(" " * len(number) + rest)


def _abbreviates(line: str) -> bool:
    return bool(_ABBREVIATION.search(line.translate(SMALL_CAPITALS)))


def _is_clearly_glossed(block: Sequence[str]) -> bool:
    """Its glosses have abbreviations, and either the words' hyphens or a quoted translation."""
    quoted = any(map(_OPENS_QUOTE.match, block[2:]))
    return len(block) <= _MOST_LINES and any(
        _abbreviates(lower)
        and not (_abbreviates(upper) or _TAG.search(upper))
        and len(upper.split()) == len(lower.split())
        and (quoted or upper.count("-") == lower.count("-") > 0)
        for upper, lower in pairwise(block[:3])
    )


def _without_translation(block: list[str]) -> tuple[list[str], str]:
    """It is in quotation marks; or else it is a last line that does not gloss the one above."""
    glosses = [place for place, line in enumerate(block) if _abbreviates(line)]
    for place in range(max([1, *glosses]) + 1, len(block)):
        if _OPENS_QUOTE.match(block[place]):
            quoted = _QUOTED.fullmatch(rest := " ".join(block[place:]))
            return block[:place], quoted[1] if quoted else rest
    if len(block) > 2 and len(block) - 1 not in glosses:
        above, last = (len(line.split()) for line in block[-2:])
        if len(block) - 2 in glosses or above != last or block[-1].endswith((".", "?", "!")):
            return block[:-1], block[-1]
    return block, ""
