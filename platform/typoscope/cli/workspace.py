"""The command that measures and cleans a workspace."""

from dataclasses import asdict
from typing import Annotated

import typer

import typoscope
from typoscope.cli import options, output
from typoscope.reporting.tables import Table


def clean(
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove it. Without this, nothing is.")
    ] = False,
    workspace: options.Workspace = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Show a workspace's size, and how much of it no recorded run needs.

    Example: typoscope clean --remove
    """
    output.check_one_format(as_json, as_csv)
    found = typoscope.clean(workspace=workspace, remove=remove)
    rows = [(part.name, part.holds, part.size / 1e6, part.unneeded / 1e6) for part in found.parts]
    size = sum(part.size for part in found.parts) / 1e6
    unneeded = sum(part.unneeded for part in found.parts) / 1e6
    if not found.unneeded:
        note = "There is nothing to remove."
    elif remove:
        note = f"Removed {unneeded:,.1f} MB."
    else:
        note = f"--remove would remove {unneeded:,.1f} MB, and --json lists it."
    columns = ("part", "holds", "MB", "unneeded MB")
    table = Table(f"{found.workspace}: {size:,.1f} MB", columns, rows, note, decimals=1)
    output.show(asdict(found), table, as_json=as_json, as_csv=as_csv)
