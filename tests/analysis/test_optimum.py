import itertools
import math
import sys
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from analysis.optimum import Optimum, fit_optimum, next_exponents, paper_parabola
from benchmarks.optimum import (
    GAMES,
    GRIDS,
    NOISES,
    TRUTHS,
    covers,
    good_range_holds,
    simulate,
    simulate_narrowing,
    trough,
    vee,
)

pytestmark = pytest.mark.filterwarnings("error")

DENSE, MIDDLING, SPARSE = GRIDS.values()
SE = 8.7 / math.sqrt(GAMES)


def fits(truth, grid, noise, trials, **sizes):
    rng = np.random.default_rng(0)
    return [simulate(TRUTHS.get(truth, truth), grid, noise, rng, **sizes) for _ in range(trials)]


def assert_95_percent(held):
    """A method that holds exactly 95% of the time fails this once in 1,000."""
    assert held.count(False) <= stats.binom.isf(0.001, len(held), 0.05)


@pytest.mark.parametrize("trials", [1, pytest.param(4, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", TRUTHS)
def test_coverage(name, trials):
    rng, truth = np.random.default_rng(0), TRUTHS[name]
    settings = list(itertools.product(GRIDS.values(), NOISES, [200, GAMES, 50 * GAMES]))[:: 4 if trials == 1 else 1]
    found = [
        (simulate(truth, grid, noise, rng, games, max(25, games // 100_000)), grid)
        for grid, noise, games in settings * trials
    ]
    assert_95_percent([covers(each, truth) for each, _ in found])
    assert_95_percent([good_range_holds(each, truth, grid) for each, grid in found])
    assert all(each.low <= each.exponent <= each.high for each, _ in found if each.status == "interior")
    if name in ("level", "falling", "rising"):
        assert all(each.status != "interior" for each, _ in found)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("noise", "units"), [("plain", 25), ("paired", 25), ("scoutings", 25), ("scoutings", 4), ("paired scoutings", 8)]
)
def test_the_hardest_shape_is_missed_as_often_as_is_allowed(noise, units):
    truth = TRUTHS["trough, at its end"]
    held = [covers(each, truth) for each in fits(truth, MIDDLING, noise, 600, units=units)]
    assert_95_percent(held)
    assert held.count(False) >= 6


@pytest.mark.slow
def test_the_good_range_holds_where_the_best_dips_alone_by_just_over_the_margin():
    truth = TRUTHS["level"]._replace(curve=lambda grid: 45 - 0.1001 * (grid == 30))
    held = [good_range_holds(each, truth, DENSE[19:40]) for each in fits(truth, DENSE[19:40], "scoutings", 600)]
    assert_95_percent(held)
    assert not all(held)


def test_the_headline_sweep_finds_a_minimum_against_avoid_only():
    avoid = fits("avoid", DENSE, "scoutings", trials=20)
    assert {each.status for each in avoid} == {"interior"}
    assert np.median([each.exponent for each in avoid]) == pytest.approx(24, abs=3)
    assert np.median([each.mean for each in avoid]) == pytest.approx(46.365, abs=0.015)
    assert np.median([each.high / each.low for each in avoid]) <= 2
    random = fits("random", DENSE, "plain", trials=30)
    assert Counter(each.status for each in random)["edge"] >= 29
    assert sum(each.good_low is not None and each.good_high > 2 * each.good_low for each in random) >= 15


def test_more_games_narrow_the_interval_and_widen_the_good_range():
    (found,) = fits("parabola", DENSE, "plain", trials=1, games=1e12)
    assert (found.low, found.high) in ((21, 23), (22, 24), (21, 24))
    # The parabola is 0.1 above its minimum at 22.5 times or over exp(sqrt(0.2)): 14.4 and 35.2.
    assert (found.good_low, found.good_high, found.margin) == (15, 35, 0.1)


def test_a_single_step_is_a_one_sided_t_test():
    def low(drop, **freedom):
        return fit_optimum([1, 2, 3, 4], [99, 45 + drop * math.sqrt(2), 45, 99], [1] * 4, **freedom).low

    # From tables, the 4.5% points: 1.695 for the normal curve, and 1.877 for Student's t with 10 degrees of freedom.
    assert (low(1.69), low(1.70)) == (1, 2)
    assert (low(1.87, degrees_of_freedom=5), low(1.88, degrees_of_freedom=5)) == (1, 2)


def test_the_good_range_of_two_points_is_a_95_percent_interval_of_their_difference():
    def good(margin):
        found = fit_optimum([1, 2], [45, 45.5], [0.3, 0.4], margin=margin)
        return found.status, found.good_low, found.good_high

    assert good(0.47) == ("too_few_points", None, None)
    assert good(0.49) == good(1.47) == ("too_few_points", 1, 1)
    assert good(1.49) == ("too_few_points", 1, 2)


@pytest.mark.parametrize("noise", ["scoutings", "one scouting"])
def test_scoutings_that_all_miss_a_rare_outcome_announce_nothing(noise):
    assert Counter(each.status for each in fits("level", DENSE, noise, trials=20, games=2e8)) == {"flat": 20}


def test_single_scoutings():
    dense, sparse = (fits("avoid", grid, "one scouting", trials=20) for grid in (DENSE, SPARSE))
    assert Counter(each.status for each in dense + sparse)["interior"] >= 38
    assert np.median([each.scatter for each in dense]) == pytest.approx(0.06, abs=0.025)


def test_ignoring_scouting_scatter_would_miss():
    means = np.random.default_rng(0).normal(45, 0.1, 100)
    assert fit_optimum(DENSE, means, np.full(100, SE), scouted=True).status == "flat"
    assert not fit_optimum(DENSE, means, np.full(100, SE)).one_valley


def test_the_exact_vertices():
    found = fit_optimum([math.inf, 40, 0, 10, 20], [50, 46, 60, 47, 45], np.full(5, 0.01))
    assert (found.status, found.low, found.high, found.paper_parabola) == ("interior", 10, 40, None)
    assert found.exponent == pytest.approx(22.44924)
    # 10, 20 and 40 with means 47, 45 and 46 lie on this parabola, whose raw vertex is 27.
    grid = np.array([30.0, 20, 25])
    assert paper_parabola(grid, np.polyval(np.polyfit([10, 20, 40], [47, 45, 46], 2), grid)) == pytest.approx(27)


@pytest.mark.parametrize("means", [[45, 46, 45], [45.1, 45.2, 45.3], [45, math.nan, 46]])
def test_the_paper_parabola_must_open_upward(means):
    assert paper_parabola([20, 25, 30], means) is None


@pytest.mark.parametrize(
    ("means", "expected"),
    [
        ([47, 46, 45], Optimum("edge", low=2, good_low=4, good_high=4)),
        ([45, 46, 47], Optimum("edge", high=2, good_low=1, good_high=1)),
        ([45, 45, 45], Optimum("flat", good_low=1, good_high=4)),
        ([45, 47, 46], Optimum("edge", high=2, good_low=1, good_high=1, one_valley=False)),
        ([45, 47, 45], Optimum("flat", good_low=1, good_high=1, one_valley=False)),
    ],
)
def test_curves_without_an_optimum(means, expected):
    assert fit_optimum([1, 2, 4], means, [0.01] * 3) == expected


@pytest.mark.parametrize(("second", "high"), [(45.5, 3), (45.01, 7)])
def test_with_two_valleys_the_interval_holds_each_that_might_be_the_deeper(second, high):
    found = fit_optimum(range(1, 8), [47, 45, 46, 47, 46, second, 47], [0.01] * 7)
    assert (found.status, found.one_valley, found.low, found.high) == ("edge", False, 1, high)
    assert found.exponent is None
    assert found.good_low == found.good_high == 2


@pytest.mark.parametrize("scouted", [False, True])
@pytest.mark.parametrize(
    ("exponents", "means", "expected"),
    [
        ([1, 2, 3, math.inf], [48.2, 46.5, 45, 42], ("edge", 3, None, math.inf)),
        ([1, 2, 3, math.inf], [51, 49, 47, 49], ("edge", 2, math.inf, 3)),
        ([0, 1, 2, 3], [40, 43, 46, 49], ("edge", None, 1, 0)),
        ([0, 1, 2, 3], [50, 43, 46, 49], ("edge", 0, 2, 1)),
        ([0, 10, 20, 40, math.inf], [40, 50, 45, 50, 55], ("edge", None, 10, 0)),
    ],
)
def test_0_and_inf_count_as_tried(exponents, means, expected, scouted):
    found = fit_optimum(exponents, means, np.full(len(means), 0.01), scouted=scouted)
    assert (found.status, found.low, found.high, found.good_low) == expected
    assert (found.good_high, found.exponent) == (found.good_low, None)


@pytest.mark.parametrize(("best", "low", "high"), [(0, None, 1), (-1, 990, None)])
def test_0_and_inf_are_not_pooled_with_their_neighbours_on_a_long_curve(best, low, high):
    grid = np.array([0, *range(1, 1001), math.inf])
    means = np.where(grid == grid[best], 44, 45)
    found = fit_optimum(grid, means, np.full(grid.size, 0.01))
    assert (found.low, found.good_low, found.good_high) == (low, grid[best], grid[best])
    assert found.high == high


def test_a_dip_that_is_too_slight_to_be_sure_of_is_not_ruled_out():
    rng, grid = np.random.default_rng(0), np.append(np.geomspace(1, 100, 39), math.inf)
    truth = 45 + np.append(6 * np.abs(np.linspace(0, 1, 39) - 0.3), -0.05)
    found = [fit_optimum(grid, rng.normal(truth, 1), np.ones(40)) for _ in range(100)]
    assert_95_percent([each.high is None for each in found])


def test_steep_sides_do_not_pull_the_fitted_mean_below_the_floor():
    found = fit_optimum(DENSE, trough(18, 22, 28).curve(DENSE), np.full(100, 0.001))
    assert (found.low, found.high) == (17, 29)
    assert found.mean == pytest.approx(45, abs=0.003)


def test_duplicates_count_as_one_point_with_all_their_games():
    twice = fit_optimum([1, 2, 2, 4], [46, 44.9, 45.4, 47], [0.01, 0.01, 0.02, 0.01])
    once = fit_optimum([1, 2, 4], [46, 45, 47], [0.01, 0.02 / math.sqrt(5), 0.01])
    assert (twice.exponent, twice.mean) == pytest.approx((once.exponent, once.mean))


def test_a_diagonal_covariance_is_the_same_as_standard_errors():
    rng, grid = np.random.default_rng(0), np.repeat(np.arange(1.0, 101, 0.4), 2)
    errors = rng.uniform(0.01, 0.04, grid.size)
    means = rng.normal(TRUTHS["avoid"].curve(grid), errors)
    plain, paired = (fit_optimum(grid, means, spread, scouted=True) for spread in (errors, np.diag(errors**2)))
    for name in ("exponent", "low", "high", "scatter", "good_low", "good_high"):
        assert getattr(plain, name) == pytest.approx(getattr(paired, name))


@pytest.mark.parametrize("scouted", [False, True])
@pytest.mark.parametrize(
    ("exponents", "means", "errors", "status"),
    [
        ([], [], [], "too_few_points"),
        ([0, 1, 2, math.inf], [50, 45, 46, 50], [0.1] * 4, "edge"),
        ([1, 2, 4], [50, 40, 50], [math.nan] * 3, "too_few_points"),
        ([1, 2, 4, 8], [50, 40, 0, 50], [0.1, 0.1, math.nan, 0.1], "too_few_points"),
        ([1, 2, 2, 4], [50, 40, 40.1, 50], [0.1] * 4, "interior"),
        ([1, 2, 4], [50, 40, 50], [0] * 3, "interior"),
        ([1, 2, 4, 8], [50, 40, 50, 45], [0, 0, 0, 9], "flat"),
        (DENSE, [44.7] * 100, [0] * 100, "flat"),
        (DENSE, [44.7] * 100, np.full((100, 100), 0.01), "flat"),
    ],
)
def test_awkward_input(exponents, means, errors, status, scouted):
    assert fit_optimum(exponents, means, errors, scouted=scouted).status == status


def test_errors_that_cancel_between_paired_cells_show_a_small_dip():
    means, shared = [45.01, 45, 45.01], np.full((3, 3), 0.01)
    assert fit_optimum([10, 20, 40], means, shared).exponent == pytest.approx(20)
    assert fit_optimum([10, 20, 40], means, np.sqrt(np.diag(shared))).status == "flat"


def test_extreme_input_gives_ordered_answers():
    rng = np.random.default_rng(0)
    pool = [0, 5e-324, 1e-300, 0.5, 1, 23, np.nextafter(23, 24), 24, 100, 1e300, 1e308, sys.float_info.max, math.inf]
    for _ in range(250):
        grid = rng.choice(pool, rng.integers(1, 20))
        means = 45 + rng.choice([0, 1]) * np.abs(np.argsort(np.argsort(grid)) - 4) + rng.choice([0, 0.3], grid.size)
        errors = rng.choice(rng.choice([0, 1e-300, 1e-8, 0.01, 30], 2), grid.size)
        freedom, scouted = rng.choice([1, 24, math.inf]), rng.random() < 0.3
        found = fit_optimum(grid, means, errors, degrees_of_freedom=freedom, scouted=scouted)
        assert {found.low, found.high, found.good_low, found.good_high} <= {None, *grid}
        assert found.status != "interior" or (found.low <= found.exponent <= found.high and math.isfinite(found.mean))
        assert found.good_low is None or found.good_low <= found.good_high
        chosen = next_exponents(found, 1e-300, sys.float_info.max, rng.integers(1, 9))
        assert 1e-300 <= min(chosen) <= max(chosen) < math.inf


@pytest.mark.parametrize(("noise", "truth"), [("scoutings", TRUTHS["avoid"]), ("one scouting", vee(40.2, 1, 3))])
def test_ten_thousand_points_need_no_square_matrix(noise, truth):
    grid = np.linspace(1, 100, 10_000)
    tracemalloc.start()
    (found,) = fits(truth, grid, noise, trials=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < grid.size**2 * 8 / 4
    assert covers(found, truth)
    assert found.high < 1.75 * found.low


@pytest.mark.parametrize(
    ("errors", "options", "message"),
    [
        ([1, 2], {}, "do not match"),
        (np.where(np.eye(3), 1, math.nan), {}, "covariance matrix lacks"),
        ([1] * 3, {"degrees_of_freedom": 0}, "above 0"),
        ([1] * 3, {"margin": math.nan}, "0 or more"),
    ],
)
def test_bad_input_is_refused(errors, options, message):
    with pytest.raises(ValueError, match=message):
        fit_optimum([1, 2, 3], [1, 2, 3], errors, **options)


def test_next_exponents():
    assert next_exponents(Optimum("interior", 20, 10, 40), 1, 100, 3) == [10, 20, 40]
    assert next_exponents(Optimum("interior", 22.5, 22, 23), 1, 100, 3) == [22, 22.5, 23]
    assert next_exponents(Optimum("edge", low=25), 1, 100, 3) == [25, 50, 100]
    assert next_exponents(Optimum("flat"), 0, 10, 3) == [0.1, 1, 10]
    assert next_exponents(Optimum("flat"), 4, 25, 1) == [10]


def test_playing_the_next_exponents_narrows_the_interval():
    first, *_, last = simulate_narrowing(TRUTHS["parabola"], np.random.default_rng(0), units=200)
    assert covers(last, TRUTHS["parabola"])
    assert math.log(last.high / last.low) < math.log(first.high / first.low) / 1.5


@pytest.mark.slow
def test_coverage_survives_narrowing():
    rng, truth = np.random.default_rng(0), TRUTHS["trough, at its start"]
    assert_95_percent([covers(simulate_narrowing(truth, rng)[-1], truth) for _ in range(300)])
