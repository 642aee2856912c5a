"""The memory and the repeated work that thousands of cells cost."""

import math

import numpy as np
import pytest

from analysis import relabelling
from analysis.comparison import redraws_for
from analysis.optimum import fit_optimum
from analysis.points import Points
from analysis.units import UnitHistogram
from tests.support import peak_bytes


@pytest.mark.parametrize("valleys", [1, 2])
def test_a_fit_of_10_000_points_takes_little_memory(valleys):
    exponents = np.arange(1, 10_001)
    means = 46 + np.cos(2 * np.pi * valleys * exponents / 10_000) + np.random.default_rng(0).normal(0, 0.01, 10_000)
    found, peak = peak_bytes(fit_optimum, exponents, means, np.full(10_000, 0.01), degrees_of_freedom=99)
    assert found.one_valley == (valleys == 1)
    assert 2_000 < found.low < 5_000 < found.high < 8_000
    assert peak < 40e6


@pytest.mark.parametrize("freedom", [4, math.inf])
@pytest.mark.parametrize("paired", [False, True])
def test_points_held_against_one_agree_with_their_contrasts(paired, freedom):
    rng = np.random.default_rng(0)
    errors = np.cov(rng.normal(size=(12, 40))) if paired else rng.uniform(0.1, 3, 12)
    points = Points.of(rng.integers(1, 9, 12), rng.normal(size=12), errors, freedom).distinct()
    others, rows = np.delete(np.arange(len(points)), 2), np.eye(len(points))
    assert points.p_values_above(others, 2) == pytest.approx(points.p_values(rows[others] - rows[2]), rel=1e-9)


def test_the_largest_family_deals_each_batch_of_redraws_once():
    redraws, before = redraws_for(50_000, 10_000), relabelling._sign_bits.cache_info().misses
    a, b = (UnitHistogram.from_groups([row] * 14) for row in ([9, 1], [1, 9]))
    found = relabelling.unit_tests(a, b, paired=True, redraws=redraws)
    assert found.ks_p == found.randomization_p == pytest.approx(2 / 2**14, rel=0.3)
    assert relabelling._sign_bits.cache_info().misses - before <= redraws / 10_000


@pytest.mark.parametrize("count", [255, 256, 65_536, 10**10])
def test_groups_are_kept_narrow_and_read_whole(count):
    results = UnitHistogram.from_groups([[count, 1], [count, 2]])
    assert (results.groups + results.groups).tolist() == [[2 * count, 2], [2 * count, 4]]
    assert results.narrow_groups.itemsize == {255: 1, 256: 2, 65_536: 4, 10**10: 8}[count]
