"""A whole blind volley, chosen square by square.

The likeliest squares mostly test the same ship. So after each choice, the positions that it covers are marked down, and
the next shot tends to look elsewhere. But a ship that sinks takes a shot from each of the enemy's volleys, so a square
is worth more if the ship that may lie there is short, or has few squares left.

The weights are round numbers near those that won most duels against the likeliest squares, under Hasbro's rules.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, filled, if_positive, larger, largest, load, store
from sim.compiling.jit import inner, kernel
from sim.compiling.records import widen
from sim.engine.view import View
from sim.engine.volleys import suppose_miss
from sim.strategies.belief.features import HOPELESS, LATTICE, SHARP, mark_lattice, next_kind, peak
from sim.strategies.belief.hidden import locate_hidden, note_shots, sum_crowd
from sim.strategies.belief.records import MARGIN, Beliefs, Params, spot_of
from sim.strategies.belief.shooter import first_scoring
from sim.strategies.belief.wounded import locate_wounded, spots_of

_KEPT_IF_HIDDEN, _KEPT_IF_WOUNDED = 0.4, 0.75
"""The share of its weight that a position keeps once the volley has a shot on it."""
_HIT, _PROGRESS, _CAN_SINK = 0.15, 1.0, 0.25
"""The worth of hitting a wounded ship: in itself; shared among its open squares; and if this volley can sink it."""
_FIND, _FIND_SHORT, _ON_LATTICE = 0.4, 2.5, 0.2
"""The worth of finding a ship: in itself; divided by its length; and on a lattice that would catch the shortest."""
_LEAST_HUNTING, _MORE_HUNTING, _MOST_HUNTING = 0.55, 0.1, 1.45
"""Finding a ship counts for more with each shot that the volley has, and with each that it has called."""
_TIE_BREAK = 1e-5


@kernel
def volley(view: View, state: Beliefs, params: Params, size: int, cells: np.ndarray) -> None:
    note_shots(view, state, params)
    locate_hidden(view, state, params)
    locate_wounded(view, state, params)
    for shot in range(size):
        if params.fires_likeliest:
            for at in range(MARGIN, params.stop, WIDTH):
                store(state.score, at, load(state.crowd, at))
        else:
            _score_hidden(state, params, min(_LEAST_HUNTING + _MORE_HUNTING * (size + shot), _MOST_HUNTING))
            _weigh_wounded(state, params, size - shot)
        cells[shot] = suppose_miss(view, first_scoring(state, params, _add_wounded(state, params)))
        spot = spot_of(params, cells[shot])
        state.open[spot] = 0
        if shot + 1 < size and not params.fires_likeliest:
            _look_elsewhere(view, state, params, spot)


@inner
def _score_hidden(state: Beliefs, params: Params, hunting: float) -> None:
    shortest = max(next_kind(state, params, widen(0)), 0)
    top = peak(state.cover[shortest], params)
    mark_lattice(state, params, shortest, np.float32(1) / top, SHARP, widen(LATTICE))
    on_lattice = np.float32(_ON_LATTICE * top * state.hidden[shortest])
    for at in range(MARGIN, params.stop, WIDTH):
        score = load(state.feature[LATTICE], at) * on_lattice
        for kind in range(params.kinds):
            worth = state.hidden[kind] * (_FIND + _FIND_SHORT / params.length[kind])
            score = score + load(state.cover[kind], at) * np.float32(worth)
        store(state.score, at, score * np.float32(hunting) + load(state.noise, at) * _TIE_BREAK)


@inner
def _weigh_wounded(state: Beliefs, params: Params, shots_left: int) -> None:
    """Puts each square's worth in `wounded`. Where the hits had too many explanations, its chance stays there."""
    options = state.options
    if not options.everything:
        return
    for at in range(MARGIN, params.stop, WIDTH):
        store(state.wounded, at, filled(0))
    for option in range(options.count):
        if options.mass[option]:
            first, last, step = spots_of(options, params, option)
            unfired = 0.0
            for spot in range(first, last + 1, step):
                unfired += state.open[spot]
            worth = _HIT + _PROGRESS / max(unfired, 1.0) + _CAN_SINK * (unfired <= shots_left)
            for spot in range(first, last + 1, step):
                state.wounded[spot] += np.float32(worth * options.mass[option] / options.everything)


@inner
def _add_wounded(state: Beliefs, params: Params) -> np.float32:
    """Completes the scores, and returns the highest."""
    best = filled(HOPELESS)
    for at in range(MARGIN, params.stop, WIDTH):
        score = if_positive(load(state.open, at), load(state.score, at) + load(state.wounded, at), HOPELESS)
        store(state.score, at, score)
        best = larger(best, score)
    return largest(best)


@inner
def _look_elsewhere(view: View, state: Beliefs, params: Params, spot: int) -> None:
    """Marks down the positions through a spot. What the hits have shown of how many ships are hidden is kept."""
    state.water[spot] *= _KEPT_IF_HIDDEN
    for kind in range(params.kinds):
        state.still_hidden[kind] = state.hidden[kind]
    locate_hidden(view, state, params)
    for kind in range(params.kinds):
        state.hidden[kind] = state.still_hidden[kind]
    sum_crowd(state, params)
    options = state.options
    for option in range(options.count if options.everything else 0):
        first, last, step = spots_of(options, params, option)
        if first <= spot <= last and (spot - first) % step == 0:
            options.mass[option] *= _KEPT_IF_WOUNDED
