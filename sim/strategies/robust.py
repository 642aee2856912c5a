"""Aims at the lowest worst case over layouts. `belief` plays, with numbers from `sim.search.fits.robust`.

It differs from `posterior` in expecting ships near the border and near each other, in caring less for the likeliest
cell, and in giving each cell a random bonus that lasts for a game. Every such policy has layouts that cost it dear, but
not the same ones, so each game is played in one of several *styles*, drawn at random.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record
from sim.engine.bits import cell_at
from sim.engine.rng import random_below
from sim.engine.view import View
from sim.players.fallback import Fallback
from sim.rules import Rules, SquareCode
from sim.strategies.belief import shooter
from sim.strategies.belief.neighbours import TABLE, expect_neighbours, fill_table
from sim.strategies.belief.policy import (
    CLASSIC,
    Policy,
    departure_from_classic,
    even_priors,
    fitted_weights,
    refuse_unused_weights,
    weight_table,
)
from sim.strategies.belief.records import PARAMS, STATE_FIELDS, spot_of

VERSION = 1

_WEIGHTS = {"chance": 1, "noise": 0.25, "scaled_noise": 0.4, "shortest": 0.5, "lattice_root": 0.4}
GENERAL = Policy(
    weight_table(_WEIGHTS | {"wounded_relative": 1.5, "wounded": 3}), crowding=0, near_hit=(1.15, 1.05, 1.04, 1.0, 1.0)
)
"""Round numbers that serve on any rules, and where the fit starts."""

_MOST_STYLES = 5


class Styles(Record):
    """What a game may be played with, with the fields of _STYLES."""


_STYLES = [
    ("count", np.int64),
    ("policy", PARAMS, _MOST_STYLES),
    ("colour", np.float32, _MOST_STYLES),  # How much one colour of the board, drawn for each game, adds to `noise`.
    ("heeds_wrecks", np.int64, _MOST_STYLES),  # Whether it uses the table.
    ("table", np.float32, TABLE),
]


def fallback(rules: Rules, series: int = 1, **_: Any) -> Fallback | None:
    if when := departure_from_classic(rules):
        why = f"its defence against hard layouts is fitted only for {CLASSIC}"
        return Fallback("in one style with untuned weights", when, why)
    return None


def prepare(rules: Rules, *, weights: str | None = None) -> Styles:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    if unfitted := fallback(rules):
        refuse_unused_weights("robust", weights, unfitted)
        return _styles_of(rules, [{"policy": replace(GENERAL, priors=even_priors(rules)).to_json()}])
    with fitted_weights("robust", weights) as fit:
        if "styles" not in fit:
            return _styles_of(rules, [{"policy": fit["shooter"]}])
        if not 1 <= len(fit["styles"]) <= _MOST_STYLES:
            raise ValueError(f"they have {len(fit['styles'])} styles, and it plays from 1 to {_MOST_STYLES}")
        return _styles_of(rules, fit["styles"], fit["neighbours"])


def _styles_of(rules: Rules, styles: list[dict[str, Any]], neighbours: list[float] | None = None) -> Styles:
    record = new_record(_STYLES)
    record["count"] = len(styles)
    for number, style in enumerate(styles):
        record["policy"][number] = Policy.from_json(style["policy"]).params(rules)
        record["colour"][number], record["heeds_wrecks"][number] = style.get("colour", 0), style.get("heeds_wrecks", 0)
    if neighbours:
        fill_table(record["table"], neighbours)
    return record


def state_fields(rules: Rules) -> list[tuple[object, ...]]:
    return [("beliefs", np.dtype(STATE_FIELDS, align=True)), ("style", np.int64), ("afloat", np.int64)]


@kernel
def start(view: View, state: Record, styles: Styles) -> None:
    state.style = random_below(view, styles.count) if styles.count > 1 else 0
    state.afloat, policy = (1 << view.ships) - 1, styles.policy[state.style]
    shooter.start(view, state.beliefs, policy)
    bonus = styles.colour[state.style]
    if bonus > 0:
        colour = random_below(view, 2)
        for row in range(view.rows):
            for column in range(view.columns):
                spot = spot_of(policy, cell_at(row, column))
                state.beliefs.noise[spot] += bonus * ((row + column + colour) % 2 - 0.5)


@kernel
def choose(view: View, state: Record, styles: Styles) -> SquareCode:
    policy = styles.policy[state.style]
    while styles.heeds_wrecks[state.style] and state.afloat != view.afloat:
        ship = lowest_bit(state.afloat ^ view.afloat)
        expect_neighbours(view, state.beliefs, policy, styles.table, ship)
        state.afloat ^= 1 << ship
    return shooter.choose(view, state.beliefs, policy)


def heat(view: View, state: Record, styles: Styles) -> np.ndarray:
    return shooter.heat(view, state["beliefs"], styles["policy"][state["style"]])
