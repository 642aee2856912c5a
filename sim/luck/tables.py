"""What the compiled code looks up: the factors of every term, and the chances of a dealing's positions."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sim.compiling.records import new_records
from sim.engine.bits import LINES
from sim.engine.layouts import Dealing
from sim.luck.terms import FINISHING, HUNTING, sizes, stealth
from sim.rules import STRIDE, Rules


class Factors(NamedTuple):
    """Each table has a row for each value of its factor, with an entry for each term. The rows are laid end to end."""

    of_ship: np.ndarray
    """For each ship, by the stealth of the other unfound ships."""
    of_surprise: np.ndarray
    """By `on`, the open positions and whether the shot hit. It is the surprise, times the factors of `on` and `off`."""
    of_shot: np.ndarray
    most_positions: int


class Fleet(NamedTuple):
    lengths: np.ndarray
    stealths: np.ndarray
    windows: np.ndarray
    """For each ship and each square of a line, a mask of the offsets from which the ship covers that square."""
    shifts: np.ndarray
    """For each ship, five steps that add up to its length less one, each at most doubling what came before."""


@lru_cache(maxsize=8)
def factors(rules: Rules) -> Factors:
    stealths = stealth(rules)

    def table(factor: str, values: np.ndarray) -> np.ndarray:
        columns = [
            _raised(values / getattr(sizes(rules, is_hunting=kind is HUNTING), factor), getattr(powers, factor))
            for kind in (HUNTING, FINISHING)
            for powers in kind
        ]
        return np.stack(columns, axis=-1)

    shares = np.array([[own / (own + others) for others in range(sum(stealths) + 1)] for own in stealths])
    of_ship = table("share", shares) * table("length", np.array(rules.fleet))[:, None]
    most = max(len(list(rules.positions(length))) for length in set(rules.fleet))
    on, positions, is_hit = np.ogrid[: 2 * max(rules.fleet) + 1, : most + 1, :2]
    surprises = is_hit - on / positions.clip(1)
    # With no position on the square there is no surprise, and the clipping only keeps the factors finite.
    of_surprise = surprises[..., None] * table("on", on.clip(1)) * table("off", (positions - on).clip(0))
    return Factors(_in_rows(of_ship), _in_rows(of_surprise), _in_rows(table("shot", np.arange(rules.cells))), most)


def _in_rows(table: np.ndarray) -> np.ndarray:
    """Gives each row a cache line of its own."""
    rows = new_records([("value", np.float32)], table.size).view(np.ndarray).view(np.float32)
    rows[:] = table.reshape(-1)
    return rows


def _raised(values: np.ndarray, power: float) -> np.ndarray:
    """Uses only roots, products and quotients, which are rounded alike on every processor."""
    result = np.ones(values.shape)
    for _ in range(round(2 * abs(power))):
        result *= np.sqrt(values)
    return 1 / result if power < 0 else result


@lru_cache(maxsize=8)
def fleet(rules: Rules) -> Fleet:
    windows = [[((1 << length) - 1 << square) >> (length - 1) for square in range(STRIDE)] for length in rules.fleet]
    shifts = [[min(max(length - 2**step, 0), 2**step) for step in range(5)] for length in rules.fleet]
    return Fleet(*(np.array(each) for each in (rules.fleet, stealth(rules), windows, shifts)))


def offsets_and_rarity(dealings: Sequence[Dealing]) -> tuple[np.ndarray, np.ndarray]:
    """For each dealing and ship: a mask of its positions in each line, and the mean tickets over each position's."""
    tickets = np.array(
        [
            [np.bincount(dealing.tickets(ship), minlength=LINES * STRIDE) for ship in range(dealing.ships)]
            for dealing in dealings
        ]
    )
    offsets = np.packbits(tickets > 0, axis=-1, bitorder="little").view("<i4")
    usual = tickets.sum(axis=-1, keepdims=True) / np.count_nonzero(tickets, axis=-1, keepdims=True)
    return offsets, (usual / tickets.clip(1)).astype(np.float32)
