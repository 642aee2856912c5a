"""Picks the cells that deserve a closer look, plays each out, and describes them to the network."""

import numpy as np

from sim.compiling.float_vectors import WIDTH, at_least, larger, load, store
from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import inner
from sim.compiling.records import widen
from sim.engine.bits import column_of, row_of
from sim.engine.view import NAMED, View
from sim.strategies.belief.features import HOPELESS, next_kind, peak
from sim.strategies.belief.records import FEATURES, FIRST_FINISHING, MARGIN, Params, cell_of
from sim.strategies.foresight.cases import slot_of
from sim.strategies.foresight.playouts import play_out
from sim.strategies.foresight.records import KINDS, MOST_LISTED, OUTLOOK, Sight

_WOUND_FEATURES = tuple(index for index, name in enumerate(FEATURES) if name.startswith("wounded"))
_CHANCE = FEATURES.index("chance")
_HUNTING_REACH, _FINISHING_REACH = 0.12, 0.45  # How far a listed cell's score may fall short of the best.
_SURE = 0.999
_LEAST_PRICE, _LEAST_FREE = 0.15, 0.1
_ONE = np.float32(1)


@inner
def pick(sight: Sight, params: Params, best: np.float32) -> None:
    """Lists the cells with the highest scores, best first. A sure hit is listed alone."""
    state, listed = sight.beliefs, 0
    reach = _FINISHING_REACH if state.stage >= FIRST_FINISHING else _HUNTING_REACH
    for at in range(MARGIN, params.stop, WIDTH):
        near = at_least(load(state.score, at), max(best - np.float32(reach), HOPELESS))
        while near:
            spot, near = at + lowest_bit(near), near & near - 1
            place = listed
            while place and state.score[sight.spot[place - 1]] < state.score[spot]:
                if place < MOST_LISTED:
                    sight.spot[place] = sight.spot[place - 1]
                place -= 1
            if place < MOST_LISTED:
                sight.spot[place], listed = spot, min(listed + 1, MOST_LISTED)
    sight.listed = 1 if state.wounded[sight.spot[0]] > _SURE else listed


@inner
def price_misses(sight: Sight, params: Params) -> None:
    """A miss costs a shot, less what it does for the hunt: the part of its score that is not due to wounded ships."""
    state, cases = sight.beliefs, sight.cases
    for at in range(MARGIN, params.stop, WIDTH):
        use = load(state.score, at)
        for feature in _WOUND_FEATURES:
            use = use - load(state.feature[feature], at) * params.weights[state.stage, feature]
        is_free = larger(1 - load(state.wounded, at), _LEAST_FREE)  # The hunt gains only if no wounded ship is there.
        store(sight.use, at, larger(use, 0) / is_free)
    for slot in range(cases.slots):
        cases.price[slot] = _ONE if cases.is_endgame else max(_ONE - sight.use[cases.spot[slot]], _LEAST_PRICE)


@inner
def play_listed_out(view: View, sight: Sight) -> None:
    """Sets `cost` and `misses`, each less that of the first listed cell."""
    cases = sight.cases
    for index in range(sight.listed):
        slot = slot_of(cases, sight.spot[index])
        sight.cost[index] = sight.misses[index] = 0
        if slot >= 0:
            sight.cost[index], sight.misses[index] = play_out(cases, slot, view.feedback)
        elif cases.count and index:  # A shot elsewhere only puts the work off.
            sight.cost[index] = sight.cost[0] + _ONE - sight.use[sight.spot[index]]
            sight.misses[index] = sight.misses[0] + _ONE
    for index in range(sight.listed - 1, -1, -1):
        sight.cost[index] -= sight.cost[0]
        sight.misses[index] -= sight.misses[0]


@inner
def _describe_position(view: View, sight: Sight, params: Params, inputs: np.ndarray) -> None:
    state, cases = sight.beliefs, sight.cases
    for kind in range(KINDS):
        inputs[kind] = state.hidden[kind]
        inputs[KINDS + kind] = min(state.hidden[kind], _ONE) * np.sqrt(state.room[kind] / 100)
    rest = inputs[2 * KINDS :]
    rest[0], rest[1], rest[2] = view.feedback == NAMED, peak(state.crowd, params), peak(state.wounded, params)
    rest[3], rest[4], rest[5] = view.shots / 50, cases.count > 0, np.sqrt(cases.count) / 5
    rest[6] = cases.count > 0 and cases.is_endgame
    rest[7] = state.stage % 4 / 3


@inner
def _describe_neighbours(field: np.ndarray, spot: int, down: int, scale: np.float32, inputs: np.ndarray) -> None:
    """The same however the board is turned."""
    inputs[0] = scale * max(field[spot - 1], field[spot + 1], field[spot - down], field[spot + down])
    inputs[1] = scale * abs(field[spot - 1] + field[spot + 1] - field[spot - down] - field[spot + down])
    falling, rising = field[spot - down - 1] + field[spot + down + 1], field[spot - down + 1] + field[spot + down - 1]
    inputs[2] = scale * abs(falling - rising)


@inner
def describe_listed(view: View, sight: Sight, params: Params) -> None:
    """Sets `inputs`."""
    state, down = sight.beliefs, params.stride
    _describe_position(view, sight, params, sight.inputs[0])
    shortest = max(next_kind(state, params, widen(0)), 0)
    own_scale = min(state.hidden[shortest], _ONE) / peak(state.cover[shortest], params)
    for index in range(sight.listed):
        spot, inputs = sight.spot[index], sight.inputs[index]
        for item in range(OUTLOOK):
            inputs[item] = sight.inputs[0, item]
        for feature in range(len(FEATURES)):
            inputs[OUTLOOK + feature] = state.feature[feature, spot]
        inputs = inputs[OUTLOOK + len(FEATURES) :]
        for kind in range(KINDS):
            inputs[kind] = state.cover[kind, spot] * state.hidden[kind]
        rest, cell = inputs[KINDS:], cell_of(params, spot)
        rest[0], rest[1], rest[2] = (
            state.score[spot] - state.score[sight.spot[0]],
            sight.cost[index],
            sight.misses[index],
        )
        rest[3] = sight.use[spot]
        rest[4] = state.open[spot - 1] + state.open[spot + 1] + state.open[spot - down] + state.open[spot + down]
        row, column = row_of(cell), column_of(cell)
        gap = min(row, column, view.rows - 1 - row, view.columns - 1 - column)
        rest[5], rest[6] = gap == 0, gap == 1
        _describe_neighbours(state.cover[shortest], spot, down, own_scale, rest[7:])
        _describe_neighbours(state.feature[_CHANCE], spot, down, _ONE, rest[10:])
        _describe_neighbours(state.wounded, spot, down, _ONE, rest[13:])
