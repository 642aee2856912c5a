from collections import Counter
from itertools import product

import numpy as np
import pytest

from sim.counting import count, first_impossible
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.game.referee import Fleet
from sim.rules import FEEDBACK, TOUCHING, Answer, Position, Rules
from sim.strategies.posterior import SEA_BATTLE
from tests.sim.reference import Knowledge

EVERY_RULE = list(product(TOUCHING, FEEDBACK))
CLASSIC = Rules().parse_layout("A1-A5 C3-F3 C5-C7 H8-J8 J1-J2")


def every_layout(rules):
    """Each as a list of sets of squares."""
    layouts, too_close = [[]], Knowledge(rules).too_close
    for length in rules.fleet:
        ships = [set(position.squares) for position in rules.positions(length)]
        near = [{a for a in rules.squares() for b in ship if too_close(a, b)} for ship in ships]
        layouts = [
            [*layout, ship]
            for layout in layouts
            for ship, denied in zip(ships, near, strict=True)
            if all(map(denied.isdisjoint, layout))
        ]
    return layouts


def answer(rules, layout, fired, square):
    for number, ship in enumerate(layout):
        if square in ship:
            sunk = ship <= {*fired, square} and rules.feedback != "silent"
            is_named = (sunk and rules.feedback != "unnamed") or rules.feedback == "named"
            wreck = Position.between(min(ship), max(ship)) if sunk and rules.feedback == "shown" else None
            return Answer(True, sunk, number if is_named else None, wreck)
    return Answer(False)


def told(rules, squares):
    fleet = Fleet(rules, CLASSIC)
    return [(square, fleet.fire(square)) for square in map(rules.parse_square, squares.split())]


@pytest.mark.parametrize(
    ("rules", "layouts"),
    [
        (Rules(5, 5), 80_848),
        (Rules(6, 6), 6_687_136),
        (Rules(8, 8), 1_142_253_520),
        (Rules(), 30_093_975_536),
        (Rules(touching="corners"), 5_797_542_752),
        (Rules(touching="never"), 3_851_502_784),
    ],
    ids=str,
)
def test_published_counts(rules, layouts):
    found = count(rules, [])
    assert (found.is_exact, found.layouts, found.covering.sum()) == (True, layouts, 17 * layouts)


def test_published_counts_of_squares():
    covering = count(Rules(), []).covering
    assert [covering[0, 0], covering[0, 4], covering[4, 4]] == [2_407_483_864, 5_017_010_922, 6_428_054_040]


@pytest.mark.parametrize(("touching", "feedback"), EVERY_RULE)
def test_against_plain_enumeration(touching, feedback):
    """Along games with true answers, in which now and then a lie is tried too."""
    rng, lies = np.random.default_rng(EVERY_RULE.index((touching, feedback))), Counter()
    boards = [(3, 4, (3, 2, 2, 1)), (2, 5, (2, 2))] if touching == "allowed" else [(4, 5, (3, 2, 1, 1)), (1, 9, (3, 2))]
    for rules in (Rules(*board, touching, feedback) for board in boards):
        everything, squares = every_layout(rules), rules.squares()
        for _ in range(3):
            truth, left, shots = everything[rng.integers(len(everything))], everything, {}
            for square in (squares[index] for index in rng.permutation(len(squares))):
                would_say = [answer(rules, layout, shots, square) for layout in left]
                other = answer(rules, everything[rng.integers(len(everything))], squares[rng.integers(2) :], square)
                other = other if rng.random() < 0.5 else answer(rules, everything[0], (), square)
                assert count(rules, [*shots.items(), (square, other)]).layouts == would_say.count(other)
                lies[other in would_say] += 1
                shots[square] = answer(rules, truth, shots, square)
                left = [layout for layout, said in zip(left, would_say, strict=True) if said == shots[square]]
                covering = Counter(square for layout in left for ship in layout for square in ship)
                found = count(rules, list(shots.items()))
                assert (found.layouts, found.covering.ravel().tolist()) == (len(left), [covering[s] for s in squares])
    assert min(lies[True], lies[False]) > 10


@pytest.mark.parametrize(("touching", "feedback"), EVERY_RULE)
def test_a_square_is_covered_in_the_layouts_that_a_miss_would_rule_out(touching, feedback):
    rules = Rules(touching=touching, feedback=feedback)
    shots = told(rules, "E5 D3 G7 C6 B9")
    now, after = count(rules, shots), count(rules, [*shots, ((6, 1), Answer(False))])
    assert now.is_exact
    assert now.layouts - after.layouts == now.covering[6, 1] > 0


@pytest.mark.parametrize(("touching", "feedback"), EVERY_RULE)
def test_samples_agree_with_exact_counts_within_their_errors(touching, feedback, monkeypatch):
    rules = Rules(touching=touching, feedback=feedback)
    shots = told(rules, "E5 D3 G7 C6 B9 J1 J2")
    exact = count(rules, shots)
    monkeypatch.setattr("sim.counting._MOST_WORK", 0)
    sampled = count(rules, shots, effort=0.05)
    unsure = sampled.chance_errors > 0
    scores = (sampled.chances - exact.chances)[unsure] / sampled.chance_errors[unsure]
    assert not sampled.is_exact
    assert abs(sampled.layouts - exact.layouts) < 4 * sampled.layouts_error < 0.1 * exact.layouts
    assert np.array_equal(sampled.chances[~unsure], exact.chances[~unsure])
    assert np.abs(scores).max() < 4.5
    assert 0.6 < scores.std() < 1.4


def test_sea_battle_is_sampled():
    found = count(SEA_BATTLE, [], effort=0.1)
    published = 1_855_545_978_831_780 * 2 * 6 * 24  # That count does not tell ships of one length apart.
    assert not found.is_exact
    assert abs(found.layouts - published) < 4 * found.layouts_error < 0.05 * published


def test_many_silent_hits_can_be_sampled():
    rules, rng = Rules(14, 14, (6, 5, 4, 3, 2) * 3, feedback="silent"), np.random.default_rng(0)
    fleet = Fleet(rules, rules.decode(dealt(rules)(stream(3), 0, 1)[0]))
    shots = [(square, fleet.fire(square)) for square in map(tuple, rng.permutation(rules.squares())[:80].tolist())]
    found = count(rules, shots, effort=0.5)
    assert 0 < found.chance_errors.max() < 0.04
    assert found.chances.sum() == pytest.approx(sum(rules.fleet))


def test_samples_that_say_too_little_are_refused():
    with pytest.raises(SettingError, match="of the samples agree"):
        count(Rules(fleet=(5,) * 20), [], effort=0.001)


def test_the_earliest_impossible_answer():
    rules = Rules(feedback="sunk")
    walled_in = [*told(rules, "J2 I2 J3 I1"), ((9, 0), Answer(False)), *told(rules, "E5 E6")]
    assert count(rules, walled_in).layouts == 0
    assert first_impossible(rules, walled_in) == 5
    assert first_impossible(Rules(2, 3, (3, 2), "corners"), []) == 0
