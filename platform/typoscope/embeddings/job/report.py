"""The report of an embedding job: Tables 1 to 6 and Figures 1 and 2 of Bjerva & Augenstein 2018."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from typoscope.embeddings.job import plots
from typoscope.embeddings.job.findings import SYSTEMS, EmbeddingFindings
from typoscope.embeddings.job.trends import TRENDS
from typoscope.jobs.seeds import seed_tables
from typoscope.probing.kinship import KINSHIP
from typoscope.reporting.html import Plot
from typoscope.reporting.tables import Row, Table, frame_table, search_table

_SETTINGS = {
    "random": "random folds, {}",
    "family": "unseen families, {}",
    "all": "random folds, all",
}
_MOST_ROWS = 80
PAPER = "Bjerva & Augenstein 2018"


def finding(findings: EmbeddingFindings) -> str:
    """How much the task needs the embeddings, and what they tell of unseen families."""
    percent = {name: f"{100 * score:.1f}%" for name, score in findings.metrics().items()}
    text = (
        f"The network scores {percent['task_accuracy']} on its task in "
        f"{len(findings.accuracies):,} languages, and {percent['task_accuracy_shuffled']} when "
        "each is given another's embedding."
    )
    if "family" in findings.settings:
        low, high = (findings.metrics()[f"gain_{end}/family"] for end in ("low", "high"))
        verdict = "beat" if low > 0 else "fall short of" if high < 0 else "do not clearly beat"
        area = "" if findings.area == "all" else f"{findings.area} "
        text = (
            f"In predicting the {area}features of unseen families, the embeddings {verdict} the "
            f"most frequent value: {percent['probe/family/fine_tuned']} are right, against "
            f"{percent['probe/family/baseline']}, and {percent[f'probe/family/{KINSHIP}']} from "
            f"kinship and place alone. {text}"
        )
    return f"{text} The method is that of {PAPER}, “From Phonology to Syntax”."


def summary_tables(findings: EmbeddingFindings) -> list[Table]:
    metrics, probed = findings.metrics(), len(findings.snapshots[0].languages)
    task = Table(
        "The task",
        (
            "task_accuracy",
            "median",
            "with shuffled embeddings",
            "languages",
            "with a starting vector",
        ),
        [
            (
                *(metrics[f"task_accuracy{s}"] for s in ("", "_median", "_shuffled")),
                len(findings.accuracies),
                probed,
            )
        ],
        f"How well the network does its task: {findings.measure}, on held-out items, as a mean "
        "over languages. The lower the score with shuffled embeddings, where each language has "
        "another's, the more the network relies on them.",
    )
    rows: list[Row] = [
        (
            _SETTINGS[setting].format(findings.area),
            len(findings.compared(setting)),
            *(metrics[f"probe/{setting}/{system}"] for system in SYSTEMS),
            metrics[f"probe/{setting}/{KINSHIP}"],
            f"{metrics[f'gain_low/{setting}']:+.3f} to {metrics[f'gain_high/{setting}']:+.3f}",
            *findings.paper.get(setting, [None] * 3 * bool(findings.paper)),
        )
        for setting in findings.settings
    ]
    names = [system.replace("_", "-") for system in SYSTEMS]
    columns = ["setting", "features", *names, "kinship and place", "gain"] + [
        f"{n} (paper)" for n in names if findings.paper
    ]
    note = (
        "How well a classifier (by default the nearest neighbour) predicts held-out languages' "
        "typological features from their embeddings, before training (start) and after it "
        "(fine-tuned): accuracy from 0 to 1, as a mean over features. To be of use they must beat "
        "the baseline, which is the most frequent value, and vectors that know only kinship and "
        "place. Gain is a 95% interval, over features, for fine-tuned minus baseline. After "
        f"Tables 2 to 5 of {PAPER}."
    )
    if findings.paper:
        note += (
            " Its figures are from other languages, and for unseen families from one family alone, "
            "so compare them only with their own baseline."
        )
    return [
        task,
        Table("The probe", columns, rows, note if rows else "Too few languages to probe."),
        *seed_tables({"": findings.over_seeds}, "Plots and the vectors are the first seed's."),
    ]


def report_sections(findings: EmbeddingFindings) -> Iterator[Table | Plot]:
    if findings.settings:
        yield _tests(findings)
    yield Plot(
        "Over training",
        plots.training_curves(findings),
        "Left: the task's loss, which should fall. Right: the probe's accuracy in each setting. "
        "The embeddings have learnt typology where a line rises above the dashed one of its "
        "colour, which is the most frequent value.",
    )
    if not (curves := findings.similarity_curves()).empty:
        yield Plot(
            "Similarity over training",
            plots.similarities(curves),
            "The cosine similarity of pairs of languages' embeddings. A line falls as the task "
            f"draws the two apart. After Figure 1 of {PAPER}.",
        )
    if "random" in findings.settings:
        note = (
            "Each row is a feature, and each column an iteration. Blue means that the probe beats "
            "the most frequent value, with random folds, and red that it does worse. After Figure "
            f"2 of {PAPER}."
        )
        yield Plot("Each feature over training", plots.features_over_training(findings), note)
    if findings.settings:
        yield _trends(findings)
    if stages := findings.tree_vectors():
        yield Plot(
            "UPGMA trees",
            plots.trees(stages),
            "Languages clustered by their embeddings, before and after training. The nearer to "
            f"their names two branches join, the more alike they are. After §7.1 of {PAPER}.",
        )
    yield from _tree_distances(findings)
    if "all" in findings.settings:
        yield _extremes(findings)
    if "family" in findings.settings:
        note = (
            "The share of each family's values that the probe predicts while a third of the "
            "languages, in whole families, is held out. Compare fine_tuned with the baseline. The "
            "largest families come first."
        )
        yield frame_table("Unseen families", "family", findings.by_family().head(_MOST_ROWS), note)
    if len(findings.one_family):
        note = (
            "The probe trains on every family but this one: accuracy as a mean over features. A "
            "small family's figures are mostly noise. This is the unseen setting of "
            f"{PAPER} (§4, §9.1), which does not say which family it held out."
        )
        held_out = findings.one_family.astype({"languages": int})
        yield frame_table("One family held out", "family", held_out, note)
    worst = findings.accuracies.sort_values("task_accuracy")
    note = (
        "Each language's score on its test items, with its own embedding and with another's. The "
        "lowest come first; results.json has every language."
    )
    yield frame_table("The task by language", "language", worst.head(_MOST_ROWS), note)
    if len(findings.trials):
        yield search_table("Search", findings.trials, ["validation_loss", "iterations"])


def _tests(findings: EmbeddingFindings) -> Table:
    pairs = [f"{second}-vs-{first}" for first, second in combinations(SYSTEMS, 2)]
    rows: list[Row] = [
        (
            _SETTINGS[s].format(findings.area),
            *(findings.metrics()[f"p_value/{s}/{pair}"] for pair in pairs),
        )
        for s in findings.settings
    ]
    columns = ["setting", *(pair.replace("-", " ").replace("_", "-") for pair in pairs)]
    note = (
        "How often chance alone would give so large a difference in the probe's accuracy: "
        "two-sided p, paired by feature. Under 0.05 is the usual mark of a real one, but features "
        "are not independent, so these are generous."
    )
    if len(findings.by_seed) > 1:
        note += " The test is min F′, over features and seeds."
        return Table("Paired tests", columns, rows, note, decimals=4)
    return Table("Paired permutation tests", columns, rows, note, decimals=4)


def _trends(findings: EmbeddingFindings) -> Table:
    rows: list[Row] = [
        (_SETTINGS[setting].format(findings.area), *findings.kept.trend_counts(setting).values())
        for setting in findings.settings
    ]
    note = (
        "The number of features whose accuracy, over training, stays level, only rises, only "
        "falls, or does both. A change counts if it exceeds the accuracy's standard error. If "
        f"change is monotonic, as §9.2 of {PAPER} claims, the last column is near zero."
    )
    columns = ("setting", *(trend.replace("_", " ") for trend in TRENDS))
    return Table("Is the change monotonic?", columns, rows, note)


def _tree_distances(findings: EmbeddingFindings) -> Iterator[Table]:
    rows: list[Row] = [
        (scope, *(findings.metrics()[f"tree_distance/{scope}/{stage}"] for stage in SYSTEMS[1:]))
        for scope in ("drawn", "all")
        if f"tree_distance/{scope}/start" in findings.metrics()
    ]
    note = (
        "The share of triples of languages that the embeddings' tree groups otherwise than by "
        "descent, for the languages drawn and for all. 0 is the family tree, and 0.67 is chance."
    )
    if rows:
        yield Table(
            "Distance from the family tree", ("languages", "start", "fine-tuned"), rows, note
        )


def _extremes(findings: EmbeddingFindings) -> Table:
    ranked = findings.features("all").sort_values("accuracy", ascending=False)
    shown = ranked if len(ranked) <= 10 else pd.concat([ranked.head(), ranked.tail()])
    note = (
        "The five features on which the probe is most accurate, and the five on which it is least. "
        "A feature that hardly varies is easy, so compare each with its baseline. After Table 6 of "
        f"{PAPER}."
    )
    return frame_table("The best and worst predicted features", "feature", shown, note)
