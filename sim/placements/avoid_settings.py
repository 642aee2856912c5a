"""The settings of `avoid`, and which scouting each game follows."""

import math
from collections.abc import Sequence
from typing import Any

from sim.errors import SettingError
from sim.rules import Rules, Square, square_name
from sim.settling import Files, Settled
from sim.units import Units

MOST_SCOUTINGS = 1000
UNLIMITED = Units("scouting", at_once=25, round_games=250_000)
"""Enough at once for a fair error from few games, and an odd number, so that each sees both sides start a duel."""


def settle(rules: Rules, settings: dict[str, Any], files: Files) -> Settled:
    # A single scouting, or none, leaves no trace in a cell's identity: such cells are older than the setting.
    scoutings = _scoutings(settings.pop("scoutings", 1))
    if (typed := settings["banned"]) is not None:
        banned = tuple(map(square_name, sorted(banned_squares(rules, typed))))
        return Settled(settings | {"banned": banned})
    if rules.cells - settings["bans"] < sum(rules.fleet):
        raise SettingError(
            f"Banning {settings['bans']} of {rules.cells} squares leaves no layout for a fleet of {sum(rules.fleet)} "
            "squares. Lower placement.bans, or use placement=random."
        )
    if scoutings == 1:
        return Settled(settings)
    if scoutings == math.inf:
        return Settled(settings | {"scoutings": scoutings}, units=UNLIMITED)
    return Settled(settings | {"scoutings": scoutings}, units=Units("scouting", int(scoutings), None))


def _scoutings(value: Any) -> float:
    if value != math.inf and value not in range(1, MOST_SCOUTINGS + 1):
        raise SettingError(f"placement.scoutings is {value}. Give a whole number from 1 to {MOST_SCOUTINGS:,}, or inf.")
    return float(value)


def banned_squares(rules: Rules, banned: str | Sequence[str]) -> frozenset[Square]:
    if not isinstance(banned, str | list | tuple):
        raise SettingError(
            f"placement.banned is {banned}. Give squares in brackets, such as 'placement.banned=[E5,F6]'."
        )
    return frozenset(rules.parse_square(str(name)) for name in (banned.split() if isinstance(banned, str) else banned))
