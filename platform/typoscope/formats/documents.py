"""A whole file of untagged or glossed text, as a string or as XML."""

import unicodedata
from collections.abc import Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from typoscope.core.errors import TyposcopeError
from typoscope.formats.fields import display_name, read_blocks
from typoscope.formats.storage import NOT_TEXT, Address

MAX_BYTES, MAX_LINES, MAX_XML_TAGS = 2**28, 2_000_000, 4_000_000


def read_document(file: Address) -> str:
    """The text of a file or of `-`, decompressed, with line feeds and no byte-order marks."""
    parts, size = [], 0
    for block in read_blocks(file):
        size += len(block.content)
        if size > MAX_BYTES or block.first_line + len(block.widths) > MAX_LINES + 2:
            raise TyposcopeError(
                f"{display_name(file)}: over the limit of {MAX_BYTES:,} bytes or {MAX_LINES:,} "
                "lines. Use a part."
            )
        try:
            parts.append(block.content.decode())
        except UnicodeDecodeError as error:
            block.refuse(block.content.count(b"\n", 0, error.start), NOT_TEXT)
    return "".join(parts).removesuffix("\n")  # The last block gains one.


def tidy(text: str) -> str:
    """In Unicode's NFC, with single spaces between words."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def parse_xml(text: str, name: str) -> Element:
    """The root element. Tags lose their namespaces. No entity is expanded, and nothing fetched."""
    if text.count("<") > MAX_XML_TAGS:
        raise TyposcopeError(f"{name}: over the limit of {MAX_XML_TAGS:,} XML tags. Use a part.")
    builder, parser = TreeBuilder(), expat.ParserCreate()

    def refuse_entities(*_: object) -> NoReturn:
        raise TyposcopeError(
            f"{name}:{parser.CurrentLineNumber}: this XML has definitions of its own, which "
            "typoscope does not expand. Write its entities out, and remove its DOCTYPE."
        )

    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, values: builder.start(tag.rpartition(":")[2], values)
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.StartDoctypeDeclHandler = lambda *doctype: doctype[-1] and refuse_entities()
    parser.SkippedEntityHandler = refuse_entities
    content = text.lstrip()
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(content))
        raise TyposcopeError(
            f"{name}:{line}: not valid XML: {expat.ErrorString(error.code)}. Correct the line, or "
            "export the file again."
        ) from error
    return builder.close()


def text_of(element: Element) -> str:
    return tidy("".join(element.itertext()))


def outermost(root: Element, tag: str) -> Iterator[Element]:
    """The elements with this tag, in order, without those that lie within one of them."""
    waiting = [root]
    while waiting:
        if (element := waiting.pop()).tag == tag:
            yield element
        else:
            waiting += reversed(element)
