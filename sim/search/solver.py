"""The least possible mean against `uniform`, exactly, by branch and bound over what the shooter may know.

Every game hits the whole fleet, so only misses differ. A state is the set of layouts that fit the answers so far,
held as the bits of an integer, with the cells hit. Its cost is the number of misses still to come, summed over those
layouts, which keeps all arithmetic in whole numbers.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from sim.errors import SettingError
from sim.rules import Layout, Rules, SquareCode

MAX_CELLS = 16
MAX_LAYOUTS = 300
MAX_STATES = 1_000_000


@dataclass(frozen=True)
class Solution:
    layouts: int
    mean: Fraction


def all_layouts(rules: Rules, placed: Layout = ()) -> Iterator[Layout]:
    """Every legal layout, with ships of one length told apart."""
    if len(placed) == len(rules.fleet):
        yield placed
        return
    claimed = {square for position in placed for square in rules.claimed(position)}
    for position in rules.positions(rules.fleet[len(placed)]):
        if claimed.isdisjoint(position.squares):
            yield from all_layouts(rules, (*placed, position))


def solvable_layouts(rules: Rules) -> list[Layout]:
    """Every layout, unless the rules are past the limits."""
    limits = f"Exact play is worked out for up to {MAX_CELLS} cells and {MAX_LAYOUTS} layouts"
    example = "Try rules.rows=4 rules.columns=4 'rules.fleet=[3,2]'."
    if rules.cells > MAX_CELLS:
        raise SettingError(f"{limits}, and a {rules.size} board has {rules.cells} cells. {example}")
    layouts = list(islice(all_layouts(rules), MAX_LAYOUTS + 1))
    if len(layouts) > MAX_LAYOUTS:
        raise SettingError(f"{limits}, and the fleet {list(rules.fleet)} has more on a {rules.size} board. {example}")
    if not layouts:
        raise SettingError(f"The fleet {list(rules.fleet)} can't fit on a {rules.size} board. {example}")
    return layouts


def solve(rules: Rules) -> Solution:
    layouts = solvable_layouts(rules)
    everything = (1 << len(layouts)) - 1
    misses = _Search(rules, layouts).cost(everything, 0, len(layouts) * rules.cells, _symmetries(rules))
    return Solution(len(layouts), sum(rules.fleet) + Fraction(misses, len(layouts)))


def _symmetries(rules: Rules) -> list[list[int]]:
    """Where each turn or mirroring of the board sends each cell."""
    cells = np.arange(rules.cells).reshape(rules.rows, rules.columns)
    boards = [cells, cells.T] if rules.rows == rules.columns else [cells]
    return [board[::down, ::across].ravel().tolist() for board in boards for down in (1, -1) for across in (1, -1)][1:]


class _Search:
    def __init__(self, rules: Rules, layouts: list[Layout]) -> None:
        self._feedback = rules.feedback
        self._covering = [0] * rules.cells
        # For each cell and ship: the cells of each position through that cell, and the layouts that use it.
        self._through: list[list[dict[int, int]]] = [[{} for _ in rules.fleet] for _ in range(rules.cells)]
        for number, layout in enumerate(layouts):
            for ship, position in enumerate(layout):
                cells = [row * rules.columns + column for row, column in position.squares]
                mask = sum(1 << cell for cell in cells)
                for cell in cells:
                    self._covering[cell] |= 1 << number
                    self._through[cell][ship][mask] = self._through[cell][ship].get(mask, 0) | 1 << number
        self._answers: dict[tuple[int, int], list[int]] = {}
        self._known: dict[tuple[int, int], tuple[int, bool]] = {}

    def _hit_answers(self, layouts: int, hits: int, cell: SquareCode) -> list[int]:
        """The layouts that a shot hits, split by what it is told. `hits` includes the shot."""
        if (hits, cell) not in self._answers:
            ships = self._through[cell] if self._feedback != "silent" else []
            always = self._feedback == "named"
            named = [sum(users for mask, users in ship.items() if always or mask & ~hits == 0) for ship in ships]
            self._answers[hits, cell] = [self._covering[cell] & ~sum(named), *named]
        groups = (layouts & answer for answer in self._answers[hits, cell])
        return [group for group in groups if group & group - 1]  # A lone layout costs no miss.

    def _shots(self, layouts: int, hits: int) -> list[tuple[int, int]]:
        """The cells worth a shot, likeliest first, each with the number of layouts that it hits."""
        counts = [((layouts & covering).bit_count(), cell) for cell, covering in enumerate(self._covering)]
        return sorted(((count, cell) for count, cell in counts if count and not hits >> cell & 1), reverse=True)

    def _bound(self, layouts: int, hits: int) -> tuple[int, bool]:
        """A lower bound on a state's cost, and whether it is the cost itself."""
        if (layouts, hits) not in self._known:
            if len(self._known) > MAX_STATES:
                raise SettingError(f"These rules need more than {MAX_STATES:,} states. Try a smaller board or fleet.")
            # Until a layout is first hit, it pays a miss for each shot, and a shot hits no more than its count.
            size = unhit = layouts.bit_count()
            misses = 0
            for count in sorted([(layouts & covering).bit_count() for covering in self._covering], reverse=True):
                if 0 < count < size:
                    if (unhit := unhit - count) <= 0:
                        break
                    misses += unhit
            self._known[layouts, hits] = misses, misses == 0
        return self._known[layouts, hits]

    def cost(self, layouts: int, hits: int, limit: int, symmetries: list[list[int]]) -> int:
        """The state's cost if that is below the limit, and otherwise a lower bound that is not.

        Of the shots that the state's `symmetries` make alike, only one is tried.
        """
        bound, is_exact = self._bound(layouts, hits)
        if is_exact or bound >= limit:
            return bound
        size, shots, best = layouts.bit_count(), self._shots(layouts, hits), limit
        # A sure hit is free, and only under `sunk` can it tell more by being put off.
        for count, cell in shots[:1] if shots[0][0] == size and self._feedback != "sunk" else shots:
            if symmetries and any(symmetry[cell] > cell for symmetry in symmetries):
                continue
            kept = [symmetry for symmetry in symmetries if symmetry[cell] == cell]
            after = hits | 1 << cell
            states = [(group, after) for group in self._hit_answers(layouts, after, cell)]
            states += [(layouts & ~self._covering[cell], hits)] if count < size else []
            bounds = [self._bound(*state)[0] for state in states]
            total = size - count + sum(bounds)
            for state, own_bound in zip(states, bounds, strict=True):
                if total >= best:
                    break
                total += self.cost(*state, best - total + own_bound, kept) - own_bound
            best = min(best, total)
            if best == bound:
                break
        self._known[layouts, hits] = best, best < limit
        return best
