"""Where the ships that have not been hit may lie.

Each kind's positions are weighed on their own, less the chance that another hidden ship is in the way. That chance
comes from the last shot's fields, so a game runs one step of a mean-field iteration for each shot.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, Floats, filled, larger, load, store, total
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.bits import ALLOWED, cell_at, column_of, row_of
from sim.engine.view import NAMED, SUNK, View
from sim.strategies.belief.records import GAP, MARGIN, TINY, Beliefs, Params, spot_of

LEAST_FREE = 0.25  # However crowded a cell seems, it stays possible.


@inner
def note_shots(view: View, state: Beliefs, params: Params) -> None:
    """Brings `open` and `water` up to date."""
    for shot in range(state.seen, view.shots):
        cell = widen(view.calls[shot])
        spot = spot_of(params, cell)
        state.open[spot] = state.water[spot] = 0
        if view.hit[row_of(cell)] >> column_of(cell) & 1:
            for down in range(2 * GAP + 1):
                for across in range(2 * GAP + 1):
                    near = np.uint64(spot + (down - GAP) * params.stride + across - GAP)
                    state.water[near] *= params.near_hit[down, across]
    may_have_sunk, state.seen = view.last_answer == SUNK or view.shots > state.seen + 1, view.shots
    if may_have_sunk and view.touching != ALLOWED:
        for row in range(view.rows):
            for column in range(view.columns):
                state.open[spot_of(params, cell_at(row, column))] = view.open[row] >> column & 1


@inner
def spread(state: Beliefs, params: Params, kind: int) -> np.float32:
    """Weighs each position by its prior and by `state.factor` on its cells.

    Returns the sum of the weights, and leaves in `state.spread` the sum of those that cover each cell.
    """
    length, stride, weight = params.length[kind], params.stride, filled(0)
    for at in range(MARGIN, params.stop, WIDTH):
        across, down = load(state.prior[kind, 0], at), load(state.prior[kind, 1], at)
        for k in range(length):
            across = across * load(state.factor, at + k)
            down = down * load(state.factor, at + k * stride)
        store(state.starts[0], at, across)
        store(state.starts[1], at, down)
        weight = weight + (across + down)
    for at in range(MARGIN, params.stop, WIDTH):
        covering = filled(0)
        for k in range(length):
            covering = covering + (load(state.starts[0], at - k) + load(state.starts[1], at - k * stride))
        store(state.spread, at, covering)
    return total(weight)


@inner
def sum_crowd(state: Beliefs, params: Params) -> None:
    for at in range(MARGIN, params.stop, WIDTH):
        crowd = filled(0)
        for kind in range(params.kinds):
            crowd = crowd + load(state.cover[kind], at) * state.hidden[kind]
        store(state.crowd, at, crowd)


@inner
def _free_of_others(state: Beliefs, params: Params, kind: int, at: int) -> Floats:
    """Estimates, for each cell, the chance that no other hidden ship is in the way of one of this kind."""
    others = load(state.crowd, at) - load(state.cover[kind], at) * min(state.hidden[kind], np.float32(1))
    return larger(1 - others * params.crowding, LEAST_FREE)


@inner
def locate_hidden(view: View, state: Beliefs, params: Params) -> None:
    """Sets `afloat`, `cover`, `room` and `crowd`. Unless hits are named, every ship afloat counts as hidden."""
    for kind in range(params.kinds):
        state.afloat[kind] = state.hidden[kind] = 0
    for ship in range(view.ships):
        afloat = view.afloat >> ship & 1
        state.afloat[params.kind_of[ship]] += afloat
        state.hidden[params.kind_of[ship]] += afloat & (view.feedback != NAMED or view.wound_rows[ship] == 0)
    if params.crowding:
        sum_crowd(state, params)
    for kind in range(params.kinds):
        if state.hidden[kind] == 0:
            state.room[kind] = 1
            continue
        for at in range(MARGIN, params.stop, WIDTH):
            water = load(state.water, at)
            store(state.factor, at, water * _free_of_others(state, params, kind, at) if params.crowding else water)
        room = spread(state, params, kind)
        state.room[kind], scale = room, np.float32(1) / max(room, TINY)
        for at in range(MARGIN, params.stop, WIDTH):
            store(state.cover[kind], at, load(state.spread, at) * scale)
    sum_crowd(state, params)
