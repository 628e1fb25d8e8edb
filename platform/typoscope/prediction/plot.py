"""A picture of the predicted directionalities of some corpora."""

import io
import posixpath
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress

from matplotlib.figure import Figure

from typoscope.core.errors import TyposcopeError, listing
from typoscope.core.relations import named
from typoscope.formats.outputs import OutputFile
from typoscope.formats.storage import Location, legible
from typoscope.prediction.results import Prediction, Relations
from typoscope.prediction.tables import short_names, shown_relations

_FORMATS = (".png", ".svg", ".pdf")
_MOST_CORPORA = 10  # the colours that can be told apart
_AXIS = "share of dependents that follow their head"
# How a plot of ours begins, before any editor has saved it. A PNG has no text, but has 130 dpi.
_PNG = re.compile(rb"\x89PNG.{,50}Software\0Matplotlib.{,80}pHYs\0\0\x13\xfe", re.DOTALL)
_SVG = re.compile(rb"<\?xml [^>]*>\n<!DOCTYPE svg ")
_PDF = re.compile(rb"%PDF-1.4\n%\xac\xdc \xab\xba\n.*?\nstream\n", re.DOTALL)


def plot_output(file: Location, corpora: int) -> OutputFile:
    """The file for a plot of this many corpora, checked."""
    if _suffix(file) not in _FORMATS:
        raise TyposcopeError(f"{file}: end the plot's name with one of {listing(_FORMATS)}.")
    if corpora > _MOST_CORPORA:
        raise TyposcopeError(
            f"A plot shows up to {_MOST_CORPORA} corpora, not {corpora}. Give fewer."
        )
    output = OutputFile(file, "a plot", _is_own_plot)
    output.check()
    return output


def draw_predictions(predictions: Sequence[Prediction], file: Location) -> None:
    output = plot_output(file, len(predictions))
    relations = [prediction.relations for prediction in predictions]
    figure, picture = directionality_figure(relations, short_names(predictions)), io.BytesIO()
    figure.savefig(picture, format=_suffix(file)[1:], dpi=130, bbox_inches="tight")
    output.write(picture.getvalue())


def directionality_figure(corpora: Sequence[Relations], labels: Sequence[str] = ()) -> Figure:
    """A row for each relation that some corpus shows, with each corpus's estimate and interval."""
    names = shown_relations(corpora)
    height = 1.3 + len(names) * (0.16 + 0.06 * len(corpora))
    figure = Figure(figsize=(7, height), layout="constrained")
    axes = figure.add_subplot(xlim=(-0.02, 1.02), ylim=(len(names) - 0.5, -0.5))
    axes.set_xlabel(_AXIS)
    axes.set_xticks([0, 0.25, 0.5, 0.75, 1], ["0\nbefore", "0.25", "0.5", "0.75", "1\nafter"])
    axes.set_yticks(range(len(names)), list(map(named, names)), parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    for row in range(0, len(names), 2):
        axes.axhspan(row - 0.5, row + 0.5, color="0.95", linewidth=0, zorder=0)
    dots = []
    for number, relations in enumerate(corpora):
        shift, colour = 0.8 * ((number + 0.5) / len(corpora) - 0.5), f"C{number}"
        found = enumerate(map(relations.get, names))
        shown = {row + shift: r for row, r in found if r and r.attested is not False}
        dots.append(axes.scatter([r.right for r in shown.values()], list(shown), 20, color=colour))
        for place, relation in shown.items():
            if relation.low is not None and relation.high is not None:
                axes.hlines(place, relation.low, relation.high, colour, alpha=0.45, linewidth=2)
    if labels:
        shown_as = list(map(legible, labels))
        legend = figure.legend(dots, shown_as, loc="outside upper center", frameon=False, ncols=2)
        for text in legend.get_texts():
            text.set_parse_math(False)
    return figure


def _suffix(file: Location) -> str:
    return posixpath.splitext(file.name)[1].lower()


def _is_own_plot(content: bytes) -> bool:
    if start := _PDF.match(content):
        with suppress(zlib.error):
            page = zlib.decompressobj().decompress(content[start.end() :], 2**24)
            return _AXIS.encode() in b"".join(re.findall(rb"\(([^()]*)\)", page))
    return bool(_PNG.match(content) or (_SVG.match(content) and _AXIS.encode() in content))
