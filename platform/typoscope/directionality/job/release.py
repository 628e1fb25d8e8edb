"""Turn a job's main model into a release: calibrated, measured, and described in a card."""

from collections.abc import Mapping

import pandas as pd

from typoscope.core.corpus import Treebank
from typoscope.core.languages import language_code
from typoscope.core.typology import Typology
from typoscope.directionality.assessment import WHOLE
from typoscope.directionality.gold import Directions
from typoscope.directionality.intervals import Calibration
from typoscope.directionality.job.cross_validation import Candidate
from typoscope.directionality.job.data import JobData
from typoscope.directionality.job.fits import ASSESSED, WORD_ORDER, Fit
from typoscope.directionality.job.release_findings import ReleaseFindings
from typoscope.directionality.job.release_report import model_card
from typoscope.directionality.job.schema import DirectionalityJob
from typoscope.directionality.label_probabilities import LabelCalibration, label_from_tags
from typoscope.directionality.models import load_model, save_model
from typoscope.directionality.release import KnownLanguage, Release, arc_shares
from typoscope.directionality.word_order import VALUES
from typoscope.formats.model_files import CARD


def make_release(
    job: DirectionalityJob, sources: JobData, winner: Candidate, final: Fit
) -> ReleaseFindings:
    """Complete the final model's folder. Only the licensed treebanks shape what goes into it."""
    assert job.release is not None
    folds = winner.predictions(ASSESSED)
    # A text that shows no order gets 0 to 1, and says nothing about the width of the others.
    licensed = folds[folds["language"].isin(final.languages) & folds["ordered"]]
    calibration = Calibration.fit(licensed)
    families = {code: job.family_of(code) for code in job.listed_languages}
    known = [
        _known(code, sources.names[code], families[code], sources.training[code])
        for code in final.languages
    ]
    orders = _with_wals(winner.predictions(WORD_ORDER), sources.wals)
    orders["family"] = orders["language"].map(families)
    licensed_orders = orders[orders["language"].isin(final.languages)]
    model = load_model(final.model_folder)
    model.release = Release(calibration=calibration, known=known, labels=_labels(licensed_orders))
    save_model(model, final.model_folder)
    # A fold's intervals and probabilities are scored as the other folds would calibrate them.
    bounded = [
        _with_bounds(table, Calibration.fit(licensed[licensed["fold"] != fold]))
        for fold, table in folds.groupby("fold")
    ]
    rated = [
        _with_probabilities(table, _labels(licensed_orders[licensed_orders["fold"] != fold]))
        for fold, table in orders.groupby("fold")
    ]
    others = set(families) - set(final.languages)
    findings = ReleaseFindings(
        held_out=pd.concat(bounded),
        unseen=_with_bounds(final.predictions(ASSESSED), calibration) if others else None,
        orders=pd.concat(rated, ignore_index=True).dropna(subset="wals") if sources.wals else None,
        names=sources.names,
        families=families,
        licences=job.release.treebanks,
    )
    words = sum(sources.training[code].words for code in final.languages)
    card = model_card(job.name, job.description, model, words, findings)
    (final.model_folder / CARD).write(card.encode())
    return findings


def _known(code: str, name: str, family: str, treebank: Treebank) -> KnownLanguage:
    gold = Directions.count(treebank, "universal")
    arcs = arc_shares(gold.relations, gold.shares[0], gold.right[0])
    return KnownLanguage(treebank=code, language=name, family=family, arcs=arcs)


def _labels(orders: pd.DataFrame) -> LabelCalibration:
    """The truth is WALS's value, or else the gold trees'. Every family counts the same."""
    truth = orders["wals"].where(orders["wals"].notna(), orders["measured"])
    rows = orders.assign(truth=truth).dropna(subset=["predicted", "truth"])
    weights = 1 / rows.groupby(["feature", "family"])["truth"].transform("size")
    treebanks_a_family = rows["language"].nunique() / max(rows["family"].nunique(), 1)
    return LabelCalibration.fit(rows.assign(weight=weights * treebanks_a_family))


def _with_probabilities(orders: pd.DataFrame, labels: LabelCalibration) -> pd.DataFrame:
    """The labels as `predict` would give them."""
    given, answers = orders.dropna(subset="predicted"), []
    for feature, counts in zip(given["feature"], given["counts"], strict=True):
        chances = labels.probabilities(feature, counts)
        answers.append((value := label_from_tags(feature, counts, chances), chances[value]))
    rated = pd.DataFrame(answers, given.index, ["predicted", "probability"])
    return orders.drop(columns="predicted").join(rated.astype({"probability": float}))


def _with_bounds(table: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    low, high = calibration.bounds(table)
    return table.assign(low=low, high=high)


def _with_wals(orders: pd.DataFrame, wals: Typology | None) -> pd.DataFrame:
    """With WALS's value, if it has one, and the commonest among these languages."""
    if wals is None:
        return orders.assign(wals=None)
    codes: Mapping[str, str] = {name: language_code(name) for name in orders["language"]}
    matches = wals.match(codes.values())
    values = {
        (treebank, feature): wals.value(matches[code], feature)
        for treebank, code in codes.items()
        if code in matches
        for feature in VALUES
    }
    cells = zip(orders["language"], orders["feature"], strict=True)
    rows = orders.assign(wals=[values.get(cell) for cell in cells])
    whole = rows[rows["condition"] == WHOLE].dropna(subset="wals")
    commonest = whole.groupby("feature")["wals"].agg(lambda values: values.mode()[0])
    return rows.assign(baseline=rows["feature"].map(commonest))
