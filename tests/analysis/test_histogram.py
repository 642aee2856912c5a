import math

import numpy as np
import pytest

from analysis.histogram import Histogram


def test_summary_agrees_with_numpy(made_up):
    shots = made_up.rng.integers(17, 101, 1001).astype(np.uint8)
    results = Histogram.of(shots)
    assert (results.games, results.min, results.max) == (1001, shots.min(), shots.max())
    assert results.mean == pytest.approx(shots.mean())
    assert results.sd == pytest.approx(shots.std(ddof=1))
    assert results.se == pytest.approx(shots.std(ddof=1) / math.sqrt(1001))
    for q in (0, 0.01, 0.25, 0.5, 0.75, 1):
        assert results.quantile(q) == np.quantile(shots, q, method="inverted_cdf")


def test_a_quantile_on_a_boundary_is_the_lower_result():
    assert Histogram.of(np.arange(1, 101)).quantile(0.07) == 7


def test_histograms_are_values():
    total = Histogram.of([17, 20]) + Histogram.from_tallies({17: 2, 30: 0})
    assert total.counts.tolist() == [0] * 17 + [3, 0, 0, 1]
    assert total == Histogram.of([20, 17, 17, 17]) != Histogram.of([20, 17])
    assert len({total, Histogram(np.append(total.counts, [0, 0]))}) == 1
    with pytest.raises(ValueError, match="read-only"):
        total.counts[17] = 0


def test_billions_of_games_do_not_overflow():
    results = Histogram.from_tallies({17: 4_000_000_000, 675: 4_000_000_000})
    assert (results.games, results.mean, results.quantile(0.5), results.max) == (8_000_000_000, 346, 17, 675)
    assert results.sd == pytest.approx(329)


def test_too_few_games_give_nan():
    one, none = Histogram.of([40]), Histogram.of([])
    assert np.isnan([one.sd, one.se, none.mean, none.se]).all()
    assert Histogram.of([40, 40]).se == 0
    assert one + none == one
    with pytest.raises(ValueError, match="without games"):
        none.quantile(0.5)


@pytest.mark.parametrize("counts", [[-1], [1.5], [[1]], [math.nan]])
def test_bad_counts_are_refused(counts):
    with pytest.raises(ValueError, match="whole numbers"):
        Histogram(np.array(counts))
