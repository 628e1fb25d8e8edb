"""The data sets that hold one text in many languages."""

from typing import Literal

from typoscope.datasets import bible_corpus, sib200, udhr
from typoscope.datasets.download import fetch
from typoscope.datasets.varieties import Variety
from typoscope.formats.storage import Address

ParallelDataSet = Literal["sib-200", "udhr", "bible-corpus"]

_READERS = {"sib-200": sib200, "udhr": udhr, "bible-corpus": bible_corpus}


def translated_varieties(name: ParallelDataSet, data: "Address | None") -> list[Variety]:
    """All but English, which is the translation."""
    varieties = _READERS[name].varieties(fetch(name, data=data))
    return [variety for variety in varieties if variety.code != "eng"]
