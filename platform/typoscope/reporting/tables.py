"""A table of results, and its forms as Markdown, CSV and LaTeX."""

import csv
import io
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

Cell = str | int | float | None
Row = Sequence[Cell]

TABLES = "tables"  # the folder of a job's results that holds them

_LONGEST_NAME = 60
_FORMULA_STARTS = tuple("=+-@\t\r")


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Row]
    note: str = ""
    decimals: int = 3

    def text(self, cell: Cell) -> str:
        """A cell as people read it."""
        if isinstance(cell, float) and 0 < cell < 10**-self.decimals / 2:
            return f"<{10**-self.decimals:.{self.decimals}f}"
        if isinstance(cell, float):
            return "" if math.isnan(cell) else f"{cell:.{self.decimals}f}"
        return f"{cell:,}" if isinstance(cell, int) else cell or ""

    def is_numeric(self, column: int) -> bool:
        return not any(isinstance(row[column], str) for row in self.rows)

    def to_markdown(self) -> str:
        rule = ["---:" if self.is_numeric(n) else "---" for n in range(len(self.columns))]
        header, *rows = (
            [re.sub(r"[][|<>*`\\]", r"\\\g<0>", self.text(cell)) for cell in row]
            for row in (self.columns, *self.rows)
        )
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))

    def to_csv(self) -> str:
        output = io.StringIO()
        rows = [self.columns, *self.rows]
        csv.writer(output, lineterminator="\n").writerows(map(_inert, row) for row in rows)
        return output.getvalue()

    def to_latex(self) -> str:
        """A `tabular` for the package booktabs, with the title and note as comments."""
        alignment = "".join("r" if self.is_numeric(n) else "l" for n in range(len(self.columns)))
        header, *rows = (
            " & ".join(map(self._latex, row)) + r" \\" for row in (self.columns, *self.rows)
        )
        lines = [
            *(f"% {' '.join(text.split())}" for text in (self.title, self.note) if text),
            rf"\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
        ]
        return "\n".join(lines) + "\n"

    def _latex(self, cell: Cell) -> str:
        from pylatexenc.latexencode import unicode_to_latex

        text = unicode_to_latex(" ".join(self.text(cell).split()), unknown_char_warning=False)
        if not isinstance(cell, str):
            return text.replace("-", "$-$")
        # The line break before a row would take these as its arguments.
        return "{}" + text if text.startswith(("[", "*")) else text


class SearchTable(Table):
    """A search's trials, the best first."""

    def winner(self) -> tuple[str, str]:
        """The best trial's name, and its scores and settings."""
        name, *cells = map(self.text, self.rows[0])
        pairs = zip(self.columns[1:], cells, strict=True)
        return name, ", ".join(f"{key} {cell}" for key, cell in pairs)


def frame_table(
    title: str, unit: str, frame: "pd.DataFrame", note: str = "", decimals: int = 3
) -> Table:
    """A data frame, with its index as a first column called `unit`."""
    return Table(title, (unit, *frame.columns), list(frame.itertuples(name=None)), note, decimals)


def search_table(title: str, trials: "pd.DataFrame", scores: list[str]) -> SearchTable:
    """Each trial's scores, the first of which is its loss, and the settings that vary."""
    settings = trials.drop(columns=scores).astype(str)
    varied = settings.loc[:, settings.nunique() > 1]
    varied.columns = [name.rpartition(".")[2].replace("_", " ") for name in varied.columns]
    note = (
        "A row for each configuration that was tried, with the settings that varied. They are "
        f"ranked by {scores[0]}, the lowest first, and the first was chosen."
    )
    if trials[scores[0]].isna().any():
        note += " A trial with no loss was stopped early, or diverged."
    ranked = trials[scores].join(varied).sort_values(scores[0], kind="stable")
    return SearchTable(**vars(frame_table(title, "trial", ranked, note, decimals=4)))


def table_files(tables: Iterable[Table]) -> dict[str, bytes]:
    """Each table as `tables/NAME.csv` and `tables/NAME.tex`, named after its title."""
    files: dict[str, bytes] = {}
    for table in tables:
        letters = unicodedata.normalize("NFKD", table.title).encode("ascii", "ignore").decode()
        name = "-".join(re.findall(r"[a-z0-9]+", letters.lower()))[:_LONGEST_NAME].rstrip("-")
        stem = first = f"{TABLES}/{name or 'table'}"
        numbers = itertools.count(2)
        while f"{stem}.csv" in files:
            stem = f"{first}-{next(numbers)}"
        files |= {f"{stem}.csv": table.to_csv().encode(), f"{stem}.tex": table.to_latex().encode()}
    return files


def _inert(cell: Cell) -> Cell:
    """Keep a spreadsheet from running text as a formula."""
    risky = isinstance(cell, str) and cell != "-" and cell.startswith(_FORMULA_STARTS)
    return f"'{cell}" if risky else cell
