"""Who wins when two players fire at each other's boards in turn.

Every shot is answered at once and no strategy looks at its own board, so each player's shots are those of a solo
game. A duel is two solo games and a count of turns.
"""

import numpy as np

from sim.compiling.jit import kernel


@kernel
def volley(enemy_sunk_at: np.ndarray, enemy_shots: int) -> int:
    """The size of a Salvo turn: the player's own ships that the enemy's shots so far have left afloat."""
    afloat = 0
    for sinking_shot in enemy_sunk_at:
        afloat += sinking_shot > enemy_shots
    return afloat


@kernel
def _first_wins_salvo(first_sunk_at: np.ndarray, second_sunk_at: np.ndarray) -> bool:
    first_shots = second_shots = 0
    while True:
        first_shots += volley(second_sunk_at, second_shots)
        if volley(first_sunk_at, first_shots) == 0:
            return True
        second_shots += volley(first_sunk_at, first_shots)
        if volley(second_sunk_at, second_shots) == 0:
            return False


@kernel
def _fill_salvo(a: np.ndarray, b: np.ndarray, a_starts: np.ndarray, wins: np.ndarray) -> None:
    for game in range(len(wins)):
        wins[game] = _first_wins_salvo(a[game], b[game]) if a_starts[game] else not _first_wins_salvo(b[game], a[game])


def wins_salvo(a_sunk_at: np.ndarray, b_sunk_at: np.ndarray, a_starts: np.ndarray) -> np.ndarray:
    """For each duel, whether `a` wins, given the shot with which each player sank each ship."""
    wins = np.empty(len(a_starts), np.bool_)
    _fill_salvo(a_sunk_at, b_sunk_at, a_starts, wins)
    return wins
