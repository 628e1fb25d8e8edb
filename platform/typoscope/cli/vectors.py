"""The commands that give languages' feature vectors, and the distances between them."""

import sys
from typing import Annotated

import typer

import typoscope
from typoscope.cli import options, output

Languages = Annotated[
    list[str] | None,
    typer.Argument(metavar="LANGUAGE...", help="ISO 639 codes, tags, Glottocodes or names."),
]
Kinds = Annotated[
    list[str] | None,
    typer.Option(
        metavar="K",
        help="syntax, morphology, phonology, family, geography or text. Join several with +. "
        "[default: syntax+morphology+phonology]",
    ),
]
All = Annotated[bool, typer.Option("--all", help="Every language of Glottolog.")]


def vectors(
    languages: Languages = None,
    kind: Kinds = None,
    all_languages: All = False,
    status: Annotated[
        bool,
        typer.Option("--status", help="Print CSV of which values are attested or predicted."),
    ] = False,
    data: options.Data = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Give each language's feature vector, with no gaps.

    Example: typoscope vectors deu fr zho_Hans Basque --kind family --csv
    """
    from typoscope.transfer import kinds, tables

    output.check_one_format(as_json, as_csv or status)
    found = typoscope.vectors(
        languages or (), kind=kind or kinds.DEFAULT_KINDS, all_languages=all_languages, data=data
    )
    if as_json:
        lines = tables.vectors_json(found)
    elif as_csv or status:
        lines = tables.vectors_csv(found, status=status)
    else:
        lines = tables.vectors_text(found)
    sys.stdout.writelines(lines)


def distances(
    languages: Languages = None,
    kind: Kinds = None,
    all_languages: All = False,
    predicted: Annotated[
        bool,
        typer.Option("--predicted", help="Print CSV of how much of each rests on predictions."),
    ] = False,
    data: options.Data = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Give the distance between each two languages, from 0 to 1.

    Example: typoscope distances deu nld Afrikaans Hungarian --kind geography
    """
    from typoscope.transfer import kinds, tables

    output.check_one_format(as_json, as_csv or predicted)
    found = typoscope.distances(
        languages or (), kind=kind or kinds.DEFAULT_KINDS, all_languages=all_languages, data=data
    )
    if as_json:
        lines = tables.distances_json(found)
    elif as_csv or predicted:
        lines = tables.distances_csv(found, predicted=predicted)
    else:
        lines = tables.distances_text(found)
    sys.stdout.writelines(lines)
