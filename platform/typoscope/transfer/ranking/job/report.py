"""The tables of a transfer job, and its model's card."""

from collections.abc import Mapping, Sequence
from typing import Any

from typoscope.reporting.tables import Table
from typoscope.reporting.templates import render_card
from typoscope.transfer.ranking.job.findings import TransferFindings
from typoscope.transfer.ranking.job.schema import TransferJob
from typoscope.transfer.ranking.model import TransferModel, ranker_name
from typoscope.transfer.ranking.similarities import SIMILARITIES


def tables(job: TransferJob, findings: TransferFindings, model: TransferModel) -> list[Table]:
    """The first is the summary."""
    baselines = [_baselines(name, findings) for name in job.tables]
    return [_results(job, findings), *baselines, _by_family(findings), _weights(model)]


def finding(findings: TransferFindings) -> str:
    """Of each table, for the first kind of target that it has."""
    firsts = findings.results.groupby("table", sort=False).head(1)
    return " ".join(
        f"On {table} ({use}), NDCG@3 is {row['ndcg']:.2f}, and the first source loses "
        f"{row['regret']:.1f} points against the best."
        for (table, use), row in firsts.iterrows()
    )


def model_card(
    job: TransferJob, findings: TransferFindings, model: TransferModel, measured: Sequence[Table]
) -> str:
    library, plain = model.library, findings.recognition()
    is_right, is_taken = plain["target"] == plain["taken for"], plain["taken for"] != ""
    return render_card(
        __package__,
        job=job,
        tables=measured,
        library=library,
        languages=len({summary.language for summary in library.summaries}),
        treebanks=[summary.name for summary in library.summaries if summary.evidence == "tags"],
        estimated=[s.language.key for s in library.candidates() if s.estimated and s.language],
        recognised=(is_right.sum(), len(plain)),
        mistaken=list(plain[is_taken & ~is_right].itertuples(index=False)),
        worst={
            (name, use): findings.worst(name, use).to_dict("records")
            for name, table in job.tables.items()
            for use in ("tags, among corpora", "plain text")
            if table.task
        },
    )


def _results(job: TransferJob, findings: TransferFindings) -> Table:
    def interval(row: Mapping[str, Any], name: str, decimals: int) -> str:
        return " to ".join(f"{row[f'{name}_{end}']:.{decimals}f}" for end in ("low", "high"))

    rows = [
        (
            *(table, use, int(row["targets"])),
            *(row["ndcg"], interval(row, "ndcg", 2), job.tables[table].published),
            *(row["regret"], interval(row, "regret", 1), row["gain"], interval(row, "gain", 1)),
        )
        for (table, use), row in findings.results.iterrows()
    ]
    columns = ("table", "target", "targets", "NDCG@3", "NDCG@3 interval", "published")
    note = (
        "Regret is the points of accuracy that the first source loses against the best one. Gain "
        "is how many fewer it loses than always choosing the source that is best on average over "
        "the training targets. Intervals are 95%, by the bootstrap over targets. Candidates are "
        "the shipped summaries, or among corpora the treebanks themselves, at their full sizes."
    )
    regrets = ("regret", "regret interval", "gain", "gain interval")
    return Table("Results", (*columns, *regrets), rows, note)


def _baselines(table: str, findings: TransferFindings) -> Table:
    scores = findings.scores.loc[table]
    uses, systems = (list(dict.fromkeys(scores.index.get_level_values(n))) for n in range(2))
    cells = {key: f"{row['ndcg']:.2f} / {row['regret']:.1f}" for key, row in scores.iterrows()}
    rows = [(use, *(cells.get((use, system), "") for system in systems)) for use in uses]
    return Table(f"Baselines on {table}", ("target", *systems), rows, "NDCG@3 / regret.")


def _by_family(findings: TransferFindings) -> Table:
    frame = findings.by_family()
    names = {"regret": "rank", "baseline": "best on average"}
    columns = ("table", "target", *(f"{part}: {names[system]}" for part, system in frame.columns))
    note = (
        "With each family weighted equally; then the mean over the targets of the development "
        "families, on which the settings for tagging were chosen, and over the others."
    )
    rows = [(*key, *row) for key, row in frame.iterrows()]
    return Table("Regret by family", columns, rows, note, decimals=1)


def _weights(model: TransferModel) -> Table:
    views = "language", "spelling"
    rows = [
        (task, evidence, *model.rankers[name].weights.tolist())
        for task in ("parsing", "tagging")
        for evidence, more in (("tags", ["tags"]), ("code", []), ("raw", []))
        if (name := ranker_name(task, evidence, [*views, *more])) in model.rankers  # type: ignore[arg-type,list-item]
    ]
    note = "Points for each unit of a similarity, when the language and its spelling are known."
    return Table("Weights", ("task", "evidence", *SIMILARITIES), rows, note, decimals=1)
