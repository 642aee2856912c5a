"""Uses every name of `sim.api`, every field of the view and every function that a strategy may have."""

import numpy as np

from sim.api import (
    HIT,
    MISS,
    SUNK,
    UNKNOWN,
    Rules,
    cell_at,
    column_of,
    compiled,
    is_afloat,
    is_fired,
    is_hit,
    is_live,
    is_open,
    random_below,
    random_fraction,
    random_open_cell,
    row_of,
)


def prepare(rules: Rules, bias, steps):
    return np.full((rules.rows, rules.columns), bias), np.array(steps), rules.cells + len(rules.ship_names)


def state_fields(rules):
    return [("offset", np.int64)]


def start(view, state, params):
    state.offset = random_below(view, params[2])


@compiled
def beside(view, cell, step):
    row, column = row_of(cell) + step // 3 - 1, column_of(cell) + step % 3 - 1
    return cell_at(row, column) if is_open(view, row, column) else UNKNOWN


def choose(view, state, params):
    for hit in range(view.hits):
        if is_live(view, hit) and is_afloat(view, view.hit_ships[hit]):
            for step in params[1]:
                if beside(view, view.hit_cells[hit], step) != UNKNOWN:
                    return beside(view, view.hit_cells[hit], step)
    state.offset += (view.last_answer == MISS) + 2 * (view.last_answer == HIT) + 3 * (view.last_answer == SUNK)
    state.offset += view.lengths[view.ships - 1] + (view.shots > 0 and view.calls[view.shots - 1] == view.last_cell)
    row, column = state.offset % view.rows, random_below(view, view.columns)
    if (
        not is_fired(view, row, column)
        and not is_hit(view, row - 1, column)
        and random_fraction(view) < params[0][0, 0]
    ):
        return cell_at(row, column)
    return random_open_cell(view)


def heat(view, state, params):
    return params[0]
