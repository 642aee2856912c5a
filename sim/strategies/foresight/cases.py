"""Lists the ways in which the ships *in hand* may lie: those that have been hit, or else the last one afloat."""

import numpy as np

from sim.compiling.instructions import count_bits, lowest_bit
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.view import NAMED, View
from sim.strategies.belief.records import DEEPEST_KEPT, MARGIN, Beliefs, Params
from sim.strategies.belief.wounded import spots_of
from sim.strategies.foresight.records import MOST_CASES, MOST_SLOTS, Cases

_RARE = 2e-3  # An explanation with less of the weight than this is left out.
_ENOUGH = 0.85  # Of the weight, for the cases to stand for the position.
_MOST_LAST_POSITIONS = 32


@inner
def slot_of(cases: Cases, spot: int) -> int:
    """Returns a spot's slot, or -1 if no case covers it."""
    slot = widen(cases.slot_at[spot])
    return slot if slot < cases.slots and cases.spot[slot] == spot else -1


@inner
def _open_case(cases: Cases, weight: float) -> None:
    cases.weight[cases.count], cases.cover[cases.count] = weight, 0
    for ship in range(DEEPEST_KEPT):
        cases.ship[cases.count, ship] = 0


@inner
def _add_ship(cases: Cases, state: Beliefs, ship: int, name: int, spot: int, last: int, step: int) -> bool:
    """Adds a ship to the open case. False if that takes too many slots."""
    case = cases.count
    while spot <= last:
        if state.open[spot]:
            if slot_of(cases, spot) < 0:
                if cases.slots == MOST_SLOTS:
                    return False
                cases.slot_at[spot], cases.spot[cases.slots] = cases.slots, spot
                cases.slots += 1
            cases.ship[case, ship] |= 1 << cases.slot_at[spot]
        spot += step
    cases.name[case, ship] = name
    cases.cover[case] |= cases.ship[case, ship]
    return True


@inner
def _list_explanations(view: View, state: Beliefs, params: Params, cases: Cases) -> float:
    """Returns the share of the weight that is listed."""
    options, share = state.options, 0.0
    for kept in range(options.kept):
        weight = options.kept_weight[kept] / options.everything
        if weight < _RARE or cases.count == MOST_CASES:
            continue
        _open_case(cases, weight)
        ship = widen(0)
        while options.kept_options[kept, ship] >= 0:
            option = widen(options.kept_options[kept, ship])
            name = lowest_bit(options.clues[option]) if view.feedback == NAMED else widen(options.kind[option])
            first, last, step = spots_of(options, params, option)
            if not _add_ship(cases, state, ship, name, first, last, step):
                return 0.0
            ship += 1
        if cases.cover[cases.count]:
            cases.count += 1
            share += weight
    return share


@inner
def _list_last_ship(state: Beliefs, params: Params, cases: Cases, kind: int) -> float:
    length = params.length[kind]
    for down in range(2 if length > 1 else 1):
        step = params.stride if down else 1
        for first in range(MARGIN, params.stop):
            weight = state.prior[kind, down, first] / state.room[kind]
            for k in range(length):
                weight *= state.water[first + k * step]
            if weight > 0:
                if cases.count == _MOST_LAST_POSITIONS:
                    return 0.0
                _open_case(cases, weight)
                if not _add_ship(cases, state, widen(0), widen(0), first, first + (length - 1) * step, step):
                    return 0.0
                cases.count += 1
    return 1.0


@inner
def list_cases(view: View, state: Beliefs, params: Params, cases: Cases) -> None:
    """Lists none where there are too many."""
    cases.count = cases.slots = 0
    hidden = np.float32(0)
    for kind in range(params.kinds):
        hidden += state.hidden[kind]
    share = _list_explanations(view, state, params, cases) if state.options.everything else 0.0
    cases.is_endgame = hidden < _RARE
    if cases.count == 0 and count_bits(view.afloat) == 1 and hidden == 1:
        share, cases.is_endgame = _list_last_ship(state, params, cases, params.kind_of[lowest_bit(view.afloat)]), True
    if share < _ENOUGH:
        cases.count = cases.slots = 0
