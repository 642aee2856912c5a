"""Tables of the counts along one line, for every set of ships that can be afloat."""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import kernel
from sim.rules import Rules
from sim.strategies.hunt.tables import LineTables, highest_count

_MOST_BYTES = 32 << 20


def fit(rules: Rules, bytes_for_one_fleet: int) -> bool:
    fleet_states = math.prod(ships + 1 for ships in Counter(rules.fleet).values()) * (1 + (1 in rules.fleet))
    return highest_count(rules) < 256 and fleet_states * bytes_for_one_fleet <= _MOST_BYTES


def for_every_fleet(rules: Rules, one_ship: Callable[[int], np.ndarray], places: np.ndarray) -> LineTables:
    """`one_ship` gives the table for a ship of some length."""
    in_rows = in_columns = np.zeros(one_ship(1).size, np.uint8)
    steps = {}
    for length, ships in Counter(rules.fleet).items():
        steps[length] = len(in_rows)
        added = np.resize(one_ship(length), len(in_rows))
        in_rows = np.concatenate([in_rows + afloat * added for afloat in range(ships + 1)])
        in_columns = np.concatenate([in_columns + afloat * (length > 1) * added for afloat in range(ships + 1)])
    ship_steps = np.array([steps[length] for length in rules.fleet])
    if 1 in rules.fleet:
        return LineTables(np.concatenate([in_rows, in_columns]), ship_steps, len(in_rows), places)
    return LineTables(in_rows, ship_steps, 0, places)


@kernel
def fleet_state(lines: LineTables, afloat: int) -> int:
    """Where the table for these ships begins."""
    state = 0
    while afloat:
        state += lines.ship_steps[np.uint64(lowest_bit(afloat))]
        afloat &= afloat - 1
    return state
