"""Finds who wins a duel from the two players' solo games.

Under the rules that `sim.fast` knows, every shot is answered at once and only programs watch the other side. So any
other player's shots are those of a solo game, and all that is left is to count the turns.
"""

from dataclasses import replace

import numpy as np

from sim.compiling.jit import kernel
from sim.engine.games import Games


def decided(a: Games, b: Games, a_starts: np.ndarray, *, salvo: bool) -> list[Games]:
    """Returns both sides' games with `won` and `fired` filled in. Salvo needs games that have their sinkings."""
    if salvo:
        a_wins, losers_shots = np.empty(len(a_starts), np.bool_), np.empty(len(a_starts), np.int64)
        _fill_salvo(a.sunk_at, b.sunk_at, a_starts, a_wins, losers_shots)
    else:
        a_wins = np.where(a_starts, a.shots <= b.shots, a.shots < b.shots)
        winner_started = a_wins == a_starts
        losers_shots = np.where(a_wins, a.shots, b.shots) - np.where(winner_started, 1, 0)
    return [
        replace(games, won=won, fired=np.where(won, games.shots, losers_shots))
        for games, won in ((a, a_wins), (b, ~a_wins))
    ]


@kernel
def volley(enemy_sunk_at: np.ndarray, enemy_shots: int) -> int:
    """The size of a Salvo turn: the player's own ships that the enemy's shots so far have left afloat."""
    afloat = 0
    for sinking_shot in enemy_sunk_at:
        afloat += sinking_shot > enemy_shots
    return afloat


@kernel
def _salvo(first_sunk_at: np.ndarray, second_sunk_at: np.ndarray) -> tuple[bool, int]:
    """Whether the first mover wins, and the shots that the loser has fired by then."""
    first_shots = second_shots = 0
    while True:
        first_shots += volley(second_sunk_at, second_shots)
        if volley(first_sunk_at, first_shots) == 0:
            return True, second_shots
        second_shots += volley(first_sunk_at, first_shots)
        if volley(second_sunk_at, second_shots) == 0:
            return False, first_shots


@kernel
def _fill_salvo(a: np.ndarray, b: np.ndarray, a_starts: np.ndarray, wins: np.ndarray, fired: np.ndarray) -> None:
    for game in range(len(wins)):
        first_wins, fired[game] = _salvo(a[game], b[game]) if a_starts[game] else _salvo(b[game], a[game])
        wins[game] = first_wins == a_starts[game]
