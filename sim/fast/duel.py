"""Finds who wins a duel from the two players' games, each played to its end.

The turns follow from which shots hit and sank, so all that is left is to count them. Unless volleys are blind or a
player watches the other side, those games are just solo games.
"""

from dataclasses import replace

import numpy as np

from sim.compiling.jit import kernel
from sim.engine.account import WATER, ships_struck
from sim.engine.games import Games
from sim.engine.series import Side
from sim.rules import CLASSIC_TURNS, Rules, Turns


def decided(rules: Rules, a: Side, b: Side, a_starts: np.ndarray, turns: Turns) -> list[Games]:
    """Returns both sides' games with `won` and `fired`. Salvo needs their sinkings, and `again` their calls."""
    a_games, b_games = a[1], b[1]
    if turns == CLASSIC_TURNS and not rules.may_stop_short:
        a_wins = np.where(a_starts, a_games.shots <= b_games.shots, a_games.shots < b_games.shots)
        losers_shots = np.where(a_wins, a_games.shots, b_games.shots) - np.where(a_wins == a_starts, 1, 0)
        return [
            replace(games, won=won, fired=np.where(won, games.shots, losers_shots))
            for games, won in ((a_games, a_wins), (b_games, ~a_wins))
        ]
    won, fired, _ = race(rules, a, b, a_starts, turns)
    return [replace(games, won=won[side], fired=fired[side]) for side, games in enumerate((a_games, b_games))]


def race(
    rules: Rules, a: Side, b: Side, a_starts: np.ndarray, turns: Turns
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Returns, by side and duel, whether it won, the shots that it had fired by the end, and the turns that it had."""
    sides, count = (a, b), len(a_starts)
    shots, sunk_at = (np.stack([getattr(games, name) for _, games in sides]) for name in ("shots", "sunk_at"))
    hits = np.zeros((2, count, 0), np.bool_)
    if turns.again:
        hits = np.stack([ships_struck(rules, layouts, games.calls) != WATER for layouts, games in sides])
    results = np.zeros((2, count), np.bool_), np.zeros((2, count), np.int64), np.zeros((2, count), np.int64)
    _race(shots, sunk_at, hits, a_starts, bool(turns.salvo), *results)
    return results


@kernel
def volley(enemy_sunk_at: np.ndarray, enemy_shots: int) -> int:
    """The size of a Salvo turn: the player's own ships that the enemy's shots so far have left afloat."""
    afloat = 0
    for sinking_shot in enemy_sunk_at:
        afloat += (sinking_shot > enemy_shots) | (sinking_shot == 0)
    return afloat


@kernel
def _race(
    shots: np.ndarray,
    sunk_at: np.ndarray,
    hits: np.ndarray,
    a_starts: np.ndarray,
    salvo: bool,
    won: np.ndarray,
    fired: np.ndarray,
    turns: np.ndarray,
) -> None:
    """`hits` has no shots unless a hit earns another."""
    for duel in range(len(a_starts)):
        side, has_ended = 1 - a_starts[duel], False
        while not has_ended:
            other, at, last = 1 - side, fired[side, duel], shots[side, duel]
            left = volley(sunk_at[other, duel], fired[other, duel]) if salvo else 1
            turns[side, duel] += at < last
            while hits.shape[2] and left and at < last:
                left, at = left - (not hits[side, duel, at]), at + 1
            fired[side, duel] = at = min(at + left, last)
            won[side, duel] = volley(sunk_at[side, duel], at) == 0
            has_ended = won[side, duel] or (at == last and fired[other, duel] == shots[other, duel])
            side = other
