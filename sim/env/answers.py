"""An answer as the environments give it in `info`. Squares are numbered as actions are."""

from typing import Any

import numpy as np

from sim.engine.view import UNKNOWN
from sim.rules import Answer, Rules, Square

Told = tuple[bool, bool, bool, int, int, int]
"""Whether a shot hit, sank a ship and was wasted; then the ship, and its wreck's first and last squares, or UNKNOWN."""


def info_of(rules: Rules, action: int, told: Told) -> dict[str, Any]:
    hit, sunk, wasted, ship, first, last = told
    info: dict[str, Any] = {"square": action, "hit": hit, "sunk": sunk, "ship": ship, "wasted": wasted}
    if rules.feedback == "shown":
        info["wreck"] = np.array([first, last], np.int64)
    return info


def plain_info(rules: Rules, square: Square, answer: Answer) -> dict[str, Any]:
    """Does what `info_of` does, with an answer from the plain referee."""
    wreck = [_action(rules, each) for each in answer.wreck.squares] if answer.wreck else [UNKNOWN]
    ship = UNKNOWN if answer.ship is None else answer.ship
    return info_of(rules, _action(rules, square), (answer.hit, answer.sunk, answer.wasted, ship, wreck[0], wreck[-1]))


def _action(rules: Rules, square: Square) -> int:
    return square[0] * rules.columns + square[1]


def batched_info(rules: Rules, flags: np.ndarray, numbers: np.ndarray, has_fired: np.ndarray) -> dict[str, Any]:
    """Gymnasium's form for many games: each key has an array, and `_key` marks the games that have a value in it.

    The rows of `flags` are hit, sunk and wasted. Those of `numbers` are the square, the ship and the wreck's two ends.
    """
    info = {
        "square": numbers[0],
        "_square": has_fired,
        "hit": flags[0],
        "_hit": has_fired,
        "sunk": flags[1],
        "_sunk": has_fired,
        "ship": numbers[1],
        "_ship": has_fired,
        "wasted": flags[2],
        "_wasted": has_fired,
    }
    if rules.feedback == "shown":
        info["wreck"], info["_wreck"] = numbers[2:].T, has_fired
    return info
