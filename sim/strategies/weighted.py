"""Bennage's "probabilities" strategy: hunt in proportion to `count ** exponent`, and finish along a line.

`parity` narrows the candidates. `prefer`: even cells, and odd cells that beat every even one. `only`: odd cells once
no even cell has a count. `ignore`: every cell with a count.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from sim.compiling.jit import kernel
from sim.compiling.records import Record
from sim.engine.view import View
from sim.rules import Rules, SquareCode
from sim.strategies import express
from sim.strategies.finishing import FINISHER, NO_SHOT, finishing_shot, reset_finisher
from sim.strategies.hunt import hunter_type, hunting_shot, prepare_hunt
from sim.strategies.hunt.tables import PREFER, Tables

VERSION = 1
GAMES_AT_ONCE = 2


class Params(NamedTuple):
    tables: Tables
    always_reverse: bool


def prepare(rules: Rules, *, exponent: float, parity: str, finish: str) -> Params:
    return Params(prepare_hunt(rules, exponent, parity), finish == "axis")


def shortcut(rules: Rules, params: Params) -> Callable[..., None] | None:
    is_usual = params.tables.parity == PREFER and params.always_reverse
    return partial(express.play, rules, params.tables) if is_usual and express.applies(rules) else None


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
