"""What plain reasoning concludes from the answers, and how advice explains itself."""

import random
from itertools import product

import pytest

from pipeline.studies.advice.conflicts import explain
from pipeline.studies.advice.deductions import deduce
from pipeline.studies.advice.outlook import Impossible, assess
from sim.errors import SettingError
from sim.game.referee import Fleet
from sim.rules import FEEDBACK, TOUCHING, Answer, Rules, square_name
from tests.pipeline.test_advise import typing

MISS, HIT = Answer(False), Answer(True)
SMALL = [Rules(3, 4, (2, 2, 1), touching, feedback) for touching, feedback in product(TOUCHING, FEEDBACK)]


def every_layout(rules):
    for layout in product(*(rules.positions(length) for length in rules.fleet)):
        try:
            rules.check_layout(layout)
        except SettingError:
            continue
        yield layout


def agreeing(rules, layouts, clues):
    fleets = (Fleet(rules, layout) for layout in layouts)
    return [each.layout for each in fleets if all(said in (each.fire(square), None) for square, said in clues)]


@pytest.mark.parametrize("rules", SMALL, ids=lambda rules: f"{rules.touching}-{rules.feedback}")
def test_all_that_is_deduced_holds_in_every_layout_and_a_conflict_rules_them_all_out(rules):
    rng, layouts, concluded = random.Random(0), list(every_layout(rules)), 0
    for _ in range(12):
        fleet = Fleet(rules, rng.choice(layouts))
        shots = [(square, fleet.fire(square)) for square in rng.sample(rules.squares(), rng.randint(5, 11))]
        found, possible = deduce(rules, shots), agreeing(rules, layouts, shots)
        for layout in possible:
            sunk = [ship for ship in layout if found.hits.issuperset(ship.squares)]
            assert not {square for ship in layout for square in ship.squares} & set(found.dead_water())
            assert {square for ship in sunk for square in ship.squares} >= set(found.wreckage())
            assert all(found.sunk_position(number) in (None, ship) for number, ship in enumerate(layout))
        concluded += len(found.dead_water()) + len(found.wreckage())
        if shots[-1][1].hit and not agreeing(rules, layouts, lie := [*shots[:-1], (shots[-1][0], MISS)]):
            kept = (*explain(rules, lie).earlier, len(lie))
            clues = [(square, said if number in kept else None) for number, (square, said) in enumerate(lie, 1)]
            assert not agreeing(rules, layouts, clues)
    assert concluded


def test_the_water_around_a_sunk_ship_is_dead_where_ships_keep_apart():
    shots = [((0, 0), HIT), ((0, 1), Answer(True, True, 4))]
    apart, touching = (deduce(Rules(touching=each, feedback="sunk"), shots) for each in ("never", "allowed"))
    assert (list(map(square_name, apart.dead_water())), touching.dead_water()) == (["A3", "B1", "B2", "B3"], [])


@pytest.mark.parametrize(
    ("rules", "shots", "message"),
    [
        (
            Rules(),
            {"A1": Answer(True, False, 0), "E5": MISS, "B2": Answer(True, False, 0)},
            "The hits on the Carrier must all lie in one line of 5 squares, with no miss or other ship in it. "
            "It conflicts with shot 1 (A1 hit Carrier).",
        ),
        (
            Rules(),
            {"A1": Answer(True, False, 4), "A2": Answer(True, False, 4)},
            "That would be the last hit on the Patrol Boat, which has length 2, so it would have to sink. "
            "It conflicts with shot 1 (A1 hit Patrol Boat).",
        ),
        (
            Rules(feedback="sunk"),
            {"A1": HIT, "A2": Answer(True, True, 0)},
            "It takes 5 hits in a line to sink the Carrier, and A2 does not complete such a line.",
        ),
        (
            Rules(feedback="sunk"),
            {"A1": HIT, "A2": MISS, "J5": MISS, "B1": MISS},
            "It would leave no ship that could have been hit at A1. "
            "It conflicts with shots 1 (A1 hit) and 2 (A2 miss), taken together.",
        ),
        (
            Rules(touching="never", feedback="sunk"),
            {"E5": HIT, "A1": MISS, "F6": HIT},
            "Ships may not touch, so two hits can't lie corner to corner. It conflicts with shot 1 (E5 hit).",
        ),
        (
            Rules(5, 5, (2, 2), feedback="silent"),
            {"A1": HIT, "A5": MISS, "C3": HIT, "E5": HIT},
            "There is no way to lay out the whole fleet so that it covers every hit and avoids every miss. "
            "It conflicts with shots 1 (A1 hit) and 3 (C3 hit), taken together.",
        ),
    ],
    ids=["out of line", "not sunk", "too few hits", "hemmed in", "corners", "too few ships"],
)
def test_an_impossible_answer_is_explained(rules, shots, message):
    with pytest.raises(Impossible) as raised:
        assess(rules, [(rules.parse_square(name), answer) for name, answer in shots.items()])
    assert str(raised.value).partition(" can't be true. ")[2] == message


def test_advice_says_why_its_square_is_not_the_likeliest():
    outlook = assess(Rules(1, 11, (6,)), [])  # The chances are 1/6, 2/6 and so on, up to 1 at A6.
    best, near, far = (outlook.why_not_likeliest("mine", (0, column)) for column in (5, 4, 0))
    assert best == ""
    assert near.startswith("A6 is a little likelier, but mine")
    assert far.startswith("A6 is much likelier.")


def test_the_terminal_explains_itself_and_states_no_guessed_name(command, monkeypatch):
    typing(monkeypatch, "A1 hit", "B2 hit", "A2 hit", "A3 sunk", "quit")
    out = " ".join(command("advise", "rules=no_touching", "rules.fleet=[3,3]", "strategy=random").out.split())
    assert "corner to corner. It conflicts with shot 1 (A1 hit)." in out
    assert "A3: Hit. A ship of length 3 is sunk!" in out
    assert "random follows its own method" in out
