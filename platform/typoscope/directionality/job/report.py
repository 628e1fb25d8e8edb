"""The report of a directionality job."""

from collections.abc import Iterator

from typoscope.directionality.job import plots, release_report, tables
from typoscope.directionality.job.findings import DirectionalityFindings
from typoscope.jobs.seeds import seed_tables
from typoscope.reporting.html import Plot
from typoscope.reporting.tables import Table, search_table


def report_sections(findings: DirectionalityFindings) -> Iterator[Table | Plot]:
    if findings.release:
        yield from release_report.release_tables(findings.release)
    yield from seed_tables({system.name: system.over_seeds for system in findings.systems})
    if findings.p_values:
        yield tables.comparison_table(findings)
    for loss in tables.LOSS_TITLES:
        if any(loss in system.losses for system in findings.systems):
            yield tables.loss_table(findings, loss)
    if "cv_loss" in findings.systems[-1].losses:
        yield from _figures(findings)
        yield tables.accuracy_table(findings, "relation")
        yield tables.accuracy_table(findings, "language")
    for system in findings.systems:
        if len(system.trials) > 1:
            trials = system.trials.set_index("trial").drop(columns="seconds")
            yield search_table(f"Search: {system.name}", trials, ["cv_loss", "folds"])


def _figures(findings: DirectionalityFindings) -> Iterator[Plot]:
    main, others = findings.systems[-1], findings.systems[-2::-1]
    yield Plot(
        f"Loss by relation: {main.name}",
        plots.loss_against_frequency(main),
        "As in Figure 3 of Wang & Eisner 2017, for languages held out in cross-validation.",
    )
    if baseline := next((system for system in others if system.is_baseline), None):
        yield Plot(
            f"Loss by relation: {main.name} against {baseline.name}",
            plots.loss_against_baseline(main, baseline),
            "As in Figure 4. Relations below the diagonal beat the baseline; larger points are "
            "more frequent.",
        )
    real_only = (system for system in others if main.synthetic and not system.synthetic)
    yield Plot(
        f"Predicted against true directionality: {main.name}",
        plots.predicted_against_true(main, next(real_only, None)),
        "As in Figure 5. Each point is a held-out language, larger where the relation is more "
        "frequent. Points in the band cost nothing."
        + " The points are the first seed's."
        * (len(main.by_seed) > 1),
    )
