"""Published accuracies of parsers and taggers, trained on one language and tested on another."""

import math
from dataclasses import dataclass
from typing import Literal

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.languages import language_code
from typoscope.datasets.download import fetch
from typoscope.formats.storage import Address, Location
from typoscope.formats.tables import GAPS, plain_heading, read_table

PUBLISHED = "published"  # in place of a folder: the data sets of the catalogue

_IN_CATALOGUE = {
    "langrank-dep": ("langrank", "experiment_csvs/URIEL/dep.csv"),
    "langrank-pos": ("langrank", "experiment_csvs/URIEL/pos.csv"),
    "xpos": ("xpos", "results/udpos-ft-10000.csv"),
}
_Column = Literal["target", "source", "accuracy", "sentences"]
_HEADINGS: dict[_Column, tuple[str, ...]] = {
    "target": ("target", "targetlang", "tasklang", "langpred"),
    "source": ("source", "transferlang", "auxlang", "langtrain"),
    "accuracy": ("accuracy", "score"),
    "sentences": ("sentences", "transferlangdatasetsize"),
}


@dataclass(frozen=True)
class TransferTable:
    """Languages are ISO 639-3 codes."""

    accuracies: dict[tuple[str, str], float]  # in percent, by target and source, which differ
    sentences: dict[str, int]  # of each source's treebank, if the table says


def table_file(name: str, folder: str, data: "Address | None") -> Location:
    """`NAME.csv` in a folder, or the publisher's own file."""
    if folder != PUBLISHED:
        return Location.of(folder).find(f"{name}.csv")
    if name not in _IN_CATALOGUE:
        raise TyposcopeError(
            f"No published table is named {name!r}. Choose from {listing(_IN_CATALOGUE)}, or set "
            f"`transfer` to a folder that holds {name}.csv."
        )
    data_set, path = _IN_CATALOGUE[name]
    return fetch(data_set, data=data) / path


def read_transfer_table(file: Location) -> TransferTable:
    """A row for each target and source. Accuracies may be fractions, and may be missing."""
    table = read_table(file)
    headings = [plain_heading(cell) for cell in table.header.cells]
    columns = {
        column: headings.index(heading)
        for column, known in _HEADINGS.items()
        for heading in known
        if heading in headings
    }
    if missing := [name for name in ("target", "source", "accuracy") if name not in columns]:
        raise TyposcopeError(
            f"{file}: no column is headed {listing(missing)}. Give a table with the columns "
            "target, source and accuracy, and optionally sentences."
        )
    accuracies, sentences, codes = dict[tuple[str, str], float](), {}, dict[str, str]()
    for line, cells in table.records():
        row = {column: cells[index] for column, index in columns.items()}
        for key in {row["target"], row["source"]} - codes.keys():
            codes[key] = language_code(key)
        target, source = pair = codes[row["target"]], codes[row["source"]]
        accuracy, size = (
            _number(text, f"{file}:{line}") for text in (row["accuracy"], row.get("sentences", ""))
        )
        if pair in accuracies:
            raise TyposcopeError(
                f"{file}:{line}: a second result for {target} from {source}. Keep one, or their "
                "mean."
            )
        if accuracy is not None and target != source:
            accuracies[pair] = accuracy
        if size:
            sentences[source] = round(size)
    if not accuracies:
        raise TyposcopeError(f"{file}: it has no accuracy for two different languages. Check it.")
    scale = 100 if max(accuracies.values()) <= 1 else 1
    return TransferTable({pair: scale * value for pair, value in accuracies.items()}, sentences)


def _number(text: str, place: str) -> float | None:
    if text in GAPS or text == "nan":
        return None
    try:
        if 0 <= (number := float(text)) < math.inf:
            return number
    except ValueError:
        pass
    raise TyposcopeError(
        f"{place}: expected a number such as 71.5, but found {text!r}. Correct it."
    )
