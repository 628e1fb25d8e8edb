"""The commands that describe the word order of corpora."""

from dataclasses import asdict
from typing import Annotated

import typer

import typoscope
from typoscope.cli import options, output
from typoscope.core.relations import plain_name
from typoscope.reporting.tables import Table

Corpora = Annotated[
    list[str], typer.Argument(metavar="CORPUS...", help="Files, folders, or - for standard input.")
]
Subtypes = Annotated[bool, typer.Option("--subtypes", help="Keep nmod:poss apart from nmod.")]


def predict(
    corpora: Corpora,
    translation: options.Translation = None,
    raw: options.Raw = False,
    tag_map: options.TagMap = None,
    language: Annotated[
        str | None, typer.Option(metavar="ID", help="Which language of a CLDF data set to read.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="PATH|URI",
            help="A model's folder, or its MLflow address. [default: the one that is built in]",
        ),
    ] = None,
    code: Annotated[
        str | None,
        typer.Option(metavar="FILE|MODULE|stored", help="The code of a --model of your own."),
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
    """Predict word order from a translation, glosses, tags or plain text.

    Tagged and glossed text are recognised by their content.

    Example: typoscope predict turkish.txt --translation english.txt
    """
    from typoscope.prediction.tables import prediction_tables

    output.check_one_format(as_json, as_csv)
    predictions = typoscope.predict(
        *corpora,
        translation=translation,
        raw=raw,
        tag_map=tag_map,
        language=language,
        model=model,
        code=code,
        subtypes=subtypes,
        nearest=nearest,
        plot=plot,
        write_vectors=write_vectors,
        workspace=workspace,
    )
    if as_json:
        return output.print_json([asdict(prediction) for prediction in predictions])
    if as_csv:
        return output.print_records(predictions.records())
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
        return output.print_json([asdict(measurement) for measurement in measurements])
    if as_csv:
        rows = [tuple(record.values()) for record in measurements.records()]
        return output.print_csv(Table("", ("corpus", "relation", "right", "count"), rows))
    tables = []
    for measurement in measurements:
        title = f"{measurement.sentences:,} sentences, {measurement.words:,} words"
        title = f"{measurement.corpus}: {title}"
        counted = [
            (name, plain_name(name), found.right, found.count)
            for name, found in measurement.relations.items()
        ]
        columns = "relation", "dependent", "right", "count"
        tables.append(Table(title, columns, counted, RIGHT, decimals=2))
        if orders := [
            (feature, NAMES[feature], value) for feature, value in measurement.word_order.items()
        ]:
            tables.append(Table("Word order", ("WALS", "order of", "value"), orders))
    return output.print_tables(tables)
