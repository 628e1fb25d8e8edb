"""The commands that list and fetch data sets."""

from typing import Annotated

import typer

import typoscope
from typoscope.cli import options, output
from typoscope.reporting.tables import Table

app = typer.Typer(no_args_is_help=True, help="List or fetch the public data sets.")


@app.command("list")
def list_data(
    data: options.Data = None, as_json: output.AsJson = False, as_csv: output.AsCsv = False
) -> None:
    """Show each data set's source, version and licence, and whether it is present.

    Example: typoscope data list --json
    """
    output.check_one_format(as_json, as_csv)
    entries = typoscope.list_data(data=data)
    columns = ("name", "present", "version", "title", "licence", "source")
    rows = [
        [entry[name] if name != "present" else "yes" if entry[name] else "no" for name in columns]
        for entry in entries
    ]
    output.show(entries, Table("Data sets", columns, rows), as_json=as_json, as_csv=as_csv)


@app.command()
def fetch(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="As `data list` shows it.")],
    data: options.Data = None,
) -> None:
    """Download data sets that are missing, and print their folders.

    Example: typoscope data fetch ud-1.2
    """
    for name in names:
        typer.echo(typoscope.fetch(name, data=data))
