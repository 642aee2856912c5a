"""What `learner` learns, and what that is worth."""

import math
from dataclasses import replace

import numpy as np
import pytest

import pipeline
from pipeline.run import players
from pipeline.run.games import play_games
from pipeline.run.opponent import Opponent
from sim.engine.past import Past, PastGame
from sim.engine.rng import stream
from sim.players.contract import trial_rules
from sim.rules import Rules
from sim.strategies.learning import records
from tests.series.tools import cell_of, hand_in, played, shots_at, squares_of
from tests.sim.tools import strategy
from tests.support import QUICK

pytestmark = pytest.mark.slow


def mean_shots(*keys, games):
    return play_games(cell_of("rules=house", "series=20", "paired=true", *keys), ({},), 0, games)[0][1].shots.mean()


@pytest.mark.parametrize("keys", [("placement=watcher", "placement.keep=2"), ("placement=apart", "rules=house")])
def test_a_batch_plays_as_one_game_at_a_time_from_the_past_alone(keys):
    cell = cell_of("strategy=learner", "series=6", *keys)
    (games,) = played(cell, 0, 18)
    for number, game in enumerate(games):
        past = Past.of(cell.rules, games[number - number % 6 : number])
        shooter = strategy("learner", cell.rules).shooter(players.shot_stream(cell), number, past)
        assert shots_at(shooter, cell.rules, game.layout) == game.shots
    assert Opponent(cell, games[:4], games[:4]).place() == games[4].layout


def test_series_are_legal_under_any_rules():
    cell, tried = cell_of("strategy=learner", "placement=watcher", "series=40", "placement.keep=2"), 0
    for rules in trial_rules(Rules(), seed=3, boards=9):
        length = 3 * records.KEPT if rules == Rules() else 6  # Once, it has to forget some fleets.
        (games,) = played(replace(cell, rules=rules, series=length), 0, length)
        tried += 1
        for game in games:
            rules.check_layout(game.layout)
            assert squares_of(game.layout) <= set(game.shots) and len(set(game.shots)) == len(game.shots)
    assert tried > 14


@pytest.mark.parametrize(
    ("keys", "habit"),
    [
        (("placement=apart",), "apart"),
        (("placement=edges",), "border"),
        (("placement=watcher", "placement.bans=25", "exponent=0"), "watching"),
        (
            (
                "placement=avoid",
                "placement.banned=[" + ",".join(f"{r}{c}" for r in "ABCDE" for c in range(1, 11)) + "]",
            ),
            "favourites",
        ),
        (("placement=uniform", "placement.keep=10"), "again"),
        (("placement=uniform",), None),
    ],
)
def test_each_habit_is_named_and_no_other(keys, habit):
    (games,) = played(cell_of("series=20", *keys), 0, 200)
    learner, named = strategy("learner"), []
    for first in range(0, 200, 20):
        learned = learner.learned(Past.of(Rules(), games[first : first + 20]))
        named.append([lesson.habit for lesson in learned.lessons if lesson.trust > 0.5])
        assert learned.shares.sum() == pytest.approx(17, abs=0.5)
    also = {"border"} if habit == "apart" else set()  # Keeping apart does push ships outwards.
    assert sum(set(each) - also == {habit} - {None} for each in named) >= 8, named


def test_trust_after_one_fleet_is_bayes_rule():
    rules = Rules()
    layout = rules.parse_layout("A1-A5 J3-J6 C10-E10 D4-F4 H1-I1")

    def lift(weight):
        mean = {n: np.mean([math.prod(map(weight, p.squares)) for p in rules.positions(n)]) for n in rules.fleet}
        return math.prod(math.prod(map(weight, ship.squares)) / mean[ship.length] for ship in layout)

    odds = {"border": 0, "middle": 0, "other": 0}
    for habit, strength, trust in zip(records.HABIT, records.STRENGTH, records.FIRST_TRUST, strict=True):
        name = {records.BORDER: "border", records.MIDDLE: "middle"}.get(habit, "other")
        shunned = {
            square for square in rules.squares() if name != "other" and rules.on_border(square) == (name == "middle")
        }
        odds[name] += trust * lift(lambda square, own=shunned, by=strength: 1 / (1 + by * (square in own)))
    lessons = strategy("learner").learned(Past.of(rules, [PastGame(layout, ())])).lessons
    trusts = {lesson.habit: lesson.trust for lesson in lessons}
    first = records.FIRST_TRUST[records.HABIT == records.BORDER].sum()
    assert trusts["border"] == pytest.approx(0.99 * odds["border"] / sum(odds.values()) + 0.01 * first, rel=1e-4)


@pytest.mark.parametrize(
    ("keys", "rival", "saving"),
    [
        (("placement=apart",), "posterior", 4.4),
        (("placement=uniform", "placement.keep=3"), "posterior", 12),
        (("placement=watcher",), "robust", 0),
        (("placement=uniform",), "posterior", -0.4),  # So few games can show no less; the manual's command does.
    ],
)
def test_what_it_saves(keys, rival, saving):
    assert (
        mean_shots(f"strategy={rival}", *keys, games=6000) - mean_shots("strategy=learner", *keys, games=6000) > saving
    )


@pytest.mark.parametrize("series", [(), ("series=3", "placement.keep=3")])
def test_from_a_file_it_is_scored_on_people_it_has_not_seen(series):
    layouts = [game.layout for game in played(cell_of("placement=apart"), 0, 8)[0]]
    hand_in("class.csv", layouts)
    # The same people, with their two ships of three squares the other way round.
    hand_in("again.csv", [(*layout[:2], layout[3], layout[2], layout[4]) for layout in layouts])
    keys = ("strategy=learner", "strategy.path=class.csv", "placement=file", "placement.path=again.csv", *series)
    cell = cell_of(*keys)
    (games,) = played(cell, 0, 24)
    for number in range(0, 24, cell.series):
        others = [layout for layout in layouts if squares_of(layout) != squares_of(games[number].layout)]
        text = "\n".join(" ".join(map(str, layout)) for layout in others)
        shooter = strategy("learner", layouts=text).shooter(players.shot_stream(cell), number)
        assert (len(others), shots_at(shooter, cell.rules, games[number].layout)) == (7, games[number].shots)
    assert "layouts that it has not seen" in str(pipeline.sweep(*keys, "games=30", "habits=false", *QUICK))


def test_a_file_teaches_it_before_the_first_game():
    hand_in("class.csv", [game.layout for game in played(cell_of("placement=apart", "seed=1"), 0, 30)[0]])
    cell = cell_of("strategy=learner", "strategy.path=class.csv", "placement=apart")
    layouts, key = players.layouts_of(cell, {}, 0, 2000), stream("taught")
    taught = players.strategy_of(cell.strategy, cell.rules).play(layouts, key).shots.mean()
    assert strategy("posterior").play(layouts, key).shots.mean() - taught > 3.5
