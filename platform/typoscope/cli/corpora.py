"""The commands that describe the word order of corpora."""

from dataclasses import asdict
from typing import Annotated

import typer

import typoscope
from typoscope.cli import options, output
from typoscope.reporting.tables import Table

Corpora = Annotated[
    list[str], typer.Argument(metavar="CORPUS...", help="Files, folders, or - for standard input.")
]
Subtypes = Annotated[bool, typer.Option("--subtypes", help="Keep nmod:poss apart from nmod.")]


def predict(
    corpora: Corpora,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="PATH|URI",
            help="A model's folder, or its MLflow address. [default: the one that is built in]",
        ),
    ] = None,
    plot: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw a .png, .svg or .pdf picture.")
    ] = None,
    nearest: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many similar languages to name.")
    ] = 5,
    subtypes: Subtypes = False,
    write_vectors: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Write the model's hidden layer here, as word2vec text."),
    ] = None,
    workspace: options.Workspace = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Predict word order from part-of-speech tags alone.

    Example: typoscope predict tagged.conllu --plot order.png
    """
    from typoscope.prediction.tables import prediction_records, prediction_tables

    output.check_one_format(as_json, as_csv)
    predictions = typoscope.predict(
        *corpora,
        model=model,
        subtypes=subtypes,
        nearest=nearest,
        plot=plot,
        write_vectors=write_vectors,
        workspace=workspace,
    )
    if as_json:
        return output.print_json([asdict(each) for each in predictions])
    if as_csv:
        return output.print_csv(prediction_records(predictions))
    return output.print_tables(prediction_tables(predictions))


def measure(
    corpora: Corpora,
    subtypes: Subtypes = False,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Count directionalities and word order from gold trees.

    Example: typoscope measure en_ewt-ud-dev.conllu --json
    """
    from typoscope.directionality.word_order import NAMES
    from typoscope.prediction.tables import RIGHT

    output.check_one_format(as_json, as_csv)
    measurements = typoscope.measure(*corpora, subtypes=subtypes)
    if as_json:
        return output.print_json([asdict(each) for each in measurements])
    if as_csv:
        rows = [
            (each.corpus, name, relation.right, relation.count)
            for each in measurements
            for name, relation in each.relations.items()
        ]
        return output.print_csv(Table("", ("corpus", "relation", "right", "count"), rows))
    tables = []
    for each in measurements:
        title = f"{each.corpus}: {each.sentences:,} sentences, {each.words:,} words"
        counted = [(name, found.right, found.count) for name, found in each.relations.items()]
        tables.append(Table(title, ("relation", "right", "count"), counted, RIGHT, decimals=2))
        if orders := [
            (feature, NAMES[feature], value) for feature, value in each.word_order.items()
        ]:
            tables.append(Table("Word order", ("WALS", "order of", "value"), orders))
    return output.print_tables(tables)
