"""What the hunting kernels look up.

A draw is exact, by rejection. A cell is proposed in proportion to a byte that bounds `255 * (count / top) ** exponent`
from above, where `top` is the highest count among the candidates, and is accepted with the share of that byte that
its true weight fills. Working with `count / top` means that no exponent overflows.
"""

import math
from decimal import Context, Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.compiling.records import Record
from sim.rules import Rules, square_code

PARITIES = ("prefer", "only", "ignore")
PREFER, ONLY, IGNORE = range(3)
WIDEST_GAP = 15
"""Counts this far below the top, or further, share one bound."""
ACCEPT_BITS = 48

_AS_GOOD_AS_INFINITE = 100_000  # Counts are at most 520, and (519 / 520) ** 100,000 is below 1e-83.


class Hunter(Record):
    """A game's counts, with the fields of `hunter_type`."""


class LineTables(NamedTuple):
    """The counts along one line, for a fast kernel, which says how they are laid out."""

    counts: np.ndarray
    ship_steps: np.ndarray
    """What each ship afloat adds to the *fleet state*, which is where in `counts` that fleet's table begins."""
    column_step: int
    """What columns add to it. Ships of length 1 are counted in rows alone."""
    places: np.ndarray
    """Where the lines' cells are among the ranks."""


class Tables(NamedTuple):
    parity: int
    order: np.ndarray
    """The cell of each rank in the running sums of a draw."""
    bounds: np.ndarray
    """By top and by gap below it."""
    accept: np.ndarray
    """By top and by count, out of `2 ** ACCEPT_BITS`."""
    lines: LineTables


def highest_count(rules: Rules) -> int:
    sides = (rules.rows, rules.columns)
    return sum(max(min(length, side - length + 1), 0) for length in rules.fleet for side in sides)


@lru_cache(maxsize=16)
def draw_order(rules: Rules) -> np.ndarray:
    """The cells row by row, in pairs that each have their even cell first."""
    squares = rules.squares()
    ranked = sorted(range(rules.cells), key=lambda index: (index // 2, sum(squares[index]) % 2))
    return np.array([square_code(squares[index]) for index in ranked], np.uint16)


def build_tables(rules: Rules, exponent: float, parity: str, lines: LineTables) -> Tables:
    return Tables(PARITIES.index(parity), draw_order(rules), *_weights(highest_count(rules), exponent), lines)


@lru_cache(maxsize=16)
def _weights(highest: int, exponent: float) -> tuple[np.ndarray, np.ndarray]:
    # Decimal arithmetic is done in software, so every processor builds the same table.
    exact = Context(prec=30)
    power, whole = Decimal(min(exponent, _AS_GOOD_AS_INFINITE)), Decimal(255 << ACCEPT_BITS)
    powers = [Decimal(0)] + [exact.power(Decimal(count), power) for count in range(1, highest + 1)]
    bounds = np.zeros((highest + 1, WIDEST_GAP + 1), np.uint8)
    accept = np.zeros((highest + 1, highest + 1), np.uint64)
    for top in range(1, highest + 1):
        for count in range(top, 0, -1):
            weight = int(exact.multiply(exact.divide(powers[count], powers[top]), whole))
            if weight == 0:
                break
            gap = top - count
            if gap <= WIDEST_GAP:
                bound = bounds[top, gap] = math.ceil(weight / (1 << ACCEPT_BITS))
            accept[top, count] = weight // bound
    return bounds, accept
