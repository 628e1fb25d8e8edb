"""Results on standard output: tables for people, JSON or CSV for programs."""

import json
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from typoscope.core.results import Record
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


def print_records(records: Sequence[Record]) -> None:
    """As CSV."""
    print_csv(Table("", [*records[0]] if records else [], [[*row.values()] for row in records]))


def print_tables(tables: Sequence[Table], *, introduction: str = "") -> None:
    from typoscope.cli import terminal

    terminal.print_tables(tables, introduction)


def show(value: object, table: Table, *, as_json: bool, as_csv: bool) -> None:
    """Print a result whose CSV is the same table that people see."""
    if as_json:
        print_json(value)
    elif as_csv:
        print_csv(table)
    else:
        print_tables([table])
