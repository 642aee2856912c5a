"""Blind volleys, another shot for a hit, limited and wasted shots, and the feedback rules shown and unnamed."""

from itertools import product

import numpy as np
import pytest

from pipeline.config.variants import built_in_strategy
from pipeline.run import players
from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.game.match import Match, moves, play
from sim.game.player import Recorded, Shooter
from sim.game.referee import Fleet
from sim.players.contract import check_strategy, trial_rules
from sim.players.matches import solo_games
from sim.rules import BLIND, NOWHERE, TOUCHING, Rules, Turns
from sim.search.perfect import all_layouts

slow = pytest.mark.slow
TINY = Rules(2, 3, (2, 1))
OTHERS = ("posterior", "lookahead", "robust", "learner", "checkerboard", "random")


def strategy(name, rules):
    return players.strategy_of(built_in_strategy(name, {}, rules), rules)


def duel(rules, turns, *shots):
    """Both fleets are A1-A2 and B3."""
    match = Match(*(Fleet(rules, rules.parse_layout("A1-A2 B3")) for _ in shots), turns=turns)
    shooters = [Recorded(NOWHERE if name == "?" else rules.parse_square(name) for name in own.split()) for own in shots]
    return "".join("ab"[move.player] for move in play(match, shooters)), match.winner


@pytest.mark.parametrize(
    ("turns", "order"),
    [
        (Turns(), "abababab"),
        (Turns(again=True), "aabbbab"),
        (Turns(True), "aabbabb"),
        (Turns(BLIND), "aabbabb"),
        (Turns(True, again=True), "aaabbbb"),
        (Turns(BLIND, again=True), "aaabbbb"),
    ],
)
def test_whose_turn_it_is(turns, order):
    assert duel(TINY, turns, "A1 B1 B2 A3 A2 B3", "B3 A1 B1 A2") == (order, 1)


def test_when_the_shots_run_out_it_is_a_draw_and_a_side_with_some_left_fires_on():
    rules = Rules(2, 3, (2, 1), shot_limit=4)
    assert duel(rules, Turns(), "A1 B1 B2 A3", "A1 B1 B2 A3") == ("abababab", None)
    assert duel(rules, Turns(again=True), "A1 B3 B1 B2", "B1 B2 A3 A1") == ("aaababbb", None)


def test_a_wasted_shot_costs_its_turn_and_no_game_is_endless():
    rules = Rules(2, 3, (2, 1), bad_shots="wasted")
    assert duel(rules, Turns(again=True), "A1 A1 ? A2 B3", "B1 B2") == ("aababaa", 0)
    fleet = Fleet(rules, rules.parse_layout("A1-A2 B3"))
    assert sum(move.answer.wasted for move in play(Match(fleet), [Recorded([(0, 0)] * 99)])) == 11
    with pytest.raises(SettingError, match="already called"):
        duel(TINY, Turns(BLIND), "A1 A1", "")


def test_the_match_tells_a_shooter_nothing_until_its_whole_volley_is_called():
    class Diarist(Shooter):
        def __init__(self):
            self.squares, self.told = iter(TINY.squares()), ""

        def shoot(self, turn):
            self.told += "?"
            return next(self.squares)

        def hear(self, square, answer):
            self.told += "!"

    match, both = (
        Match(*(Fleet(TINY, TINY.parse_layout("A1-A2 B3")) for _ in "ab"), turns=Turns(BLIND)),
        [Diarist(), Diarist()],
    )
    for _ in range(4):  # Even if it is stopped and taken up again within a volley.
        next(moves(match, both))
    assert [each.told for each in both] == ["??!!??!", "?!"]


@pytest.mark.parametrize("name", ["density", "weighted", pytest.param("posterior", marks=slow)])
@pytest.mark.parametrize("feedback", ["named", "unnamed"])
def test_no_shot_of_a_blind_volley_depends_on_that_volley_s_answers(name, feedback):
    """Over every layout, with the same random numbers, the answers before a volley decide the whole of it."""
    rules, key = Rules(4, 4, (3, 2), feedback=feedback), stream("blind")
    player, layouts = strategy(name, rules), list(all_layouts(rules))
    codes = encode(layouts)
    count, after = len(codes), {}
    results = (
        np.full(count, 2),
        np.zeros(count, np.uint16),
        np.full((count, 16), -1, np.int16),
        np.zeros((count, 2), np.uint16),
    )
    play_turns, seats, params = player.battery()
    for row, layout in enumerate(layouts):
        fleet = Fleet(rules, layout)
        play(Match(fleet, turns=Turns(BLIND), volley=3), [player.shooter(key)])
        own = [each[row : row + 1] for each in results]
        while own[0][0]:
            play_turns(seats, params, codes[row : row + 1], key, np.zeros(1, np.int64), np.array([3]), False, 16, *own)
        assert [divmod(call, 32) for call in own[2][0, : own[1][0]]] == fleet.calls
        answers = list(fleet.answers.values())
        for shot, square in enumerate(fleet.calls):
            assert after.setdefault((shot, *answers[: shot - shot % 3]), square) == square
    assert len(after) > 50


@pytest.mark.parametrize("name", ["density", "weighted", *(pytest.param(name, marks=slow) for name in OTHERS)])
def test_every_built_in_plays_legally_under_the_new_feedback_and_in_blind_volleys(name):
    """The misses that a volley supposes often make a position impossible, on these crowded boards above all."""
    boards = [(rules.rows, rules.columns, rules.fleet) for rules in trial_rules(Rules(5, 5, (3, 2, 1)), 1, 9)][8:]
    boards = [(10, 10, Rules().fleet)] + (boards if name in OTHERS or name == "density" else [])
    for board, feedback, touching in product(boards, ("named", "sunk", "shown", "unnamed"), TOUCHING):
        try:
            rules = Rules(*board, touching, feedback)
            player, layouts = strategy(name, rules), dealt(rules)(key := stream(board), 0, 4)
        except SettingError:
            continue
        if name not in OTHERS and rules.size not in ("10x10", "5x5"):
            continue
        fast, numbers = player.play(layouts, key, calls=rules.cells), np.arange(4)
        plain = solo_games(rules, layouts, numbers, (player.shooter(key, game) for game in numbers), rules.cells, False)
        assert np.array_equal(fast.calls, plain.calls), rules
        for game, codes in enumerate(layouts):
            match = Match(Fleet(rules, rules.decode(codes)), turns=Turns(BLIND, bool(game % 2)), volley=2 + 3 * game)
            play(match, [player.shooter(key, game)])
            assert match.winner == 0


@pytest.mark.parametrize("name", ["density", pytest.param("posterior", marks=slow)])
def test_being_told_more_saves_shots(name):
    def mean(feedback, touching="allowed"):
        rules = Rules(feedback=feedback, touching=touching)
        return strategy(name, rules).play(dealt(rules)(stream(1), 0, 4000), stream(2)).shots.mean()

    assert mean("named") < mean("shown") + 0.3 < mean("sunk") + 0.6 < mean("unnamed") + 0.6 < mean("silent")
    assert mean("unnamed", "never") == mean("shown", "never") == mean("sunk", "never")
    check_strategy(strategy(name, Rules(feedback="unnamed")), 0)
