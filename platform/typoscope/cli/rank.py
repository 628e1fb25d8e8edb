"""The command that ranks sources for transfer."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import typoscope
from typoscope.cli import options, output
from typoscope.reporting.tables import Table

if TYPE_CHECKING:
    from typoscope.transfer.ranking.results import RankedSource

_ROWS_SHOWN, _REASONS_SHOWN = 10, 3


def rank(
    target: Annotated[
        str,
        typer.Argument(metavar="TARGET", help="A language's code or name, or a corpus."),
    ],
    # An option takes one value, so the candidates after the first arrive here.
    further: Annotated[list[str] | None, typer.Argument(metavar="CORPUS", hidden=True)] = None,
    raw: Annotated[bool, typer.Option("--raw", help="The target is plain text.")] = False,
    task: Annotated[
        Literal["parsing", "tagging"], typer.Option(help="What is to be transferred.")
    ] = "parsing",
    candidates: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CORPUS...",
            help="Tagged corpora, or a folder of treebanks. [default: the languages of UD]",
        ),
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="The language of a target corpus. [default: tell it]"),
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Print the N best. [default: 10; all in JSON, CSV]"),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="PATH|URI",
            help="A model's folder, or its MLflow address. [default: the one that is built in]",
        ),
    ] = None,
    data: options.Data = None,
    workspace: options.Workspace = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Rank the languages to transfer a parser or a tagger from.

    Example: typoscope rank Faroese --task tagging
    """
    output.check_one_format(as_json, as_csv)
    if further and not candidates:
        raise typer.BadParameter(
            "give one target, with quotes around a name of several words, and then --candidates "
            "before any corpora to rank."
        )
    ranked = typoscope.rank(
        target,
        raw=raw,
        task=task,
        candidates=[*candidates, *(further or [])] if candidates else None,
        language=language,
        model=model,
        data=data,
        workspace=workspace,
    )
    if as_json:
        output.print_json([asdict(source) for source in ranked[:top]])
    elif as_csv:
        output.print_records(ranked[:top].records())
    else:
        rows = [_row(source) for source in ranked[: top or _ROWS_SHOWN]]
        note = (
            f"Points of accuracy, beside the average of the {len(ranked)} candidates. Sources "
            "within a point or two of each other are as good as tied. --json gives every reason."
        )
        columns = ("rank", "source", "points", "main reasons")
        output.print_tables([Table(f"Sources for {task} {target}", columns, rows, note, 1)])


def _row(source: "RankedSource") -> tuple[int, str, float, str]:
    main = sorted(source.reasons, key=lambda reason: -abs(reason.points))[:_REASONS_SHOWN]
    why = "\n".join(f"{reason.points:+.1f} {reason.detail}" for reason in main)
    return source.rank, source.corpus, round(source.score, 1) + 0.0, why
