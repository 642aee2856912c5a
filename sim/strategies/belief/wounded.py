"""Where the ships that have been hit may lie.

A *clue* is a hit that no sunk ship surely covers, or a sunk ship whose position is in doubt. An *option* is a position
that would account for some clues, and an *explanation* is a legal set of options that accounts for all. Each is
weighed by the room that it leaves to the ships that it does not use. When there are too many to visit, each hit is
explained on its own.
"""

import numpy as np

from sim.compiling.float_vectors import WIDTH, filled, store
from sim.compiling.instructions import count_bits, lowest_bit
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.bits import (
    FIRST_COLUMN,
    cell_at,
    cell_on,
    clear,
    column_of,
    line_of,
    mark_cell,
    offset_of,
    position_on,
    row_of,
    span,
    starts,
)
from sim.engine.view import NAMED, SILENT, SINKINGS, View
from sim.rules import MAX_SHIPS, PositionCode
from sim.strategies.belief.hidden import LEAST_FREE, sum_crowd
from sim.strategies.belief.records import (
    DEEPEST_KEPT,
    MARGIN,
    MOST_CLUES,
    MOST_KEPT,
    MOST_OPTIONS,
    Beliefs,
    Options,
    Params,
    spot_of,
)

_SUNK_KIND = MAX_SHIPS
_MOST_STEPS = 20_000
_MOST_FAILURES = 24
_NEGLIGIBLE = 1e-3  # Of the weight of the best explanation so far.
_GAIN_PER_HIT = 16.0


@inner
def _is_clue(view: View, hit: int) -> bool:
    if view.feedback == NAMED:
        return view.afloat >> view.hit_ships[hit] & 1 == 1
    return view.readings.certain[row_of(view.hit_cells[hit])] >> column_of(view.hit_cells[hit]) & 1 == 0


@inner
def _add_option(state: Beliefs, params: Params, position: PositionCode, length: int, kind: int, clues: int) -> None:
    options, line, first = state.options, line_of(position), offset_of(position)
    head, tail = cell_on(line, first), cell_on(line, first + length - 1)
    weight, hits = 1.0, 0
    if kind != _SUNK_KIND:
        weight = state.prior[kind, line // FIRST_COLUMN, spot_of(params, head)] / max(state.room[kind], 1.0)
    for offset in range(first, first + length):
        cell = cell_on(line, offset)
        if options.live[line] >> offset & 1:
            clues |= 1 << options.clue_at[cell]
            hits += 1
        elif params.crowding and kind != _SUNK_KIND:
            spot = spot_of(params, cell)
            others = state.crowd[spot] - state.cover[kind, spot] * min(state.hidden[kind], 1)
            weight *= max(1 - others * params.crowding, LEAST_FREE)
    new = np.uint64(options.count)
    options.clues[new], options.weight[new], options.mass[new] = clues, weight, 0.0
    options.kind[new], options.hits[new] = kind, hits
    options.top[new], options.left[new] = row_of(head), column_of(head)
    options.bottom[new], options.right[new] = row_of(tail), column_of(tail)
    options.count = min(options.count + 1, MOST_OPTIONS - 1)


@inner
def _suits_the_sinkings(view: View, options: Options, line: int, cells: int) -> bool:
    """Whether a ship that has not been named as sunk could lie on these squares of a line."""
    sinkings = cells & view.sank[line]
    if not sinkings:
        return cells & view.open[line] != 0 or view.told == SILENT
    # It was this ship that sank there, so that must have been the last of its squares to be hit.
    suits = cells & view.open[line] == 0 and count_bits(sinkings) == 1
    last = options.clue_at[cell_on(line, lowest_bit(sinkings))]
    while suits and cells:
        suits, cells = options.clue_at[cell_on(line, lowest_bit(cells))] <= last, cells & cells - 1
    return suits


@inner
def _list_through(view: View, state: Beliefs, params: Params, hit: int, only_first: np.bool_) -> None:
    """Lists the options of ships afloat that cover a hit. With `only_first`, those that cover no earlier clue."""
    options, cell, ship = state.options, widen(view.hit_cells[hit]), view.hit_ships[hit]
    named = view.feedback == NAMED
    kinds = (params.kind_of[ship], params.kind_of[ship] + 1) if named else (0, params.kinds)
    for down in range(2):
        line, at = (FIRST_COLUMN + column_of(cell), row_of(cell)) if down else (row_of(cell), column_of(cell))
        usable, needed = view.open[line] | options.live[line] & (~view.settled[line] | view.sank[line]), 1 << at
        if named:
            needed = view.wound_rows[ship] if down else view.wound_columns[ship]
            usable = view.open[line] | needed
            if count_bits(view.wound_columns[ship] if down else view.wound_rows[ship]) > 1:
                continue
        for kind in range(kinds[1] - 1, kinds[0] - 1, -1):
            length = params.length[kind]
            fits = starts(usable, length) & (2 << at) - 1 if state.afloat[kind] and length > down else 0
            while fits:
                position = position_on(line, lowest_bit(fits))
                fits &= fits - 1
                cells = span(position, length)
                if cells & needed == needed and _suits_the_sinkings(view, options, line, cells):
                    before = options.count
                    _add_option(state, params, position, length, kind, 0)
                    if only_first and lowest_bit(options.clues[before]) != options.clue_at[cell]:
                        options.count = before


@inner
def _clash(options: Options, one: int, other: int, touching: int) -> bool:
    rows = max(options.top[one] - options.bottom[other], options.top[other] - options.bottom[one], 0)
    columns = max(options.left[one] - options.right[other], options.left[other] - options.right[one], 0)
    return rows + columns <= touching and max(rows, columns) <= 1


@inner
def _credit(state: Beliefs, params: Params, depth: int, weight: float) -> float:
    """Completes an explanation's weight, and adds it to the mass of its options."""
    for kind in range(params.kinds):
        if state.afloat[kind] and state.room[kind] < 1:
            weight *= state.room[kind]
    options = state.options
    for level in range(depth + 1):
        options.mass[options.choice[level]] += weight
    if options.kept < MOST_KEPT and depth < DEEPEST_KEPT:
        for level in range(depth + 1):
            options.kept_options[options.kept, level] = options.choice[level]
        options.kept_options[options.kept, depth + 1], options.kept_weight[options.kept] = -1, weight
        options.kept += 1
    return weight


@inner
def _search(view: View, state: Beliefs, params: Params, clues: int) -> float:
    """The weight of all explanations, or zero if there are too many. `state.afloat` counts the ships not yet used."""
    options, unused = state.options, state.afloat
    ceiling = everything = best = 0.0
    for option in range(options.count):
        if options.kind[option] != _SUNK_KIND:
            ceiling = max(ceiling, options.weight[option] * unused[options.kind[option]])
    depth = steps = 0
    unused[_SUNK_KIND] = MAX_SHIPS
    options.choice[0], options.explained[0], options.product[0] = -1, 0, 1.0
    while depth >= 0:
        steps += 1
        options.choice[depth] += 1
        option, explained = options.choice[depth], options.explained[depth]
        if option >= options.first[lowest_bit(~explained) + 1] or steps > _MOST_STEPS:
            depth -= 1
            if depth >= 0:
                unused[options.kind[options.choice[depth]]] += 1
            continue
        kind = options.kind[option]
        legal = unused[kind] > 0 and options.clues[option] & explained == 0
        for level in range(depth):
            legal = legal and not _clash(options, option, options.choice[level], view.touching)
        if not legal:
            continue
        weight = options.product[depth] * options.weight[option] * unused[kind]
        explained |= options.clues[option]
        unused[kind] -= 1
        if explained == (1 << clues) - 1:
            weight = _credit(state, params, depth, weight)
            everything, best = everything + weight, max(best, weight)
        elif kind == _SUNK_KIND or weight * ceiling > best * _NEGLIGIBLE:
            depth += 1
            options.explained[depth], options.product[depth] = explained, weight
            options.choice[depth] = options.first[lowest_bit(~explained)] - 1
            continue
        unused[kind] += 1
    return everything if steps <= _MOST_STEPS else 0.0


@inner
def spots_of(options: Options, params: Params, option: int) -> tuple[int, int, int]:
    """An option's first spot, its last, and the step between them."""
    first = spot_of(params, cell_at(options.top[option], options.left[option]))
    last = spot_of(params, cell_at(options.bottom[option], options.right[option]))
    return first, last, 1 if options.top[option] == options.bottom[option] else params.stride


@inner
def _paint(state: Beliefs, params: Params, everything: float) -> None:
    """Adds each option's share of the mass to `wounded`, on its open cells."""
    options = state.options
    for option in range(options.count):
        if options.mass[option]:
            first, last, step = spots_of(options, params, option)
            share = np.float32(options.mass[option] / everything)
            while first <= last:
                state.wounded[first] += share * state.open[first]
                first += step


@inner
def _weigh_alone(state: Beliefs) -> float:
    """Weighs one hit's options as if the other hits could be explained at a fixed price each."""
    options, everything = state.options, 0.0
    for option in range(options.count):
        mass = options.weight[option] * state.afloat[options.kind[option]]
        for _ in range(options.hits[option]):
            mass *= _GAIN_PER_HIT
        everything += mass
        options.mass[option] = mass / options.hits[option]  # Each of its hits will list it.
    return everything


@inner
def _number_clues(view: View, options: Options, doubts: int) -> int:
    clues = doubts
    clear(options.live)
    for hit in range(view.hits):
        if _is_clue(view, hit):
            mark_cell(options.live, view.hit_cells[hit])
            options.clue_at[view.hit_cells[hit]] = min(clues, MOST_CLUES)
            clues += 1
    return clues


@inner
def _explain_together(view: View, state: Beliefs, params: Params, doubts: int, clues: int) -> float:
    options, readings = state.options, view.readings
    options.count = 0
    for doubt in range(doubts):
        options.first[doubt] = options.count
        for reading in range(readings.options[doubt]):
            position = widen(readings.position[doubt, reading])
            _add_option(state, params, position, readings.length[doubt], widen(_SUNK_KIND), 1 << doubt)
    ships_listed = 0
    for hit in range(view.hits):
        if _is_clue(view, hit):
            options.first[options.clue_at[view.hit_cells[hit]]] = options.count
            ship = 1 << view.hit_ships[hit] if view.feedback == NAMED else 0
            if not ship & ships_listed:
                _list_through(view, state, params, hit, np.bool_(True))
            ships_listed |= ship
    options.first[clues] = options.count
    return _search(view, state, params, clues) if options.count < MOST_OPTIONS - 1 else 0.0


@inner
def locate_wounded(view: View, state: Beliefs, params: Params) -> None:
    """Sets `wounded`, and takes the ships that seem to have been hit out of `hidden` and `crowd`."""
    options, doubts = state.options, view.readings.doubts if view.feedback == SINKINGS else 0
    for at in range(MARGIN, params.stop, WIDTH):
        store(state.wounded, at, filled(0))
    options.everything = options.kept = 0
    clues = _number_clues(view, options, doubts)
    if clues == 0:
        return
    # With no sinkings, clues only pile up, so a search that keeps failing will go on failing.
    feasible = clues <= MOST_CLUES and (view.feedback != SILENT or state.failures < _MOST_FAILURES)
    everything = _explain_together(view, state, params, doubts, clues) if feasible else 0.0
    if everything == 0:
        state.failures += 1
        for hit in range(view.hits):
            if _is_clue(view, hit):
                options.count = 0
                _list_through(view, state, params, hit, np.bool_(False))
                _paint(state, params, _weigh_alone(state))
        return
    options.everything = everything
    _paint(state, params, everything)
    if view.feedback != NAMED:
        for option in range(options.first[doubts], options.count):
            kind = options.kind[option]
            state.hidden[kind] = max(state.hidden[kind] - options.mass[option] / everything, 0.0)
        sum_crowd(state, params)
