"""Morphological inflection (§6.1), on the CoNLL-SIGMORPHON 2017 task's own splits."""

from typing import Literal

from typoscope.datasets.word_lists import read_inflections
from typoscope.embeddings.examples import Example, Splits
from typoscope.embeddings.tasks import Task, letters
from typoscope.formats.storage import Location


class Inflection(Task):
    kind: Literal["inflection"] = "inflection"

    data_set = "sigmorphon2017"
    measure = "the share of forms that are exactly right"

    def read(self, folder: Location, seed: int) -> dict[str, Splits]:
        return {
            code: Splits(
                *(
                    [
                        Example(letters(lemma), letters(form), tags.split(";"))
                        for lemma, form, tags in rows
                    ]
                    for rows in parts
                )
            )
            for code, parts in read_inflections(folder).items()
        }
