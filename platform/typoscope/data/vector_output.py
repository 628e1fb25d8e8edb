"""A file of word2vec text as an output, and how to tell one that typoscope wrote."""

from contextlib import suppress

import numpy as np

from typoscope.data.outputs import OutputFile
from typoscope.data.storage import Address, Location
from typoscope.data.vectors import LanguageVectors


def vector_output(file: Address) -> OutputFile:
    """The file for some vectors, checked."""
    output = OutputFile(Location.of(file), "a file of vectors", is_own_word2vec)
    output.check()
    return output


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
