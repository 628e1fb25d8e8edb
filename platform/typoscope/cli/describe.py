"""The command that writes one language's profile."""

from dataclasses import asdict
from typing import Annotated

import typer

import typoscope
from typoscope.cli import options, output


def describe(
    language: Annotated[
        str, typer.Argument(metavar="LANGUAGE", help="An ISO 639 code, a Glottocode or a name.")
    ],
    corpus: Annotated[
        str | None,
        typer.Option(
            "--corpus", metavar="CORPUS", help="Its text, in any form that predict reads."
        ),
    ] = None,
    translation: options.Translation = None,
    raw: options.Raw = False,
    tag_map: options.TagMap = None,
    out: Annotated[
        str | None, typer.Option(metavar="PAGE.html", help="Write the whole profile here.")
    ] = None,
    data: options.Data = None,
    as_json: output.AsJson = False,
    as_csv: output.AsCsv = False,
) -> None:
    """Set what a language's text shows beside WALS and Grambank, on a page that can be cited.

    Example: typoscope describe Turkish --corpus examples/glossed.txt --out turkish.html
    """
    from typoscope.profile.tables import finding, profile_tables

    output.check_one_format(as_json, as_csv)
    profile = typoscope.describe(
        language,
        corpus=corpus,
        translation=translation,
        raw=raw,
        tag_map=tag_map,
        out=out,
        data=data,
    )
    if as_json:
        output.print_json(asdict(profile))
    elif as_csv:
        output.print_records(profile.records())
    else:
        output.print_tables(profile_tables(profile), introduction=finding(profile))
    more = "--out PAGE.html writes the whole profile, with examples, Grambank and sources."
    typer.echo(f"Wrote {out}." if out else more, err=True)
