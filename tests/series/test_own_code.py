"""Users' strategies and placements in series."""

import pytest

import pipeline
from pipeline.run import players
from sim.engine.past import Past
from tests.series.tools import SMALL, cell_of, played, shots_at, squares_of, write_own
from tests.support import QUICK

pytestmark = pytest.mark.slow

OLD_SQUARES = "[square for game in past[-1:] for ship in game.layout for square in ship.squares]"
FORMS = {
    "function": f"""
def choose(view, past):
    return next(square for square in {OLD_SQUARES} + view.rules.squares() if view.open[square])
""",
    "class": f"""
class Again:
    def __init__(self, rules, past):
        self.order = {OLD_SQUARES} + rules.squares()

    def choose(self, view):
        return next(square for square in self.order if view.open[square])
""",
    "compiled": f"""
import numpy as np
from sim.api import cell_at, is_fired

def prepare(rules, past):
    return np.array({OLD_SQUARES} + rules.squares())

def choose(view, state, params):
    for row, column in params:
        if not is_fired(view, row, column):
            return cell_at(row, column)
    return 0
""",
}
SHY = "def allows(rules, position, past):\n    return not past or past[-1].shots[0] not in position.squares\n"


@pytest.mark.parametrize("form", FORMS)
def test_a_strategy_is_given_the_fleets_of_its_own_series(form):
    write_own("strategy", "again", FORMS[form])
    cell = cell_of("strategy=again", "placement=uniform", "series=3", *SMALL)
    (games,) = played(cell, 0, 30)
    for number, game in enumerate(games):
        first = squares_of(games[number - 1].layout) if number % 3 else set(cell.rules.squares()[:5])
        assert set(game.shots[:5]) == first
    shooter = players.strategy_of(cell.strategy, cell.rules).shooter(
        players.shot_stream(cell), 5, Past.of(cell.rules, games[3:5])
    )
    assert shots_at(shooter, cell.rules, games[5].layout) == games[5].shots


def test_a_placement_is_given_the_shots_of_its_own_series(command):
    write_own("placement", "shy", SHY)
    write_own("strategy", "blind", "def choose(view):\n    return divmod(len(view.history), 6)")
    (games,) = played(cell_of("strategy=blind", "placement=shy", "series=2", *SMALL), 0, 400)
    in_corner = [sum((0, 0) in squares_of(game.layout) for game in games[start::2]) for start in (0, 1)]
    assert in_corner[0] > 5 > 0 == in_corner[1]
    assert (
        command(
            "duel", "a=blind", "a.placement=shy", "b.placement=watcher", "series=2", "games=20", *SMALL, *QUICK
        ).status
        == 0
    )
    assert command("sweep", "placement=shy", "games=20", *SMALL, *QUICK).status == 0


def test_functions_from_a_notebook():
    def stubborn(rules, rng, past):
        return past[0].layout if past else rules.parse_layout(f"A1-A3 F{(left := rng.integers(1, 6))}-F{left + 1}")

    def again(view, past):
        old = [square for game in past for ship in game.layout for square in ship.squares]
        return next(square for square in old + view.rules.squares() if view.open[square])

    results = pipeline.sweep(*SMALL, *QUICK, strategy=again, placement=stubborn, series=3, games=30)
    first, *later = results.tables["learning"]["mean"]
    assert first > 30 and later == [5, 5]


RAISES = """
def choose(view, past):
    return divmod(len(view.history) + 0 // (2 - len(past)), 6)
"""
HOARDS = """
seen = []

def choose(view, past):
    seen.extend(past)
    free = [square for square in view.rules.squares() if view.open[square]]
    return free[len(seen) % len(free)]
"""


@pytest.mark.parametrize(("source", "said"), [(RAISES, "ZeroDivisionError"), (HOARDS, "does not replay")])
def test_faults_in_later_games_are_named(command, source, said):
    write_own("strategy", "faulty", source)
    status, _, err = command("sweep", "strategy=faulty", "placement=random", "series=3", "games=300", *SMALL, *QUICK)
    assert (status, said in err) == (2, True), err
