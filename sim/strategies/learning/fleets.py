"""The habit of using a fleet again. During a game, a remembered fleet gains with each answer that agrees with it."""

import numpy as np

from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.bits import cell_at, cell_on, clear, column_of, line_of, offset_of, row_of
from sim.engine.view import View
from sim.rules import MAX_SIDE
from sim.strategies.belief.records import Beliefs, spot_of
from sim.strategies.learning.records import KEPT, Lore, Memory

LAST, OLDER = range(2)
_IMAGINED_REPEATS = (0.15, 0.05)
"""In one imagined game before the first."""
_SUREST = 0.95
_WORTH_A_LOOK = 0.1
"""A fleet that is less likely than this is not worth spoiling the pattern of the hunt."""
_BONUS = 3.0
"""For a square that is sure to be hit. That outweighs any difference between the scores of a policy."""


@inner
def _find(lore: Lore, memory: Memory, layout: np.ndarray) -> int:
    """Which remembered fleet covers the same squares, or else `kept`. It leaves those squares in `revealed`."""
    clear(lore.revealed)
    for ship in range(lore.ships):
        position = widen(layout[ship])
        for k in range(lore.policy.length[lore.policy.kind_of[ship]]):
            cell = cell_on(line_of(position), offset_of(position) + k)
            lore.revealed[row_of(cell)] |= 1 << column_of(cell)
    for fleet in range(memory.kept):
        differences = 0
        for row in range(MAX_SIDE):
            differences |= memory.squares[fleet, row] ^ lore.revealed[row]
        if not differences:
            return fleet
    return memory.kept


@inner
def judge_repeat(lore: Lore, memory: Memory, layout: np.ndarray) -> int:
    """Counts whether the fleet was used before, and returns its place among those remembered, or else `kept`."""
    found = _find(lore, memory, layout)
    is_last = memory.has_last and found == 0
    memory.could_repeat[LAST] += memory.has_last
    memory.repeated[LAST] += is_last
    if not is_last and memory.kept > memory.has_last:
        memory.could_repeat[OLDER] += 1
        memory.repeated[OLDER] += found < memory.kept
    return found


@inner
def keep_fleet(lore: Lore, memory: Memory, layout: np.ndarray, found: int) -> None:
    """Puts first the fleet that `judge_repeat` has just looked for."""
    memory.kept = min(max(memory.kept, found + 1), KEPT)
    for fleet in range(min(found, KEPT - 1), -1, -1):
        for ship in range(lore.ships):
            memory.layouts[fleet, ship] = memory.layouts[fleet - 1, ship] if fleet else layout[ship]
        for row in range(MAX_SIDE):
            memory.squares[fleet, row] = memory.squares[fleet - 1, row] if fleet else lore.revealed[row]


@inner
def _chance(memory: Memory, which: int) -> float:
    return (memory.repeated[which] + _IMAGINED_REPEATS[which]) / (memory.could_repeat[which] + 1)


@inner
def expect_fleets(lore: Lore, memory: Memory) -> None:
    older = memory.kept - memory.has_last
    last, an_older = _chance(memory, widen(LAST)), _chance(memory, widen(OLDER)) if older else 0.0
    lore.kept = memory.kept
    for fleet in range(memory.kept):
        is_last = fleet < memory.has_last
        lore.odds[fleet] = (last / (1 - last) if is_last else an_older / older) / (1 - an_older)
        for row in range(MAX_SIDE):
            lore.squares[fleet, row] = memory.squares[fleet, row]


@inner
def weigh_answers(view: View, beliefs: Beliefs, lore: Lore, odds: np.ndarray) -> None:
    """Brings `odds` up to date. It comes before a survey, while `beliefs` still says what a new fleet would answer."""
    for shot in range(beliefs.seen, view.shots):
        cell = widen(view.calls[shot])
        row, column, spot = row_of(cell), column_of(cell), spot_of(lore.policy, cell)
        is_hit, chance = view.hit[row] >> column & 1, 1.0 * (beliefs.crowd[spot] + beliefs.wounded[spot])
        # Nothing has been surveyed in a game that is taken up from another player.
        chance = min(max(chance if chance else lore.fleet_squares / lore.board_squares, 1 - _SUREST), _SUREST)
        for fleet in range(lore.kept):
            agrees = lore.squares[fleet, row] >> column & 1 == is_hit
            odds[fleet] = min(odds[fleet] / (chance if is_hit else 1 - chance), 1e100) if agrees else 0.0


@inner
def favour_fleets(view: View, beliefs: Beliefs, lore: Lore, odds: np.ndarray, best: np.float32) -> np.float32:
    """Adds to the scores of the remembered fleets' open squares, and returns the highest score."""
    everything = 1.0
    for fleet in range(lore.kept):
        everything += odds[fleet]
    for fleet in range(lore.kept):
        share = odds[fleet] / everything
        for row in range(view.rows if share > _WORTH_A_LOOK else 0):
            columns = widen(lore.squares[fleet, row] & view.open[row])
            while columns:
                spot = spot_of(lore.policy, cell_at(row, lowest_bit(columns)))
                columns &= columns - 1
                beliefs.score[spot] += np.float32(share * _BONUS)
                best = max(best, beliefs.score[spot])
    return best
