"""Each rule gives each of its verdicts on made-up data, and the intervals that feed the rules are sound."""

import numpy as np
import pytest

from analysis.histogram import Histogram
from analysis.units import UnitHistogram
from pipeline.studies.paper import verdicts as rules
from pipeline.studies.paper.claims.patterns import implied_p
from pipeline.studies.paper.estimates import Estimate, mean_of, noise_in_tallies, quantile_of, sd_of
from pipeline.studies.paper.published import PATTERNS
from pipeline.studies.paper.verdicts import Verdict

HOLDS, FAILS, UNTOLD, DEPENDS = Verdict
POSITIVE, NEGATIVE, UNSURE = Estimate(1, 0.5, 1.5), Estimate(-1, -1.5, -0.5), Estimate(0.1, -0.4, 0.6)


def test_the_verdicts_have_their_public_wording():
    assert list(Verdict) == ["holds", "fails", "can't be told", "depends on a reconstruction"]


@pytest.mark.parametrize(
    ("rule", "arguments", "verdict"),
    [
        (rules.above, [POSITIVE], HOLDS),
        (rules.above, [NEGATIVE], FAILS),
        (rules.above, [UNSURE], UNTOLD),
        (rules.above, [POSITIVE, 2], FAILS),
        (rules.within, [UNSURE, 1], HOLDS),
        (rules.within, [UNSURE, 0.5], UNTOLD),
        (rules.within, [POSITIVE, 0.35], FAILS),
        (rules.within, [NEGATIVE, 0.35], FAILS),
        (rules.every, [[HOLDS, HOLDS]], HOLDS),
        (rules.every, [[HOLDS, UNTOLD]], UNTOLD),
        (rules.every, [[UNTOLD, DEPENDS]], DEPENDS),
        (rules.every, [[DEPENDS, FAILS, HOLDS]], FAILS),
        (rules.rejects, [0.001, False], HOLDS),
        (rules.rejects, [0.03, True], FAILS),
        (rules.rejects, [0.03, False], UNTOLD),
        (rules.does_not_reject, [0.5, True], HOLDS),
        (rules.does_not_reject, [0.5, False], UNTOLD),
        (rules.does_not_reject, [0.001, False], FAILS),
        (rules.usually_rejects, [[0.001] * 12, POSITIVE, True], HOLDS),
        (rules.usually_rejects, [[0.001] * 12, UNSURE, True], UNTOLD),
        (rules.usually_rejects, [[0.001, 0.5] * 6, POSITIVE, True], UNTOLD),
        (rules.usually_rejects, [[0.5] * 12, UNSURE, True], FAILS),
        (rules.usually_rejects, [[0.5] * 12, UNSURE, False], UNTOLD),
        (rules.pins, [20, 25, 23, (20, 25)], HOLDS),
        (rules.pins, [10, 40, 23, (20, 25)], UNTOLD),
        (rules.pins, [None, None, 23, (20, 25)], UNTOLD),
        (rules.pins, [30, None, 23, (20, 25)], FAILS),
        (rules.needs_full_size, [HOLDS, True], HOLDS),
        (rules.needs_full_size, [HOLDS, False, FAILS], UNTOLD),
        (rules.needs_full_size, [FAILS, False, FAILS], FAILS),
        (rules.on_reconstruction, [HOLDS], HOLDS),
        (rules.on_reconstruction, [FAILS], DEPENDS),
        (rules.on_reconstruction, [UNTOLD], UNTOLD),
        (rules.across_readings, [[FAILS, FAILS]], FAILS),
        (rules.across_readings, [[HOLDS, HOLDS]], HOLDS),
        (rules.across_readings, [[FAILS, UNTOLD]], UNTOLD),
        (rules.across_readings, [[FAILS, UNTOLD, HOLDS]], DEPENDS),
    ],
)
def test_a_rule_follows_its_data(rule, arguments, verdict):
    assert rule(*arguments) == verdict


def test_a_name_alone_confirms_nothing():
    assert rules.on_reconstruction(HOLDS, name_alone=True) == DEPENDS


def test_margins_add_in_quadrature():
    assert Estimate(10, 7, 13) - Estimate(4, 0, 8) == Estimate(6, 1, 11)
    assert Estimate(1, 0, 3) - 1 == Estimate(0, -1, 2)
    assert POSITIVE * -1 == NEGATIVE


def test_intervals_cover_the_truth_about_99_times_in_100():
    generator = np.random.default_rng(1)

    def sample(chance=0.5):
        return Histogram.of(generator.binomial(100, chance, 400))

    def scouted():
        shots = [generator.binomial(100, generator.normal(0.5, 0.01), 400) for _ in range(4)]
        return UnitHistogram.from_groups([np.bincount(each, minlength=101) for each in shots])

    for estimate, truth in (
        (lambda: mean_of(sample()), 50),
        (lambda: sd_of(sample()), 5),
        (lambda: mean_of(scouted()), 50),
    ):
        found = [estimate() for _ in range(1000)]
        assert 975 <= sum(each.low <= truth <= each.high for each in found) < 1000


def test_a_quantile_is_uncertain_only_with_few_games():
    assert quantile_of(Histogram.of(np.arange(1, 101)), 0.5) == Estimate(50, 38, 63)
    assert quantile_of(Histogram.from_tallies({1: 1000, 2: 1000, 3: 1000}), 0.5) == Estimate(2, 2, 2)


def test_noise_in_tallies_matches_the_normal_limit():
    noise = noise_in_tallies(Histogram.from_tallies({17: 1, 18: 1}), 10_000)
    assert noise.value == pytest.approx(2 * np.sqrt(5000 * 2 / np.pi), rel=0.05)


def test_an_implied_p_value_follows_the_mean():
    pattern = PATTERNS["x"]
    moved = pattern._replace(statistics=pattern.statistics._replace(mean=49.02))
    assert implied_p(pattern).low < pattern.randomization_p < implied_p(pattern).high
    assert implied_p(moved).high < pattern.randomization_p
