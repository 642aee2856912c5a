"""The plain game is the definition, and each compiled shortcut gives its very shots."""

from itertools import islice

import numpy as np
import pytest

from pipeline.config.request import read_request
from pipeline.config.variants import built_in_strategy
from pipeline.run import players
from pipeline.run.games import play_games
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.game.match import Match, play
from sim.game.player import Player, Recorded, Turn
from sim.game.referee import Fleet
from sim.players.contract import trial_rules
from sim.players.matches import solo_games
from sim.rules import Answer, Rules, Turns
from tests.series.tools import SMALL, hand_in, write_own

slow = pytest.mark.slow
TINY = Rules(2, 3, (2, 1))
LAYOUT = TINY.parse_layout("A1-A2 B3")


def assert_same(one, other, fields=("shots", "calls", "sunk_at")):
    for field in fields:
        assert np.array_equal(getattr(one, field), getattr(other, field)), field


@pytest.mark.parametrize(
    ("feedback", "hit", "sinking"),
    [
        ("named", Answer(True, False, 0), Answer(True, True, 0)),
        ("sunk", Answer(True), Answer(True, True, 0)),
        ("silent", Answer(True), Answer(True)),
        ("shown", Answer(True), Answer(True, True, 0, LAYOUT[0])),
        ("unnamed", Answer(True), Answer(True, True)),
    ],
)
def test_the_referee_says_what_the_rule_allows(feedback, hit, sinking):
    fleet = Fleet(Rules(2, 3, (2, 1), feedback=feedback), LAYOUT)
    assert [fleet.fire(square) for square in ((0, 1), (1, 0), (0, 0))] == [hit, Answer(False), sinking]
    for square in ((0, 0), (2, 0), (0, -1)):
        with pytest.raises(SettingError):
            fleet.fire(square)
    assert (len(fleet.answers), fleet.sunk_at, fleet.ships_afloat) == (3, {0: 3}, 1)


def test_a_player_places_shoots_and_is_told_what_happened():
    class Diarist(Player):
        def __init__(self, layout, squares):
            self.layout, self.squares, self.told = TINY.parse_layout(layout), iter(squares), []

        def place(self):
            return self.layout

        def shoot(self, turn):
            self.told.append(turn)
            return next(self.squares)

        def hear(self, square, answer):
            self.told.append(("mine", square, answer.hit))

        def watch(self, square, answer):
            self.told.append(("theirs", square, answer.hit))

    both = Diarist("A1-A2 B3", [(0, 0)]), Diarist("B1-B2 A3", [(1, 2), (0, 0), (0, 1)])
    match = Match.between(TINY, both, turns=Turns(salvo=True), first=1)
    play(match, both)
    assert match.winner == 1
    assert both[0].told == [
        ("theirs", (1, 2), True),
        ("theirs", (0, 0), True),
        Turn(size=1, fired=0),
        ("mine", (0, 0), False),
        ("theirs", (0, 1), True),
    ]
    assert [each for each in both[1].told if isinstance(each, Turn)] == [Turn(2, 0), Turn(2, 1), Turn(2, 0)]


def test_a_record_that_runs_out_is_refused():
    with pytest.raises(SettingError, match="run out"):
        play(Match(Fleet(TINY, LAYOUT)), [Recorded([(0, 0)])])


def assert_fast_is_plain(strategy, games, seed):
    rules, key, numbers = strategy.rules, stream("shots", seed), np.arange(5, 5 + games)
    layouts = dealt(rules)(stream("layouts", seed), 0, games)
    shooters = (strategy.shooter(key, game) for game in numbers.tolist())
    plain = solo_games(rules, layouts, numbers, shooters, rules.cells, sinkings=True)
    assert_same(strategy.play(layouts, key, 5, calls=rules.cells, sinkings=True), plain)


@pytest.mark.parametrize(
    "name",
    [
        *("weighted", "density", "checkerboard", "random"),
        *(pytest.param(name, marks=slow) for name in ("posterior", "robust", "learner", "lookahead")),
    ],
)
def test_a_built_in_s_compiled_loop_plays_the_plain_game(name):
    """`trial_rules` has three feedback rules and every touching rule, on the classic board and then on random ones."""
    for seed, rules in enumerate(trial_rules(Rules(), seed=3)):
        assert_fast_is_plain(players.strategy_of(built_in_strategy(name, {}, rules), rules), 5, seed)


FOLLOWS_HITS = """
def choose(view):
    told = sum(shot.answer + (shot.ship or 0) for shot in view.history[-3:]) + len(view.afloat)
    squares = view.open.ravel().nonzero()[0]
    return divmod(squares[(told + view.random_below(3)) % len(squares)], view.rules.columns)
"""
FOLLOWS_HITS_COMPILED = """
from sim.api import *

def choose(view, state, params):
    for _ in range(view.last_answer + (view.hit_ships[view.hits - 1] + 1 if view.hits else 0)):
        random_fraction(view)
    return random_open_cell(view)
"""


@pytest.mark.parametrize(
    "source", [FOLLOWS_HITS, pytest.param(FOLLOWS_HITS_COMPILED, marks=slow)], ids=["plain", "compiled"]
)
def test_a_user_s_games_side_by_side_are_the_plain_game_s(folder, source):
    write_own("strategy", "mine", source)
    part = read_request("check", ["strategy=mine"]).cell().strategy
    for seed, rules in enumerate(islice(trial_rules(Rules(5, 6, (3, 2, 1)), seed=4), 14)):
        strategy = players.strategy_of(part, rules)
        strategy.play(dealt(rules)(stream("warm"), 0, 2), stream("warm"))
        assert_fast_is_plain(strategy, 3, seed)
        assert strategy._proved_games >= 3


@pytest.mark.parametrize(
    "words",
    [
        "duel b=density salvo=false",
        "duel b=density salvo=true rules.feedback=silent",
        "duel a.placement=watcher b.placement=watcher series=3 salvo=true rules.touching=never",
        "duel b=density salvo=blind",
        "duel b=density salvo=blind again=true rules.feedback=unnamed rules.shot_limit=15 paired=true",
        "duel b=density again=true rules.feedback=shown",
        "duel b=density salvo=true again=true rules.shot_limit=14 series=2 a.placement=watcher",
        "duel b=density rules.shot_limit=12 paired=true",
        pytest.param("duel a=posterior b=random salvo=blind rules.feedback=sunk rules.bad_shots=wasted", marks=slow),
        "sweep placement=watcher series=4 placement.keep=2 rules.feedback=sunk",
        pytest.param("duel a=learner b.placement=watcher series=3", marks=slow),
        pytest.param("sweep strategy=learner strategy.path=all.csv placement=file placement.path=all.csv", marks=slow),
    ],
)
def test_duels_and_series_are_the_plain_match_s(folder, monkeypatch, words):
    command, *keys = words.split()
    rules = Rules(6, 6, (3, 2))
    hand_in("all.csv", [rules.decode(codes) for codes in dealt(rules)(stream("people"), 0, 12)])
    request = read_request(command, [*keys, *SMALL])
    (job,) = (request.duels() if command == "duel" else request.cells()).jobs
    quick = play_games(job, ({},) * len(job.sides), 7, 60, in_full=True)
    monkeypatch.setattr("pipeline.run.games._has_shortcut", lambda job: False)
    plain = play_games(job, ({},) * len(job.sides), 7, 60, in_full=True)
    for (layouts, games), (plain_layouts, plain_games) in zip(quick, plain, strict=True):
        assert np.array_equal(layouts, plain_layouts)
        assert_same(games, plain_games, ("shots", "calls", "sunk_at", "won", "fired", "first"))
