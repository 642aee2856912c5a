"""The placements that stand for people."""

import math

import numpy as np
import pytest

from sim.engine.coverage import covered
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.placements import apart, human
from sim.rules import Rules
from sim.search.fits import Fitting
from sim.search.fits.human import fit_human
from sim.search.perfect import all_layouts
from sim.search.square_factors import favouring, shipped
from tests.sim.tools import assert_follows, run_here

KEY = stream("people")


def shares_of(sample, layouts):
    """From each distinct position's own squares."""
    shares, rules = np.zeros((10, 10)), Rules()
    for length, codes in zip(rules.fleet, sample(KEY, 0, layouts).T, strict=True):
        counts = np.bincount(codes, minlength=2048)
        for position in rules.positions(length):
            shares[tuple(zip(*position.squares, strict=True))] += counts[position.code] / layouts
    return shares


def test_human_matches_the_recorded_shares():
    recorded = np.array(shipped()["shares"])
    assert (recorded[0, 0], recorded[2, 9], recorded[9, 2], recorded[3, 4]) == (0.1839, 0.2060, 0.1994, 0.1487)
    assert recorded.sum() == pytest.approx(17, abs=0.001)
    assert np.abs(shares_of(human.sampler(Rules()), 1_000_000) - recorded).max() < 0.0025


@pytest.mark.slow
def test_the_fit_gives_the_shipped_factors():
    assert np.array(fit_human(Fitting(run_here, Rules(), stream(0)))["factors"]) == pytest.approx(
        np.array(shipped()["factors"]), rel=0.02
    )


def test_a_layouts_chance_is_the_product_of_its_squares_factors():
    rules, factors = Rules(3, 3, (3, 2)), [[5, 2, 3], [1, 4, 2], [3, 3, 6]]
    weights = {
        layout: math.prod(factors[row][column] for ship in layout for row, column in ship.squares)
        for layout in all_layouts(rules)
    }
    assert_follows(map(rules.decode, favouring(rules, factors)(KEY, 0, 10_000)), weights)


def test_apart_is_uniform_among_the_layouts_that_touch_nowhere():
    rules = Rules(4, 4, (3, 2))
    far = [
        (one, other)
        for one, other in all_layouts(rules)
        if all(max(abs(a - c), abs(b - d)) > 1 for a, b in one.squares for c, d in other.squares)
    ]
    assert_follows(map(rules.decode, apart.sampler(rules)(KEY, 0, 10_000)), dict.fromkeys(far, 1))


def test_rules_that_do_not_suit_are_refused():
    with pytest.raises(SettingError, match="too crowded to keep its ships from touching"):
        apart.sampler(Rules(5, 5))
    with pytest.raises(SettingError, match="fitted for a 10x10 board"):
        human.sampler(Rules(touching="never"))


def test_boards_show_each_ship_on_its_squares():
    rules = Rules(7, 26, (6, 3, 1))
    layouts = apart.sampler(rules)(KEY, 0, 50)
    for board, codes in zip(covered(rules, layouts), layouts, strict=True):
        ships = {square: ship for ship, each in enumerate(rules.decode(codes), 1) for square in each.squares}
        assert {square: board[square] for square in rules.squares() if board[square]} == ships
