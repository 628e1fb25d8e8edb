"""Hashes of the texts in data sets, for the keys of results that were made from them."""

import hashlib
from collections.abc import Iterable

from typoscope.datasets.varieties import Variety
from typoscope.formats.storage import Location
from typoscope.formats.treebanks import TreebankFiles


def files_digest(files: Iterable[Location]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open(decompressed=False) as stream:
            digest.update(hashlib.sha256(stream.read()).digest())
    return digest.hexdigest()[:24]


def text_digest(source: Variety | TreebankFiles) -> str:
    """Of the text and of its translation, which a treebank of PUD may take from English-PUD."""
    if isinstance(source, Variety):
        return files_digest([*source.files, *source.english])
    pud = source.files[0].parent.parent / "UD_English-PUD"
    return files_digest([*source.files, *(pud.files() if source.code.endswith("_pud") else ())])
