"""Phonological reconstruction (§5.2): copy a word of an ASJP list."""

from typing import Literal

from typoscope.datasets.word_lists import read_asjp
from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Task, letters
from typoscope.formats.storage import Location


class Reconstruction(Task):
    kind: Literal["asjp"] = "asjp"

    data_set = "asjp"
    measure = "the share of words that are exactly right"

    def read(self, folder: Location, seed: int) -> dict[str, Splits]:
        return {
            code: split_by_source(
                (Example(form, form) for form in map(letters, forms)),
                f"{code} {seed}",
                most_held_out=20,
            )
            for code, forms in read_asjp(folder).items()
        }
