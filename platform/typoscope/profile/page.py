"""A profile as one HTML page that needs nothing else."""

from collections.abc import Iterator

from typoscope.formats.storage import legible
from typoscope.prediction.plot import directionality_figure
from typoscope.prediction.quoting import Example
from typoscope.profile.results import IMPUTED, Profile
from typoscope.profile.tables import finding
from typoscope.reporting.html import Plot
from typoscope.reporting.templates import render_template


def render_page(profile: Profile) -> bytes:
    plot = None
    if any(relation.attested is not False for relation in profile.relations.values()):
        plot = Plot("Directionalities", directionality_figure([profile.relations]))
    page = render_template(
        "typoscope.profile",
        "page.html.jinja",
        profile=profile,
        finding=finding(profile),
        plot=plot,
        imputed=IMPUTED,
        pieces=_pieces,
    )
    return legible(page).encode()


def _pieces(example: Example) -> Iterator[tuple[str, bool]]:
    """The sentence in parts, each with whether it is one of the words that show the value."""
    done = 0
    for start, end in sorted(example.spans):
        yield example.text[done:start], False
        yield example.text[max(start, done) : end], True
        done = max(done, end)
    yield example.text[done:], False
