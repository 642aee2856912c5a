"""The view that a strategy in plain Python is given. Each part is worked out only if it is asked for."""

from collections.abc import Callable
from functools import cache
from typing import Any, Generic, NamedTuple, NoReturn, TypeVar

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.engine import rng
from sim.engine.observing import draw_board, observation_shape, observe_first
from sim.engine.view import MISS, SUNK, UNKNOWN, position_count
from sim.players.own.blame import Foul
from sim.players.own.borrowed import BuiltIn
from sim.players.race import Race
from sim.players.steps import Steps
from sim.rules import STRIDE, Position, Rules

T = TypeVar("T")
_set_writable: Any = np.ndarray.setflags  # Its keyword would triple the cost.
_MOST_CHOICES = 2**63 - 1

Lender = Callable[[str, tuple[tuple[str, Any], ...]], Steps]
"""Takes the name of one of our strategies and some of its settings, and returns it ready to play."""


class Shot(NamedTuple):
    """A shot, and what it was told."""

    row: int
    column: int
    answer: int
    """MISS, HIT or SUNK."""
    ship: int | None
    """The number in `rules.fleet` of the ship that was named, if one was."""


class _until_next_shot(Generic[T]):
    """A property that is kept until the view is refreshed. `functools.cached_property` is slower."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        self._function, self._name, self.__doc__ = function, function.__name__, function.__doc__

    def __get__(self, view: Any, owner: type) -> T:
        if view is None:
            return self  # type: ignore[return-value]
        value = view.__dict__[self._name] = self._function(view)
        return value


class PlainView:
    """All that a player would know. Rows and columns count from zero, and nothing here can be changed."""

    __slots__ = ("__dict__", "_borrowed", "_generators", "_lend", "_shape", "_shots", "_supposed", "_views", "rules")
    rules: Rules
    _views: np.ndarray
    _shape: tuple[int, int]
    _shots: list[Shot]
    _supposed: list[Shot]
    _generators: list[Any]
    _lend: Lender
    _borrowed: dict[object, BuiltIn]

    def __init__(self, rules: Rules, views: np.ndarray, lend: Lender) -> None:
        """Shows the game that has just begun in this array of one view."""
        put = object.__setattr__
        put(self, "rules", rules)
        put(self, "_views", views)
        put(self, "_shape", (rules.rows, rules.columns))
        put(self, "_shots", [])
        put(self, "_supposed", [])
        put(self, "_generators", [_key(views)])
        put(self, "_lend", lend)
        put(self, "_borrowed", {})

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"view.{name} is read-only")

    def __deepcopy__(self, memo: dict[int, Any]) -> "PlainView":
        return self

    @_until_next_shot
    def board(self) -> np.ndarray:
        """Rows x columns of UNKNOWN, MISS, HIT, or SUNK for a hit that surely belongs to a sunk ship."""
        return self._drawn(_board, np.int8)

    @_until_next_shot
    def open(self) -> np.ndarray:
        """Rows x columns, true where a ship may still be hit: not fired at, nor ruled out by the touching rule."""
        return self._drawn(_open, np.bool_)

    @_until_next_shot
    def counts(self) -> np.ndarray:
        """Rows x columns: how many positions of the ships afloat cover each square, and lie wholly on open ones."""
        return self._drawn(_counts, np.int64)

    @_until_next_shot
    def afloat(self) -> tuple[int, ...]:
        """The lengths of the ships that have not been announced sunk."""
        return _lengths(self.rules.fleet, _afloat(self._views))

    @_until_next_shot
    def history(self) -> tuple[Shot, ...]:
        """This game's shots, oldest first."""
        shots, is_last = self._shots, False
        while shots and shots[-1] in self._supposed:  # Those of a blind volley have since been answered.
            shots.pop()
        self._supposed.clear()
        while not is_last and (packed := _packed_shot(self._views, len(shots))) >= 0:
            shots.append(_unpacked_shot(packed >> 2))
            is_last = bool(packed & 1)
            if packed & 2:
                self._supposed.append(shots[-1])
        return tuple(shots)

    @_until_next_shot
    def supposed(self) -> int:
        """In a blind volley, how many of the last shots are still unanswered. They are shown as misses."""
        return int(self._views["supposed"][0])

    @_until_next_shot
    def wasted(self) -> int:
        """How many shots have been wasted. They are not in the history."""
        return int(self._views["wasted"][0])

    @_until_next_shot
    def wrecks(self) -> dict[int, Position]:
        """Under the feedback `shown`, the position of each ship that has sunk, by its number."""
        sunk = [shot.ship for shot in self.history if shot.answer == SUNK and shot.ship is not None]
        codes = self._views["wrecks"][0]
        return {
            ship: Position.from_code(codes[ship], self.rules.fleet[ship])
            for ship in sunk
            if self.rules.feedback == "shown"
        }

    @_until_next_shot
    def race(self) -> Race | None:
        """In a duel, its own fleet, the other side's shots, the size of this turn and who began. Otherwise None."""
        if not self._views["race"]["is_seen"][0]:
            raise Foul("it looked at view.race. Add `sees_race: true` to its YAML.")
        return Race.in_view(self.rules, self._views)

    @_until_next_shot
    def observation(self) -> np.ndarray:
        """What the Gymnasium environment would show."""
        return self._drawn(observe_first, np.int8, observation_shape(self.rules))

    @_until_next_shot
    def action_mask(self) -> np.ndarray:
        """What the environment's `action_masks()` would give: true for each square not fired at, row by row."""
        mask = self.board.ravel() == UNKNOWN
        _set_writable(mask, False)
        return mask

    @_until_next_shot
    def rng(self) -> np.random.Generator:
        """A NumPy generator that is seeded for this game."""
        if len(self._generators) == 1:  # Until it is needed, the list holds only its seed.
            self._generators.append(np.random.default_rng(self._generators[0]))
        return self._generators[1]

    def random_below(self, bound: int) -> int:
        """A whole number from 0 to `bound - 1`: the very one that a compiled strategy's `random_below` would draw."""
        if not 0 < bound <= _MOST_CHOICES:
            raise ValueError(f"random_below needs a bound of 1 or more, not {bound}")
        return _random_below(self._views, int(bound))

    def built_in(self, name: str, **settings: Any) -> BuiltIn:
        """Returns one of the built-in strategies, looking at this game. Its `choose()` gives a row and a column."""
        wanted = name, tuple(sorted(settings.items()))
        if wanted not in self._borrowed:
            self._borrowed[wanted] = BuiltIn(self._lend(*wanted), self._views)
        return self._borrowed[wanted]

    def _drawn(self, draw: Callable[..., None], kind: type, shape: tuple[int, ...] = ()) -> np.ndarray:
        array: np.ndarray = np.empty(shape or self._shape, kind)
        draw(self._views, array)
        _set_writable(array, False)
        return array


@cache
def _lengths(fleet: tuple[int, ...], afloat: int) -> tuple[int, ...]:
    return tuple(length for ship, length in enumerate(fleet) if afloat >> ship & 1)


@cache
def _unpacked_shot(packed: int) -> Shot:
    ship, answer, square = (packed >> 12) - 1, packed >> 10 & 3, packed & 1023
    return Shot(*divmod(square, STRIDE), answer, None if ship == UNKNOWN else ship)


@kernel
def _packed_shot(views: np.ndarray, number: int) -> int:
    """Packs, from high to low, the ship plus one, the answer, the square, and whether it is supposed and is last."""
    view = views[0]
    if number >= view.shots:
        return -1
    square, answer, ship = widen(view.calls[number]), MISS, UNKNOWN
    for hit in range(view.hits):
        if view.hit_cells[hit] == square:
            ship, answer = widen(view.hit_ships[hit]), widen(view.hit_answers[hit])
    flags = 2 * (number >= view.shots - view.supposed) + (number + 1 == view.shots)
    return ((ship + 1) << 12 | answer << 10 | square) << 2 | flags


@kernel
def _key(views: np.ndarray) -> np.uint64:
    return views[0].key


@kernel
def _afloat(views: np.ndarray) -> int:
    return views[0].afloat


@kernel
def _random_below(views: np.ndarray, bound: int) -> int:
    return rng.random_below(views[0], bound)


@kernel
def _board(views: np.ndarray, board: np.ndarray) -> None:
    draw_board(views[0], board)


@kernel
def _open(views: np.ndarray, squares: np.ndarray) -> None:
    for row in range(squares.shape[0]):
        for column in range(squares.shape[1]):
            squares[row, column] = views[0].open[row] >> column & 1


@kernel
def _counts(views: np.ndarray, counts: np.ndarray) -> None:
    for row in range(counts.shape[0]):
        for column in range(counts.shape[1]):
            counts[row, column] = position_count(views[0], row, column)
