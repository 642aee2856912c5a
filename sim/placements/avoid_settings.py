"""The settings of `avoid`."""

from typing import Any

from sim.errors import SettingError
from sim.rules import Rules
from sim.settling import Files, Settled


def settle(rules: Rules, settings: dict[str, Any], files: Files) -> Settled:
    if settings["banned"] is None and rules.cells - settings["bans"] < sum(rules.fleet):
        raise SettingError(
            f"Banning {settings['bans']} of {rules.cells} cells leaves no layout for a fleet of {sum(rules.fleet)} "
            "cells. Lower placement.bans, or use placement=random."
        )
    return Settled(settings)
