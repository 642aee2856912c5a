import math

import numpy as np
import pytest

from analysis import tuning

TRIALS = 1000


def _bowl(depth):
    x, y = np.meshgrid(np.arange(7), np.arange(5))
    return (45 + depth * ((x - 2.2) ** 2 + (y - 3.1) ** 2 + 0.5 * (x - 2.2) * (y - 3.1))).ravel()


@pytest.mark.parametrize("depth", [1e-9, 0.01, 0.1])
@pytest.mark.parametrize("shared", [0, 0.8])
def test_the_region_holds_the_lowest_cell_as_often_as_stated(depth, shared):
    """The first depth is the worst case: all but a tie."""
    rng, truth = np.random.default_rng(1), _bowl(depth)
    covariance = 0.05**2 * (shared + (1 - shared) * np.eye(truth.size))
    errors = covariance if shared else np.full(truth.size, 0.05)
    regions = np.array(
        [tuning.might_be_lowest(each, errors, math.inf) for each in rng.multivariate_normal(truth, covariance, TRIALS)]
    )
    assert regions[:, truth.argmin()].mean() >= 0.95
    assert depth < 0.1 or regions.sum(axis=1).mean() < 8


@pytest.mark.parametrize("depth", [1e-9, 0.05, 0.5])
def test_the_region_holds_the_saddle_as_often_as_stated(depth):
    rng, (x, y) = np.random.default_rng(2), (each.ravel() for each in np.meshgrid(np.arange(5), np.arange(4)))
    truth = 45 + depth * ((x - 2) ** 2 - (y - 1) ** 2)
    assert (x[(saddle := tuning.minimax(truth, x))], y[saddle]) == (2, 1)
    regions = np.array(
        [tuning.might_be_minimax(rng.normal(truth, 0.05), np.full(20, 0.05), math.inf, x) for _ in range(TRIALS)]
    )
    assert regions[:, saddle].mean() >= 0.95
    assert depth < 0.5 or regions.sum(axis=1).mean() < 1.1


def test_means_with_no_error_rule_nothing_out():
    means, errors = np.array([1.0, 5, 9, 2]), np.full(4, math.nan)
    assert tuning.might_be_lowest(means, errors, 1).all()
    assert tuning.might_be_minimax(means, errors, 1, np.array([0, 0, 1, 1])).all()


@pytest.mark.parametrize(
    ("values", "best", "scale"),
    [
        (np.arange(-5, 6), -1.3, lambda x: x),
        (np.arange(11) / 10, 0.42, lambda x: 10 * x),
        (2.0 ** np.arange(-4, 7), 3, np.log2),
    ],
)
@pytest.mark.parametrize("highest", [False, True])
def test_any_setting_s_optimum_is_found_and_covered(values, best, scale, highest):
    rng, truth = np.random.default_rng(3), 45 + (-0.05 if highest else 0.05) * (scale(values) - scale(best)) ** 2
    exact = tuning.fit_setting(values, truth, np.full(11, 1e-4), highest=highest)
    assert (exact.exponent, exact.mean) == pytest.approx((best, 45))
    fits = [tuning.fit_setting(values, rng.normal(truth, 0.04), np.full(11, 0.04), highest=highest) for _ in range(100)]
    assert all(each.status == "interior" and {each.low, each.high} <= set(values) for each in fits)
    assert sum(each.low < best < each.high for each in fits) >= 95


@pytest.mark.parametrize("finite", [[-5, 0, 5], [1, 10, 100], [-3]])
@pytest.mark.parametrize("best", [-math.inf, math.inf])
def test_infinite_values_of_any_setting_count_as_tried(finite, best):
    values = np.array([-math.inf, *finite, math.inf])
    found = tuning.fit_setting(values, 45.0 - (values == best), np.full(values.size, 0.01), highest=False)
    assert (found.good_low, found.good_high) == (best, best)
    assert (found.low, found.high) == ((finite[-1], None) if best > 0 else (None, finite[0]))
