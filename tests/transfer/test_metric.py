"""The distances, against their literal definitions."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from typoscope.core.typology import Feature
from typoscope.imputation.feature_values import FeatureValues
from typoscope.transfer import metric
from typoscope.transfer.estimates import Status
from typoscope.transfer.family import clade_heights, family_distances
from typoscope.transfer.grammar import feature_weights, grammar_estimates
from typoscope.transfer.metric import Pairs, mean_distances, root_mean_square, share_differing
from typoscope.transfer.text import regress, text_estimates

VALUES = ((1, "a"), (2, "b, or c"), (3, "d"))


def estimates(probabilities, ids=("85A", "86A", "87A")):
    """From [languages, features, values]. A certain value is attested."""
    shares = np.array(probabilities, np.float32)
    features = tuple(Feature(key, key, "Word Order", VALUES) for key in ids)
    columns = np.repeat(np.arange(len(ids)), 3), np.tile([1, 2, 3], len(ids))
    marks = shares.max(axis=2) == 1, shares.any(axis=2)
    database = FeatureValues(features, *columns, shares.reshape(len(shares), -1), *marks)
    return grammar_estimates([database], ["Word Order"])


def between(found, measure=share_differing, family=None):
    count = len(found.means)
    family = 1 - np.eye(count, dtype=np.float32) if family is None else np.float32(family)
    return mean_distances([(Pairs(found), measure)], family, with_family=False)


def drawn(seed, count):
    random = np.random.default_rng(seed)
    certain = np.eye(3)[random.integers(3, size=(count, 3))]
    return np.where(
        random.random((count, 3, 1)) < 0.5, certain, random.dirichlet([1] * 3, (count, 3))
    )


@given(st.integers(0, 1000))
def test_a_distance_is_the_mean_over_all_that_the_true_values_may_be(seed):
    first, second = shares = drawn(seed, 2)
    languages = list(itertools.product(range(3), repeat=3))
    expected = sum(
        first[range(3), ours].prod()
        * second[range(3), theirs].prod()
        * np.not_equal(ours, theirs).mean()
        for ours, theirs in itertools.product(languages, repeat=2)
    )
    distances, predicted = between(estimates(shares))
    assert distances[0, 1] == pytest.approx(expected, abs=1e-5)
    assert predicted[0, 1] == pytest.approx((shares.max(axis=2) < 1).any(axis=0).mean(), abs=1e-5)


def test_two_unknown_languages_are_as_far_apart_as_two_drawn_at_random():
    known = np.eye(3)[np.random.default_rng(0).choice(3, (40, 3), p=[0.7, 0.2, 0.1])]
    distances, _ = between(estimates([known.mean(axis=0)] * 2 + [*known]))
    assert distances[0, 1] == pytest.approx(distances[2:, 2:].mean(), abs=1e-5)


def test_unknown_sisters_are_nearer_than_unknown_strangers_and_a_dialect_is_nearest():
    family = [[0, 0, 0.1, 1], [0, 0, 0.1, 1], [0.1, 0.1, 0, 1], [1, 1, 1, 0]]
    distances, _ = between(estimates(np.full((4, 3, 3), 1 / 3)), family=family)
    assert distances[0, 1] == pytest.approx(0, abs=1e-6)
    assert 0.1 < distances[0, 2] < distances[0, 3] == pytest.approx(2 / 3)


def test_working_in_blocks_changes_nothing_and_is_symmetric(monkeypatch):
    found = estimates(drawn(0, 11))
    whole = between(found)
    monkeypatch.setattr(metric, "_ROWS", 4)
    for table, expected in zip(between(found), whole, strict=True):
        assert np.array_equal(table, table.T)
        assert np.allclose(table, expected, atol=1e-6)


def test_languages_with_no_feature_in_common_differ_wholly_and_with_none_at_all_have_no_distance():
    found = estimates([np.full((3, 3), 1 / 3), np.zeros((3, 3)), np.zeros((3, 3))])
    distances, predicted = between(found)
    assert (found.status[1] == Status.INAPPLICABLE).all()
    assert (distances[0, 1], predicted[0, 1]) == (1, 0)
    assert np.isnan(distances[1, 2])
    family = np.full((3, 3), 0.25, np.float32)
    both, _ = mean_distances([(Pairs(found), share_differing)], family, with_family=True)
    assert (both[0, 1], both[1, 2]) == (0.625, 0.25)


def test_sub_maps_and_derived_chapters_are_left_out():
    ids = ("81B", "85A", "95A", "144A", "144D")
    found = estimates(np.full((1, len(ids), 3), 1 / 3), ids)
    assert [dimension.name for dimension in found.dimensions] == ["85A=a", "85A=b_or_c", "85A=d"]


def test_a_chapter_counts_once_and_siblings_as_their_root():
    ids = ("81A", "82A", "83A", "84A", "87A", "143A", "143E")
    weights = feature_weights([Feature(key, key) for key in ids])
    assert weights.tolist() == [0.5, 0.5, 0.5, 0.5, 1, 0.5, 0.5]


@given(st.lists(st.text("ab", min_size=1, max_size=4), min_size=1, max_size=12))
def test_the_distance_by_family_is_the_logarithm_of_the_smallest_common_clade(paths):
    def lineage(path):
        return (*(path[:depth] for depth in range(1, len(path))), f"language {path}")

    everyone = [lineage("".join(p)) for n in range(1, 5) for p in itertools.product("ab", repeat=n)]
    lineages = list(map(lineage, paths))
    distances = family_distances(lineages, clade_heights(everyone))
    for (row, ours), (column, theirs) in itertools.product(enumerate(lineages), repeat=2):
        sizes = [sum(clade in other for other in everyone) for clade in set(ours) & set(theirs)]
        expected = math.log(min(sizes, default=len(everyone)), len(everyone))
        assert distances[row, column] == pytest.approx(expected)


def test_directionalities_are_predicted_as_scikit_learns_gaussian_process_does():
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import RBF

    from typoscope.transfer.text import _NOISE

    points = np.random.default_rng(0).normal(size=(30, 2))
    measured = (0.5 + 0.2 * np.sin(points[:20])).astype(np.float32)
    measured[:3, 1] = np.nan
    means, variances = regress(RBF()(points[:20], points).astype(np.float32), measured)
    for column, first in enumerate((0, 3)):
        targets = measured[first:, column]
        process = GaussianProcessRegressor(RBF(length_scale_bounds="fixed"), alpha=_NOISE)
        process.fit(points[first:20], targets - targets.mean())
        expected, spread = process.predict(points[20:], return_std=True)
        assert np.allclose(means[:, column], expected + targets.mean(), atol=1e-4)
        assert np.corrcoef(variances[:, column], spread**2)[0, 1] > 0.9999


def test_a_distance_in_text_is_the_root_mean_square_with_a_predictions_variance():
    measured = np.full((4, 16), np.nan, np.float32)
    measured[0], measured[1] = 0.1, 0.4
    guesses = np.full((4, 16), 0.4, np.float32), np.full((4, 16), 0.16, np.float32)
    found = text_estimates(measured, *guesses, np.array([True, True, True, False]))
    distances, predicted = between(found, root_mean_square)
    assert distances[0].tolist() == pytest.approx([0, 0.3, 0.5, 1], abs=1e-3)
    assert predicted[0].tolist() == [0, 0, 1, 0]
