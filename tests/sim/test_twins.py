"""Each clever kernel fires the very shots of its plain twin."""

import math
from types import ModuleType

import numpy as np
import pytest

from sim.compiling.jit import uncached_kernel
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules
from sim.strategies import density, express
from sim.strategies.density import _score_named, _take_best
from sim.strategies.hunt import hunter_type, hunting_shot, plain, vector, wide
from tests.sim.tools import HASBRO, play, strategy, weighted

SEA_FLEET = (4, 3, 3, 2, 2, 2, 1, 1, 1, 1)
NAMED_AND_TOUCHING = [
    HASBRO,
    Rules(8, 16, (9, 2, 2, 1)),
    Rules(16, 7, (7, 7, 3)),
    Rules(12, 11),
    Rules(16, 16, (16, 2, 1)),
    Rules(5, 5, (4, 3, 3, 3, 2, 2, 1)),
    Rules(1, 13, (3, 2)),
    Rules(1, 1, (1,)),
]


@pytest.mark.parametrize(
    ("rules", "kernel"),
    [
        (HASBRO, vector),
        (Rules(12, 12, feedback="sunk"), vector),
        (Rules(16, 16, (6, 2), "corners", "silent"), vector),
        (Rules(10, 10, SEA_FLEET, "never"), vector),
        (Rules(7, 9, (8, 3, 1)), vector),
        (Rules(1, 13, (3, 2)), vector),
        (Rules(1, 1, (1,)), vector),
        (Rules(17, 17), wide),
        (Rules(26, 26, (26, 13, 5, 1), "never", "sunk"), wide),
        (Rules(1, 26, (4, 1)), wide),
        (Rules(25, 3, SEA_FLEET, feedback="silent"), wide),
    ],
    ids=lambda value: getattr(value, "__name__", str(value)),
)
def test_fast_counts_give_the_shots_of_plain_ones(rules, kernel, monkeypatch):
    def games():
        settings = [(0, "prefer"), (1, "ignore"), (23, "prefer"), (23, "only"), (math.inf, "prefer")]
        return [play(weighted(exponent, rules, parity), 200, calls=rules.cells).calls for exponent, parity in settings]

    assert hunter_type(rules) == kernel.hunter_type(rules)
    fast = games()
    monkeypatch.setattr(vector, "applies", lambda rules: False)
    monkeypatch.setattr(wide, "applies", lambda rules: False)
    assert (hunter_type(rules), express.applies(rules)) == (plain.HUNTER, False)
    assert np.array_equal(fast, games())


@pytest.mark.parametrize("rules", NAMED_AND_TOUCHING, ids=str)
def test_the_express_loop_plays_the_games_of_the_general_one(rules, monkeypatch):
    def shooters():
        return [strategy("density", rules), *(weighted(exponent, rules) for exponent in (0, 1, 23, math.inf))]

    def games():
        """Too few games to fill the seats, and games that are cut short in a hunt and in a finish, are among them."""
        batches = [(0, 0), (1, rules.cells), (5, 1), (2000, rules.cells), (300, 0), (300, min(7, rules.cells))]
        return [
            play(shooter, count, first=17, calls=calls, sinkings=calls in (0, rules.cells))
            for shooter in shooters()
            for count, calls in batches
        ]

    assert all(shooter._shortcut for shooter in shooters())
    fast = games()
    monkeypatch.setattr(express, "applies", lambda rules: False)
    assert not any(shooter._shortcut for shooter in shooters())
    for one, other in zip(fast, games(), strict=True):
        for field in ("shots", "calls", "sunk_at"):
            assert np.array_equal(getattr(one, field), getattr(other, field)), field


@uncached_kernel
def choose_by_scoring(view, state, tables):
    if view.wounded & view.afloat:
        _score_named(view, state, view.wounded & view.afloat)
        return _take_best(view, state)
    return hunting_shot(view, state.hunter, tables)


def test_density_finishes_a_lone_ship_as_scoring_does(monkeypatch):
    twin = ModuleType("density_by_scoring")
    vars(twin).update(vars(density), __name__="density_by_scoring", choose=choose_by_scoring)
    del twin.shortcut
    for rules in (*NAMED_AND_TOUCHING, Rules(10, 10, SEA_FLEET, "never")):
        by_formula = play(strategy("density", rules), 1000, calls=rules.cells)
        with monkeypatch.context() as patch:
            patch.setattr("sim.players.built_in.kernel", uncached_kernel)  # The cache knows nothing of this file.
            by_scoring = play(BuiltInStrategy(twin, rules, {}), 1000, calls=rules.cells)
        assert np.array_equal(by_formula.calls, by_scoring.calls), rules
