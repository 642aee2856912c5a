"""Strategies in plain Python: what they see, and that they work wherever a compiled one does."""

import re
from itertools import product

import numpy as np
import pytest

import pipeline
from pipeline.config.request import read_request
from pipeline.run import players
from sim.api import HIT, MISS, SUNK, UNKNOWN, PlainView, Rules
from sim.compiling.records import first_of
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.engine.view import begin, new_views, tell
from sim.game.referee import Fleet
from sim.rules import FEEDBACK, TOUCHING
from tests.support import QUICK, ROOT

ONE_CELL = ("strategy=mine", "placement=random", "games=100", *QUICK)
RANDOM = """
class Mine:
    def __init__(self, rules):
        self.left = set(rules.squares())

    def choose(self, view):
        self.left.remove(square := sorted(self.left)[view.rng.integers(len(self.left))])
        return square
"""


def _tutorial_file(name):
    return re.search(rf"`conf/strategy/{name}`:\n\n```python\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)[
        1
    ]


def test_one_strategy_fires_the_same_shots_as_a_class_as_functions_and_compiled(write):
    write(_tutorial_file("best_of.py"), "looks: 3", name="plain")
    write(_tutorial_file("quick.py"), "looks: 3", name="quick")
    write(_tutorial_file("quick.py"), "looks: 3\ncompiled: false", name="slow")
    words = ["strategy=plain,quick,slow", "placement=random", "rules.feedback=glob(*)", "rules.touching=allowed,never"]
    calls = {}
    for cell in read_request("sweep", words).cells().jobs:
        layouts = dealt(cell.rules)(stream("layouts"), 0, 10)
        games = players.strategy_of(cell.strategy, cell.rules).play(layouts, stream("shots"), 5, calls=100)
        assert np.array_equal(calls.setdefault(cell.rules, games.calls), games.calls)
    assert len({each.tobytes() for each in calls.values()}) >= 4


@pytest.mark.parametrize(("feedback", "touching"), list(product(FEEDBACK, TOUCHING)))
def test_the_view_agrees_with_what_the_fleet_said(feedback, touching):
    rules, rng = Rules(6, 7, (4, 3, 2, 1), touching, feedback), np.random.default_rng(0)
    for codes in dealt(rules)(stream("view"), 0, 4):
        fleet, views, said = Fleet(rules, rules.decode(codes)), new_views(rules), []
        begin(first_of(views), np.uint64(0))
        view = PlainView(rules, views, None)
        for row, column in rng.permutation(rules.squares()).tolist():
            before, kept = view.board, view.board.copy()
            tell(views, (row, column), answer := fleet.fire((row, column)))
            vars(view).clear()
            said.append((row, column, SUNK if answer.sunk else HIT if answer.hit else MISS, answer.ship))
            sunk = list(fleet.sunk_at) if feedback != "silent" else []
            assert rng.random() < 0.5 or view.history == tuple(said)
            known = [] if (feedback, touching) == ("unnamed", "allowed") else sunk
            assert view.afloat == tuple(length for ship, length in enumerate(rules.fleet) if ship not in known)
            wrecks = {square for ship in sunk for square in fleet.layout[ship].squares}
            for square in rules.squares():
                heard = fleet.answers.get(square)
                truth = UNKNOWN if not heard else MISS if not heard.hit else SUNK if square in wrecks else HIT
                assert view.board[square] == truth or (feedback in ("sunk", "unnamed"), truth, view.board[square]) == (
                    True,
                    SUNK,
                    HIT,
                )
                assert view.action_mask[square[0] * 7 + square[1]] == (not heard)
            counts = np.zeros((6, 7), int)
            for position in (each for length in view.afloat for each in rules.positions(length)):
                counts[tuple(zip(*position.squares, strict=True))] += all(view.open[each] for each in position.squares)
            assert np.array_equal(view.counts, counts)
            assert np.array_equal(before, kept)
            if not fleet.ships_afloat:
                break


def test_its_mean_is_the_exact_one_and_its_time_is_given(write, command):
    write(RANDOM)
    results = pipeline.sweep("strategy=mine,random", "placement=random", "games=2000", "rules.rows=5", *QUICK)
    mine = results.summary.row(0, named=True)
    assert mine["mean"] == pytest.approx(17 * 51 / 18, abs=4 * mine["se"])
    timing = results.timing
    assert timing["strategy"].to_list() == ["mine", "random"]
    assert timing["moves"].to_list() == (results.summary["mean"] * 2000).round().to_list()
    assert re.search(r"Time for a move: mine [\d.]+ .s; random [\d.]+ .s", str(results))
    again = pipeline.analyze("strategy=mine,random", "placement=random", "games=2000", "rules.rows=5", *QUICK)
    assert again.timing.equals(timing)


@pytest.mark.slow
def test_it_works_in_every_command(write, command, monkeypatch):
    write(RANDOM)
    small = ("rules.rows=3", "rules.columns=3", "rules.fleet=[2]")
    for words in ("sweep strategy=mine placement.scout_games=2 placement.bans=1", "duel a=mine b=mine salvo=true"):
        assert command(*words.split(), "games=50", *small, *QUICK).status == 0
    assert (
        "hardest layout that was found for it, mine takes"
        in command("exploit", "strategy=mine", "effort=0.001", "games=9", *small, *QUICK).out
    )
    solved = command("solve", "strategy=mine", "games=200", *small, *QUICK).out
    assert re.search(r"mine takes [\d.]+ more shots than perfect play", solved)
    assert "passes" in command("check", "strategy=mine", *small).out
    replayed = command("replay", "strategy=mine", "game=longest", *small).out
    assert len(set(re.findall(r"Shot \d: (\w\d)", replayed))) == 9
    replies = iter(["r", *(row + column for row in "ABC" for column in "123")])
    monkeypatch.setattr("builtins.input", lambda prompt: next(replies))
    assert re.search("mine calls.*wins?, in", command("play", "strategy=mine", *small).out, re.S)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("def choose(view):\n    return divmod(len(view.history), 10)", ""),
        ("def choose(view, a, b):\n    return [len(view.history) // a, len(view.history) % b]", "{a: 10, b: 10}"),
        (
            "def prepare(rules, a):\n    return 2 * a\ndef choose(view, b):\n    return divmod(len(view.history), b)",
            "a: 5",
        ),
        (
            "class Base:\n    def choose(self, view):\n        return next(self.all)\n"
            "class Mine(Base):\n    def start(self, view):\n        self.all = iter(view.rules.squares())",
            "compiled: false",
        ),
    ],
)
def test_each_way_of_writing_it(write, source, settings):
    write(source, settings)
    write("def allows(rules, position):\n    return position.squares[-1][0] < 3", group="placement", name="top")
    assert pipeline.sweep("strategy=mine", "placement=top", "games=200", *QUICK).summary["max"].item() == 30


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 7", "must return (row, column), as whole numbers, but it gave 7"),
        ("return 0.5, 1", "must return (row, column)"),
        ("pass", "but it gave None"),
        ("return -1, 0", "in game 0: it fired at (-1, 0), off the 10x10 board"),
        ("return 0, 32", "off the 10x10 board"),
        ("return 0, 0", "illegal shot in game 0: it fired at A1 a second time"),
        ("view.board[0, 0] = 1", "mine.py, line 3, raised ValueError in game 0: assignment destination is read-only"),
        ("view.afloat = ()", "view.afloat is read-only"),
        ("view.rules.fleet = (1,)", "line 3, raised FrozenInstanceError"),
        ("return view.layout", "line 3, raised AttributeError"),
        ("return view.random_below(0)", "a bound of 1 or more"),
        ("return self.choose(view)", "line 3, raised RecursionError"),
        ("import neighbour", "Put a module of your own beside the file"),
        ("breakpoint()", "A debugger needs debug=true"),
        ("return 0, 0\nclass Other(dict):\n    choose = 1", "several strategies: Mine, Other"),
    ],
)
def test_faults_name_the_file(write, command, body, message):
    write(f"class Mine:\n    def choose(self, view):\n        {body}\n")
    status, _, err = command("sweep", *ONE_CELL)
    assert (status, message in err, "mine.py" in err) == (2, True, True)


def test_a_slow_shooter_is_shared_out_from_its_first_task(write, monkeypatch):
    write("import time\ndef choose(view):\n    time.sleep(0.01)\n    return 0, len(view.history)\n")
    monkeypatch.setattr("pipeline.run.scheduler.task_seconds", lambda *_, **__: 0.03)
    monkeypatch.setattr("pipeline.run.scheduler._WHOLE_SHARD_SECONDS", 0)
    sizes, play = [], pipeline.run.worker.play
    monkeypatch.setattr("pipeline.run.worker.play", lambda *inputs: sizes.append(inputs[4]) or play(*inputs))
    pipeline.sweep(*ONE_CELL[:2], "games=12", "rules.rows=1", "rules.columns=2", "rules.fleet=[2]", *QUICK)
    assert (sum(sizes), max(sizes) <= 2) == (12, True)
