"""The command that fills the gaps of WALS, Grambank or any other data set."""

from dataclasses import asdict
from typing import Annotated

import typer

import typoscope
from typoscope.cli import options, output


def impute(
    languages: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LANGUAGE]...", help="ISO 639 codes, Glottocodes or names."),
    ] = None,
    features: Annotated[
        str | None,
        typer.Option(
            metavar="wals|grambank|PATH", help="A path is to CLDF or a table. [default: wals]"
        ),
    ] = None,
    known: Annotated[
        str | None, typer.Option(metavar="CSV", help="Your own values: language, feature, value.")
    ] = None,
    corpus: Annotated[
        str | None, typer.Option("--corpus", metavar="CORPUS", help="The language's tagged text.")
    ] = None,
    vectors: Annotated[
        str | None, typer.Option(metavar="FILE", help="Vectors of this language and many others.")
    ] = None,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="DIR", help="Write CSV and CLDF here; all languages if none is named."
        ),
    ] = None,
    data: options.Data = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Predict the values that WALS, Grambank or a table lacks, with probabilities.

    Example: typoscope impute Faroese --known notes.csv
    """
    from typoscope.imputation.tables import imputed_records, imputed_tables

    output.check_one_format(as_json, as_csv)
    results = typoscope.impute(
        *languages or (),
        features=features,
        known=known,
        corpus=corpus,
        vectors=vectors,
        out=out,
        data=data,
    )
    if out:
        typer.echo(f"Wrote completed.csv and cldf/ in {out}.", err=True)
    if as_json:
        return output.print_json([asdict(result) for result in results])
    if as_csv:
        return output.print_csv(imputed_records(results))
    return output.print_tables([table for result in results for table in imputed_tables(result)])
