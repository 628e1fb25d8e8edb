"""The results of probing some files of vectors."""

from collections.abc import Sequence
from dataclasses import asdict, astuple
from typing import Any

from typoscope.reporting.tables import Row, Table


def probe_records(results: Sequence[Any]) -> Table:
    columns = asdict(results[0].features[0]) if results[0].features else ()
    rows: list[Row] = [(each.vectors, *astuple(f)) for each in results for f in each.features]
    return Table("", ("vectors", *columns), rows)


def probe_tables(results: Sequence[Any]) -> list[Table]:
    first = results[0]
    strict = first.settings["protocol"] == "strict"
    score, baseline = ("f1", "f1_control") if strict else ("accuracy", "baseline")
    names = [each.vectors for each in results] if len(results) > 1 else [score]
    by_feature: list[Row] = [
        (
            *(each[0].feature, each[0].name[:60], each[0].languages, getattr(each[0], baseline)),
            *(getattr(one, score) for one in each),
        )
        for each in zip(*(result.features for result in results), strict=True)
    ]
    scores = ["accuracy", "baseline", *(["f1", "f1_baseline", "f1_control"] if strict else [])]
    means = [
        (each.vectors, *(getattr(each, name) for name in scores), _range(each)) for each in results
    ]
    title = "Mean over {} features of {} languages: {classifier}, {protocol}".format(
        len(by_feature), first.languages, **first.settings
    )
    note = "baseline: the most frequent value." + strict * (
        " control: the same probe with shuffled labels.\n"
        "Each family counts once, and is predicted from other families and macroareas."
    )
    differences = [
        (each.vectors, rival, found.gain, _range(found), found.p_value)
        for number, each in enumerate(results)
        for rival, found in each.against.items()
        if rival not in names[:number]
    ]
    return [
        Table("By feature", ("feature", "name", "languages", baseline, *names), by_feature),
        Table(title, ("vectors", *scores, f"95% for {score}"), means, note),
        Table(
            f"Differences in {score}",
            ("vectors", "against", "gain", "95%", "p"),
            differences,
            "Intervals and paired tests resample whole families.",
        ),
    ]


def _range(found: Any) -> str:
    return f"{found.low:.3f} to {found.high:.3f}"
