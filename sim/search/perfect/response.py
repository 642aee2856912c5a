"""The best play against a known mix of layouts, exactly, by branch and bound over what the shooter may know.

Every game hits the whole fleet, so only misses differ. A state is the set of layouts that fit the answers so far,
held as the bits of an integer, with the squares hit. Its cost is the number of misses still to come, summed over those
layouts by their weights, which keeps all arithmetic in whole numbers.
"""

from collections.abc import Callable, Sequence
from operator import getitem

import numpy as np

from sim.rules import Layout, Rules
from sim.search.perfect.work import Work

_MOST_STATES = 8_000_000  # About 2 GB.
_STEPS_TO_WEIGH_A_BYTE = 0.6

_State = tuple[int, int]


def symmetries(rules: Rules) -> list[list[int]]:
    """Where each turn or mirroring of the board sends each square."""
    squares = np.arange(rules.cells).reshape(rules.rows, rules.columns)
    boards = [squares, squares.T] if rules.rows == rules.columns else [squares]
    return [board[::down, ::across].ravel().tolist() for board in boards for down in (1, -1) for across in (1, -1)][1:]


def steps_for_a_state(rules: Rules, layouts: int) -> float:
    return 20 + rules.cells * (1 + layouts / 500)


def _weigher(weights: Sequence[int]) -> Callable[[int], int]:
    """Sums the weights of a set of layouts, eight at a time."""
    tables = []
    for first in range(0, len(weights), 8):
        tables.append([0])
        for weight in weights[first : first + 8]:
            tables[-1] += [each + weight for each in tables[-1]]
    return lambda layouts: sum(map(getitem, tables, layouts.to_bytes(len(tables), "little")))


class BestResponse:
    def __init__(self, rules: Rules, layouts: list[Layout], work: Work) -> None:
        self._rules, self._layouts, self._work = rules, len(layouts), work
        self._covering = [0] * rules.cells
        # For each square and ship: the squares of each position through it, and the layouts that use that position.
        self._through: list[list[dict[int, int]]] = [[{} for _ in rules.fleet] for _ in range(rules.cells)]
        for number, layout in enumerate(layouts):
            for ship, position in enumerate(layout):
                squares = [row * rules.columns + column for row, column in position.squares]
                mask = sum(1 << square for square in squares)
                for square in squares:
                    self._covering[square] |= 1 << number
                    self._through[square][ship][mask] = self._through[square][ship].get(mask, 0) | 1 << number
        self._answers: dict[tuple[int, int], list[int]] = {}

    def misses(self, weights: Sequence[int] | None = None) -> list[int]:
        """Returns a best plan's misses on each layout. Weights are above zero, and alike under symmetries."""
        self._weigh = _weigher(weights) if weights else int.bit_count
        self._steps = steps_for_a_state(self._rules, self._layouts)
        self._steps += self._rules.cells * (4 + self._layouts / 8 * _STEPS_TO_WEIGH_A_BYTE) if weights else 0
        # A bound on each state's cost; and if that is the cost itself, the shot that achieves it.
        self._known: dict[_State, tuple[int, int | None]] = {}
        everything = (1 << self._layouts) - 1
        self._cost(everything, 0, self._weigh(everything) * self._rules.cells, symmetries(self._rules))
        misses, states = [0] * self._layouts, [(everything, 0)]
        while states:
            layouts, hits = states.pop()
            cost, square = self._known[layouts, hits]
            if cost and square is not None:
                missed = layouts & ~self._covering[square]
                misses = [count + (missed >> number & 1) for number, count in enumerate(misses)]
                states += self._outcomes(layouts, hits, square)
        return misses

    def _outcomes(self, layouts: int, hits: int, square: int) -> list[_State]:
        """The states that a shot can lead to, less those of a lone layout, which cost no miss."""
        after, feedback = hits | 1 << square, self._rules.feedback
        if (after, square) not in self._answers:
            ships, always = self._through[square] if feedback != "silent" else [], feedback == "named"
            named = [sum(users for mask, users in ship.items() if always or mask & ~after == 0) for ship in ships]
            self._answers[after, square] = [self._covering[square] & ~sum(named), *named]
        states = [(layouts & answer, after) for answer in self._answers[after, square]]
        return [state for state in (*states, (layouts & ~self._covering[square], hits)) if state[0] & state[0] - 1]

    def _weights(self, layouts: int) -> list[int]:
        """Sums the weights of the layouts that cover each square."""
        self._work.spend(self._steps)
        return [self._weigh(layouts & covering) for covering in self._covering]

    def _bound(self, layouts: int, hits: int) -> tuple[int, int | None]:
        if (layouts, hits) not in self._known:
            if len(self._known) + len(self._answers) > _MOST_STATES:
                raise self._work.refusal(f"more than {_MOST_STATES:,} states, which is the limit. Try")
            # Until a layout is first hit, it pays a miss for each shot, and a shot hits no more than it would now.
            size = unhit = self._weigh(layouts)
            misses = 0
            for weight in sorted(self._weights(layouts), reverse=True):
                if 0 < weight < size:
                    if (unhit := unhit - weight) <= 0:
                        break
                    misses += unhit
            self._known[layouts, hits] = misses, None
        return self._known[layouts, hits]

    def _cost(self, layouts: int, hits: int, limit: int, moves: list[list[int]]) -> int:
        """The state's cost if that is below the limit, and otherwise a lower bound that is not.

        Of the shots that the state's symmetries, the `moves`, make alike, only one is tried.
        """
        bound, best_square = self._bound(layouts, hits)
        if best_square is not None or bound == 0 or bound >= limit:
            return bound
        size, best, weights = self._weigh(layouts), limit, enumerate(self._weights(layouts))
        shots = sorted(((hit, square) for square, hit in weights if hit and not hits >> square & 1), reverse=True)
        # A sure hit is free, and only under `sunk` can it tell more by being put off.
        for hit, square in shots[:1] if shots[0][0] == size and self._rules.feedback != "sunk" else shots:
            if moves and any(move[square] > square for move in moves):
                continue
            kept = [move for move in moves if move[square] == square]
            states = self._outcomes(layouts, hits, square)
            self._work.spend(10 + 4 * len(states))
            bounds = [self._bound(*state)[0] for state in states]
            total = size - hit + sum(bounds)
            for state, own_bound in zip(states, bounds, strict=True):
                if total >= best:
                    break
                total += self._cost(*state, best - total + own_bound, kept) - own_bound
            if total < best:
                best, best_square = total, square
            if best == bound:
                break
        self._known[layouts, hits] = best, best_square
        return best
