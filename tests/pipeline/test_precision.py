"""Playing to a precision leaves the stated errors true."""

import math
from collections import defaultdict

import numpy as np
import pytest

import pipeline
from analysis.units import UnitHistogram
from pipeline.config.request import read_request
from pipeline.studies.sweep.playing import play
from tests.support import QUICK, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

TRUE_MEAN, LONGEST = 9, 18
ROUGH = ("placement=avoid", "placement.scout_games=10", "exponent=inf")
TINY = ("rules.rows=4", "rules.columns=4", "rules.fleet=[2]", "placement.bans=5", "placement.scout_shots=3")


class MadeUpSession:
    """Games take 0 or 18 shots, so their sd is 9. Each unit moves their mean by a normal amount with sd `unit_sd`."""

    borrowed, adjusts = frozenset(), False

    def __init__(self, settings, unit_sd):
        self.settings, self.unit_sd, self.rng = settings, unit_sd, np.random.default_rng(0)
        self.stored = defaultdict(lambda: np.zeros((0, 3)))  # For each unit: its mean, its games and its long games.

    def fill(self, games, label):
        for cell, count in games.items():
            units = np.arange(cell.units.count(count))
            new = np.zeros((units.size - len(self.stored[cell]), 3))
            new[:, 0] = self.rng.normal(TRUE_MEAN, self.unit_sd, len(new))
            rows = self.stored[cell] = np.vstack([self.stored[cell], new])
            at_once, round_games = cell.units.at_once, cell.units.round_games or count
            in_round = np.minimum(count - units // at_once * round_games, round_games)
            sizes = (in_round - units % at_once + at_once - 1) // at_once
            rows[:, 2] += self.rng.binomial((sizes - rows[:, 1]).astype(int), rows[:, 0] / LONGEST)
            rows[:, 1] = sizes

    def by_units(self, cell, games, units):
        _, sizes, long_games = self.stored[cell].T
        assert sizes.sum() == games
        groups = np.zeros((len(sizes), LONGEST + 1), np.int64)
        groups[:, 0], groups[:, LONGEST] = sizes - long_games, long_games
        return UnitHistogram.from_groups(groups)

    def histograms(self, games):
        return {cell: self.by_units(cell, count, cell.units) for cell, count in games.items()}


def simulate(keys, precision, unit_sd, cells):
    request = read_request("sweep", [*keys.split(), f"seed=1..{cells}", f"precision={precision}"])
    return list(play(request, MadeUpSession(request.settings, unit_sd), request.cells()).histograms.values())


@pytest.mark.parametrize(
    ("keys", "precision", "unit_sd"),
    [
        ("placement=avoid", 0.1, 0),
        ("placement=avoid", 0.04, 0.16),
        pytest.param("placement=avoid", 0.02, 0.16, marks=pytest.mark.slow),
        pytest.param("placement=avoid", 0.01, 0.16, marks=pytest.mark.slow),
        pytest.param("placement=watcher series=500", 0.3, 1, marks=pytest.mark.slow),
    ],
)
def test_stopping_leaves_the_stated_error_true(keys, precision, unit_sd):
    """The stated variance is held against the true one for the games that each cell played, which takes few cells."""
    found = simulate(keys, precision, unit_sd, cells=2000)
    true = [(81 - unit_sd**2) / each.games + unit_sd**2 * ((each.sizes / each.games) ** 2).sum() for each in found]
    ratio = np.mean([each.se**2 for each in found] / np.array(true))
    missed = np.mean([abs(each.mean - TRUE_MEAN) > each.margin() for each in found])
    games = np.median([each.games for each in found])
    print(f"stated over true error {math.sqrt(ratio):.3f}, intervals miss {missed:.1%}, median games {games:,.0f}")
    assert ratio == pytest.approx(1, abs=0.025)
    assert missed <= 0.05 + 3 * math.sqrt(0.05 * 0.95 / len(found))
    assert max(each.se for each in found) <= precision


def test_pilot_games_are_stored_apart_and_analyze_finds_the_same_size():
    keys = (*ROUGH, *TINY, "precision=0.1", *QUICK)
    summary = pipeline.sweep(*keys).summary
    (games,) = stored_games("results/games").values()
    assert len(games) == summary["games"].item()
    assert pipeline.analyze(*keys).summary.equals(summary)
    assert pipeline.analyze(*keys, "code=newest").summary["games", "se"].equals(summary["games", "se"])
