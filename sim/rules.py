"""Boards, fleets and ship positions as plain values. Needs no Numba, so bad input is refused at once.

Rows are letters and columns numbers, so the square `D7` is `(3, 6)`. A *position* is where one ship lies, and a
*layout* is a position for each ship of the fleet. Compiled code packs a square or a position into one integer:
see `SquareCode`, `Line` and `PositionCode`. Where `sim.api` says *cell* of a board, it means a square.

>>> rules = Rules(rows=4, columns=4, fleet=(3, 2))
>>> long, short = rules.parse_layout("A1-A3 C4-D4")
>>> short.squares, short.vertical
([(2, 3), (3, 3)], True)
>>> layout_text(rules.decode([long.code, short.code]))
'A1-A3 C4-D4'
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from string import ascii_uppercase
from typing import Any, NamedTuple

from sim.errors import SettingError

MAX_SIDE = 26
MAX_SHIPS = 20
STRIDE = 32
"""The room that codes leave for a row: the least power of two that holds the longest side."""
TOUCHING = ("allowed", "corners", "never")
FEEDBACK = ("named", "sunk", "silent", "shown", "unnamed")
BAD_SHOTS = ("refused", "wasted")
MAX_SHOT_LIMIT = 2000
BLIND = "blind"
CLASSIC_FLEET = (5, 4, 3, 3, 2)
CLASSIC_NAMES = ("Carrier", "Battleship", "Destroyer", "Submarine", "Patrol Boat")
_ALWAYS_IN_IDENTITY = ("rows", "columns", "fleet", "touching", "feedback")

Square = tuple[int, int]
"""A row and a column, each counted from zero."""
SquareCode = int
"""`row * STRIDE + column`."""
Line = int
"""A row's number, or `STRIDE` plus a column's. In a line's *mask*, bit k stands for its k-th square."""
PositionCode = int
"""`line * STRIDE + offset`, where the ship's first square is `offset` squares along the line."""


NOWHERE: Square = (-1, -1)
"""What is called by a shot that can't be read."""
WASTED = -2
"""Among a game's calls, it takes the place of a wasted shot's code."""


class Answer(NamedTuple):
    hit: bool
    sunk: bool = False
    ship: int | None = None
    """The ship that was named, if one was."""
    wreck: "Position | None" = None
    """Under `shown`, where the ship that has sunk lay."""
    wasted: bool = False
    """Whether the shot was a repeated or an unreadable one, which only costs its turn."""


class Turns(NamedTuple):
    """How the two players of a duel take turns."""

    salvo: bool | str = False
    """True for a shot for each of one's own ships afloat, or BLIND if those are all called before any is answered."""
    again: bool = False
    """Whether a hit earns another shot."""

    @property
    def is_blind(self) -> bool:
        return self.salvo == BLIND


CLASSIC_TURNS = Turns()
AnsweredShot = tuple[Square, Answer]


def square_code(square: Square) -> SquareCode:
    return square[0] * STRIDE + square[1]


def square_name(square: Square) -> str:
    """`(3, 6)` is `D7`."""
    return f"{ascii_uppercase[square[0]]}{square[1] + 1}"


@dataclass(frozen=True, order=True)
class Position:
    """Where one ship lies: its top left cell, its length, and whether it runs down the board."""

    row: int
    column: int
    length: int
    vertical: bool = False

    @classmethod
    def from_code(cls, code: PositionCode, length: int) -> "Position":
        line, offset = divmod(int(code), STRIDE)
        return cls(offset, line - STRIDE, length, True) if line >= STRIDE else cls(line, offset, length)

    @classmethod
    def between(cls, start: Square, end: Square) -> "Position":
        """The position with these two ends, in either order."""
        (top, left), (bottom, right) = sorted((start, end))
        if top != bottom and left != right:
            raise SettingError(
                f"{square_name(start)} to {square_name(end)} is diagonal. Put both ends in one row or one column."
            )
        return cls(top, left, bottom - top + right - left + 1, top != bottom)

    @property
    def code(self) -> PositionCode:
        if self.vertical and self.length > 1:
            return (STRIDE + self.column) * STRIDE + self.row
        return self.row * STRIDE + self.column

    @property
    def squares(self) -> list[Square]:
        down, across = (1, 0) if self.vertical else (0, 1)
        return [(self.row + k * down, self.column + k * across) for k in range(self.length)]

    def __str__(self) -> str:
        squares = self.squares
        return f"{square_name(squares[0])}-{square_name(squares[-1])}"


Layout = tuple[Position, ...]
"""One position for each ship, in fleet order."""


def layout_text(layout: Sequence[Position]) -> str:
    """The form that `Rules.parse_layout` reads: `A1-A5 C3-F3 ...`."""
    return " ".join(map(str, layout))


@dataclass(frozen=True)
class Rules:
    """A board, a fleet, how close ships may lie, and what a shooter is told. The defaults are Hasbro's."""

    rows: int = 10
    columns: int = 10
    fleet: tuple[int, ...] = CLASSIC_FLEET
    touching: str = "allowed"
    feedback: str = "named"
    shot_limit: int | None = None
    bad_shots: str = "refused"

    def __post_init__(self) -> None:
        for key, side in (("rows", self.rows), ("columns", self.columns)):
            if type(side) is not int or not 1 <= side <= MAX_SIDE:
                raise SettingError(f"rules.{key} is {side!r}. Give a whole number from 1 to {MAX_SIDE}.")
        if (limit := self.shot_limit) is not None and not (type(limit) is int and 1 <= limit <= MAX_SHOT_LIMIT):
            raise SettingError(f"rules.shot_limit is {limit!r}. Give a whole number from 1 to {MAX_SHOT_LIMIT:,}.")
        for key, choices in (("touching", TOUCHING), ("feedback", FEEDBACK), ("bad_shots", BAD_SHOTS)):
            if (value := getattr(self, key)) not in choices:
                raise SettingError(f"rules.{key} is {value!r}. Choose from {', '.join(choices)}.")
        self._check_fleet()

    def _check_fleet(self) -> None:
        if not isinstance(self.fleet, tuple) or any(type(length) is not int or length < 1 for length in self.fleet):
            raise SettingError("rules.fleet must list whole lengths of 1 or more, such as 'rules.fleet=[5,4,3,3,2]'.")
        if not 1 <= len(self.fleet) <= MAX_SHIPS:
            raise SettingError(f"rules.fleet has {len(self.fleet)} ships. Give from 1 to {MAX_SHIPS}.")
        remedy = "Use a larger board or a smaller fleet."
        if max(self.fleet) > max(self.rows, self.columns):
            raise SettingError(f"A ship of length {max(self.fleet)} can't fit on a {self.size} board. {remedy}")
        # Ships that never touch stay apart when each is grown by a cell to the right and below.
        grow = int(self.touching == "never")
        if sum((length + grow) * (1 + grow) for length in self.fleet) > (self.rows + grow) * (self.columns + grow):
            raise SettingError(
                f"The fleet {list(self.fleet)} can't fit on a {self.size} board with touching={self.touching}. {remedy}"
            )

    @property
    def identity(self) -> dict[str, object]:
        """What stored games are known by. A field that is added later is left out while it has its default."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if field.name in _ALWAYS_IN_IDENTITY or getattr(self, field.name) != field.default
        }

    @classmethod
    def from_identity(cls, identity: Mapping[str, Any]) -> "Rules":
        """Takes an `identity` as JSON gives it back."""
        return cls(**{**identity, "fleet": tuple(identity["fleet"])})

    @property
    def size(self) -> str:
        return f"{self.rows}x{self.columns}"

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @property
    def wastes(self) -> bool:
        return self.bad_shots == "wasted"

    @property
    def most_shots(self) -> int:
        """A game that wastes shots might never end, so it stops at twice the squares unless another limit is set."""
        return (self.shot_limit or 2 * self.cells) if self.wastes else min(self.shot_limit or self.cells, self.cells)

    @property
    def may_stop_short(self) -> bool:
        """Whether a game can end with ships afloat."""
        return self.wastes or self.shot_limit is not None

    @property
    def room(self) -> int:
        """The length of an array that holds any game's calls."""
        return max(self.cells, self.most_shots)

    @property
    def ship_names(self) -> tuple[str, ...]:
        if self.fleet == CLASSIC_FLEET:
            return CLASSIC_NAMES
        return tuple(f"Ship {number}" for number in range(1, len(self.fleet) + 1))

    def squares(self) -> list[Square]:
        return [(row, column) for row in range(self.rows) for column in range(self.columns)]

    def on_border(self, square: Square) -> bool:
        return square[0] in (0, self.rows - 1) or square[1] in (0, self.columns - 1)

    def positions(self, length: int) -> Iterator[Position]:
        """Every position of a ship on the empty board."""
        for row, column in self.squares():
            if column + length <= self.columns:
                yield Position(row, column, length)
            if length > 1 and row + length <= self.rows:
                yield Position(row, column, length, True)

    def claimed(self, position: Position) -> set[Square]:
        """The squares, on the board or not, that a ship in this position denies to the others."""
        reach = TOUCHING.index(self.touching)
        steps = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if abs(down) + abs(across) <= reach]
        return {(row + down, column + across) for row, column in position.squares for down, across in steps}

    def parse_square(self, text: str) -> Square:
        """Reads `D4`, `d-4` or `D 4`."""
        match = re.fullmatch(r"([A-Za-z])\s*[-\u2010-\u2015]?\s*([0-9]{1,3})", text.strip())
        last = square_name((self.rows - 1, self.columns - 1))
        if not match:
            raise SettingError(f"{text!r} is not a square. Give a letter and a number, from A1 to {last}.")
        row, column = ascii_uppercase.index(match[1].upper()), int(match[2]) - 1
        if row >= self.rows or not 0 <= column < self.columns:
            raise SettingError(f"{text.strip()} is off the board, which runs from A1 to {last}.")
        return row, column

    def parse_layout(self, text: str) -> Layout:
        layout = []
        for ship in text.split():
            start, _, end = ship.partition("-")
            layout.append(Position.between(self.parse_square(start), self.parse_square(end or start)))
        self.check_layout(layout)
        return tuple(layout)

    def check_ship(self, ship: int, position: Position, others: dict[int, Position]) -> None:
        """Refuses a position that this ship can't take beside the `others`."""
        name = self.ship_names[ship]
        if not all(0 <= row < self.rows and 0 <= column < self.columns for row, column in position.squares):
            raise SettingError(f"{name} leaves the {self.size} board. Move it.")
        if position.length != self.fleet[ship]:
            raise SettingError(f"{name} has length {self.fleet[ship]}, but {position} has {position.length} squares.")
        squares, claimed = set(position.squares), self.claimed(position)
        for other, where in others.items():
            if not claimed.isdisjoint(where.squares):
                fault = "touches" if squares.isdisjoint(where.squares) else "overlaps"
                raise SettingError(f"{name} at {position} {fault} {self.ship_names[other]} at {where}. Move one.")

    def check_layout(self, layout: Sequence[Position]) -> None:
        if len(layout) != len(self.fleet):
            raise SettingError(f"The layout has {len(layout)} ships, but the fleet has {len(self.fleet)}.")
        claimed: set[Square] = set()
        for ship, position in enumerate(layout):
            squares, around = _footprint(self, ship, position)
            if not claimed.isdisjoint(squares):
                self.check_ship(ship, position, dict(enumerate(layout[:ship])))
            claimed |= around

    def decode(self, codes: Iterable[int]) -> Layout:
        return tuple(Position.from_code(code, length) for code, length in zip(codes, self.fleet, strict=True))


@lru_cache(maxsize=8192)
def _footprint(rules: Rules, ship: int, position: Position) -> tuple[list[Square], set[Square]]:
    """Returns the squares of a ship and those that it claims, if it may lie there on an empty board."""
    rules.check_ship(ship, position, {})
    return position.squares, rules.claimed(position)
