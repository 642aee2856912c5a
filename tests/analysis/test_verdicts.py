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
from analysis.ranking import ties
from analysis.verdicts import Verdict, judge
from pipeline.output.wording import evidence, relation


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
        assert {(a, b) for a, tied in enumerate(ties(means, {})) for b in tied if a < b} == expected


@pytest.mark.parametrize("high", [-0.3, -0.004, -1e-7, 0.0, 1e-7, 0.004, 0.3])
def test_rounding_never_sets_the_printed_interval_against_the_verdict(high):
    verdict = Verdict(-1, -2 - high, high)
    printed = float(re.search(r"to (\S+)$", evidence(verdict))[1])
    assert (printed < 0) == (relation(verdict) == "takes fewer shots than") == (high < 0)
