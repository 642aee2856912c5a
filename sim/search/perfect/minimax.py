"""The value of the game, by the simplex method in exact fractions, with each new column a best response.

Turning the board, mirroring it and swapping ships of one length change nothing, so both sides can treat alike the
layouts that these exchange: an *orbit*. A shooter's *plan* is then known by its mean on each orbit. The programme gives
the plans as much weight as it can while no orbit's weighted shots pass 1, and the value is one over that weight. Its
prices are the hider's mix. It is solved when even the best response to them is no gain.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from operator import mul

from sim.rules import Layout, Rules
from sim.search.perfect.response import BestResponse
from sim.search.perfect.states import symmetries
from sim.search.perfect.work import Work

_STEPS_FOR_A_PRODUCT = 30


def best_mix(
    rules: Rules, layouts: list[Layout], response: BestResponse, work: Work
) -> tuple[Fraction, dict[Layout, Fraction]]:
    """The value, and the chance of each layout in a mix that no shooter sinks in fewer shots."""
    orbits = _orbits(rules, layouts)
    work.spend(_STEPS_FOR_A_PRODUCT * len(orbits) ** 3)  # Each orbit takes a pivot, and the table fills memory.
    programme = _Programme(len(orbits))
    plans: list[list[Fraction]] = []
    while True:
        work.spend(_STEPS_FOR_A_PRODUCT * len(orbits) * (len(orbits) + len(plans)))
        prices = programme.prices
        if min(prices) < 0:
            programme.enter([Fraction(orbit == prices.index(min(prices))) for orbit in range(len(orbits))], gain=0)
            continue
        plan = min(plans, key=programme.price_of, default=None)
        if plan is None or programme.price_of(plan) >= 1:
            misses = response.misses(_weights(rules, orbits, prices))
            plan = [sum(rules.fleet) + Fraction(sum(misses[each] for each in orbit), len(orbit)) for orbit in orbits]
            if programme.price_of(plan) >= 1:
                break
            plans.append(plan)
        programme.enter(plan, gain=1)
    value = 1 / sum(prices, Fraction())
    chances = [price * value / len(orbit) for price, orbit in zip(prices, orbits, strict=True)]
    return value, {
        layouts[each]: chance for chance, orbit in zip(chances, orbits, strict=True) for each in orbit if chance
    }


def _orbits(rules: Rules, layouts: list[Layout]) -> list[list[int]]:
    orbits: dict[object, list[int]] = {}
    moves = [list(range(rules.cells)), *symmetries(rules)]
    for number, layout in enumerate(layouts):
        ships = [[row * rules.columns + column for row, column in position.squares] for position in layout]
        images = (sorted(sum(1 << move[square] for square in ship) for ship in ships) for move in moves)
        orbits.setdefault(tuple(min(images)), []).append(number)
    return list(orbits.values())


def _weights(rules: Rules, orbits: list[list[int]], prices: Sequence[Fraction]) -> list[int]:
    """Whole numbers. Each is raised by too little to matter, so that unused layouts are played well too."""
    shares = {each: price / len(orbit) for price, orbit in zip(prices, orbits, strict=True) for each in orbit}
    scale = math.lcm(*(share.denominator for share in shares.values())) * len(shares) * rules.cells
    return [int(shares[each] * scale) + 1 for each in range(len(shares))]


class _Programme:
    """The revised simplex method. Each row is a basic weight, and then that row of the basis's inverse."""

    def __init__(self, size: int) -> None:
        self._rows = [[Fraction(1), *(Fraction(row == column) for column in range(size))] for row in range(size)]
        self.prices = [Fraction(0)] * size

    def price_of(self, column: Sequence[Fraction]) -> Fraction:
        return sum(map(mul, self.prices, column), Fraction())

    def enter(self, column: Sequence[Fraction], gain: int) -> None:
        rates = [sum(map(mul, row[1:], column), Fraction()) for row in self._rows]
        # Comparing whole rows settles ties in a way that can't go round in circles.
        pivot, leaving = min(
            ([each / rate for each in self._rows[at]], at) for at, rate in enumerate(rates) if rate > 0
        )
        profit = gain - self.price_of(column)
        self.prices = [price + profit * each for price, each in zip(self.prices, pivot[1:], strict=True)]
        self._rows = [
            pivot if at == leaving else [each - rate * part for each, part in zip(row, pivot, strict=True)]
            for at, (row, rate) in enumerate(zip(self._rows, rates, strict=True))
        ]
