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


def salvo_ends(a_sunk_at: np.ndarray, b_sunk_at: np.ndarray, a_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each duel, whether `a` wins and the loser's shots, given the shot with which each player sank each ship."""
    wins, fired = np.empty(len(a_starts), np.bool_), np.empty(len(a_starts), np.int64)
    _fill_salvo(a_sunk_at, b_sunk_at, a_starts, wins, fired)
    return wins, fired
