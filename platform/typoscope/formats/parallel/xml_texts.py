"""The XML of the Bible corpus, and of the Universal Declaration of Human Rights."""

from xml.etree.ElementTree import Element

from typoscope.core.errors import TyposcopeError
from typoscope.formats.documents import outermost, parse_xml, text_of
from typoscope.formats.parallel.segments import Segment
from typoscope.formats.parallel.verses import keys_of


def xml_segments(text: str, name: str) -> list[Segment]:
    root = parse_xml(text, name)
    if root.tag == "cesDoc":
        verses = outermost(root, "seg")
        return [Segment(keys_of(verse.get("id", "")), text_of(verse)) for verse in verses]
    if root.tag == "udhr":
        return _declaration(root)
    raise TyposcopeError(
        f"{name}: XML that starts with <{root.tag[:40]}>, where typoscope knows the Bible corpus's "
        "<cesDoc> and the UDHR's <udhr>. Save the text with one sentence or verse on each line."
    )


def _declaration(root: Element) -> list[Segment]:
    """Its paragraphs. Titles are no sentences, and notes are the translators'."""
    return [
        Segment((f"{part.tag} {part.get('number', '')}".strip(),), text_of(paragraph))
        for part in root
        if part.tag in ("preamble", "article")
        for paragraph in outermost(part, "para")
    ]
