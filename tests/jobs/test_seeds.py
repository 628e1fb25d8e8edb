import numpy as np
import pytest
from scipy.stats import f, ttest_1samp

from typoscope import TyposcopeError
from typoscope.core.significance import crossed_p_value, paired_p_value
from typoscope.jobs.files import load_job


def test_the_paired_test_is_clarks_min_f():
    first, second = np.random.default_rng(0).normal([[[0.5]], [[0]]], 1, (2, 9, 4))
    f1, f2 = (ttest_1samp((first - second).mean(axis), 0).statistic ** 2 for axis in (1, 0))
    freedom = (f1 + f2) ** 2 / (f1**2 / 3 + f2**2 / 8)
    assert crossed_p_value(first, second) == pytest.approx(f.sf(f1 * f2 / (f1 + f2), 1, freedom))
    assert crossed_p_value(first[:, :1], second[:, :1]) == paired_p_value(first[:, 0], second[:, 0])
    assert crossed_p_value(first, first) == 1


def test_repeating_seeds_does_not_make_an_equal_gain_on_three_languages_certain():
    assert crossed_p_value(np.full((3, 2), 0.9), np.full((3, 2), 0.8)) == 2 / 2**3


@pytest.mark.parametrize(("by_language", "by_seed"), [(1, 0), (0, 1), (1, 1)])
def test_neither_lucky_seeds_nor_lucky_languages_pass_for_a_difference(by_language, by_seed):
    random = np.random.default_rng(0)

    def share_significant(gain):
        luck = by_language * random.normal(size=(400, 20, 1))
        luck = luck + by_seed * random.normal(size=(400, 1, 5)) + random.normal(size=(400, 20, 5))
        return np.mean([crossed_p_value(scores + gain, 0 * scores) < 0.05 for scores in luck])

    assert share_significant(0) < 0.08
    assert share_significant(2.5) > 0.9


def test_a_seed_is_listed_once():
    with pytest.raises(TyposcopeError, match="list each seed once"):
        load_job("quickstart", ["seeds=[1, 1]"])


def test_a_number_of_seeds_is_still_the_probes_in_a_job_of_profiles():
    counted, listed = (load_job("embeddings-best", [f"seeds={s}"]) for s in (2, [4, 5]))
    assert (counted.probe_seeds, counted.training_seeds) == (2, (0,))
    assert (listed.probe_seeds, listed.training_seeds) == (3, (4, 5))
