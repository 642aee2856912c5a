"""A heat map that is made by counting a strategy's choices shows its preferences, and no sampling noise."""

import re

import numpy as np
import pytest

from pipeline.config.request import read_request
from pipeline.run.opponent import Opponent
from sim.players.levelling import levelled
from sim.rules import Answer
from tests.series.tools import write_own
from tests.support import QUICK

MISSES = [((0, 0), Answer(False)), ((4, 6), Answer(False))]
IS_EVEN = np.indices((10, 10)).sum(axis=0) % 2 == 0


def heat(*keys, shots=()):
    return Opponent(read_request("play", keys).cell()).after(shots).heat()


def after_misses(is_candidate):
    chances = is_candidate.astype(float)
    chances[0, 0] = chances[4, 6] = 0
    return chances / chances.sum()


def test_squares_that_are_equally_likely_are_level():
    assert heat("strategy=random", shots=MISSES) == pytest.approx(after_misses(np.ones((10, 10))))
    assert heat("strategy=checkerboard", shots=MISSES) == pytest.approx(after_misses(IS_EVEN))


def test_real_preferences_are_shown_as_they_are():
    along = np.array([sum(min(k + 1, 10 - k, n, 11 - n) for n in (5, 4, 3, 3, 2)) for k in range(10)])
    positions = np.add.outer(along, along) * IS_EVEN
    assert heat("strategy=weighted", "exponent=1") == pytest.approx(positions / positions.sum(), rel=0.05)


@pytest.mark.parametrize("draws", [5, 50, 5000])
def test_noise_alone_is_not_taken_for_a_preference(draws):
    for counts in np.random.default_rng(0).multinomial(100 * draws, [0.01] * 100, 300):
        assert set(levelled(counts)) == {draws}


@pytest.mark.slow
@pytest.mark.usefixtures("no_figures")
@pytest.mark.parametrize("strategy", ["random", "mine"])
def test_replay_shows_random_fire_as_level(command, folder, strategy):
    choice = "divmod(view.rng.choice(view.open.ravel().nonzero()[0]), view.rules.columns)"
    write_own("strategy", "mine", f"def choose(view):\n    return {choice}\n", "compiled: false")
    keys = (f"strategy={strategy}", "placement=random")
    assert command("sweep", *keys, "games=5", *QUICK).status == 0
    rows = re.findall(r"(?m)^[A-J] (.{30})", command("replay", *keys, "shot=3").out)
    assert re.findall(r"\d", "".join(rows[:10])) == ["9"] * 98
