"""A file of word2vec text as an output, and how to tell one that typoscope wrote."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from typoscope.core.errors import TyposcopeError
from typoscope.core.vectors import LanguageVectors
from typoscope.formats.outputs import OutputFile
from typoscope.formats.storage import Address, Location, legible

_KIND = "a file of vectors"
# gensim lays vectors out just as typoscope does. A tab after the counts tells the two apart, and
# readers of the format pass over it.
_MARK = b"\t"


@dataclass(frozen=True)
class VectorOutput:
    file: Location

    def write(self, content: bytes) -> None:
        """A file without the mark is replaced only if it has just these names and dimensions."""

        def is_ours(old: bytes) -> bool:
            is_marked = old.partition(b"\n")[0].endswith(_MARK)
            return _has_layout(old) and (is_marked or _outline(old) == _outline(content))

        OutputFile(self.file, _KIND, is_ours).write(content.replace(b"\n", _MARK + b"\n", 1))


def vector_output(address: Address) -> VectorOutput:
    """The file for some vectors, checked as far as it can be without them."""
    file = Location.of(address)
    if file.plain_name != legible(file.name):
        raise TyposcopeError(f"{file}: vectors are written uncompressed. Name {file.plain_name}.")
    OutputFile(file, _KIND, _has_layout).check()
    return VectorOutput(file)


def _has_layout(content: bytes) -> bool:
    return is_own_word2vec(content.replace(_MARK + b"\n", b"\n", 1))


def _outline(content: bytes) -> list[bytes]:
    header, *rows = content.splitlines()
    return [header, *(row.partition(b" ")[0] for row in rows)]


def is_own_word2vec(content: bytes) -> bool:
    """Whether writing its vectors again would give the same bytes."""
    with suppress(ValueError), np.errstate(over="ignore"):
        header, _, body = content.decode().partition("\n")
        shape = tuple(map(int, header.split(" ")))
        rows = [line.split(" ") for line in body.splitlines()]
        values = np.array([row[1:] for row in rows], np.float32)
        vectors = LanguageVectors(tuple(row[0] for row in rows), values)
        return values.shape == shape and vectors.to_word2vec().encode() == content
    return False
