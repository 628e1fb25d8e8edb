"""Toolbox's interlinear text: lines that start with markers such as `\\tx`, `\\mb` and `\\ge`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from typoscope.core.errors import listing
from typoscope.core.glossed_text import GlossedSentence
from typoscope.formats.glossed.lines import Role, best_names, cells_of, role_of
from typoscope.formats.glossed.words import NoGlossesError, sentence_of, words_of

_FIELD = re.compile(r"^[ \t]*\\(\S+)[ \t]?(.*(?:\n(?![ \t]*\\).*\S.*)*)(\n\s*\n)?", re.MULTILINE)
_INTERLINEAR = ("text", "morphemes", "glosses", "classes")


@dataclass
class _Record:
    """A long sentence is wrapped into several bundles of interlinear lines."""

    bundles: list[dict[Role, str]] = field(default_factory=list)
    translation: str = ""


def is_toolbox(top: str) -> bool:
    """Not a dictionary, nor USFM. The glosses may begin further down."""
    markers = [found[1] for found in _FIELD.finditer(top)]
    roles = set(best_names(markers).values())
    lines = sum(bool(line.strip()) for line in top.split("\n"))
    interlinear = "glosses" in roles and not roles.isdisjoint({"text", "morphemes"})
    is_text = interlinear or "tx" in markers or "_sh" in markers[:1]
    return is_text and "lx" not in markers and len(markers) > lines / 3


def toolbox_sentences(
    text: str, name: str, *, need_glosses: bool
) -> Iterator[GlossedSentence | None]:
    """None stands for a sentence whose lines cannot be matched."""
    for record in _records(text, name, need_glosses):
        words, matched = [], True
        for bundle in (bundle for bundle in record.bundles if bundle.get("glosses", "").strip()):
            forms = bundle.get("morphemes", "").strip() and bundle["morphemes"]
            written = bundle.get("text", "")
            cells = cells_of(forms or written, bundle["glosses"], bundle.get("classes", ""))
            matched &= cells is not None
            words += words_of(cells or (), written if forms else "")
        written = " ".join(bundle.get("text", "") for bundle in record.bundles)
        yield (
            sentence_of(words, written, record.translation) if matched or not need_glosses else None
        )


def _records(text: str, name: str, need_glosses: bool) -> Iterable[_Record]:
    """A sentence runs from one `\\ref` to the next. A file without them has no wrapped ones."""
    fields = _FIELD.findall(text)
    markers = {marker for marker, _, _ in fields}
    roles = best_names(markers)
    if need_glosses and "glosses" not in roles.values():
        listed = listing((f"\\{marker[:30]}" for marker in sorted(markers)), most=30)
        raise NoGlossesError(
            f"{name}: no line of glosses among {listed}. Give that line the marker \\ge, or use "
            "--translation or --raw."
        )
    references = {m for m in markers if (found := role_of(m)) and found[0] == "reference"}
    wraps = bool(references - {"id"})
    # Columns count from the start of the line, however long the markers are.
    margin = max((len(marker) for marker, role in roles.items() if role in _INTERLINEAR), default=0)
    records, closed, translated = [_Record()], True, False
    for marker, content, blank_after in fields:
        role, record = roles.get(marker), records[-1]
        if marker in references:
            records.append(_Record())
            closed, translated = True, False
        elif role == "translation":
            record.translation += f" {content}"
            translated = any("glosses" in bundle for bundle in record.bundles)
        elif role in _INTERLINEAR:
            last = record.bundles[-1] if record.bundles else {}
            if not last or role in last or ((closed or role == "text") and "glosses" in last):
                if last and (translated or not wraps):
                    records.append(_Record())
                records[-1].bundles.append({})
                translated = False
            padding = content[: margin - len(marker)]
            line = content.removeprefix(padding) if padding.isspace() else content
            records[-1].bundles[-1][role] = line.replace("\n", " ")
            closed = False
        closed |= bool(blank_after)
    return (record for record in records if record.bundles)
