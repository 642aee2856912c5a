"""Plays out every case at once. Cases stay together for as long as they give the same answers."""

import numpy as np

from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.view import NAMED, SILENT
from sim.strategies.belief.records import DEEPEST_KEPT
from sim.strategies.foresight.records import Cases

_MISS, _HIT, _OVER = -1, -2, -3
_NEVER_SURE = np.float32(1e-7)


@inner
def _best_bet(cases: Cases, start: int, stop: int, fired: int) -> int:
    """The slot with the best odds of a hit for the price of a miss."""
    covered, everything = 0, np.float32(0)
    for index in range(start, stop):
        case = cases.order[index]
        weight, slots = cases.weight[case], cases.cover[case] & ~fired
        fresh, covered, everything = slots & ~covered, covered | slots, everything + weight
        while slots:
            slot = lowest_bit(slots)
            cases.mass[slot] = weight if fresh >> slot & 1 else cases.mass[slot] + weight
            slots &= slots - 1
    best, best_odds = 0, np.float32(0)
    while covered:
        slot = lowest_bit(covered)
        odds = cases.mass[slot] / (max(everything - cases.mass[slot], _NEVER_SURE) * cases.price[slot])
        if odds > best_odds:
            best, best_odds = slot, odds
        covered &= covered - 1
    return best


@inner
def _answer(cases: Cases, case: int, slot: int, fired: int, feedback: int) -> int:
    """A number that is the same for two cases just when the shooter can't tell them apart. `fired` has the slot."""
    if cases.cover[case] >> slot & 1 == 0:
        return _MISS
    if cases.cover[case] & ~fired == 0:
        return _OVER
    for ship in range(DEEPEST_KEPT):
        if cases.ship[case, ship] >> slot & 1:
            sunk = cases.ship[case, ship] & ~fired == 0
            if feedback == NAMED or (sunk and feedback != SILENT):
                return 2 * cases.name[case, ship] + sunk
    return _HIT


@inner
def play_out(cases: Cases, slot: int, feedback: int) -> tuple[np.float32, np.float32]:
    """The expected price of the misses, and their number, if this slot is fired at first and best bets follow."""
    for case in range(cases.count):
        cases.order[case] = case
    cost = misses = np.float32(0)
    start, stop, fired, waiting = widen(0), cases.count, widen(0), 0
    while True:
        fired |= 1 << slot
        for index in range(start, stop):
            case = cases.order[index]
            cases.answer[case] = _answer(cases, case, slot, fired, feedback)
            if cases.answer[case] == _MISS:
                cost, misses = cost + cases.weight[case] * cases.price[slot], misses + cases.weight[case]
        while start < stop:
            answer, end = cases.answer[cases.order[start]], start + 1
            for index in range(start + 1, stop):
                if cases.answer[cases.order[index]] == answer:
                    cases.order[index], cases.order[end] = cases.order[end], cases.order[index]
                    end += 1
            if answer != _OVER and end > start + 1:  # A case on its own has no misses to come.
                cases.waiting[waiting, 0], cases.waiting[waiting, 1], cases.waiting[waiting, 2] = start, end, fired
                waiting += 1
            start = end
        if waiting == 0:
            return cost, misses
        waiting -= 1
        start, stop, fired = cases.waiting[waiting, 0], cases.waiting[waiting, 1], cases.waiting[waiting, 2]
        slot = _best_bet(cases, start, stop, fired)
