"""A report as one HTML file that needs nothing else."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from typoscope.reporting.tables import Table
from typoscope.reporting.templates import render_template

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Plot:
    title: str
    figure: "Figure"
    note: str = ""

    def data_uri(self) -> str:
        image = io.BytesIO()
        self.figure.savefig(image, format="png", dpi=130)
        return "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()


@dataclass(frozen=True)
class Report:
    title: str
    finding: str
    introduction: str
    sections: Sequence[Table | Plot]
    appendix: str  # the job and versions, shown as they are


def render(report: Report) -> str:
    return render_template(__package__, "report.html.jinja", report=report)
