import itertools
import math

import numpy as np
import pytest
from scipy import stats

from analysis import paired_ks
from analysis.comparison import compare_paired
from analysis.paired_ks import paired_ks_test
from analysis.randomization import sign_flip_chance
from analysis.tails import P_FLOOR


def joint_of(a, b):
    joint = np.zeros((101, 101), dtype=np.int64)
    np.add.at(joint, (a, b), 1)
    return joint


def test_the_exact_sign_flip_case():
    joint = joint_of(30 + np.array([1, 1, 2, 3, -1, 0]), np.full(6, 30))
    assert sign_flip_chance(joint) == pytest.approx(1 / 4)
    assert compare_paired(joint).randomization_p == pytest.approx(1 / 4, abs=0.02)


def test_small_samples_agree_with_enumeration(made_up):
    signs = np.array(list(itertools.product((1, -1), repeat=9)))  # the first row is the data
    results = np.arange(30)
    for seed in range(40):
        a, b = made_up.rng.integers(17, 26, 9), made_up.rng.integers(19, 28, 9)
        differences = np.abs(signs @ (a - b))
        gaps = np.abs(signs @ ((a[:, None] <= results) * 1 - (b[:, None] <= results))).max(axis=1)
        assert sign_flip_chance(joint_of(a, b)) == pytest.approx((differences >= differences[0]).mean(), abs=1e-12)
        distance, p = paired_ks_test(joint_of(a, b), redraws=10_000, seed=seed)
        assert distance == pytest.approx(gaps[0] / 9)
        assert p == pytest.approx((gaps >= gaps[0]).mean(), abs=0.02)


@pytest.mark.parametrize(("games", "excess"), [(1_000, 30), (10**6, 3_000), (10**6, 9_000), (4 * 10**9, 50_000)])
def test_differences_of_one_give_the_binomial_tail(games, excess):
    joint = np.array([[5, games // 2 + excess], [games // 2 - excess, 5]])
    assert sign_flip_chance(joint) == pytest.approx(2 * stats.binom.cdf(joint[1, 0], games, 0.5), rel=1e-4, abs=1e-11)


def test_the_normal_limit_agrees_with_real_swaps(made_up, monkeypatch):
    joints = [made_up.pairs(1_100, shift) for shift in (0, 0.3, 0.5, 0.7)]
    limit = [paired_ks_test(joint, redraws=20_000, seed=0)[1] for joint in joints]
    monkeypatch.setattr(paired_ks, "SWAP_LIMIT", 2_000)
    swapped = [paired_ks_test(joint, redraws=20_000, seed=0)[1] for joint in joints]
    assert limit != swapped
    assert limit == pytest.approx(swapped, rel=0.08, abs=0.003)


def test_the_ks_shortcut_bounds_the_exact_tail():
    p = paired_ks_test(np.array([[0, 580], [420, 0]]), redraws=10_000, seed=0)[1]
    assert 2 * stats.binom.cdf(420, 1_000, 0.5) <= p < 1 / 10_001


def test_the_interval_agrees_with_scipy(made_up):
    a = made_up.rng.integers(30, 60, 50)
    b = a + made_up.rng.integers(-3, 5, 50)
    found = compare_paired(joint_of(a, b))
    assert (found.low, found.high) == pytest.approx(tuple(stats.ttest_rel(a, b).confidence_interval()))


def test_billions_of_pairs(made_up):
    found = compare_paired(made_up.pairs(3_000_000_000, shift=0.01))
    assert found.mean_difference == pytest.approx(0.01, abs=0.001)
    assert (found.ks_p, found.randomization_p) == (P_FLOOR, 1 / 10_001)


def test_identical_cells_and_one_game():
    same = compare_paired(np.diag([0, 4, 5]))
    assert (same.low, same.high, same.ks_p, same.randomization_p, same.tally_noise) == (0, 0, 1, 1, 0)
    single = compare_paired(joint_of([40], [50]))
    assert (single.mean_difference, single.ks_p, single.randomization_p) == (-10, 1, 1)
    assert math.isnan(single.low)
    with pytest.raises(ValueError, match="square"):
        compare_paired(np.ones((2, 3), dtype=int))


@pytest.mark.parametrize(
    ("games", "trials"),
    [
        (200_000, 200),
        pytest.param(200_000, 600, marks=pytest.mark.slow),
        pytest.param(800, 1_000, marks=pytest.mark.slow),
    ],
)
def test_size(made_up, games, trials):
    found = [compare_paired(made_up.pairs(games), redraws=399, seed=seed) for seed in range(trials)]
    rates = np.mean([(f.ks_p <= 0.05, f.randomization_p <= 0.05, not f.low <= 0 <= f.high) for f in found], axis=0)
    print("KS, sign flip, interval:", rates)
    assert rates == pytest.approx(0.05, abs=3 * math.sqrt(0.05 * 0.95 / trials))
    assert np.mean([f.tally_difference for f in found]) == pytest.approx(found[0].tally_noise, rel=0.05)
