"""A shooter with five settings whose best values are known.

The further they are from those, the more of its games it plays at random. In the rest it fires beside its hits, or
else at the likeliest of some random squares.
"""

import math
from typing import Any

from sim.api import cell_at, column_of, is_live, is_open, position_count, random_fraction, random_open_cell, row_of

BEST = {"a": 0.2, "b": 7.0, "c": -1.0, "d": 13, "e": 0.9}
_SCALES = {"a": 0.2, "b": 3.0, "c": 1.0, "d": 8.0, "e": 0.25}


def share_at_random(settings: dict[str, float]) -> float:
    a, b, c, d, e = ((settings[key] - BEST[key]) / _SCALES[key] for key in BEST)
    return 1 - math.exp(-(a * a + b * b + c * c + d * d + e * e + a * b) / 50)


def prepare(rules: Any, looks: int, **settings: float) -> tuple[float, int]:
    return share_at_random(settings), looks


def state_fields(rules: Any) -> list[tuple[str, type]]:
    return [("is_random", bool)]


def start(view: Any, state: Any, params: tuple[float, int]) -> None:
    state.is_random = random_fraction(view) < params[0]


def choose(view: Any, state: Any, params: tuple[float, int]) -> int:
    if state.is_random:
        return random_open_cell(view)
    for hit in range(view.hits):
        row, column = row_of(view.hit_cells[hit]), column_of(view.hit_cells[hit])
        for down, across in (-1, 0), (1, 0), (0, -1), (0, 1):
            if is_live(view, hit) and is_open(view, row + down, column + across):
                return cell_at(row + down, column + across)
    best, highest = 0, -1
    for _ in range(params[1]):
        cell = random_open_cell(view)
        count = position_count(view, row_of(cell), column_of(cell))
        if count > highest:
            best, highest = cell, count
    return best
