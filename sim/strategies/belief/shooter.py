"""The functions of a strategy that fires at the highest score."""

import numpy as np

from sim.compiling.float_vectors import WIDTH, at_least, filled, load, store
from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import inner, kernel
from sim.engine.bits import cell_at
from sim.engine.rng import random_fraction
from sim.engine.view import View
from sim.rules import Rules, SquareCode
from sim.strategies.belief.features import HOPELESS, score_cells
from sim.strategies.belief.hidden import locate_hidden, note_shots
from sim.strategies.belief.records import MARGIN, STATE_FIELDS, Beliefs, Params, cell_of, spot_of
from sim.strategies.belief.wounded import locate_wounded


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    return STATE_FIELDS


@kernel
def start(view: View, state: Beliefs, params: Params) -> None:
    state.seen = state.failures = 0
    for row in range(view.rows):
        for column in range(view.columns):
            spot = spot_of(params, cell_at(row, column))
            state.open[spot] = state.water[spot] = 1
            state.noise[spot] = random_fraction(view) - 0.5
    for at in range(MARGIN, params.stop, WIDTH):
        store(state.crowd, at, filled(0))
        for kind in range(params.kinds):
            store(state.cover[kind], at, filled(0))
            store(state.prior[kind, 0], at, load(params.prior[kind, 0], at))
            store(state.prior[kind, 1], at, load(params.prior[kind, 1], at))


@inner
def survey(view: View, state: Beliefs, params: Params) -> np.float32:
    """Scores every cell, and returns the highest score."""
    note_shots(view, state, params)
    locate_hidden(view, state, params)
    locate_wounded(view, state, params)
    return score_cells(state, params)


@kernel
def choose(view: View, state: Beliefs, params: Params) -> SquareCode:
    return first_scoring(state, params, survey(view, state, params))


@kernel
def first_scoring(state: Beliefs, params: Params, best: np.float32) -> SquareCode:
    at = MARGIN
    while at < params.stop and not at_least(load(state.score, at), best):
        at += WIDTH
    return cell_of(params, at + lowest_bit(at_least(load(state.score, at), best)))


def heat(view: View, state: Beliefs, params: Params) -> np.ndarray:
    """The scores behind the last shot, from zero up. Cells that were ruled out have zero."""
    rows, columns, stride = int(view["rows"]), int(view["columns"]), int(params["stride"])
    scores = np.array(state["score"][MARGIN : MARGIN + rows * stride], float).reshape(rows, stride)[:, :columns]
    possible = scores > HOPELESS
    return np.where(possible, scores - scores[possible].min(initial=0), 0)
