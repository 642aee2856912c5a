import itertools
import math
from dataclasses import astuple
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from analysis.comparison import compare, format_p, holm, redraws_for
from analysis.histogram import Histogram, aligned
from analysis.ks import crossing_bound, crossing_chance, ks_test
from analysis.proportion import wilson
from analysis.randomization import redrawn_p, relabelling_chance
from analysis.tails import P_FLOOR


def shots_of(histogram):
    return np.repeat(np.arange(histogram.counts.size), histogram.counts)


def enumerated(a, b):
    """The KS and randomization p-values, by trying every way to deal the pooled games."""
    pooled = np.concatenate([shots_of(a), shots_of(b)])
    below = pooled[:, None] <= np.unique(pooled)
    deals = np.array(list(itertools.combinations(range(pooled.size), a.games)))  # the first is the data
    gaps = np.abs(below[deals].sum(axis=1) * pooled.size - below.sum(axis=0) * a.games).max(axis=1)
    differences = np.abs(pooled[deals].sum(axis=1) * pooled.size - pooled.sum() * a.games)
    return (gaps >= gaps[0]).mean(), (differences >= differences[0]).mean()


@pytest.mark.parametrize(
    ("support", "counts_a", "counts_b", "expected"),
    [
        ([17, 18, 19], [3, 1, 1], [0, 2, 3], "3/5 4/21 1/7 23/25"),
        ([17, 18, 20, 30], [3, 1, 0, 0], [1, 2, 2, 1], "7/12 22/105 5/21 23/24"),
        ([17, 18], [4, 0], [0, 4], "1 1/35 1/35 1"),
        ([17, 18, 19], [2, 0, 2], [0, 4, 0], "1/2 23/35 1 1/2"),
    ],
)
def test_exact_cases(support, counts_a, counts_b, expected):
    a, b = (Histogram.of(np.repeat(support, counts)) for counts in (counts_a, counts_b))
    distance, ks_p, randomization_p, first_mover = (float(Fraction(part)) for part in expected.split())
    found = compare(a, b)
    assert (found.ks_d, found.ks_p, found.first_mover_wins) == pytest.approx((distance, ks_p, first_mover))
    assert relabelling_chance(a, b) == pytest.approx(randomization_p)
    assert found.randomization_p == pytest.approx(randomization_p, abs=0.02)


def test_small_samples_agree_with_enumeration(made_up):
    rng = made_up.rng
    for _ in range(150):
        support = rng.choice(np.arange(1, 60), rng.integers(1, 8))
        a, b = (Histogram.of(rng.choice(support, rng.integers(1, 8))) for _ in "ab")
        assert (ks_test(a, b)[1], relabelling_chance(a, b)) == pytest.approx(enumerated(a, b), abs=1e-12)


def test_a_million_tied_games():
    a, b = Histogram.from_tallies({17: 501_000, 18: 499_000}), Histogram.from_tallies({17: 499_000, 18: 501_000})
    assert ks_test(a, b) == pytest.approx((0.002, 0.00469843), rel=1e-6)
    assert relabelling_chance(a, b) == pytest.approx(0.00469843, rel=1e-6)


@pytest.mark.parametrize(("games", "excess"), [(10**6, 100), (10**6, 2_300), (3 * 10**9, 30_000)])
def test_two_results_give_the_hypergeometric_tail(games, excess):
    half = games // 2
    a, b = (Histogram.from_tallies({17: half + more, 18: half - more}) for more in (excess, -excess))
    steps = np.arange(20 * math.isqrt(games), dtype=float)
    chances = np.append(1, np.cumprod(((half - steps) / (half + steps + 1)) ** 2))
    tail = 2 * chances[excess:].sum() / (2 * chances.sum() - 1)
    assert ks_test(a, b)[1] == pytest.approx(tail, rel=1e-5, abs=1e-14)
    assert relabelling_chance(a, b) == pytest.approx(tail, rel=1e-5, abs=1e-12)


def test_ks_without_ties_agrees_with_scipy(made_up):
    shots = made_up.rng.permutation(200)
    expected = stats.ks_2samp(shots[:70], shots[70:], method="exact")
    assert ks_test(Histogram.of(shots[:70]), Histogram.of(shots[70:])) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(("games_a", "games_b"), [(60, 60), (40, 1_000_000), (3_000, 700), (200_000, 1_000_000)])
def test_exact_chances_agree_with_real_redraws(made_up, games_a, games_b):
    a, b = made_up.cell(games_a, mean=45 + 10 / math.sqrt(min(games_a, games_b))), made_up.cell(games_b)
    counts_a, counts_b = aligned(a, b)
    pooled, redraws = counts_a + counts_b, 20_000
    deals = np.vstack([counts_a, made_up.rng.multivariate_hypergeometric(pooled, games_a, redraws)])
    excess = deals * (games_a + games_b) - pooled * games_a
    gaps, differences = np.abs(excess.cumsum(axis=1)).max(axis=1), np.abs(excess @ np.arange(pooled.size))
    for statistic, chance in ((gaps, ks_test(a, b)[1]), (differences, relabelling_chance(a, b))):
        assert stats.binomtest(int((statistic[1:] >= statistic[0]).sum()), redraws, chance).pvalue > 0.001


def test_the_ks_shortcut_bounds_the_full_computation(made_up):
    pooled = [games for games in made_up.cell(40_000).counts.tolist() if games]
    for sample, score in itertools.product((300, 20_000), (1, 2, 3, 3.6)):
        gap = int(score * 40_000 * math.sqrt(sample * (1 - sample / 40_000)))
        assert 0 < crossing_chance(pooled, sample, gap) <= crossing_bound(pooled, sample, gap)


def test_the_randomization_shortcut_joins_the_full_computation(made_up):
    a = Histogram(np.round(made_up.shares() * 100_000))
    for shift in np.linspace(0.02, 0.7, 18):
        b = Histogram(np.round(made_up.shares(45 + shift) * 100_000))
        normal = 2 * stats.norm.sf((b.mean - a.mean) / math.hypot(a.se, b.se))
        assert relabelling_chance(a, b) == pytest.approx(normal, rel=0.02, abs=1e-12)


def test_an_overwhelming_difference_gives_the_bounds(made_up):
    found = compare(made_up.cell(200_000, mean=48), made_up.cell(200_000), redraws=999)
    assert (found.ks_p, found.randomization_p) == (P_FLOOR, 1 / 1000)


def test_effect_sizes_agree_with_brute_force(made_up):
    a, b = made_up.cell(300, mean=44), made_up.cell(200, sd=5)
    found, shots_a, shots_b = compare(a, b), shots_of(a), shots_of(b)
    interval = stats.ttest_ind(shots_a, shots_b, equal_var=False).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(interval))
    assert found.mean_difference == pytest.approx(shots_a.mean() - shots_b.mean())
    assert found.first_mover_wins == pytest.approx((shots_a[:, None] <= shots_b).mean())
    assert found.win_probability == pytest.approx(stats.mannwhitneyu(shots_b, shots_a).statistic / (300 * 200))


def test_tally_noise_is_the_mean_difference_of_equal_cells(made_up):
    found = [compare(made_up.cell(20_000), made_up.cell(50_000)) for _ in range(60)]
    assert np.mean([f.tally_difference for f in found]) == pytest.approx(found[0].tally_noise, rel=0.06)
    assert compare(Histogram.of([17, 17, 18]), Histogram.of([17, 19, 19])).tally_difference == 4


def test_cells_above_a_billion_games(made_up):
    a, b = made_up.cell(1_500_000_000, mean=45.0005), made_up.cell(1_200_000_000)
    found = compare(a, b)
    normal = 2 * stats.norm.sf(abs(a.mean - b.mean) / math.hypot(a.se, b.se))
    assert found.randomization_p == pytest.approx(normal, abs=0.02)
    continuous = stats.kstwobign.sf(found.ks_d * math.sqrt(a.games * b.games / (a.games + b.games)))
    assert continuous / 4 < found.ks_p < continuous  # ties can only lower it


def test_one_game_and_no_variance():
    single = compare(Histogram.of([40]), Histogram.of([50]))
    assert (single.mean_difference, single.ks_p, single.randomization_p) == pytest.approx((-10, 1, 1))
    assert np.isnan([single.low, single.high]).all()
    equal = compare(Histogram.of([17] * 5), Histogram.of([17] * 3))
    assert (equal.mean_difference, equal.low, equal.high, *astuple(equal)[1:8]) == (0, 0, 0, 0, 1, 1, 0.5, 1, 0, 0)
    with pytest.raises(ValueError, match="without games"):
        compare(Histogram.of([]), Histogram.of([17]))


@pytest.mark.parametrize(
    ("games_a", "games_b", "trials"),
    [(200, 1_000, 300), pytest.param(200_000, 200_000, 1_000, marks=pytest.mark.slow)],
)
def test_size(made_up, games_a, games_b, trials):
    found = [compare(made_up.cell(games_a), made_up.cell(games_b), seed=seed) for seed in range(trials)]
    rates = np.mean([(f.ks_p <= 0.05, f.randomization_p <= 0.05, not f.low <= 0 <= f.high) for f in found], axis=0)
    print("KS, randomization, interval:", rates)
    assert rates == pytest.approx(0.05, abs=3 * math.sqrt(0.05 * 0.95 / trials))


def test_redrawn_p_is_seeded_and_never_zero():
    assert redrawn_p(0.3, redraws=10_000, seed=1) == redrawn_p(0.3, redraws=10_000, seed=1)
    assert redrawn_p(0.0, redraws=99, seed=1) == 0.01


def test_holm():
    assert holm([0.01, 0.04, 0.03, 0.005, 0.9]) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])
    assert holm([0.6, math.nan, 0.01]) == pytest.approx([1, math.nan, 0.03], nan_ok=True)
    assert holm([]).size == 0


@pytest.mark.parametrize("family", [1, 500, 501, 4_950])
def test_redraws_let_holm_reject(family):
    redraws = redraws_for(family, 10_000)
    assert redraws >= 10_000
    assert holm(np.full(family, 1 / (redraws + 1))).max() < 0.05


@pytest.mark.parametrize(
    ("p", "floor", "text"),
    [
        (1, 1e-4, "1"),
        (0.04996, 1e-4, "0.05"),
        (3e-9, P_FLOOR, "3e-09"),
        (0, 0, "< 1e-12"),
        (1 / 81, 1 / 81, "< 0.013"),
    ],
)
def test_format_p(p, floor, text):
    assert format_p(p, floor) == text


@pytest.mark.parametrize(("successes", "trials"), [(0, 10), (10, 10), (81, 263), (1, 1)])
def test_wilson_agrees_with_scipy(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert wilson(successes, trials) == pytest.approx(tuple(expected))
