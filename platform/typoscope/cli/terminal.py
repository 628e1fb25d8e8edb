"""Tables for people, fitted to the terminal without cutting a word."""

import sys
from collections.abc import Iterator, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from typoscope.reporting.tables import Table

_GAP = 3  # between columns


def print_tables(tables: Sequence[Table], introduction: str) -> None:
    # In a pipe there is no width to fit.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    if introduction:
        console.print(Text(introduction + "\n"))
    for table in tables:
        cells = [list(table.columns), *([table.text(cell) for cell in row] for row in table.rows)]
        console.print(Text(table.title, "bold"))
        for widths in _parts(cells, console.width):
            grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for column, width in widths.items():
                justify = "right" if table.is_numeric(column) else "left"
                header = Text(table.columns[column])
                grid.add_column(header, justify=justify, width=width, overflow="fold")  # type: ignore[arg-type]
            for row in cells[1:]:
                grid.add_row(*(Text(row[column]) for column in widths))
            console.print(grid)
        console.print(*([Text(table.note + "\n", "dim")] if table.note else []))


def _parts(cells: Sequence[Sequence[str]], room: int) -> Iterator[dict[int, int]]:
    """The width of each column. Those that do not fit go into further parts, beside the first."""
    words, lines = (
        [
            max((cell_len(part) for cell in column for part in split(cell)), default=1)
            for column in zip(*cells, strict=True)
        ]
        for split in (str.split, str.splitlines)
    )
    parts = [[0]]
    for column in range(1, len(words)):
        if len(parts[-1]) > 1 and sum(words[c] + _GAP for c in parts[-1]) + words[column] > room:
            parts.append([0])
        parts[-1].append(column)
    for part in parts:
        widths = {column: lines[column] for column in part}
        for _ in range(sum(widths.values()) + _GAP * (len(part) - 1) - room):
            # Only a word that is wider than the terminal's room for it is folded.
            slack = [column for column in part if widths[column] > words[column]] or part
            widths[max(slack, key=widths.__getitem__)] -= 1
        yield widths
