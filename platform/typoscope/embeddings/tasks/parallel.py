"""Tasks on parallel text, which a network cannot do without the language's embedding."""

from collections import defaultdict
from typing import Literal

from pydantic import Field, PositiveInt

from typoscope.datasets.parallel import ParallelDataSet
from typoscope.embeddings.examples import Example, Splits, split_by_source
from typoscope.embeddings.tasks import Symbols, Task, matching_symbols
from typoscope.formats.storage import Location

_MOST_HELD_OUT = 40  # sentences


class ParallelTask(Task):
    """An item is the questions about one English sentence, and a language's answers to them."""

    corpora: tuple[ParallelDataSet, ...] = Field(("sib-200", "bible-corpus"), min_length=1)
    most_answers: PositiveInt = 100
    """To one question in one text, so that a frequent question does not outweigh a rare one."""

    data_set = "sib-200"
    network = "bilinear"

    def read(self, folder: Location, seed: int) -> dict[str, Splits]:
        """From a table of answers for each text, which the job has found by aligning it."""
        from typoscope.formats.frames import read_frame

        items = defaultdict(list)
        for file in folder.files():
            table = read_frame(file)
            table = table[table["task"] == self.kind].sort_values(
                "priority", ascending=False, kind="stable"
            )
            table = table.groupby("question", observed=True).head(self.most_answers)
            sentences = defaultdict(list)
            columns = (
                table[name].tolist() for name in ("language", "sentence", "question", "answer")
            )
            for language, sentence, *answered in sorted(zip(*columns, strict=True)):
                sentences[language, sentence].append(answered)
            for (language, _), answers in sentences.items():
                items[language].append(Example(*zip(*answers, strict=True)))
        return {
            code: split_by_source(items[code], f"{code} {seed}", most_held_out=_MOST_HELD_OUT)
            for code in sorted(items)
        }

    def score(self, gold: Symbols, predicted: Symbols) -> tuple[int, int]:
        return matching_symbols(gold, predicted)

    def parse(self, text: str) -> Symbols:
        return text.split()

    def show(self, symbols: Symbols) -> str:
        return " ".join(symbols)


class Reordering(ParallelTask):
    kind: Literal["reordering"] = "reordering"

    measure = "the share of pairs of English words put in the language's order"


class Marking(ParallelTask):
    kind: Literal["marking"] = "marking"

    measure = "the share of questions about affixes and function words answered right"
