"""Bennage's "probabilities" strategy: hunt in proportion to `count ** exponent`, and finish along a line.

`parity` narrows the candidates. `prefer`: even cells, and odd cells that beat every even one. `only`: odd cells once
no even cell has a count. `ignore`: every cell with a count.
"""

from typing import NamedTuple

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.view import View
from sim.rules import Rules, SquareCode
from sim.strategies import express
from sim.strategies.finishing import (
    FINISHER,
    NO_SHOT,
    finishing_shot,
    reset_finisher,
    room_towards,
    roomiest_step,
    rooms_around,
)
from sim.strategies.hunt import hunter_type, hunting_shot, prepare_hunt
from sim.strategies.hunt.tables import PREFER, Tables

VERSION = 1
GAMES_AT_ONCE = 2


class Params(NamedTuple):
    tables: Tables
    always_reverse: bool


def prepare(rules: Rules, *, exponent: float, parity: str, finish: str) -> Params:
    return Params(prepare_hunt(rules, exponent, parity), finish == "axis")


def state_fields(rules: Rules) -> list[tuple[str, object]]:
    return [("hunter", hunter_type(rules)), ("finisher", FINISHER)]


@kernel
def start(view: View, state: Record, params: Params) -> None:
    state.hunter.seen = -1
    reset_finisher(state.finisher)


@kernel
def choose(view: View, state: Record, params: Params) -> SquareCode:
    cell = finishing_shot(view, state.finisher, params.always_reverse)
    return hunting_shot(view, state.hunter, params.tables) if cell == NO_SHOT else cell


def shortcut(rules: Rules, params: Params) -> express.Loop | None:
    is_usual = params.tables.parity == PREFER and params.always_reverse
    return express.loop(rules, params.tables, _finish) if is_usual and express.applies(rules) else None


@kernel
def _finish(game: express.Game, tables: Tables) -> None:
    """Finishes ships as `finishing_shot` does under `axis`."""
    game.hits = game.wounds = oldest = 0
    express.wounds(game, game.cell, tables)
    while game.wounds:
        start = widen(game.hit_cells[np.uint64(oldest)])
        target, rooms = game.occupant[np.uint64(start)], rooms_around(game.open, start)
        room = max(rooms)
        if (room == 0) | (game.holes[target] == 0):
            oldest += 1
            continue
        express.ready_rng(game)
        step = roomiest_step(game, rooms)
        for _ in range(2):
            cell = start
            while room:
                cell, room = cell + step, room - 1
                express.fire(game, cell)
                if not express.wounds(game, cell, tables):
                    break
            if game.holes[target] == 0:
                break
            step = -step
            room = room_towards(rooms, step)
