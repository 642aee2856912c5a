"""One rule gives every verdict, and a verdict agrees with the interval that is printed beside it."""

import itertools
import math
import re

import numpy as np
import pytest
from scipy import stats

from analysis.comparison import holm
from analysis.estimates import Mean
from analysis.proportion import Share
from analysis.ranking import holm_multipliers, multipliers, tied_shares, ties
from analysis.sequential import reach
from analysis.verdicts import Verdict, judge
from pipeline.output.wording import comparison


def test_the_verdicts_are_those_of_holm_s_p_values():
    rng, decided_late = np.random.default_rng(0), 0
    for _ in range(200):
        scores = rng.normal(0, 3, rng.integers(1, 12))
        p_values = 2 * stats.t.sf(np.abs(scores), 24)
        found = judge([Mean(score / 2, 0.5, 24) for score in scores])
        assert [each.sign for each in found] == (np.sign(scores) * (holm(p_values) <= 0.05)).tolist()
        assert min(each.margin for each in found) >= 0.5 * stats.t.ppf(0.975, 24) - 1e-9
        decided_late += sum(each.sign != 0 for each in found) - (p_values * scores.size <= 0.05).sum()
    assert decided_late > 20


def test_what_has_too_few_units_is_not_judged_and_costs_the_others_nothing():
    few, enough = judge([Mean(9, 1, 8).resting_on(9), Mean(2.3, 1, 9).resting_on(10)])
    assert (few.is_judged, few.sign, enough.sign, enough.family) == (False, 0, 1, 1)


@pytest.mark.parametrize(("family", "sign"), [(1, 1), (3, 0)])
def test_a_share_is_judged_by_wilson_s_interval_at_its_corrected_level(family, sign):
    shares = [Share(Mean(share, math.nan, math.inf), 200, 200) for share in [0.58, 0.5, 0.5][:family]]
    first = judge(shares, 0.5)[0]
    expected = stats.binomtest(116, 200).proportion_ci(1 - 0.05 / family, "wilson")
    assert (first.low, first.high, first.sign) == pytest.approx((*expected, sign))


def test_a_ranking_s_ties_follow_the_same_rule():
    rng = np.random.default_rng(0)
    for _ in range(30):
        means = [Mean(mean, rng.uniform(0.5, 1.5), math.inf) for mean in np.sort(rng.normal(0, 5, 8))]
        pairs = list(itertools.combinations(range(8), 2))
        differences = [Mean(means[a].mean - means[b].mean, math.hypot(means[a].se, means[b].se), 1e9) for a, b in pairs]
        expected = {pair for pair, verdict in zip(pairs, judge(differences), strict=True) if not verdict.sign}
        assert {
            (a, b) for a, tied in enumerate(ties(means, holm_multipliers(means), {})) for b in tied if a < b
        } == expected


@pytest.mark.parametrize("high", [-0.3, -0.004, -1e-7, 0.0, 1e-7, 0.004, 0.3])
def test_rounding_never_sets_the_printed_interval_against_the_verdict(high):
    verdict = Verdict(-1, -2 - high, high)
    sentence = comparison("A", "B", verdict)
    sure = re.fullmatch(r"A takes [\d.]+ fewer shots than B \(95% interval (\S+) to \S+\)", sentence)
    assert bool(sure and float(sure[1]) > 0) == ("too close to call" not in sentence) == (high < 0)
    assert comparison("B", "A", verdict.turned()) == sentence


def test_pairs_judged_after_stopping_get_intervals_as_wide_as_their_confidence_sequences():
    rng = np.random.default_rng(0)
    means = [
        Mean(0, error, freedom) for error, freedom in zip(10 ** rng.uniform(-3, 1, 30), [24, 500] * 15, strict=True)
    ]
    found = multipliers(means, margin=0.1)
    for a, b in itertools.combinations(range(30), 2):
        error, freedom = math.hypot(means[a].se, means[b].se), min(means[a][2], means[b][2])
        assert max(found[a], found[b]) * error >= 0.999 * reach(np.array(error), freedom, 0.1, 435)


def test_equal_players_seldom_get_different_places():
    """With three players, each pair's own meeting is half of what either plays."""
    rng, parted = np.random.default_rng(0), []
    for _ in range(3000):
        ab, ac, bc = rng.binomial(400, 0.5, 3) / 400
        variance = 0.25 / 400
        shares = [Mean(total / 2, math.sqrt(variance / 2), math.inf) for total in (ab + ac, 1 - ab + bc, 2 - ac - bc)]
        between = [dict.fromkeys({0, 1, 2} - {player}, variance) for player in range(3)]
        parted.append(any(len(tied) < 2 for tied in tied_shares(shares, between)))
    assert 0.025 < np.mean(parted) < 0.055
