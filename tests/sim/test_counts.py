import math

import numpy as np
import pytest
from scipy.stats import chisquare

from sim.api import position_count
from sim.compiling.records import new_record
from sim.engine.layouts import encode, listed
from sim.engine.view import MISS, SUNK, UNKNOWN, begin, hear, new_view
from sim.rules import STRIDE, Rules
from sim.strategies.hunt import plain
from tests.sim.reference import Knowledge
from tests.sim.tools import HASBRO, play, weighted

# The openings in the appendix of Bennage's paper, as 10 * row + column. The marks are model-labelled:
# `*` is a hunting shot, and `/n` sinks a ship of length n.
APPENDIX = """
44* 55* 33* 66* 26* 73* 37* 62* 48*
44* 55* 45 65 54 56 57/3 33* 73* 74 75 76 77/5 26*
44* 55* 66* 33* 73* 62* 37* 26* 84* 48* 15* 22* 77*
55* 44* 66* 33* 73* 74 75 76 77 72/5 26* 37* 22* 48* 15*
44* 45 46 43/3 57* 52* 75* 64* 65 66 67 68/5 22* 23 32 12/2 83*
55* 45 65 75 85/4 34* 26* 36 46/3 42* 53* 57* 13* 21* 71* 48* 94*
44* 55* 33* 66* 56 76 86 96/4 62* 37* 25* 73* 48* 51*
44* 45 54 64/3 33* 34 43 53 23 13 3/5 76* 26* 37* 72* 68* 85*
55* 44* 45 46 43/3 62* 37* 74* 75 76 73 72 71/5 22* 67* 31*
44* 45/2 53* 54 55/3 66* 56 76 67 65 64 63/4 32* 26*
"""


def view_after(*misses):
    view = new_view(HASBRO)
    begin(view, np.uint64(0))
    for row, column in map(HASBRO.parse_square, misses):
        hear(view, row * STRIDE + column, MISS, UNKNOWN)
    return view


def counts(view):
    hunter = new_record(plain.HUNTER)
    hunter.seen = -1
    plain.update_counts(view, hunter)
    found = {(row, column): plain.count_at(hunter, row * STRIDE + column) for row, column in HASBRO.squares()}
    assert found == {square: position_count(view, *square) for square in found}
    return found


def highest(found):
    return {square for square in found if found[square] == max(found.values())}


def test_opening_counts():
    found = counts(view_after())
    assert (found[0, 0], found[4, 4], sum(found.values())) == (10, 34, 2480)


@pytest.mark.parametrize(("misses", "total", "best"), [("E5", 2354, "F6"), ("E5 F6", 2228, "D4 D7 G4 G7")])
def test_counts_after_misses(misses, total, best):
    found = counts(view_after(*misses.split()))
    assert sum(found.values()) == total
    assert highest(found) == set(map(HASBRO.parse_square, best.split()))


def test_every_hunting_shot_in_the_appendix_has_the_highest_count():
    hunts = 0
    for game in APPENDIX.strip().splitlines():
        view, afloat = view_after(), list(HASBRO.fleet)
        for shot in game.split():
            cell, _, sunk = shot.rstrip("*").partition("/")
            row, column = divmod(int(cell), 10)
            if shot.endswith("*"):
                assert (row, column) in highest(counts(view)), f"{shot} in {game}"
                hunts += 1
            ship = afloat.index(int(sunk)) if sunk else UNKNOWN
            hear(view, row * STRIDE + column, SUNK if sunk else MISS, ship)
            if sunk:
                afloat[ship] = 0
    assert hunts == 86


@pytest.mark.parametrize("parity", ["prefer", "only", "ignore"])
@pytest.mark.parametrize("exponent", [0, 0.5, 1, 23, 250, 1e300, math.inf])
def test_draws_follow_the_exact_weights(exponent, parity):
    """The third shot's distribution, after whichever two misses are the commonest."""
    rules = Rules(6, 7, (5, 4, 3, 3, 2) if exponent > 1 else (4, 2))
    text = "A1-A5 F1-F4 B1-D1 A7-C7 F6-F7" if exponent > 1 else "A1-A4 F6-F7"
    layout = rules.parse_layout(text)
    calls = play(weighted(exponent, rules, parity), 300_000, sample=listed(encode([layout])), calls=3).calls
    knowledge = Knowledge(rules, layout)
    for shot in range(3):
        chances = knowledge.chances(exponent, parity)
        cells, seen = np.unique(calls[:, shot], return_counts=True)
        seen = {divmod(int(cell), STRIDE): count for cell, count in zip(cells, seen, strict=True)}
        assert seen.keys() <= chances.keys()
        likely = [square for square in chances if chances[square] * len(calls) >= 5]
        observed = [seen.get(square, 0) for square in likely]
        expected = np.array([chances[square] for square in likely])
        assert (
            sum(observed) >= (expected.sum() - 4 * math.sqrt(max(1 - expected.sum(), 0) / len(calls))) * len(calls) - 3
        )
        assert len(likely) == 1 or chisquare(observed, expected / expected.sum() * sum(observed)).pvalue > 1e-4
        miss = max((square for square in seen if square not in knowledge.owner), key=seen.get)
        knowledge.fire(miss)
        calls = calls[calls[:, shot] == miss[0] * STRIDE + miss[1]]


def test_draws_are_exact_far_below_the_top():
    """On the empty board counts run from 10 to 34, past the widest gap that has a bound of its own."""
    chances = Knowledge(HASBRO).chances(2, "ignore")
    calls = play(weighted(2, parity="ignore"), 500_000, calls=1).calls[:, 0]
    observed = [np.count_nonzero(calls == row * STRIDE + column) for row, column in chances]
    assert chisquare(observed, np.array(list(chances.values())) * len(calls)).pvalue > 1e-3
