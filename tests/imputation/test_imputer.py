from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import cosine_similarity
from threadpoolctl import threadpool_info, threadpool_limits

from typoscope import TyposcopeError, run
from typoscope.core.typology import MISSING, Feature, Lect, Typology
from typoscope.datasets.sigtyp import BLANK, Entry, as_typology, read_entries, submission_text
from typoscope.formats.model_files import ModelFormat
from typoscope.formats.storage import Location
from typoscope.imputation import stacker, validation
from typoscope.imputation.baselines import kernel_ridge, nearest_neighbours, soft_impute
from typoscope.imputation.cache import FORMAT, imputer_for
from typoscope.imputation.context import Witnesses
from typoscope.imputation.counts import Counts
from typoscope.imputation.descent import Trees, common_clade
from typoscope.imputation.evidence import Evidence
from typoscope.imputation.gaps import Protocol, held_out
from typoscope.imputation.imputer import Imputer, no_vectors
from typoscope.imputation.residuals import solve_together
from typoscope.imputation.settings import ImputerSettings
from typoscope.imputation.shared_task import accuracy_by_group, score_submission
from typoscope.imputation.validation import validation_metrics

SETTINGS = ImputerSettings(hidden=16, epochs=6)


def guesses_of(table, fold, *, task):
    shapes = ("scattered",) if task else ("sibling chapters", "one chapter", "borrowed")
    return validation.held_out_guesses(table, SETTINGS, Protocol("", shapes, 3), fold, 0)


def world(size=400, genera=40):
    """Three features that imply each other, one of genus, one of place, and one of chance."""
    random = np.random.default_rng(0)
    genus, longitude = random.integers(genera, size=size), random.uniform(-60, 60, size)
    kind = random.integers(2, size=size)
    columns = [kind, 1 - kind, kind, genus % 3, longitude > 0, random.integers(2, size=size)]
    values = np.where(random.random((size, 6)) < 0.07, 0, np.array(columns).T) + 1
    values[random.random(values.shape) < 0.2] = MISSING
    lects = tuple(
        Lect(f"l{n}", genus=f"g{g}", family=f"f{g // 2}", latitude=0, longitude=x)
        for n, (g, x) in enumerate(zip(genus, longitude, strict=True))
    )
    return Typology(lects, tuple(Feature(f"F{n}", "") for n in range(6)), values.astype(np.int16))


def test_each_kind_of_evidence_is_used_and_chance_is_admitted():
    table = world()
    asked = table.select(range(100))
    imputer = Imputer.fit(table.select(range(100, 400)), ImputerSettings())
    accuracy, confidence = {}, {}
    for column in (0, 3, 4, 5):
        hidden = np.tile(np.arange(6) == column, (100, 1))
        shown = replace(asked, values=np.where(hidden, MISSING, asked.values))
        (guesses,) = imputer.answer(shown, hidden)
        known = asked.values[:, column] != MISSING
        accuracy[column] = (guesses.best == asked.values[:, column])[known].mean()
        confidence[column] = guesses.probabilities.max(axis=1).mean()
    assert min(accuracy[0], accuracy[3], accuracy[4]) > 0.8
    assert confidence[5] < 0.65 < 0.8 < confidence[0]


def test_the_kernel_ridge_baseline_is_what_it_says():
    table = world(120)
    training, asked = table.select(range(80)), table.select(range(80, 120))
    asked.values[:, 3] = MISSING
    marks = table.values[:, :, None] == np.arange(1, 4)
    priors = marks[:80].sum(axis=0) / marks[:80].sum(axis=(0, 2))[:, None]
    centred = (marks - priors) * marks.any(axis=2, keepdims=True)
    kernel = cosine_similarity(np.delete(centred, 3, axis=1).reshape(120, -1))
    kernel = (kernel + kernel**2) / 2
    for (i, a), (j, b) in product(enumerate(table.lects), repeat=2):
        km = 2 * 6371 * abs(np.sin(np.radians(a.longitude - b.longitude) / 2))
        kernel[i, j] += 3 / 8 * (a.genus == b.genus) + (a.family == b.family) / 8
        kernel[i, j] += np.exp(-km / 800) / 2
    rows = np.flatnonzero(training.values[:, 3] != MISSING)
    oracle = KernelRidge(kernel="precomputed").fit(kernel[np.ix_(rows, rows)], centred[rows, 3])
    expected = (priors[3] + oracle.predict(kernel[80:, rows])).argmax(axis=1) + 1
    found = kernel_ridge(training, asked, asked.values == MISSING)[:, 3]
    assert found.tolist() == expected.tolist()


def test_probabilities_are_calibrated_on_held_out_languages():
    table = world(genera=300)
    folds = [guesses_of(table, n, task=False) for n in range(3)]
    guesses = pd.concat(folds)
    metrics = validation_metrics(guesses)
    assert metrics["calibration_error"] < 0.06
    assert metrics["feature_calibration_error"] < 0.06
    assert metrics["validation_accuracy"] > metrics["validation_baseline"] + 0.1
    cells = validation.main_gap(guesses)[["language", "feature"]]
    assert len(cells.drop_duplicates()) == len(cells) == (table.values != MISSING).sum()


@pytest.mark.parametrize("task", [False, True])
def test_no_hidden_value_reaches_training(monkeypatch, task):
    tables, fit = [], Imputer.fit
    monkeypatch.setattr(Imputer, "fit", lambda t, s, targets: tables.append(t) or fit(t, s))
    guesses = guesses_of(world(120), 0, task=task)
    (seen,) = tables
    cells = {(seen.lects[r].id, seen.features[c].id) for r, c in np.argwhere(seen.values > 0)}
    assert cells.isdisjoint(zip(guesses["language"], guesses["feature"], strict=True))


@pytest.mark.parametrize("task", [False, True])
def test_changing_the_hidden_values_changes_no_guess(task):
    names = ("112A", "143A", "144A", "1A", "9A", "27A")
    table = replace(world(120), features=tuple(Feature(name, "") for name in names))

    def guessed(table):
        guesses = guesses_of(table, 0, task=task)
        guesses = validation.main_gap(guesses)
        return guesses[guesses["feature"].isin(names[:3])]

    before, values = guessed(table), table.values.copy()
    for language, feature in zip(before["language"], before["feature"], strict=True):
        cell = int(language[1:]), names.index(feature)
        values[cell] = 3 - values[cell]
    after = guessed(replace(table, values=values))
    assert after["probability"].tolist() == before["probability"].tolist()
    assert after["correct"].tolist() == (~before["correct"]).tolist() != []


def test_the_stacker_learns_from_languages_that_its_regressions_have_not_seen(monkeypatch):
    events, about = [], Witnesses.about

    def spy(self, asked, wanted):
        if wanted.any():  # Otherwise it is learning from its own languages.
            events.append({a.id for a in asked.lects} & {b.id for b in self.table.lects})
        return about(self, asked, wanted)

    monkeypatch.setattr(Witnesses, "about", spy)
    Imputer.fit(world(60), SETTINGS)
    assert events == [set()] * 5


def test_a_language_is_no_witness_to_itself():
    table = world(60)
    changed = replace(table, values=table.values.copy())
    table.values[0], changed.values[0] = 1, 2
    found = []
    for version in (table, changed):
        counts = Counts(version.values)
        counts.priors = Counts(table.values).priors
        asked, wanted = version.select([0, 1]), np.zeros((2, 6), bool)
        found.append(Witnesses(version, counts, SETTINGS).about(asked, wanted).shares)
    np.testing.assert_allclose(found[0][..., 0], found[1][..., 0], atol=1e-5)
    assert abs(found[0] - found[1])[..., 1].max() > 1e-3


def test_the_trees_give_the_gaussian_processs_posterior():
    table, random = world(60), np.random.default_rng(0)
    lineages = [tuple(random.choice(["a", "b"], random.integers(1, 5))) for _ in table.lects]
    lects = [replace(lect, lineage=own) for lect, own in zip(table.lects, lineages, strict=True)]
    counts, everyone = Counts(table.values), np.arange(60)
    trees = Trees(lects, counts, precision=2)
    means, _ = trees.posterior(lects, everyone)
    kernel, centred = trees.covariance(everyone, lects), counts.centred(table.values)
    for row, feature in product(range(0, 60, 7), range(6)):
        others, span = np.setdiff1d(counts.examples(feature), row), counts.spans[feature]
        oracle = KernelRidge(alpha=1 / 2, kernel="precomputed")
        oracle.fit(kernel[np.ix_(others, others)], centred[others, span])
        expected = oracle.predict(kernel[[row]][:, others])[0]
        np.testing.assert_allclose(means[row, span], expected, atol=1e-4)


def test_a_groups_clade_is_the_smallest_that_holds_most_of_it():
    lects = [Lect("", lineage=tuple(text)) for text in ("abc", "abd", "abd", "ae", "z", "")]
    assert (common_clade(lects), common_clade(lects[3:])) == (("a", "b"), ())


def test_the_arrays_do_not_grow_with_the_languages():
    """So they cannot hold a copy of the table."""
    shapes = [
        Evidence.fit(table, no_vectors(table), SETTINGS).arrays
        for table in (world(101), world(401))
    ]
    assert all({101, 401}.isdisjoint(a.shape) and a.size < 200 for s in shapes for a in s.values())


def two_sources(size=240):
    """A second source has the first's feature of chance under another name."""
    table = world(size)
    features = [replace(f, source="wals") for f in table.features] + [Feature("G", "", source="b")]
    lects = [
        replace(lect, lineage=(lect.family, f"x{n // 2}")) for n, lect in enumerate(table.lects)
    ]
    lects[1::2] = [
        replace(dialect, lineage=own.lineage)
        for own, dialect in zip(lects[::2], lects[1::2], strict=True)
    ]
    return Typology(tuple(lects), tuple(features), table.values[:, [*range(6), 5]])


def test_another_source_informs_the_imputer_unless_it_is_hidden_too():
    protocol = Protocol("wals", ("one chapter", "language"), 3)
    guesses = validation.held_out_guesses(two_sources(), SETTINGS, protocol, 0, 0)
    chance = guesses.query("feature == 'F5'").groupby("gap")[["correct", "ridge"]].mean()
    assert chance.loc["one chapter", "correct"] > 0.95
    assert max(*chance["ridge"], chance.loc["language", "correct"]) < 0.7
    assert "G" not in set(guesses["feature"])


def test_whole_languages_and_families_are_hidden_from_every_source():
    protocol = Protocol("wals", ("run", "language", "family"), 3, languages=20)
    (rest, (run, language)), (others, (family,)) = held_out(two_sources(), protocol, 1, 0)
    for training, gap, depth in ((rest, language, 2), (others, family, 1)):
        seen, asked = ({lect.lineage[:depth] for lect in t.lects} for t in (training, gap.asked))
        assert seen.isdisjoint(asked)
        assert gap.hidden.all()
    assert run.hidden.sum(axis=1).tolist() == [2] * 20
    assert (run.hidden[:, :-2] & run.hidden[:, 1:-1]).any(axis=1).all()


def test_nearest_neighbours_and_soft_impute_recover_a_table_of_two_types():
    kinds = np.random.default_rng(0).integers(2, size=(80, 1))
    values = (kinds ^ [0, 1, 1, 0, 1, 0]).astype(np.int16)
    table, cells = replace(world(80), values=values), np.tile(np.arange(6) < 3, (20, 1))
    asked = replace(table.select(range(60, 80)), values=np.where(cells, MISSING, values[60:]))
    for baseline in (nearest_neighbours, soft_impute):
        found = baseline(table.select(range(60)), asked, cells)
        assert np.array_equal(found, np.where(cells, values[60:], MISSING))


def test_fitting_and_guessing_use_one_thread_and_leave_the_pools_as_they_were(monkeypatch):
    def sizes():
        return {torch.get_num_threads(), *(pool["num_threads"] for pool in threadpool_info())}

    seen, scores, table = set(), stacker._scores, world(40)
    monkeypatch.setattr(stacker, "_scores", lambda *given: seen.update(sizes()) or scores(*given))
    with threadpool_limits(2):
        before = sizes()
        imputer = Imputer.fit(table, ImputerSettings(epochs=1))
        list(imputer.answer(table, table.values == MISSING))
        assert (seen, sizes()) == ({1}, before)


@pytest.mark.parametrize("size", [1, 2, 6])
def test_a_tiny_table_gives_probabilities(size):
    table = world(20)
    table.values[:10, 5] = MISSING
    imputer = Imputer.fit(table.select(range(size)), SETTINGS)
    guesses = list(imputer.answer(table, table.values == MISSING))
    assert guesses
    assert 5 not in [found.feature for found in guesses]
    for found in guesses:
        np.testing.assert_allclose(found.probabilities.sum(axis=1), 1)


def test_a_imputer_for_is_the_fitted_one(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    table = world(40)
    fitted = imputer_for(table, no_vectors(table))
    monkeypatch.delattr(Imputer, "fit")
    read, question = (
        imputer_for(table, no_vectors(table)),
        (no_vectors(table), fitted.gaps(table)),
    )
    assert np.array_equal(*(model.probabilities(table, *question) for model in (fitted, read)))


def test_blocks_solved_together_are_as_if_solved_one_by_one():
    random = np.random.default_rng(0)
    factors = random.normal(size=(60, 20)) * random.uniform(0.05, 0.2, (60, 1))
    matrix = (factors @ factors.T + 0.05 * np.eye(60)).astype(np.float32)
    targets = random.normal(size=(6, 60)).astype(np.float32)
    known = random.random(targets.shape) < np.linspace(0, 1, 6)[:, None]
    expected = np.zeros(targets.shape)
    for row, seen in enumerate(known):
        expected[row, seen] = np.linalg.solve(matrix[np.ix_(seen, seen)], targets[row, seen])
    assert np.allclose(solve_together(matrix, targets, known), expected, atol=1e-3)


def test_the_first_formats_settings_still_make_a_job_and_its_weights_are_not_misread(tmp_path):
    settings = {"features": 0.6, "kinship": 0.4, "geography": 0.5, "vectors": 0.5, "focus": 1.0}
    settings |= {"hidden": 64, "epochs": 16}
    ModelFormat("typoscope-imputer/1").write(tmp_path, {"settings": settings}, {"in": np.ones(2)})
    assert ImputerSettings(**settings) == ImputerSettings()
    with pytest.raises(TyposcopeError, match="its format is typoscope-imputer/1"):
        FORMAT.read(tmp_path, lambda *parts: parts)


def write_task(folder, flip=False):
    table = world(150)

    def entry(row, blank):
        lect, values = table.lects[row], {}
        for column, number in enumerate(table.values[row]):
            hidden = row >= 120 and (row + column) % 2
            number = 3 - number if flip and hidden and number in (1, 2) else number
            if number != MISSING:
                values[f"F{column}"] = BLANK if blank and hidden else f"{number} a=b"
        about = (lect.id, "nan", "0", str(lect.longitude), lect.genus, lect.family, "US")
        return Entry(about, values)

    parts = {"train": range(100), "dev": range(100, 120), "test_blinded": range(120, 150)}
    for name, rows in (parts | {"test_gold": parts["test_blinded"]}).items():
        entries = {str(row): entry(row, name == "test_blinded") for row in rows}
        (folder / f"data/{name}.csv").write(submission_text(entries).encode())


def test_the_shared_tasks_answers_are_only_scored(cluster, tmp_path):
    task, results = Location.of(tmp_path / "task"), []
    settings = [f"impute={task}", "folds=2", "model={hidden: 16, epochs: 6}", "search.samples=1"]
    for flip in (False, True):
        write_task(task, flip)
        out = tmp_path / str(flip)
        results.append(run("sigtyp-2020", overrides=settings, workspace=tmp_path, out=out))
    honest, flipped = (result.folder / "submission.tab" for result in results)
    assert honest.read() == flipped.read()
    assert results[0].metrics["macro_accuracy"] > 0.6 > results[1].metrics["macro_accuracy"]
    blinded, submitted = read_entries(task / "data/test_blinded.csv"), read_entries(honest)
    for key, entry in blinded.items():
        assert list(submitted[key].values) == list(entry.values)
        assert all(v in (BLANK, submitted[key].values[f]) for f, v in entry.values.items())
    assert b"=?" not in honest.read()


def test_the_scorer_gives_the_winning_entry_its_published_scores(data_set):
    folder = data_set("sigtyp2020")
    if not (winner := folder / "reference/UFAL_constrained.tab").exists():
        pytest.skip("the winning entry is not beside the task's files")
    blinded, gold = (read_entries(folder / f"data/test_{name}.csv") for name in ("blinded", "gold"))
    answers = score_submission(read_entries(winner, width=3), blinded, gold)
    assert (len(answers), len(as_typology(blinded).lects)) == (2417, 149)
    assert answers["correct"].mean() == pytest.approx(0.70749, abs=1e-5)
    assert accuracy_by_group(answers, "group").mean() == pytest.approx(0.75205, abs=1e-5)
