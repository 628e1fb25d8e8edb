"""The `typoscope` command: thin shells over the package's functions, each imported on use."""

import atexit
import gc
import signal
import sys
from typing import Annotated

import typer

from typoscope import __version__
from typoscope.cli import (
    corpora,
    data,
    describe,
    impute,
    jobs,
    probe,
    rank,
    treebanks,
    vectors,
    workspace,
)
from typoscope.cli.messages import print_any_text, show_messages
from typoscope.core.errors import TyposcopeError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    corpora.predict,
    corpora.measure,
    describe.describe,
    treebanks.synthesize,
    treebanks.featurize,
    probe.probe,
    impute.impute,
    vectors.vectors,
    vectors.distances,
    rank.rank,
    jobs.run,
    jobs.export,
    jobs.ui,
    workspace.clean,
):
    app.command()(command)
app.add_typer(data.app, name="data")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"typoscope {__version__}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Infer a language's typology from its text."""
    show_messages()


def main() -> None:
    # `ray job stop` and Kubernetes send this, and it should close runs as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    print_any_text()
    # Imports and tables make many objects that last, which the collector would visit again and
    # again, and once more at the end.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="typoscope")
    except TyposcopeError as error:
        sys.exit(f"typoscope: {error}")
    except OSError as error:  # such as a full disk under standard output
        sys.stdout = sys.stderr
        sys.exit(f"typoscope: {error}")
