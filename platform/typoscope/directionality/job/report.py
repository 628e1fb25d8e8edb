"""The report of a directionality job."""

from collections.abc import Iterator

from typoscope.directionality.job import plots, tables
from typoscope.directionality.job.findings import Findings
from typoscope.reporting.html import Plot
from typoscope.reporting.tables import Table, search_table


def report_sections(findings: Findings) -> Iterator[Table | Plot]:
    if findings.release:
        yield from findings.release.tables()
    if findings.p_values:
        yield tables.comparison_table(findings)
    for loss in tables.LOSS_TITLES:
        if any(loss in each.losses for each in findings.systems):
            yield tables.loss_table(findings, loss)
    if "cv_loss" in findings.systems[-1].losses:
        yield from _figures(findings)
        yield tables.accuracy_table(findings, "relation")
        yield tables.accuracy_table(findings, "language")
    for system in findings.systems:
        if len(system.trials) > 1:
            trials = system.trials.set_index("trial").drop(columns="seconds")
            yield search_table(f"Search: {system.name}", trials, ["cv_loss", "folds"])


def _figures(findings: Findings) -> Iterator[Plot]:
    main, others = findings.systems[-1], findings.systems[-2::-1]
    folds = main.predictions["cv_loss"]
    yield Plot(
        f"Loss by relation: {main.name}",
        plots.loss_against_frequency(folds),
        "As in Figure 3 of Wang & Eisner 2017, for languages held out in cross-validation.",
    )
    if baseline := next((each for each in others if each.settings["kind"] == "constant"), None):
        yield Plot(
            f"Loss by relation: {main.name} against {baseline.name}",
            plots.loss_against_baseline(folds, baseline.predictions["cv_loss"]),
            "As in Figure 4. Relations below the diagonal beat the baseline; larger points are "
            "more frequent.",
        )
    real_only = next((each for each in others if main.synthetic and not each.synthetic), None)
    contrast = (real_only.name, real_only.predictions["cv_loss"]) if real_only else None
    yield Plot(
        f"Predicted against true directionality: {main.name}",
        plots.predicted_against_true(folds, contrast),
        "As in Figure 5. Each point is a held-out language, larger where the relation is more "
        "frequent. Points in the band cost nothing.",
    )
