"""How near `distances` comes to the truth for languages of which WALS and Grambank say nothing.

Isolates and whole small clades are deleted from copies of both, since undescribed languages tend
to be kin. The imputer is fitted again to what is left.

    python benchmarks/distance_accuracy.py [LangRank's dep.csv]
"""

import csv
import shutil
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from measuring import data_set, print_row
from typoscope import distances, fetch
from typoscope.core.typology import MISSING
from typoscope.datasets.families import is_development
from typoscope.datasets.glottolog import Glottolog
from typoscope.directionality.models import SHIPPED
from typoscope.formats.cldf import read_structure
from typoscope.prediction.atlas import table as atlas
from typoscope.transfer.estimates import Estimates, Status
from typoscope.transfer.kinds import DEFAULT_KINDS, Sources
from typoscope.transfer.languages import Finder
from typoscope.transfer.metric import Pairs, error_correlation
from typoscope.transfer.text import Measured

WELL_DESCRIBED = 170  # values
LARGEST_CLADE, OF_CLADES, OF_LANGUAGES = 30, 0.06, 0.2  # and the shares that are hidden
WHOLE = slice(None), slice(None)


def hidden_languages(glottolog: Glottolog) -> set[str]:
    random = np.random.default_rng(0)
    lineages = {lect.id: glottolog.descent(lect.id) for lect in glottolog.languages()}
    sizes = Counter(clade for lineage in lineages.values() for clade in lineage)
    clades = {
        clade
        for clade, size in sorted(sizes.items())
        if size <= LARGEST_CLADE and random.random() < (OF_CLADES if size > 1 else OF_LANGUAGES)
    }
    return {key for key, lineage in lineages.items() if clades.intersection(lineage)}


def copy_without(hidden: set[str], glottolog: Glottolog, folder: Path) -> Counter[str]:
    """Returns how many values each language had."""
    (folder / "glottolog").symlink_to(data_set("glottolog"))
    counts = Counter[str]()
    for name in ("wals", "grambank"):
        table, tables = read_structure(fetch(name)), folder / name / "cldf"
        languages = {lect.id: glottolog.language_of(lect).glottocode for lect in table.lects}
        for lect, count in zip(table.lects, (table.values != MISSING).sum(axis=1), strict=True):
            counts[languages[lect.id]] += count
        tables.mkdir(parents=True)
        for file in Path(data_set(name), "cldf").glob("*.*"):
            shutil.copyfile(file, tables / file.name)
        with (tables / "values.csv").open(newline="", encoding="utf-8") as source:
            header, *rows = csv.reader(source)
        column = header.index("Language_ID")
        kept = (row for row in rows if languages.get(row[column]) not in hidden)
        with (tables / "values.csv").open("w", newline="", encoding="utf-8") as copy:
            csv.writer(copy).writerows([header, *kept])
    return counts


def differing(found: Estimates, attested: np.ndarray, correlation: np.ndarray) -> np.ndarray:
    """The distances over the features that are attested for both, if those are at least half."""
    means, variances = found.means * attested[:, found.owners], found.variances * attested
    pairs = Pairs(replace(found, means=means, variances=variances))
    agreement = (pairs.norms(WHOLE) - pairs.squares(WHOLE, correlation)) / 2
    common = (attested * found.weights) @ attested.T.astype(np.float32)
    return 1 - agreement / np.where(common > common.max() / 2, common, np.nan)


def likeliest(found: Estimates) -> Estimates:
    firsts = np.unique(found.owners, return_index=True)[1]
    best = found.means == np.maximum.reduceat(found.means, firsts, axis=1)[:, found.owners]
    means = best / np.add.reduceat(best, firsts, axis=1, dtype=np.float32)[:, found.owners]
    return replace(found, means=means, variances=0 * found.variances)


def score_text(finder: Finder) -> None:
    """A quarter of the atlas's languages lose their texts, which the imputer also reads."""
    measured, language_of = Measured.from_atlas(finder), finder.glottolog.language_of
    gone = sorted({language_of(lect).id for lect in measured.lects})[::4]
    whole = atlas.read_table(SHIPPED / "atlas.parquet")
    owners = map(finder.coded, whole["iso639_3"].to_pylist())
    rest = whole.filter([bool(lect) and language_of(lect).id not in gone for lect in owners])
    lects = [x for x in measured.lects if x.id in gone and not is_development(x.family)]
    with patch.object(atlas, "read_table", return_value=rest):
        found, others = Sources(lects, finder, None).estimates("text"), Measured.from_atlas(finder)
    assert (found.status == Status.PREDICTED).all()
    true = measured.of(lects, language_of)
    guesses = found.means, np.nanmean(others.values, axis=0)
    ours, baseline = (np.nanmean(abs(guess - true)) for guess in guesses)
    print(f"text: {len(lects)} languages, error {ours:.3f}, and {baseline:.3f} for the mean")


def score_grammar(finder: Finder) -> None:
    glottolog = finder.glottolog
    gone = hidden_languages(glottolog)
    with tempfile.TemporaryDirectory() as folder:
        counts = copy_without(gone, glottolog, Path(folder))
        lects = [lect for lect in glottolog.languages() if counts[lect.id] >= WELL_DESCRIBED]
        whole, without = Sources(lects, finder, None), Sources(lects, finder, folder)
        guesses = {kind: without.estimates(kind) for kind in DEFAULT_KINDS}
    correlation, hidden = error_correlation(whole.family_distances()), [x.id in gone for x in lects]
    # The correlation of kin's errors was fitted to the other families.
    scored = np.array(hidden) & [not is_development(lect.family) for lect in lects]
    print(f"{len(lects)} languages, {sum(hidden)} hidden, {scored.sum()} scored")
    print_row("Kind", "Method", "Pairs", "Bias", "Error", "Spearman", "Hidden neighbours")
    print_row(*["---"] * 7)
    for kind, guess in guesses.items():
        truth = whole.estimates(kind)
        attested = truth.status == Status.ATTESTED
        true = differing(truth, attested, correlation)
        np.fill_diagonal(true, np.nan)
        rows = scored & (np.isfinite(true).sum(axis=1) > 20)
        pairs = np.triu(rows[:, None] & rows & np.isfinite(true))
        methods = {
            "Ours": differing(guess, attested, correlation),
            "The likeliest values": differing(likeliest(guess), attested, correlation),
            "The truth": true,
        }
        for method, found in methods.items():
            errors = (found - true)[pairs]
            nearest = np.where(np.isnan(true), np.inf, found)[rows].argsort(axis=1)[:, :5]
            figures = errors.mean(), abs(errors).mean(), spearmanr(found[pairs], true[pairs])[0]
            share = f"{np.take(hidden, nearest).mean():.0%}"
            print_row(kind, method, pairs.sum(), *(f"{x:.3f}" for x in figures), share)


def score_transfer(table: str) -> None:
    """LangRank's table has a parser's accuracy and URIEL's distance, by source and target."""
    pairs = pd.read_csv(table).rename(columns={"Target lang": "target", "Transfer lang": "source"})
    found = distances({*pairs.target, *pairs.source}, kind="syntax").to_frame()
    pairs["ours"] = [found.at[pair] for pair in zip(pairs.target, pairs.source, strict=True)]
    for name in ("ours", "SYNTACTIC"):
        ranks = [spearmanr(own[name], -own.Accuracy)[0] for _, own in pairs.groupby("target")]
        print(f"{name}: Spearman {np.mean(ranks):.2f} with the error, over {len(ranks)} targets")


if __name__ == "__main__":
    finder = Finder(Glottolog(fetch("glottolog")), None)
    score_grammar(finder)
    score_text(finder)
    if sys.argv[1:]:
        score_transfer(sys.argv[1])
