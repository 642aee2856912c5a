"""The functions of a strategy that fires at the highest score."""

import numpy as np

from sim.belief.compiling import inner
from sim.belief.features import HOPELESS, score_cells
from sim.belief.hidden import locate_hidden, note_shots
from sim.belief.lanes import WIDTH, at_least, filled, load, store
from sim.belief.records import MARGIN, STATE_FIELDS, cell_of, spot_of
from sim.belief.wounded import locate_wounded
from sim.bits import cell_at, lowest_bit
from sim.jit import Record, kernel
from sim.rng import random_fraction
from sim.rules import Rules


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    return STATE_FIELDS


@kernel
def start(view: Record, state: Record, params: Record) -> None:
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


@inner
def survey(view: Record, state: Record, params: Record) -> np.float32:
    """Scores every cell, and returns the highest score."""
    note_shots(view, state, params)
    locate_hidden(view, state, params)
    locate_wounded(view, state, params)
    return score_cells(state, params)


@kernel
def choose(view: Record, state: Record, params: Record) -> int:
    best, at = survey(view, state, params), MARGIN
    while at < params.stop and not at_least(load(state.score, at), best):
        at += WIDTH
    return cell_of(params, at + lowest_bit(at_least(load(state.score, at), best)))


def heat(view: Record, state: Record, params: Record) -> np.ndarray:
    """The scores behind the last shot, from zero up. Cells that were ruled out have zero."""
    rows, columns, stride = int(view["rows"]), int(view["columns"]), int(params["stride"])
    scores = np.array(state["score"][MARGIN : MARGIN + rows * stride], float).reshape(rows, stride)[:, :columns]
    possible = scores > HOPELESS
    return np.where(possible, scores - scores[possible].min(initial=0), 0)
