"""Results on standard output: tables for people, JSON or CSV for programs."""

import json
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from typoscope.reporting.tables import Table

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV.")]


def check_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise typer.BadParameter("choose --json or --csv, not both.")


def print_json(value: object) -> None:
    sys.stdout.write(json.dumps(value, indent=1) + "\n")


def print_csv(table: Table) -> None:
    sys.stdout.write(table.to_csv())


def print_tables(tables: Sequence[Table], *, introduction: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    # In a pipe there is no width to fit, and a cut cell would lose data.
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    if introduction:
        console.print(Text(introduction + "\n"))
    for table in tables:
        grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for index, column in enumerate(table.columns):
            justify = "right" if table.is_numeric(index) else "left"
            grid.add_column(Text(column), justify=justify, overflow="fold")  # type: ignore[arg-type]
        for row in table.rows:
            grid.add_row(*(Text(table.text(cell)) for cell in row))
        console.print(Text(table.title, "bold"), grid, sep="\n")
        console.print(*([Text(table.note + "\n", "dim")] if table.note else []))


def show(value: object, table: Table, *, as_json: bool, as_csv: bool) -> None:
    """Print a result whose CSV is the same table that people see."""
    if as_json:
        print_json(value)
    elif as_csv:
        print_csv(table)
    else:
        print_tables([table])
