"""The command that probes language vectors."""

from dataclasses import asdict
from typing import Annotated, Literal

import typer

import typoscope
from typoscope.cli import options, output


def probe(
    vectors: Annotated[
        list[str],
        typer.Argument(metavar="VECTORS...", help="word2vec text, CSV, TSV or Parquet files."),
    ],
    area: Annotated[
        Literal["phonology", "morphology", "word-order", "all"],
        typer.Option(help="Of WALS or Grambank."),
    ] = "all",
    protocol: Annotated[
        Literal["strict", "family", "one-family", "random"],
        typer.Option(
            help="Train on other macroareas and families, on other families, on all families but "
            "one, or on any languages."
        ),
    ] = "strict",
    family: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The one family to hold out. [default: each in turn]"),
    ] = None,
    classifier: Annotated[
        str,
        typer.Option(
            metavar="1nn|logistic|FILE.py:CLASS",
            help="The nearest neighbour, regression, or a class with fit and predict.",
        ),
    ] = "1nn",
    features: Annotated[
        str | None,
        typer.Option(
            metavar="wals|grambank|PATH", help="A path is to CLDF or a table. [default: wals]"
        ),
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, max=100, help="Repeats, with other folds or shuffles.")
    ] = 3,
    data: options.Data = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Find which typological features language vectors encode.

    Example: typoscope probe languages.vec --area word-order --classifier logistic
    """
    from typoscope.probing.tables import probe_records, probe_tables

    output.check_one_format(as_json, as_csv)
    first = typoscope.probe(
        *vectors,
        area=area,
        protocol=protocol,
        family=family,
        classifier=classifier,
        features=features,
        seeds=seeds,
        data=data,
    )
    if first.not_estimable:
        typer.echo(f"Not estimable. {first.not_estimable}", err=as_json or as_csv)
    if as_json:
        output.print_json(asdict(first))
    elif as_csv:
        output.print_csv(probe_records(first))
    elif not first.not_estimable:
        output.print_tables(probe_tables(first))
