"""The terms of a game's luck: their means are exactly zero, and the compiled code gives the plain code's numbers."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from sim.engine.games import Games
from sim.engine.layouts import Dealing, InTurn, dealt, dealt_off, encode
from sim.luck import plain
from sim.luck.adding import WIDTH, add_up
from sim.luck.compiled import Luck
from sim.rules import TOUCHING, Rules, square_code

KEY = np.uint64(7)


def favouring_the_top(rules):
    """Positions in the first row have three tickets, and the others one."""
    positions = {length: list(rules.positions(length)) for length in rules.fleet}
    tickets = {length: [p.code for p in each for _ in range(1 if p.row else 3)] for length, each in positions.items()}
    return Dealing(rules, tickets, uniform=True)


DEALINGS = {
    "uniform": lambda rules: dealt(rules, uniform=True),
    "in order": dealt,
    "off a square": lambda rules: dealt_off(rules, frozenset({(0, 1)})),
    "by tickets": favouring_the_top,
}


def odd_shots(rules, layout):
    """Goes through a shuffled list of squares, and turns the rest of the list around after every hit."""
    squares = rules.squares()
    waiting = [squares[index] for index in np.random.default_rng(0).permutation(len(squares))]
    afloat, shots = {square for ship in layout for square in ship.squares}, []
    while afloat:
        shots.append(waiting.pop())
        if shots[-1] in afloat:
            afloat.remove(shots[-1])
            waiting.reverse()
    return shots


def games_on(rules, layouts, first=0):
    games = Games.blank(rules, np.arange(first, first + len(layouts)), rules.cells, sinkings=False)
    for row, layout in enumerate(layouts):
        shots = odd_shots(rules, layout)
        games.shots[row], games.calls[row, : len(shots)] = len(shots), list(map(square_code, shots))
    return games


def exact_chances(rules, kind):
    """Every layout's chance, up to a constant, from what each way of dealing means."""

    def options(length, others):
        denied = {square for other in others for square in rules.claimed(other)}
        denied |= {(0, 1)} if kind == "off a square" else set()
        return [position for position in rules.positions(length) if denied.isdisjoint(position.squares)]

    chances = {(): Fraction(1)}
    for length in rules.fleet:
        earlier, chances = chances, {}
        for layout, chance in earlier.items():
            for position in (room := options(length, layout)):
                own = {"uniform": 1, "by tickets": 1 if position.row else 3}.get(kind, Fraction(1, len(room)))
                chances[(*layout, position)] = chance * own
    return chances


@pytest.mark.parametrize(("kind", "touching"), list(product(DEALINGS, TOUCHING)))
def test_every_term_has_a_mean_of_zero_over_all_layouts(kind, touching):
    rules = Rules(4, 4 if touching == "never" else 3, (3, 2, 1), touching)
    chances = exact_chances(rules, kind)
    terms = Luck([DEALINGS[kind](rules)]).terms(encode(list(chances)), games_on(rules, list(chances)))
    weights = np.array(list(chances.values()), np.float64)
    assert np.abs(terms).mean(axis=0).min() > 1e-3
    assert np.average(terms, axis=0, weights=weights) == pytest.approx(0, abs=1e-6)


def test_the_wrong_chances_would_not_give_zero():
    rules = Rules(4, 3, (3, 2, 1))
    chances = exact_chances(rules, "in order")
    terms = Luck([dealt(rules, uniform=True)]).terms(encode(list(chances)), games_on(rules, list(chances)))
    assert np.abs(np.average(terms, axis=0, weights=np.array(list(chances.values()), np.float64))).max() > 1e-3


@pytest.mark.parametrize("kind", DEALINGS)
@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(7, 9, (4, 3, 2, 2, 1, 1), "never"),
        Rules(8, 5, (2, 5, 3), "corners"),
        Rules(1, 26, (17, 2)),
        Rules(26, 3, (26, 9)),
    ],
    ids=lambda rules: rules.size,
)
def test_compiled_and_plain_code_agree(rules, kind):
    dealing = DEALINGS[kind](rules)
    luck, codes = Luck([dealing]), dealing(KEY, 0, 3)
    layouts = list(map(rules.decode, codes))
    expected = [plain.terms_of(dealing, layout, odd_shots(rules, layout), luck.usual_room[0]) for layout in layouts]
    assert luck.terms(codes, games_on(rules, layouts)) == pytest.approx(np.array(expected), abs=1e-4)


def test_each_game_is_measured_by_the_dealing_whose_turn_it_is():
    rules = Rules(5, 5, (3, 2))
    dealings = [dealt_off(rules, frozenset({(row, 2), (2, row)})) for row in range(3)]
    luck, codes = Luck(dealings), InTurn(dealings)(KEY, 4, 6)
    layouts = list(map(rules.decode, codes))
    expected = [
        plain.terms_of(dealings[game % 3], layout, odd_shots(rules, layout), luck.usual_room[game % 3])
        for game, layout in enumerate(layouts, 4)
    ]
    assert luck.terms(codes, games_on(rules, layouts, first=4)) == pytest.approx(np.array(expected), abs=1e-4)


def test_rounding_keeps_the_mean_of_a_term_that_is_far_below_one_part():
    count = 200_000
    games, terms = Games(np.full(count, 3, np.uint16), np.empty(0), np.empty(0)), np.ones((count, WIDTH - 2), "f4")
    terms[:, 1] = -0.00002
    sums, products = np.zeros((1, WIDTH), np.int64), np.zeros((1, WIDTH, WIDTH), np.int64)
    add_up(games, terms, KEY, np.zeros(count, np.int64), sums, products)
    assert sums[0, :2].tolist() == [count, 3 * count]
    assert sums[0, 3] / sums[0, 2] == pytest.approx(-0.00002, rel=0.03)
    assert products[0, 1].tolist() == (3 * sums[0]).tolist()
