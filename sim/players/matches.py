"""Plays a batch of games through the plain match, one after another. Any player can play this way."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from sim.engine.games import Games
from sim.game.match import Match, moves, play
from sim.game.player import Shooter
from sim.game.referee import Fleet
from sim.rules import Rules, Turns


def solo_games(
    rules: Rules, layouts: np.ndarray, numbers: np.ndarray, shooters: Iterable[Shooter], calls: int, sinkings: bool
) -> Games:
    """Each layout has a shooter of its own. With `calls`, each game stops after that many shots."""
    games, began = Games.blank(rules, numbers, calls, sinkings), time.perf_counter()
    for row, (codes, shooter) in enumerate(zip(layouts, shooters, strict=True)):
        fleet = Fleet(rules, rules.decode(codes))
        play(Match(fleet), [shooter], calls or None)
        games.write_down(row, fleet)
    return replace(games, seconds=time.perf_counter() - began)


def duels(
    rules: Rules,
    layouts: Sequence[np.ndarray],
    numbers: np.ndarray,
    pairs: Iterable[Sequence[Shooter]],
    a_starts: np.ndarray,
    turns: Turns,
) -> list[Games]:
    """Returns both sides' games. `layouts` holds the targets of each side, and `pairs` the shooters of each duel."""
    sides = [Games.blank(rules, numbers, rules.room, sinkings=True) for _ in layouts]
    won, fired = np.zeros((2, len(numbers)), np.bool_), np.zeros((2, len(numbers)), np.int64)
    seconds = [0.0, 0.0]
    for row, shooters in enumerate(pairs):
        targets = [Fleet(rules, rules.decode(own[row])) for own in layouts]
        match = Match(*targets, turns=turns, first=0 if a_starts[row] else 1)
        began = time.perf_counter()
        for move in moves(match, shooters):  # Each side is timed apart, since one may be far the slower.
            began, before = time.perf_counter(), began
            seconds[move.player] += began - before
        for side, target in enumerate(targets):
            won[side, row], fired[side, row] = match.winner == side, len(target.calls)
            began = time.perf_counter()
            play(match.alone(side), [shooters[side]])
            seconds[side] += time.perf_counter() - began
            sides[side].write_down(row, target)
    return [replace(games, seconds=seconds[side], won=won[side], fired=fired[side]) for side, games in enumerate(sides)]
