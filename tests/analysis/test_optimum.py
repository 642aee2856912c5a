import math
from collections import Counter

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from analysis.optimum import Optimum, fit_optimum, next_exponents, paper_parabola

DENSE = np.arange(1.0, 101)
MIDDLING = np.geomspace(1, 100, 16)
SPARSE = np.array([1.0, 2, 5, 10, 20, 25, 30, 50, 100])
SE = 8.5 / math.sqrt(200_000)


def through(means):
    curve = PchipInterpolator(np.log(list(means)), list(means.values()))
    return lambda exponents: curve(np.log(exponents))


# Each truth, and where its minimum lies.
TRUTHS = {
    "avoid": (through({1: 49.11, 5: 47.25, 10: 46.64, 16: 46.40, 23: 46.36, 30: 46.43, 50: 47.38, 100: 48.19}), 23),
    "random": (through({1: 48.197, 2: 47.160, 5: 45.748, 10: 45.062, 23: 44.785, 50: 44.757, 100: 44.774}), 50),
    "lopsided": (through({1: 45.6, 12: 45, 15: 46, 100: 48}), 12),
    "monotone": (lambda exponents: 44.7 + 3.5 / exponents, math.inf),
    "flat": (lambda exponents: np.full(exponents.size, 45.0), None),
}


def scouting_sd(exponents):
    return np.interp(exponents, [5, 23, 45, 100], [0.02, 0.06, 0.16, 0.1])


def fits(truth, grid, noise, trials, se=SE):
    """Fit noisy copies of a truth. `noise` is "plain", "scouted" or "paired"."""
    rng = np.random.default_rng(0)
    covariance = se**2 * np.eye(grid.size)
    if noise == "paired":
        covariance = se**2 * (0.4 + 0.6 * np.exp(-np.abs(np.log(grid[:, None] / grid))))
    means = rng.multivariate_normal(TRUTHS[truth][0](grid), covariance, trials, method="cholesky")
    if noise == "scouted":
        means += rng.normal(0, scouting_sd(grid), means.shape)
    errors = covariance if noise == "paired" else np.full(grid.size, se)
    return [fit_optimum(grid, row, errors, scouted=noise == "scouted") for row in means]


def covers(found, minimum):
    if minimum is None:
        return found.status == "flat"
    return (found.low or 0) <= minimum <= (found.high or math.inf)


@pytest.mark.parametrize("trials", [40, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("noise", ["plain", "scouted", "paired"])
@pytest.mark.parametrize("grid", [DENSE, MIDDLING, SPARSE], ids=["dense", "middling", "sparse"])
@pytest.mark.parametrize("truth", TRUTHS)
def test_coverage(truth, grid, noise, trials):
    found = fits(truth, grid, noise, trials)
    coverage = np.mean([covers(each, TRUTHS[truth][1]) for each in found])
    print(truth, grid.size, noise, "coverage:", coverage, dict(Counter(each.status for each in found)))
    assert coverage >= 0.95
    assert all(each.low <= each.exponent <= each.high for each in found if each.status == "interior")


@pytest.mark.parametrize("noise", ["plain", "scouted"])
def test_coverage_survives_more_games(noise):
    assert np.mean([covers(each, 12) for each in fits("lopsided", DENSE, noise, trials=60, se=SE / 30)]) >= 0.95


def test_the_headline_sweep_finds_a_minimum_against_avoid_only():
    avoid = fits("avoid", DENSE, "scouted", trials=100)
    assert Counter(each.status for each in avoid)["interior"] >= 99
    assert np.median([each.exponent for each in avoid]) == pytest.approx(23, abs=3)
    assert np.median([each.mean for each in avoid]) == pytest.approx(46.36, abs=0.03)
    assert np.median([each.scatter for each in avoid]) == pytest.approx(0.06, abs=0.025)
    assert Counter(each.status for each in fits("random", DENSE, "plain", trials=100))["edge"] >= 98


def test_a_sparse_scouted_grid_finds_the_minimum():
    assert Counter(each.status for each in fits("avoid", SPARSE, "scouted", trials=100))["interior"] >= 95


def test_ignoring_scouting_scatter_would_miss():
    means = TRUTHS["flat"][0](DENSE) + np.random.default_rng(0).normal(0, scouting_sd(DENSE))
    assert fit_optimum(DENSE, means, np.full(100, SE)).status != "flat"
    assert fit_optimum(DENSE, means, np.full(100, SE), scouted=True).status == "flat"


def test_the_exact_vertices():
    found = fit_optimum([math.inf, 40, 0, 10, 20], [1, 46, 1, 47, 45], np.full(5, 0.01))
    assert (found.status, found.low, found.high, found.paper_parabola) == ("interior", 10, 40, None)
    assert found.exponent == pytest.approx(22.44924)
    # 10, 20 and 40 with means 47, 45 and 46 lie on this parabola, whose raw vertex is 27.
    grid = np.array([30.0, 20, 25])
    assert paper_parabola(grid, np.polyval(np.polyfit([10, 20, 40], [47, 45, 46], 2), grid)) == pytest.approx(27)


@pytest.mark.parametrize("means", [[45, 46, 45], [45.1, 45.2, 45.3], [45, math.nan, 46]])
def test_the_paper_parabola_must_open_upward(means):
    assert paper_parabola([20, 25, 30], means) is None


def test_an_edge_has_one_end_and_no_optimum():
    assert fit_optimum([1, 2, 4], [47, 46, 45], [0.01] * 3) == Optimum("edge", low=2)
    assert fit_optimum([1, 2, 4], [45, 46, 47], [0.01] * 3) == Optimum("edge", high=2)
    assert fit_optimum([1, 2, 4], [45, 47, 46], [0.01] * 3) == Optimum("edge", high=2)


@pytest.mark.parametrize("scouted", [False, True])
@pytest.mark.parametrize(
    ("exponents", "means", "errors", "status"),
    [
        ([], [], [], "too_few_points"),
        ([0, 1, 2, math.inf], [50, 45, 46, 50], [0.1] * 4, "too_few_points"),
        ([1, 2, 4], [50, 40, 50], [math.nan] * 3, "too_few_points"),
        ([1, 2, 4, 8], [50, 40, 0, 50], [0.1, 0.1, math.nan, 0.1], "interior"),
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


def test_two_thousand_points():
    (found,) = fits("avoid", np.linspace(1, 100, 2_000), "scouted", trials=1)
    assert 12 < found.low < 23 < found.high < 35


def test_mismatched_input_is_refused():
    with pytest.raises(ValueError, match="do not match"):
        fit_optimum([1, 2, 3], [1, 2, 3], [1, 2])


def test_next_exponents():
    assert next_exponents(Optimum("interior", 20, 10, 40), 1, 100, 3) == [10, 20, 40]
    assert next_exponents(Optimum("interior", 22.5, 22, 23), 1, 100, 3) == [22, 22.5, 23]
    assert next_exponents(Optimum("edge", low=25), 1, 100, 3) == [25, 50, 100]
    assert next_exponents(Optimum("flat"), 0, 10, 3) == [0.1, 1, 10]
    assert next_exponents(Optimum("flat"), 4, 25, 1) == [10]


def test_playing_the_next_exponents_narrows_the_interval():
    rng, truth = np.random.default_rng(0), TRUTHS["avoid"][0]
    totals, batches, widths = Counter(), Counter(), []
    found = Optimum("too_few_points")
    for round_number in range(6):
        for exponent in next_exponents(found, 1, 100, 9):
            size = 2**round_number
            totals[exponent] += size * rng.normal(truth(exponent), SE / math.sqrt(size))
            batches[exponent] += size
        sizes = np.array(list(batches.values()))
        found = fit_optimum(list(totals), list(totals.values()) / sizes, SE / np.sqrt(sizes))
        assert covers(found, 23)
        widths.append(math.log(found.high / found.low))
    assert widths[-1] < widths[0] / 2
