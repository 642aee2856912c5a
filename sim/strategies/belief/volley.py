"""A whole blind volley, chosen square by square.

The likeliest squares mostly test the same ship. So after each choice the hidden ships are weighed again as if it had
missed, and the next shot looks elsewhere. The positions of a wounded ship that it covers are only marked down, since a
ship that is sunk a turn sooner takes a shot from each of the enemy's volleys.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, filled, if_positive, larger, largest, load, store
from sim.compiling.jit import inner, kernel
from sim.engine.view import View
from sim.engine.volleys import suppose_miss
from sim.strategies.belief.features import HOPELESS, score_cells
from sim.strategies.belief.hidden import locate_hidden, sum_crowd
from sim.strategies.belief.records import MARGIN, Beliefs, Params, spot_of
from sim.strategies.belief.shooter import first_scoring, survey
from sim.strategies.belief.wounded import paint, spots_of


@kernel
def volley(view: View, state: Beliefs, params: Params, size: int, cells: np.ndarray) -> None:
    best = survey(view, state, params)
    for shot in range(size):
        if params.fires_likeliest:
            best = _score_by_chance(state, params)
        cells[shot] = suppose_miss(view, first_scoring(state, params, best))
        spot = spot_of(params, cells[shot])
        state.open[spot] = state.water[spot] = 0
        if shot + 1 < size and not params.fires_likeliest:
            _look_elsewhere(view, state, params)
            _mark_down(state, params, spot)
            best = score_cells(state, params)


@inner
def _score_by_chance(state: Beliefs, params: Params) -> np.float32:
    best = filled(HOPELESS)
    for at in range(MARGIN, params.stop, WIDTH):
        score = if_positive(load(state.open, at), load(state.crowd, at) + load(state.wounded, at), HOPELESS)
        store(state.score, at, score)
        best = larger(best, score)
    return largest(best)


@inner
def _look_elsewhere(view: View, state: Beliefs, params: Params) -> None:
    """Locates the hidden ships again, and keeps what the hits have shown of how many there are."""
    for kind in range(params.kinds):
        state.still_hidden[kind] = state.hidden[kind]
    locate_hidden(view, state, params)
    for kind in range(params.kinds):
        state.hidden[kind] = state.still_hidden[kind]
    sum_crowd(state, params)


@inner
def _mark_down(state: Beliefs, params: Params, spot: int) -> None:
    options = state.options
    if not options.everything:
        state.wounded[spot] = 0
        return
    for option in range(options.count):
        first, last, step = spots_of(options, params, option)
        if first <= spot <= last and (spot - first) % step == 0:
            options.mass[option] *= params.kept_share
    for at in range(MARGIN, params.stop, WIDTH):
        store(state.wounded, at, filled(0))
    paint(state, params, options.everything)
