"""A hider that draws a layout in proportion to the product of a factor for each square that its ships cover."""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.layouts import Dealing, Sampler
from sim.rules import Rules

_MEAN_TICKETS = 1000


@cache
def shipped() -> dict[str, Any]:
    """People's `shares` of each square, their `source`, and the `factors` that were fitted to them."""
    return json.loads((Path(__file__).parents[1] / "placements/weights/human.json").read_bytes())


def favouring(rules: Rules, factors: Sequence[Sequence[int]]) -> Sampler:
    """Each position is listed as often as its weight says, so that a draw takes whole numbers alone."""
    tickets = {}
    for length in set(rules.fleet):
        positions = list(rules.positions(length))
        weights = [math.prod(factors[row][column] for row, column in position.squares) for position in positions]
        total = sum(weights)
        counts = [(2 * weight * _MEAN_TICKETS * len(weights) + total) // (2 * total) for weight in weights]
        tickets[length] = np.repeat([position.code for position in positions], counts)
    return Dealing(rules, tickets, uniform=True)
