"""Aims at the lowest worst case over layouts. `belief` plays, with numbers from `sim.search.fits.robust`.

It differs from `posterior` in expecting ships near the border and near each other, in caring less for the likeliest
cell, in giving each cell a random bonus that lasts for a game, and in minding each cell's `exposure`. Every such
policy has layouts that cost it dear, but not the same ones, so each game is played in one of several *styles*, drawn at
random.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record, widen
from sim.engine.bits import cell_at
from sim.engine.rng import random_below
from sim.engine.view import View
from sim.players.fallback import Fallback
from sim.players.weights import given_weights, heading
from sim.rules import Rules, SquareCode
from sim.strategies.belief import shooter
from sim.strategies.belief.exposure import mark_exposed
from sim.strategies.belief.neighbours import TABLE, expect_neighbours, fill_table
from sim.strategies.belief.policy import (
    CLASSIC,
    FIT_MAKES_OTHERS,
    Policy,
    departure_from_classic,
    even_priors,
    shipped_weights,
    weight_table,
)
from sim.strategies.belief.records import FIRST_FINISHING, PARAMS, STATE_FIELDS, spot_of

VERSION = 2

_WEIGHTS = {"chance": 1, "noise": 0.25, "scaled_noise": 0.4, "shortest": 0.5, "lattice_root": 0.4}
GENERAL = Policy(
    weight_table(_WEIGHTS | {"wounded_relative": 1.5, "wounded": 3}), crowding=0, near_hit=(1.15, 1.05, 1.04, 1.0, 1.0)
)
"""Round numbers that serve on any rules, and where the fit starts."""

_MOST_STYLES = 35


@dataclass(frozen=True)
class Style:
    policy: Policy
    exposure: Sequence[float] = (0.0, 0.0)
    """How strongly cells that have been in danger are marked down, in hunting and in finishing."""
    colour: float = 0.0
    """How much one colour of the board, drawn for each game, adds to `noise`."""
    heeds_wrecks: bool = False
    """Whether it uses the table of pairs, which only the classic board and fleet have."""


class Styles(Record):
    """What a game may be played with, with the fields of _STYLES."""


_STYLES = [
    ("count", np.int64),
    ("policy", PARAMS, _MOST_STYLES),
    ("exposure", np.float32, (_MOST_STYLES, 2)),
    ("colour", np.float32, _MOST_STYLES),
    ("heeds_wrecks", np.int64, _MOST_STYLES),
    ("table", np.float32, TABLE),
]


def fallback(rules: Rules, series: int = 1, *, weights: str | None = None) -> Fallback | None:
    if not weights and (when := departure_from_classic(rules)):
        why = f"the shipped weights are for {CLASSIC}. {FIT_MAKES_OTHERS}"
        return Fallback("in one style with untuned weights", when, why)
    return None


def prepare(rules: Rules, *, weights: str | None = None) -> Styles:
    """`weights` is the JSON text of a fit, to use instead of the shipped one."""
    if weights is None:
        return _record_of(rules, *shipped_styles(rules))
    with given_weights("robust", weights, rules, fallback(rules)) as content:
        return _record_of(rules, *styles_in(content))


def shipped_styles(rules: Rules) -> tuple[list[Style], list[float] | None]:
    """Returns the styles and the table of pairs that it plays with under these rules."""
    if fallback(rules):
        return [Style(replace(GENERAL, priors=even_priors(rules)))], None
    return styles_in(shipped_weights("robust" if rules.feedback == "named" else "robust_sunk"))


def styles_in(content: dict[str, Any]) -> tuple[list[Style], list[float] | None]:
    """A file of release 1.0 has one `shooter` in place of styles."""
    styles = content["styles"] if "styles" in content else [{"policy": content["shooter"]}]
    return [Style(**each | {"policy": Policy.from_json(each["policy"])}) for each in styles], content.get("neighbours")


def content_of(styles: Sequence[Style], table: list[float] | None) -> dict[str, Any]:
    return {"styles": [vars(each) | {"policy": each.policy.to_json()} for each in styles], "neighbours": table}


def text_of(rules: Rules, styles: Sequence[Style], table: list[float] | None) -> str:
    """Returns the `weights` that give these styles."""
    return json.dumps(heading("robust", rules) | content_of(styles, table))


def _record_of(rules: Rules, styles: Sequence[Style], table: list[float] | None) -> Styles:
    if not 1 <= len(styles) <= _MOST_STYLES:
        raise ValueError(f"they have {len(styles)} styles, and it plays from 1 to {_MOST_STYLES}")
    if any(each.heeds_wrecks for each in styles) and (not table or departure_from_classic(rules)):
        raise ValueError("a style heeds wrecks, and there is no table of neighbours for these rules")
    record = new_record(_STYLES)
    record["count"] = len(styles)
    for number, style in enumerate(styles):
        set_style(record, number, style, rules)
    if table:
        fill_table(record["table"], table)
    return record


def set_style(record: Styles, number: int, style: Style, rules: Rules) -> None:
    record["policy"][number], record["exposure"][number] = style.policy.params(rules), style.exposure
    record["colour"][number], record["heeds_wrecks"][number] = style.colour, style.heeds_wrecks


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
    cell = shooter.choose(view, state.beliefs, policy)
    strength = styles.exposure[state.style, widen(state.beliefs.stage >= FIRST_FINISHING)]
    if strength > 0:
        mark_exposed(state.beliefs, policy, strength)
    return cell


def heat(view: View, state: Record, styles: Styles) -> np.ndarray:
    return shooter.heat(view, state["beliefs"], styles["policy"][state["style"]])
