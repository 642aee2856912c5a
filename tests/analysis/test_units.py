"""Errors and tests that count units, against SciPy and against every relabelling."""

import itertools
import math

import numpy as np
import pytest
from scipy import stats

from analysis.comparison import compare_units
from analysis.estimates import Mean
from analysis.nightly import judge
from analysis.proportion import share_interval, wilson
from analysis.results import Result
from analysis.units import MOST_GROUPS, UnitHistogram, tally_groups


def scouted(made_up, sizes, mean=45.0, sd=1.0):
    """Each unit has a mean of its own, which now and then is far off."""
    shifts = sd * (made_up.rng.normal(size=len(sizes)) / 2 + 2 * (made_up.rng.random(len(sizes)) < 0.2))
    rows = [
        made_up.rng.multinomial(size, made_up.shares(mean + shift)) for size, shift in zip(sizes, shifts, strict=True)
    ]
    return UnitHistogram.from_groups(rows)


def test_equal_units_give_the_t_test_on_their_means(made_up):
    a, b = scouted(made_up, [300] * 7), scouted(made_up, [300] * 7, mean=46)
    assert (a.se, a.degrees_of_freedom, a.units) == pytest.approx((stats.sem(a.group_means), 6, 7))
    for paired, test in (
        (False, stats.ttest_ind(a.group_means, b.group_means, equal_var=False)),
        (True, stats.ttest_rel(a.group_means, b.group_means)),
    ):
        found = compare_units(a, b, paired=paired)
        assert (found.low, found.high) == pytest.approx(tuple(test.confidence_interval()))
    assert Mean.of(a.group_means - b.group_means).p == pytest.approx(test.pvalue)


def _gaps(groups, deals):
    differences = np.array([groups[list(deal)].sum(axis=0) * 2 - groups.sum(axis=0) for deal in deals])
    return np.abs(differences.cumsum(axis=1)).max(axis=1), np.abs(differences @ np.arange(groups.shape[1]))


@pytest.mark.parametrize("paired", [False, True])
def test_the_p_values_agree_with_every_relabelling(made_up, paired):
    swaps = [[unit + 6 * side for unit, side in enumerate(sides)] for sides in itertools.product((0, 1), repeat=6)]
    deals = swaps if paired else list(itertools.combinations(range(12), 6))  # The first is the data.
    for shift in (0, 1, 2, 4, 30):
        groups = np.array([made_up.rng.multinomial(8, made_up.shares(45 + shift * (unit > 5))) for unit in range(12)])
        found = compare_units(*map(UnitHistogram.from_groups, (groups[:6], groups[6:])), paired=paired, redraws=40_000)
        exact = [(gaps >= gaps[0]).mean() for gaps in _gaps(groups, deals)]
        assert [found.ks_p, found.randomization_p] == pytest.approx(exact, rel=0.25, abs=0.0005)


@pytest.mark.parametrize(
    ("sizes_a", "sizes_b"),
    [([2000] * 25, [2000] * 25), ([2000] * 25 + [300] * 25,) * 2, ([400] * 25, [2000] * 50 + [3] * 25)],
    ids=["equal", "a round begun", "unlike cells"],
)
def test_size(made_up, sizes_a, sizes_b):
    cells = [(scouted(made_up, sizes_a), scouted(made_up, sizes_b)) for _ in range(400)]
    found = [compare_units(a, b, redraws=399) for a, b in cells]
    rates = np.mean([(f.ks_p <= 0.05, f.randomization_p <= 0.05, not f.low <= 0 <= f.high) for f in found], axis=0)
    assert rates == pytest.approx(0.05, abs=3 * math.sqrt(0.05 * 0.95 / 400))
    means, errors = np.array([(b.mean, b.se) for _, b in cells]).T
    assert np.sqrt((errors**2).mean()) == pytest.approx(means.std(), rel=0.12)


def test_an_overwhelming_difference_gives_the_bound(made_up):
    found = compare_units(scouted(made_up, [500] * 25), scouted(made_up, [500] * 25, mean=60), redraws=99_999)
    assert found.ks_p == found.randomization_p == found.ks_floor == 1e-5


def test_one_unit_judges_nothing(made_up):
    found = compare_units(scouted(made_up, [500]), scouted(made_up, [500], mean=60))
    assert (math.isnan(found.low), found.randomization_p) == (True, 1)


def test_many_units_are_grouped_whole(made_up):
    units = np.repeat(np.arange(5 * MOST_GROUPS), 20)
    shots = 40 + made_up.rng.integers(10, size=5 * MOST_GROUPS)[units]
    results = UnitHistogram.from_groups(tally_groups(shots, units, 60), 5 * MOST_GROUPS)
    assert (len(results.groups), results.units, results.mean) == (MOST_GROUPS, 1000, shots.mean())
    assert results.se == pytest.approx(stats.sem(shots[::20]), rel=0.15)
    assert Result.as_played(results).unit_sd == pytest.approx(shots.std(), rel=0.15)
    assert (results + results.regrouped(25)).units == 2000


def test_a_share_from_units_is_as_wide_as_their_spread():
    wins = UnitHistogram.from_groups([[600, 400], [400, 600]] * 10)
    low, high = share_interval(wins, wins.games)
    assert (low, high) == pytest.approx(stats.t.interval(0.95, 19, 0.5, stats.sem([0.4, 0.6] * 10)), abs=0.001)
    assert share_interval(UnitHistogram.from_groups([[0, 9]] * 3), 27) == wilson(27, 27)


def test_the_nightly_test_counts_units(made_up):
    def alarms(rate, **change):
        nights = (
            (scouted(made_up, [4000] * 25, sd=0.15, **change), scouted(made_up, [100_000] * 25, sd=0.04))
            for _ in range(60)
        )
        return np.mean([judge({"a": new}, {"a": old}, false_alarm_rate=rate)[0].moved for new, old in nights])

    # Both have the same mean: 0.4 of the sd above where they start.
    assert alarms(0.1, mean=44.956) <= 0.15
    assert alarms(0.001, mean=45.3) > 0.9
