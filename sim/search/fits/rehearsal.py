"""Plays `lookahead` so that it now and then tries a lesser shot, and notes what it saw and how lucky it was."""

import math
from typing import NamedTuple

import numpy as np

from sim.compiling.jit import inner, kernel
from sim.compiling.records import new_record, widen
from sim.engine.referee import BOARD, Board, fire, set_up
from sim.engine.rng import game_key, random_fraction
from sim.engine.view import View, begin, new_view
from sim.rules import Rules
from sim.strategies.belief.records import FIRST_FINISHING, cell_of
from sim.strategies.foresight.records import INPUTS, KINDS, MOST_LISTED, SIGHT_FIELDS, Plan, Sight
from sim.strategies.foresight.shortlist import describe_listed, play_listed_out, price_misses
from sim.strategies.lookahead import start, weigh_shots

SURPRISES = KINDS + 1
_HUNTING_TEMPERATURE, _FINISHING_TEMPERATURE = 0.02, 0.05  # In shots.
_REACH = 3.5  # In temperatures. Shots that fall further short of the best are never tried.


class Shots(NamedTuple):
    """A row for each shot, game after game."""

    position: np.ndarray
    """The inputs for the first listed cell, which don't depend on the choice."""
    surprises: np.ndarray
    """What the answer told, less what was expected: the ships of each kind found, and last, a hit."""
    is_last: np.ndarray


class Choices(NamedTuple):
    """A row for each cell that might have been chosen, where there were several."""

    shot: np.ndarray
    is_finishing: np.ndarray
    inputs: np.ndarray
    score: np.ndarray
    odds: np.ndarray
    is_chosen: np.ndarray


def rehearse(rules: Rules, plan: Plan, layouts: np.ndarray, key: np.uint64) -> tuple[Shots, Choices]:
    rows, number = len(layouts) * rules.cells, np.float32
    shots = Shots(np.empty((rows, INPUTS), number), np.empty((rows, SURPRISES), number), np.empty(rows, np.bool_))
    rows *= MOST_LISTED
    shapes = (np.int64, ()), (np.bool_, ()), (number, (INPUTS,)), (number, ()), (number, ()), (np.bool_, ())
    choices = Choices(*(np.empty((rows, *shape), kind) for kind, shape in shapes))
    records = new_record(BOARD), new_view(rules), new_record(SIGHT_FIELDS), plan
    shot_rows, choice_rows = _play(*records, layouts, key, shots, choices)
    return Shots(*(each[:shot_rows] for each in shots)), Choices(*(each[:choice_rows] for each in choices))


@inner
def _try_shot(view: View, sight: Sight, choices: Choices, first: int, shot: int) -> tuple[int, int]:
    """Draws a listed cell with odds of `exp(merit / temperature)`. Returns its spot, and the next free row."""
    is_finishing = sight.beliefs.stage >= FIRST_FINISHING
    temperature = _FINISHING_TEMPERATURE if is_finishing else _HUNTING_TEMPERATURE
    best, everything, row, chosen, spot = sight.merit[0], 0.0, first, first, 0
    for index in range(sight.listed):
        best = max(best, sight.merit[index])
    for index in range(sight.listed):
        shortfall = (best - sight.merit[index]) / temperature
        if shortfall < _REACH:
            odds = math.exp(-shortfall)
            everything += odds
            if random_fraction(view) * everything <= odds:
                chosen, spot = row, sight.spot[index]
            choices.shot[row], choices.is_finishing[row], choices.odds[row] = shot, is_finishing, odds
            choices.score[row] = sight.beliefs.score[sight.spot[index]]
            for item in range(INPUTS):
                choices.inputs[row, item] = sight.inputs[index, item]
            row += 1
    for each in range(first, row):
        choices.odds[each], choices.is_chosen[each] = choices.odds[each] / everything, each == chosen
    return spot, row if row > first + 1 else first


@kernel
def _play(
    board: Board,
    view: View,
    sight: Sight,
    plan: Plan,
    layouts: np.ndarray,
    key: np.uint64,
    shots: Shots,
    choices: Choices,
) -> tuple[int, int]:
    state, shot, row = sight.beliefs, widen(0), widen(0)
    for game in range(len(layouts)):
        set_up(board, view, layouts[game])
        begin(view, np.uint64(game_key(key, game)))
        start(view, sight, plan)
        while board.afloat:
            weigh_shots(view, sight, plan)
            if sight.listed == 1:
                price_misses(sight, plan.belief)
                play_listed_out(view, sight)
                describe_listed(view, sight, plan.belief)
            for item in range(INPUTS):
                shots.position[shot, item] = sight.inputs[0, item]
            spot, row = _try_shot(view, sight, choices, row, shot)
            hits = view.hits
            fire(board, view, cell_of(plan.belief, spot))
            for kind in range(KINDS):
                shots.surprises[shot, kind] = state.hidden[kind] * (1 - state.cover[kind, spot])
                if view.shots > 1:
                    shots.surprises[shot - 1, kind] -= state.hidden[kind]
            shots.surprises[shot, KINDS] = view.hits - hits - state.crowd[spot] - state.wounded[spot]
            shots.is_last[shot] = board.afloat == 0
            shot += 1
    return shot, row
