"""The report of a directionality job."""

from collections.abc import Iterator

from typoscope.directionality.job import plots, release_report, tables
from typoscope.directionality.job.findings import DirectionalityFindings
from typoscope.jobs.seeds import seed_tables
from typoscope.reporting.html import Plot
from typoscope.reporting.tables import Table, search_table

_LANGUAGES = {
    "test_loss": "test languages",
    "cv_loss": "languages held out in cross-validation",
    "train_loss": "languages that it was trained on",
}


def finding(findings: DirectionalityFindings) -> str:
    """The main system's loss by the hardest test that the job has, beside the others'."""
    main = findings.systems[-1]
    score = next(name for name in _LANGUAGES if name in main.losses)
    losses = main.losses[score]
    text = (
        f"The system {main.name} predicts the word order of {len(losses)} {_LANGUAGES[score]} "
        f"with a mean loss of {losses.mean():.3f}, where lower is better."
    )
    others = {s.name: s.losses[score].mean() for s in findings.systems[:-1] if score in s.losses}
    if others:
        rival = min(others, key=others.__getitem__)
        text += f" The best of the other systems, {rival}, has {others[rival]:.3f}."
    return f"{text} It does worst on {losses.idxmax()} ({losses.max():.3f})."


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
        "Each point is a relation, placed by how frequent it is and by its loss in held-out "
        "languages. Those that are high and to the right cost the most. After Figure 3 of "
        "Wang & Eisner 2017.",
    )
    if baseline := next((system for system in others if system.is_baseline), None):
        yield Plot(
            f"Loss by relation: {main.name} against {baseline.name}",
            plots.loss_against_baseline(main, baseline),
            f"Each point is a relation, larger if more frequent. Below the diagonal, {main.name} "
            f"has a lower loss in held-out languages than {baseline.name}. After Figure 4 of "
            "Wang & Eisner 2017.",
        )
    real_only = (system for system in others if main.synthetic and not system.synthetic)
    yield Plot(
        f"Predicted against true directionality: {main.name}",
        plots.predicted_against_true(main, next(real_only, None)),
        "Each panel is a relation, and each point a held-out language, larger where the relation "
        "is more frequent. Points in the band are within 0.1 of the truth and cost nothing; the "
        "furthest are named. After Figure 5 of Wang & Eisner 2017."
        + " The points are the first seed's."
        * (len(main.by_seed) > 1),
    )
