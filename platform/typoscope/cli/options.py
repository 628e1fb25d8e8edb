"""Options that several commands share."""

from typing import Annotated, Literal

import typer

Data = Annotated[
    str | None,
    typer.Option(
        metavar="DIR",
        help="The folder of data sets. [default: TYPOSCOPE_DATA, or the user's cache]",
    ),
]
Workspace = Annotated[
    str | None,
    typer.Option(
        metavar="DIR", help="The workspace. [default: TYPOSCOPE_WORKSPACE, or ./workspace]"
    ),
]
Workers = Annotated[
    int | None,
    typer.Option(
        min=0,
        metavar="N",
        help="CPUs for embedded Ray, or 0 to work in this process without Ray. "
        "[default: TYPOSCOPE_WORKERS, or all]",
    ),
]
Treebanks = Annotated[
    str, typer.Option(metavar="DIR", help="A folder of treebanks, or a data set such as ud-1.2.")
]
Split = Annotated[
    Literal["all", "train"],
    typer.Option(help="All of a treebank's files, or its train files if it has any."),
]
Orderings = Annotated[
    str | None,
    typer.Option(
        metavar="DIR", help="A folder of .orm models, or gd-orderings. [default: fit them]"
    ),
]
ReleaseFilter = Annotated[
    bool | None,
    typer.Option(
        "--release-filter/--no-release-filter",
        help="Leave out sentences with crossing arcs or a word with over 6 dependents, as the GD "
        "release does. [default: on with --orderings]",
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed of the random draws.")]
Translation = Annotated[
    str | None,
    typer.Option(metavar="ENGLISH", help="The text is untagged, and this translates it."),
]
Raw = Annotated[bool, typer.Option("--raw", help="The text is plain text alone.")]
TagMap = Annotated[
    str | None,
    typer.Option(metavar="FILE", help="A universal tag for each of your own word classes."),
]
