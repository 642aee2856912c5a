import math

import numpy as np
import pytest

from analysis.histogram import Histogram
from analysis.nightly import judge

CELLS = 40


def test_only_the_changed_cells_have_moved(made_up):
    baseline = {f"cell {index}": made_up.cell(1_000_000) for index in range(CELLS)}
    fresh = {cell: made_up.cell(50_000) for cell in baseline}
    fresh |= {"cell 3": made_up.cell(50_000, mean=45.25), "cell 7": made_up.cell(50_000, sd=8.7)}
    shifted, widened = (drift for drift in judge(fresh, baseline) if drift.moved)
    assert (shifted.cell, widened.cell) == ("cell 3", "cell 7")
    assert shifted.shift == pytest.approx(0.25, abs=3 * shifted.se)
    assert widened.sd_ratio == pytest.approx(8.7 / 8.5, abs=0.01)
    assert widened.spread_p < widened.ks_p < widened.mean_p


@pytest.mark.parametrize("change", [{"mean": 45.25}, {"sd": 8.7}], ids=["mean", "spread"])
@pytest.mark.parametrize("nights", [40, pytest.param(300, marks=pytest.mark.slow)])
def test_power(made_up, change, nights):
    # One cell at its share of the family's rate: Holm over the whole family rejects at least this often.
    caught = [
        judge({"a": made_up.cell(50_000, **change)}, {"a": made_up.cell(10**6)}, false_alarm_rate=0.001 / CELLS)[
            0
        ].moved
        for _ in range(nights)
    ]
    print("power:", np.mean(caught))
    assert np.mean(caught) >= 0.9


@pytest.mark.parametrize(("cells", "nights"), [(3, 60), pytest.param(3, 300, marks=pytest.mark.slow)])
def test_false_alarm_rate_with_few_skewed_games(made_up, cells, nights):
    """At a rate high enough to measure. Uncorrected tests would raise an alarm on most of these nights."""
    shares = np.append(np.zeros(17), 1.2 ** np.arange(30))

    def night(games):
        return {str(cell): Histogram(made_up.rng.multinomial(games, shares / shares.sum())) for cell in range(cells)}

    alarms = [any(d.moved for d in judge(night(200), night(10_000), false_alarm_rate=0.2)) for _ in range(nights)]
    print("false alarms:", np.mean(alarms))
    assert 0.05 < np.mean(alarms) <= 0.2 + 2 * math.sqrt(0.2 * 0.8 / nights)


def test_far_tails_are_exact_for_few_games():
    """One rare long game in 200 is 14 standard errors to a normal test, yet happens on one night in 200."""
    baseline = Histogram.from_tallies({17: 1_000_000 - 24, 90: 24})
    (drift,) = judge({"a": Histogram.from_tallies({17: 199, 90: 1})}, {"a": baseline})
    expected = 1 - math.comb(1_000_000, 25) / math.comb(1_000_200, 25)
    assert (drift.mean_p, drift.spread_p, drift.ks_p) == pytest.approx((expected,) * 3)
    assert not drift.moved


def test_cells_that_never_vary():
    fixed = Histogram.from_tallies({17: 1_000})
    same, varied = judge({"a": fixed, "b": Histogram.of([17, 18] * 100)}, {"a": fixed, "b": fixed})
    assert (same.moved, same.sd_ratio, varied.moved, varied.sd_ratio) == (False, 1, True, math.inf)
    assert judge({}, {}) == []


def test_a_cell_without_a_baseline_is_named():
    with pytest.raises(ValueError, match="no baseline games for: new"):
        judge({"new": Histogram.of([17])}, {})
