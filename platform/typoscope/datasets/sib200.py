"""SIB-200: the same 1,004 sentences of FLORES-200, in about 200 languages."""

from collections import defaultdict

from typoscope.core.errors import TyposcopeError
from typoscope.datasets.varieties import Variety
from typoscope.formats.storage import Location

_ENGLISH, _PARTS = "eng_Latn", ("dev.tsv", "test.tsv", "train.tsv")


def varieties(folder: Location) -> list[Variety]:
    """By name, English among them."""
    files = defaultdict(list)
    for file in (folder / "data/annotated").files(recursive=True):
        if file.plain_name in _PARTS and "_" in file.parent.name:
            files[file.parent.name].append(file)
    if _ENGLISH not in files:
        raise TyposcopeError(
            f"{folder}: data/annotated/{_ENGLISH} is missing. Check the folder, or fetch the data "
            "again."
        )
    english = tuple(files[_ENGLISH])
    return [
        Variety(name, name.split("_")[0], name.split("_")[1], tuple(files[name]), english)
        for name in sorted(files)
    ]
