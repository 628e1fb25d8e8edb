"""The results of probing some sets of vectors, as people read them."""

from typoscope.probing.kinship import KINSHIP
from typoscope.probing.results import ProbeResult
from typoscope.probing.scores import Difference
from typoscope.reporting.tables import Row, Table


def probe_records(result: ProbeResult) -> Table:
    records = result.records()
    columns = list(records[0]) if records else ["vectors"]
    return Table("", columns, [list(record.values()) for record in records])


def probe_tables(first: ProbeResult) -> list[Table]:
    results = [first, *first.others]
    strict = first.settings["protocol"] == "strict"
    score, baseline = ("f1", "f1_control") if strict else ("accuracy", "baseline")
    names = [result.vectors for result in results] if first.others else [score]
    by_feature: list[Row] = [
        (
            *(feature.feature, feature.name[:60], feature.languages, getattr(feature, baseline)),
            feature.kinship_and_place,
            *(getattr(result.features[row], score) for result in results),
        )
        for row, feature in enumerate(first.features)
    ]
    scores = ["accuracy", "baseline", *(["f1", "f1_baseline", "f1_control"] if strict else [])]
    means = [
        (
            *(result.vectors, *(getattr(result, name) for name in scores)),
            *(_interval(result), result.kinship_and_place),
        )
        for result in results
    ]
    title = "Mean over {} features of {} languages: {classifier}, {protocol}".format(
        len(by_feature), first.languages, **first.settings
    )
    family = first.settings.get("family")
    note = (
        f"baseline: the most frequent value. {KINSHIP}: the {score} of the same probe on vectors "
        "that know only family, genus and location."
    ) + strict * (
        " control: the same probe with shuffled labels.\n"
        "Each family counts once, and is predicted from other families and macroareas."
    )
    differences = [
        (result.vectors, other, difference.gain, _interval(difference), difference.p_value)
        for number, result in enumerate(results)
        for other, difference in result.against.items()
        if other not in names[:number]
    ]
    return [
        Table(
            "By feature", ("feature", "name", "languages", baseline, KINSHIP, *names), by_feature
        ),
        Table(
            f"{title} ({family})" if family else title,
            ("vectors", *scores, f"95% for {score}", KINSHIP),
            means,
            note,
        ),
        Table(
            f"Differences in {score}",
            ("vectors", "against", "gain", "95%", "p"),
            differences,
            f"Intervals and paired tests resample {'languages' if family else 'whole families'}.",
        ),
    ]


def _interval(estimate: ProbeResult | Difference) -> str:
    return f"{estimate.low:.3f} to {estimate.high:.3f}"
