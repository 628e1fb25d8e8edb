"""The commands that make synthetic treebanks and feature stores."""

import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

import typoscope
from typoscope.cli import options, output
from typoscope.reporting.tables import Table


class Extra(StrEnum):
    SHORT = "short"
    TAG_PAIRS = "tag-pairs"


def synthesize(
    name: Annotated[str, typer.Argument(metavar="NAME", help="SUBSTRATE~A@N~B@V")],
    treebanks: options.Treebanks,
    split: options.Split = "all",
    orderings: options.Orderings = None,
    release_filter: options.ReleaseFilter = None,
    seed: options.Seed = 0,
    data: options.Data = None,
) -> None:
    """Print one synthetic treebank as CoNLL-U.

    Example: typoscope synthesize 'en~fr@N~hi@V' --treebanks ud-1.2 > synthetic.conllu
    """
    sentences = typoscope.synthesize(
        name,
        treebanks=treebanks,
        split=split,
        orderings=orderings,
        release_filter=release_filter,
        seed=seed,
        data=data,
    )
    sys.stdout.buffer.writelines(sentence.encode() for sentence in sentences)


def featurize(
    treebanks: options.Treebanks,
    out: Annotated[str, typer.Option(metavar="DIR", help="The feature store to make or update.")],
    split: options.Split = "all",
    synthetic: Annotated[
        str,
        typer.Option(metavar="all|none|N", help="The synthetic languages to add; N is a sample."),
    ] = "none",
    orderings: options.Orderings = None,
    release_filter: options.ReleaseFilter = None,
    extra: Annotated[
        list[Extra] | None,
        typer.Option(help="More columns: sentences of up to 10 words, or counts by pair of tags."),
    ] = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    data: options.Data = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Write window statistics and gold counts to Parquet, one row a language.

    Example: typoscope featurize --treebanks ud-1.2 --out features --synthetic 1000
    """
    output.check_one_format(as_json, as_csv)
    amount: Any = int(synthetic) if synthetic.isdecimal() else synthetic
    if isinstance(amount, str) and amount not in ("all", "none"):
        raise typer.BadParameter(
            f"{synthetic!r} is not all, none or a number.", param_hint="--synthetic"
        )
    extras: list[Any] = [choice.value for choice in extra or ()]
    (summary,) = typoscope.featurize(
        treebanks=treebanks,
        out=out,
        split=split,
        synthetic=amount,
        orderings=orderings,
        release_filter=release_filter,
        extras=extras,
        seed=seed,
        workers=workers,
        data=data,
    ).records()
    table = Table("Languages in the feature store", list(summary), [list(summary.values())])
    output.show(summary, table, as_json=as_json, as_csv=as_csv)
