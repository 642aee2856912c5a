"""What a shooter may know, and what each shot can add to it.

A state is the set of layouts that fit the answers so far, held as the bits of an integer, with the squares hit.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sim.rules import Layout, Rules
from sim.search.perfect.work import Work

_MOST_STATES = 8_000_000  # About 2 GB.
_TOLD_BY_ORDER = ("sunk", "unnamed")
"""Under these, a sinking says which of a ship's squares was hit last, so a sure hit can tell more by being put off."""

State = tuple[int, int]
Moves = list[list[int]]
"""Turns and mirrorings of the board. Each says where it sends each square."""


def symmetries(rules: Rules) -> Moves:
    squares = np.arange(rules.cells).reshape(rules.rows, rules.columns)
    boards = [squares, squares.T] if rules.rows == rules.columns else [squares]
    return [board[::down, ::across].ravel().tolist() for board in boards for down in (1, -1) for across in (1, -1)][1:]


def steps_for_a_state(rules: Rules, layouts: int) -> float:
    return 20 + rules.cells * (1 + layouts / 500)


class States:
    def __init__(self, rules: Rules, layouts: list[Layout], work: Work) -> None:
        self._feedback, self._work = rules.feedback, work
        self.covering = [0] * rules.cells
        """For each square, the layouts that put a ship there."""
        # For each square and ship: the squares of each position through it, and the layouts that use that position.
        self._through: list[list[dict[int, int]]] = [[{} for _ in rules.fleet] for _ in range(rules.cells)]
        for number, layout in enumerate(layouts):
            for ship, position in enumerate(layout):
                squares = [row * rules.columns + column for row, column in position.squares]
                mask = sum(1 << square for square in squares)
                for square in squares:
                    self.covering[square] |= 1 << number
                    self._through[square][ship][mask] = self._through[square][ship].get(mask, 0) | 1 << number
        self._answers: dict[tuple[int, int], list[int]] = {}

    def check_room(self, known: int) -> None:
        """Refuses a search that holds so many states that it would fill the memory."""
        if known + len(self._answers) > _MOST_STATES:
            raise self._work.refusal(f"more than {_MOST_STATES:,} states, which is the limit. Try")

    def worth_trying(
        self, weights: Sequence[int], size: int, hits: int, moves: Moves
    ) -> Iterator[tuple[int, int, Moves]]:
        """Yields each shot's weight, its square and the symmetries that it keeps, with the likeliest first.

        `weights` are those of the layouts on each square, and `size` is that of them all. Of the shots that the
        state's symmetries make alike, only one is given. A sure hit is free, so it is given alone where that is safe.
        """
        shots = sorted(((hit, at) for at, hit in enumerate(weights) if hit and not hits >> at & 1), reverse=True)
        for hit, square in shots[:1] if shots[0][0] == size and self._feedback not in _TOLD_BY_ORDER else shots:
            if not (moves and any(move[square] > square for move in moves)):
                yield hit, square, [move for move in moves if move[square] == square]

    def outcomes(self, layouts: int, hits: int, square: int) -> list[State]:
        """The states that a shot can lead to, less those of a lone layout, which cost no miss."""
        after = hits | 1 << square
        if (after, square) not in self._answers:
            told = self._more_than_a_hit(after, square, self._feedback)
            self._answers[after, square] = [self.covering[square] & ~sum(told), *told]
        states = [(layouts & answer, after) for answer in self._answers[after, square]]
        return [state for state in (*states, (layouts & ~self.covering[square], hits)) if state[0] & state[0] - 1]

    def first_hits(
        self, layouts: int, hits: int, weights: list[int], weigh: Callable[[int], int]
    ) -> Iterator[tuple[int, list[int]]]:
        """Yields the weight of each group of layouts, and its weights on the unsure squares, with the greatest first.

        Until an unsure square is hit, the shooter can't tell a group's layouts apart, so it fires alike at them all.
        That is what bounds a state's cost. `weights` are those of all the layouts on each square.
        """
        size = weigh(layouts)
        sure = [square for square, weight in enumerate(weights) if weight == size and not hits >> square & 1]
        for group in self._after_sure_hits(layouts, hits, sure):
            if group == layouts:
                yield size, sorted((weight for weight in weights if 0 < weight < size), reverse=True)
            else:
                self._work.spend(len(weights))
                unsure = (self.covering[square] for square, weight in enumerate(weights) if 0 < weight < size)
                yield weigh(group), sorted((weigh(group & covering) for covering in unsure), reverse=True)

    def _after_sure_hits(self, layouts: int, hits: int, sure: Sequence[int]) -> list[int]:
        """Splits the layouts by all that these sure hits could tell, in whatever order. Lone layouts are left out."""
        hits |= sum(1 << square for square in sure)
        parts, feedback = [layouts], "shown" if self._feedback in _TOLD_BY_ORDER else self._feedback
        for square in sure:
            told = self._more_than_a_hit(hits, square, feedback)
            parts = [part & answer for part in parts for answer in (~sum(told), *told)]
            parts = [part for part in parts if part & part - 1]
        return parts

    def _more_than_a_hit(self, hits: int, square: int, feedback: str) -> list[int]:
        """For each answer that says more than "hit", the layouts that give it. `hits` include the square."""
        if feedback == "silent":
            return []
        if feedback == "named":
            return [sum(ship.values()) for ship in self._through[square]]
        wrecks = [[users for mask, users in ship.items() if mask & ~hits == 0] for ship in self._through[square]]
        if feedback == "shown":
            return [users for ship in wrecks for users in ship]
        by_ship = [sum(ship) for ship in wrecks]
        return [sum(by_ship)] if feedback == "unnamed" else by_ship
