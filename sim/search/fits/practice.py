"""Plays games that now and then try a lesser shot, to measure what each feature of a shot is worth.

Each shot gives one row of a regression. The response is the number of shots still to come. The regressors are the
shot's features less their mean over the shots that might have been chosen, and then *controls*, which only soak up
noise: how much is left to do, and how lucky the later shots were, given their chances.
"""

import math

import numpy as np

from sim.compiling.float_vectors import WIDTH, at_least, load
from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import inner, kernel
from sim.compiling.records import Record, new_record
from sim.engine.referee import BOARD, Board, fire, set_up
from sim.engine.rng import game_key, random_fraction
from sim.engine.view import View, begin, new_view
from sim.rules import Rules
from sim.strategies.belief.policy import Policy
from sim.strategies.belief.records import FEATURES, MARGIN, SPOTS, STAGES, STATE_FIELDS, Beliefs, Params, cell_of
from sim.strategies.belief.shooter import start, survey

_OUTLOOK = len(FEATURES)
_LUCK = _OUTLOOK + 8
COLUMNS = _LUCK + 7  # The last is the response.
_REACH = 8  # In temperatures. Shots that fall further short of the best are never tried.
_BATCH = 500
_CANDIDATES = [("count", np.int64), ("spot", np.int64, SPOTS), ("odds", np.float64, SPOTS)]


def practise(rules: Rules, policy: Policy, layouts: np.ndarray, key: np.uint64, temperature: float) -> np.ndarray:
    """Returns, for each stage, the sums of products of the regression's columns."""
    params = policy.params(rules)
    params.features = len(FEATURES)  # Those that have no weight yet may earn one.
    records = new_record(BOARD), new_view(rules), new_record(STATE_FIELDS), params
    rows, stages = np.zeros((_BATCH * rules.cells, COLUMNS)), np.zeros(_BATCH * rules.cells, np.int64)
    candidates, products = new_record(_CANDIDATES), np.zeros((STAGES, COLUMNS, COLUMNS))
    for first in range(0, len(layouts), _BATCH):
        batch = layouts[first : first + _BATCH]
        shots = _play(*records, candidates, batch, key, first, temperature, rows, stages)
        for stage in range(STAGES):
            chosen = rows[np.flatnonzero(stages[:shots] == stage)]
            products[stage] += chosen.T @ chosen
    return products


@inner
def _try_shot(
    view: View, state: Beliefs, params: Params, candidates: Record, best: np.float32, temperature: float
) -> int:
    """Draws a spot with odds of `exp(score / temperature)`."""
    count, everything = 0, 0.0
    for at in range(MARGIN, params.stop, WIDTH):
        near = at_least(load(state.score, at), best - _REACH * temperature)
        while near:
            spot = at + lowest_bit(near)
            candidates.spot[count], candidates.odds[count] = spot, math.exp((state.score[spot] - best) / temperature)
            everything += candidates.odds[count]
            count, near = count + 1, near & near - 1
    candidates.count = count
    left, chosen = random_fraction(view), 0
    for index in range(count):
        candidates.odds[index] /= everything
        chosen = index if left >= 0 else chosen
        left -= candidates.odds[index]
    return candidates.spot[chosen]


@inner
def _note_features(state: Beliefs, candidates: Record, spot: int, row: np.ndarray) -> None:
    for feature in range(_OUTLOOK):
        expected = 0.0
        for index in range(candidates.count):
            expected += candidates.odds[index] * state.feature[feature, candidates.spot[index]]
        row[feature] = state.feature[feature, spot] - expected


@inner
def _hunt_length(state: Beliefs, params: Params, kind: int) -> float:
    """Roughly in proportion to the shots needed to find one ship of this kind."""
    return state.room[kind] / (params.length[kind] * math.sqrt(params.length[kind]))


@inner
def _note_controls(board: Board, view: View, state: Beliefs, params: Params, spot: int, row: np.ndarray) -> None:
    ship = np.int64(board.occupant[cell_of(params, spot)]) - 1
    found = params.kind_of[ship] if ship >= 0 and board.holes[ship] == view.lengths[ship] else -1
    row[_OUTLOOK:] = 0.0
    squares, outlook, luck = 1e-9, row[_OUTLOOK:], row[_LUCK:]
    for kind in range(params.kinds):
        squares += state.hidden[kind] * _hunt_length(state, params, kind) ** 2
    for kind in range(params.kinds):
        hunt, hidden = _hunt_length(state, params, kind), state.hidden[kind]
        surprise, share = (kind == found) - hidden * state.cover[kind, spot], min(hunt * hunt / squares, 1.0)
        outlook[0] += hidden
        outlook[1] += hidden * hunt
        outlook[2] += hidden * hunt * share
        outlook[3] += hidden * params.length[kind]
        luck[0] += surprise
        luck[1] += surprise * hunt
        luck[2] += surprise * hunt * share
        luck[3] += surprise * hunt * share * share
        luck[4] += surprise * share
    luck[5] = (ship >= 0 and found < 0) - state.wounded[spot]
    outlook[4], outlook[5], outlook[6] = 1.0, math.sqrt(squares), view.shots
    for other in range(view.ships):
        outlook[7] += board.holes[other]


@kernel
def _play(
    board: Board,
    view: View,
    state: Beliefs,
    params: Params,
    candidates: Record,
    layouts: np.ndarray,
    key: np.uint64,
    first: int,
    temperature: float,
    rows: np.ndarray,
    stages: np.ndarray,
) -> int:
    shots = 0
    for game in range(len(layouts)):
        set_up(board, view, layouts[game])
        begin(view, np.uint64(game_key(key, first + game)))
        start(view, state, params)
        while board.afloat:
            spot = _try_shot(view, state, params, candidates, survey(view, state, params), temperature)
            _note_features(state, candidates, spot, rows[shots])
            _note_controls(board, view, state, params, spot, rows[shots])
            rows[shots, -1], stages[shots] = 1.0, state.stage
            fire(board, view, cell_of(params, spot))
            shots += 1
        # A shot's own luck is left out, so that an error in its chance can't pass for merit.
        for column in range(_LUCK, COLUMNS):
            later = 0.0
            for shot in range(shots - 1, shots - 1 - view.shots, -1):
                rows[shot, column], later = later, later + rows[shot, column]
    return shots
