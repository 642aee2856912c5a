import math
from itertools import product

import numpy as np
import pytest
from scipy.stats import chisquare

from sim.compiling.records import first_of
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.engine.view import begin, new_views, tell
from sim.game.referee import Fleet
from sim.rules import FEEDBACK, STRIDE, TOUCHING, Rules
from sim.strategies.pattern_settings import parse_groups
from tests.sim.reference import Knowledge, follow
from tests.sim.tools import play, strategy, weighted

VARIANTS = list(product(TOUCHING, FEEDBACK))


def crowded(touching, feedback):
    """Ships close together, where the inference and the finishing rules have most to do."""
    return Rules(6, 7, (4, 3, 3, 2, 2, 2, 1) if touching == "allowed" else (4, 3, 2, 2, 1), touching, feedback)


def games(shooter, count):
    rules = shooter.rules
    layouts = dealt(rules)(stream("reference"), 0, count)
    played = shooter.play(layouts, stream("shots"), calls=rules.cells)
    for codes, calls, shots in zip(layouts, played.calls, played.shots, strict=True):
        yield Knowledge(rules, rules.decode(codes)), [divmod(int(cell), STRIDE) for cell in calls[:shots]]


@pytest.mark.parametrize(("touching", "feedback"), VARIANTS)
@pytest.mark.parametrize(("parity", "finish"), [("prefer", "axis"), ("only", "room")])
def test_weighted_fires_only_shots_that_the_reference_allows(touching, feedback, parity, finish):
    for knowledge, calls in games(weighted(math.inf, crowded(touching, feedback), parity, finish), 25):
        follow(knowledge, calls, lambda known: known.chances(math.inf, parity), finish)


@pytest.mark.parametrize(("touching", "feedback"), VARIANTS)
def test_a_pattern_takes_its_groups_in_turn(touching, feedback):
    rules = crowded(touching, feedback)
    labels = [[str(1 + min(row, 2) * 5) if (row + column) % 2 == 0 else "." for column in range(7)] for row in range(6)]
    grid = "\n".join(map(" ".join, labels))
    for knowledge, calls in games(strategy("pattern", rules, grid=grid), 15):
        groups = [set(group) for group in parse_groups(rules, grid)]

        def may_hunt(known, groups=groups):
            for _ in groups[:]:
                groups.append(groups.pop(0))
                if cells := groups[-1] & known.open():
                    return cells
            return known.open()

        follow(knowledge, calls, may_hunt, "axis")


def test_skip_dead_hunts_only_where_a_ship_fits():
    def may_hunt(known):
        return {square for square in known.counts() if sum(square) % 2 == 0} or known.open()

    for knowledge, calls in games(strategy("pattern", Rules(6, 7, (4, 3, 3)), grid="even", skip_dead=True), 40):
        follow(knowledge, calls, may_hunt, "axis")


@pytest.mark.parametrize("touching", TOUCHING)
def test_hits_are_settled_exactly_when_every_reading_covers_them(touching):
    rules, doubtful = crowded(touching, "sunk"), 0
    for knowledge, calls in games(strategy("random", rules), 60):
        fleet, view = Fleet(rules, knowledge.layout), first_of(views := new_views(rules))
        begin(view, np.uint64(0))
        for square in calls:
            tell(views, square, fleet.fire(square))
            if knowledge.fire(square) == "sunk":
                for field, expected in (("settled", knowledge.done), ("open", knowledge.open())):
                    assert {(r, c) for r, c in rules.squares() if view[field][r] >> c & 1} == expected
                doubtful += len(knowledge.done) < sum(rules.fleet[ship] for ship in knowledge.options)
    assert doubtful > 20 or touching != "allowed"


def test_density_fires_at_the_most_covered_cell():
    rules = Rules(7, 7, (4, 3, 3, 2))
    for known, calls in games(strategy("density", rules), 30):
        for square in calls:
            counts = {}
            for ship in {known.owner[hit] for hit in known.hits} - known.options.keys():
                wounds = {hit for hit in known.hits if known.owner[hit] == ship}
                for squares in (set(position.squares) for position in rules.positions(rules.fleet[ship])):
                    for cell in squares - wounds if wounds <= squares <= known.open() | wounds else ():
                        counts[cell] = counts.get(cell, 0) + 1
            counts = counts or known.counts()
            assert counts[square] == max(counts.values())
            known.fire(square)


def test_random_shooting_has_its_exact_distribution():
    shots = play(strategy("random"), 200_000).shots
    edges = [0, 75, 80, *range(85, 101)]
    shares = np.diff([math.comb(t, 17) / math.comb(100, 17) for t in edges])
    observed = np.diff([np.count_nonzero(shots <= t) for t in edges])
    assert chisquare(observed, shares * len(shots)).pvalue > 1e-3
    assert shots.mean() == pytest.approx(17 * 101 / 18, abs=0.045)
