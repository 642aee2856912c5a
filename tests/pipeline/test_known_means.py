"""Whole sweeps, against means from simulators that were written apart from this one."""

import math

import pytest

import pipeline
from tests.support import QUICK

MEANS_AND_ERRORS = [
    ("strategy=weighted exponent=0", 49.842, 0.0042),
    ("strategy=weighted exponent=1", 48.197, 0.0042),
    ("strategy=weighted exponent=2", 47.160, 0.0042),
    ("strategy=weighted exponent=5", 45.748, 0.0042),
    ("strategy=weighted exponent=10", 45.062, 0.0043),
    ("strategy=weighted exponent=23", 44.785, 0.0044),
    ("strategy=weighted exponent=50", 44.757, 0.0044),
    ("strategy=weighted exponent=100", 44.774, 0.0044),
    ("strategy=weighted exponent=inf", 44.782, 0.0044),
    ("strategy=weighted exponent=1 strategy.parity=ignore", 51.358, 0.0286),
    ("strategy=weighted exponent=25 strategy.parity=only", 45.373, 0.0225),
    ("strategy=weighted exponent=25 strategy.finish=room", 44.568, 0.0225),
    ("strategy=weighted exponent=23 placement=uniform", 44.880, 0.0224),
    ("strategy=checkerboard", 50.907, 0.0156),
    ("strategy=checkerboard strategy.finish=room", 50.388, 0.0154),
    ("strategy=hunt_target", 59.452, 0.0274),
    ("strategy=weighted exponent=10 rules.touching=never", 39.676, 0.0152),
    ("strategy=weighted exponent=5 rules.rows=8 rules.columns=8 rules.fleet=[4,3,2]", 26.832, 0.0142),
]
# Each is an average over eight scoutings.
AGAINST_AVOID = {1: 49.11, 5: 47.25, 10: 46.64, 16: 46.40, 23: 46.36, 30: 46.43, 50: 47.38, 100: 48.19, math.inf: 48.51}

pytestmark = pytest.mark.usefixtures("folder", "no_figures")


@pytest.mark.parametrize(("keys", "mean", "error"), MEANS_AND_ERRORS)
def test_mean_is_within_four_combined_errors(keys, mean, error):
    placement = [] if "placement" in keys else ["placement=random"]
    (ours,) = pipeline.sweep(*keys.split(), *placement, *QUICK).summary.to_dicts()
    assert abs(ours["mean"] - mean) <= 4 * math.hypot(error, ours["se"])


def test_means_against_the_adversary():
    summary = pipeline.sweep(*QUICK, exponent=list(AGAINST_AVOID), placement="avoid").summary
    assert dict(zip(summary["exponent"], summary["mean"], strict=True)) == pytest.approx(AGAINST_AVOID, abs=0.15)


def test_density_under_sunk():
    summary = pipeline.sweep("strategy=density", "placement=uniform", "rules=house", "games=1e5", *QUICK).summary
    assert 44.4 < summary["mean"].item() <= 45.0
