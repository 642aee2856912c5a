"""OpenSpiel's `battleship` referees our games. Its rules are ours with `feedback=unnamed` and a `shot_limit`.

In both, the players fire one shot each in turn. The game ends as soon as a fleet is sunk, with no last shot for the
loser, or when both players have spent their shots. The two differ in these ways:

- OpenSpiel has scores, and names no winner. A player scores the value of the ships that it has sunk, less
  `loss_multiplier` times the value of those that it has lost. So when the shots run out, the one who has sunk more is
  ahead there, while we call a draw. Here each ship is worth 1 and the multiplier is 0, so a score is a number of ships
  sunk. It must be our number, and our winner must be the player who has scored the whole fleet.
- A repeated shot costs its turn and does no damage in both. But we answer only that it was wasted, and OpenSpiel
  answers it afresh: water, hit, or sunk if that ship has sunk by now. So there a repeat can show which hits belong to
  a wreck.
- OpenSpiel has no shot off the board, no Salvo, no shot for a hit, no rule against touching and no side over 10. Its
  player 0 always begins, so that seat goes to whichever of our players began.
"""

import os
from collections import Counter

import numpy as np
import pytest

from pipeline.config.request import read_request
from pipeline.run.games import play_games
from sim.engine.layouts import dealt
from sim.game.match import Match
from sim.game.referee import Fleet
from sim.rules import Rules

if os.environ.get("CI") == "true":
    import pyspiel
else:
    pyspiel = pytest.importorskip("pyspiel")

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("folder")]


def _their_game(rules, targets, loss_multiplier=0.0):
    """Returns OpenSpiel's state before the first shot. `targets` has the layout that each player fires at."""
    settings = {
        "board_height": rules.rows,
        "board_width": rules.columns,
        "ship_sizes": f"[{';'.join(map(str, rules.fleet))}]",
        "ship_values": f"[{';'.join('1' for _ in rules.fleet)}]",
        "num_shots": rules.most_shots,
        "allow_repeated_shots": rules.wastes,
        "loss_multiplier": loss_multiplier,
    }
    state = pyspiel.load_game("battleship", settings).new_initial_state()
    for ships in zip(*reversed(targets), strict=True):
        for player, ship in enumerate(ships):
            way = "vertically" if ship.vertical else "horizontally"
            words = f"Pl{player}: place ship {way} with top-left corner in ({ship.row}, {ship.column})"
            state.apply_action(state.string_to_action(words))
    return state


def _their_answer(state, square):
    """Fires for the player to move, and returns W for water, H for a hit or S for a sinking."""
    player = state.current_player()
    state.apply_action(state.string_to_action(f"Pl{player}: shoot at ({square[0]}, {square[1]})"))
    return state.information_state_string(player)[-1]


def _letter(answer):
    return "S" if answer.sunk else "H" if answer.hit else "W"


def _their_winner(rules, state):
    return next((player for player, score in enumerate(state.returns()) if score == len(rules.fleet)), None)


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ("a=density b=density rules.shot_limit=45", 40),
        ("a=random b=density rules.rows=4 rules.columns=6 rules.fleet=[3,2,2,1] rules.shot_limit=19", 200),
        ("a=random b=random rules.size=3 rules.fleet=[2,1] rules.shot_limit=7 rules.bad_shots=wasted", 200),
    ],
)
def test_the_games_that_duel_plays(keys, count):
    (duel,) = read_request("duel", [*keys.split(), "rules.feedback=unnamed"]).duels().jobs
    rules, sides, winners = duel.a.rules, play_games(duel, ({}, {}), 0, count, in_full=True), Counter()
    for game in range(count):
        layouts, played = zip(*(sides if duel.a_starts(game) else reversed(sides)), strict=True)
        targets = [rules.decode(each[game]) for each in layouts]
        state, fleets = _their_game(rules, targets), [Fleet(rules, target) for target in targets]
        while not state.is_terminal():
            fleet, games = fleets[state.current_player()], played[state.current_player()]
            square = games.squares(game)[len(fleet.calls)]
            theirs = _their_answer(state, square)
            assert theirs == _letter(fleet.fire(square))
            assert (theirs == "S") == (len(fleet.calls) in games.sunk_at[game])
        winner = _their_winner(rules, state)
        assert [games.won[game] for games in played] == [winner == 0, winner == 1]
        assert [games.fired[game] for games in played] == [len(fleet.calls) for fleet in fleets]
        assert state.returns() == [len(fleet.sunk_at) for fleet in fleets]
        winners[winner] += 1
    assert winners.keys() == {0, 1, None}


@pytest.mark.parametrize("limit", [12, None])
def test_games_with_repeated_shots(limit):
    rules = Rules(3, 3, (3, 2), feedback="unnamed", shot_limit=limit, bad_shots="wasted")
    rng, winners, repeats = np.random.default_rng(0), Counter(), Counter()
    for pair in dealt(rules)(np.uint64(0), 0, 600).reshape(300, 2, -1):
        targets = [rules.decode(codes) for codes in pair]
        state, match = _their_game(rules, targets), Match(*(Fleet(rules, target) for target in targets))
        while not match.is_over:
            assert state.current_player() == match.player
            fleet, square = match.targets[match.player], divmod(int(rng.integers(9)), 3)
            theirs, ours = _their_answer(state, square), match.fire(square)
            if ours.wasted:
                ship = next((k for k, position in enumerate(fleet.layout) if square in position.squares), None)
                assert theirs == ("W" if ship is None else "S" if ship in fleet.sunk_at else "H")
                repeats[theirs] += 1
            else:
                assert theirs == _letter(ours)
        assert state.is_terminal()
        assert _their_winner(rules, state) == match.winner
        assert state.returns() == [len(fleet.sunk_at) for fleet in match.targets]
        winners[match.winner] += 1
    assert (winners.keys(), repeats.keys()) == ({0, 1, None}, {"W", "H", "S"})


def test_a_lead_when_the_shots_run_out_is_a_draw_for_us_and_a_score_for_open_spiel():
    rules = Rules(1, 3, (1, 1), feedback="unnamed", shot_limit=1)
    targets = [rules.parse_layout("A1 A2")] * 2
    state, match = _their_game(rules, targets, loss_multiplier=1.0), Match(*(Fleet(rules, each) for each in targets))
    for square in ((0, 0), (0, 2)):
        assert _their_answer(state, square) == _letter(match.fire(square))
    assert (match.is_over, match.winner, state.returns()) == (True, None, [1, -1])
