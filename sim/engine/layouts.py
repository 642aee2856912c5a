"""Draws layouts. A batch of layouts is an array of position codes: a row for each game, a column for each ship."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_record, widen
from sim.engine.bits import CELL_SLOTS, LINES, claim, clear, is_clear, mark_cell
from sim.engine.rng import game_key, random_below
from sim.errors import SettingError
from sim.rules import TOUCHING, Layout, Position, PositionCode, Rules, Square, square_code

Sampler = Callable[[np.uint64, int, int], np.ndarray]
"""Given a stream, a first game and a number of games, gives their layouts."""

_TICKETS = 2**31
MOST_TRIES = 50_000
"""A fleet that needs more tries than this for each layout, on average, is too crowded to draw."""
_TRIAL_LAYOUTS = 16
_BLIND_DRAWS = 16
_TRIES_AROUND_BANS = 200
_DEALER = [("claimed", np.int32, LINES), ("rng", np.uint64)]


class Dealer(Record):
    """The squares that the ships placed so far deny to the next, and a random state."""


def encode(layouts: list[Layout]) -> np.ndarray:
    return np.array([[position.code for position in layout] for layout in layouts], np.int16)


@lru_cache(maxsize=16)
def dealt(rules: Rules, allows: Callable[[Position], bool] = lambda _: True, *, uniform: bool = False) -> Sampler:
    """Places ships in fleet order, each uniform among the allowed positions that the earlier ones leave.

    With `uniform`, any clash starts the layout again instead, which makes every legal layout equally likely.
    """
    allowed = {length: [p.code for p in rules.positions(length) if allows(p)] for length in set(rules.fleet)}
    return Dealing(rules, allowed, uniform)


@lru_cache(maxsize=256)
def dealt_off(rules: Rules, squares: frozenset[Square]) -> "Dealing":
    """Deals as `dealt` does, among the positions that keep off these squares. It is much quicker to set up."""
    banned = np.zeros(CELL_SLOTS, np.bool_)
    banned[[square_code(square) for square in squares]] = True
    allowed = {length: codes[~banned[covered].any(axis=1)] for length, (codes, covered) in _positions(rules).items()}
    return Dealing(rules, allowed, uniform=False)


@lru_cache(maxsize=16)
def _positions(rules: Rules) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """Returns, for each length, every position's code, and the codes of its squares."""
    positions = {length: list(rules.positions(length)) for length in set(rules.fleet)}
    return {
        length: (np.array([p.code for p in each]), np.array([list(map(square_code, p.squares)) for p in each]))
        for length, each in positions.items()
    }


class Dealing:
    """A `Sampler`, given the codes of the positions that a ship of each length may take.

    Each code is a *ticket*. With `uniform`, a position may have several, and is then that much likelier.
    """

    def __init__(self, rules: Rules, allowed: Mapping[int, Any], uniform: bool) -> None:
        options = np.array([len(allowed[length]) for length in rules.fleet])
        if not options.all():
            raise SettingError(
                f"The placement leaves no position for a ship of length {rules.fleet[options.argmin()]} "
                f"on a {rules.size} board. Use a larger board, fewer banned squares or another placement."
            )
        positions = np.zeros((len(rules.fleet), options.max()), np.int16)
        for ship, length in enumerate(rules.fleet):
            positions[ship, : options[ship]] = allowed[length]
        self.rules, self.ships, self.is_uniform = rules, len(rules.fleet), uniform
        self.fleet = (positions, options, np.array(rules.fleet), TOUCHING.index(rules.touching), uniform)
        self(np.uint64(0), 0, _TRIAL_LAYOUTS, tries=MOST_TRIES)

    def __call__(
        self, key: np.uint64, first: int, games: int, step: int = 1, tries: int = 100 * MOST_TRIES
    ) -> np.ndarray:
        rules, layouts = self.rules, np.empty((games, self.ships), np.int16)
        if not _deal(new_record(_DEALER), *self.fleet, key, first, step, tries * games, layouts):
            raise SettingError(
                f"The fleet {list(rules.fleet)} is too crowded to draw on a {rules.size} board with "
                f"touching={rules.touching} and this placement: fewer than one try in {MOST_TRIES:,} gives a layout. "
                "Use a larger board, a smaller fleet or fewer banned cells."
            )
        return layouts

    def tickets(self, ship: int) -> np.ndarray:
        positions, options, *_ = self.fleet
        return positions[ship, : options[ship]]

    @property
    def dealings(self) -> Sequence["Dealing"]:
        return (self,)


def dealings_of(sampler: Sampler) -> Sequence[Dealing]:
    """Returns the dealings that a sampler takes in turn. There are none if the chances of its layouts are not known."""
    return getattr(sampler, "dealings", ())


def dealt_around(rules: Rules, key: np.uint64, numbers: np.ndarray, bans: np.ndarray) -> np.ndarray:
    """Deals as `dealt_off` does, with each game's own banned squares in a row of `bans`, padded with -1.

    Where those leave too little room for the fleet, they are lifted one by one, from the last.
    """
    positions, options, lengths, touching, _ = cast(Dealing, dealt(rules)).fleet
    layouts, room = np.empty((len(numbers), len(rules.fleet)), np.int16), (positions.copy(), options.copy())
    _deal_around(new_record(_DEALER), positions, options, lengths, touching, key, numbers, bans, *room, layouts)
    return layouts


@dataclass(frozen=True)
class InTurn:
    """A `Sampler`. Game i has the layout that it would have from `dealings[i % len(dealings)]` alone."""

    dealings: Sequence[Dealing]

    def __call__(self, key: np.uint64, first: int, games: int) -> np.ndarray:
        step = len(self.dealings)
        layouts = np.empty((games, self.dealings[0].ships), np.int16)
        for offset in range(min(step, games)):
            own = layouts[offset::step]
            own[:] = self.dealings[(first + offset) % step](key, first + offset, len(own), step)
        return layouts


def listed(layouts: np.ndarray) -> Sampler:
    """Draws uniformly from a batch of layouts."""

    def sample(key: np.uint64, first: int, games: int) -> np.ndarray:
        return layouts[random_indices(key, first, games, len(layouts))]

    return sample


def random_indices(key: np.uint64, first: int, games: int, bound: int) -> np.ndarray:
    """One uniform number below `bound` for each game."""
    indices = np.empty(games, np.int64)
    _fill_indices(new_record(_DEALER), key, first, bound, indices)
    return indices


def weighted_indices(key: np.uint64, first: int, games: int, chances: Sequence[float] | np.ndarray) -> np.ndarray:
    """One index into `chances` for each game. They add up to 1."""
    tickets = random_indices(key, first, games, _TICKETS)
    return np.searchsorted(np.cumsum(chances[:-1]) * _TICKETS, tickets, side="right")


@kernel
def _fill_indices(dealer: Dealer, key: np.uint64, first: int, bound: int, indices: np.ndarray) -> None:
    for game in range(len(indices)):
        dealer.rng = game_key(key, first + game)
        indices[game] = random_below(dealer, bound)


@kernel
def _free_position(dealer: Dealer, positions: np.ndarray, options: int, length: int, uniform: bool) -> PositionCode:
    for _ in range(1 if uniform else _BLIND_DRAWS):
        position = widen(positions[np.uint64(random_below(dealer, options))])
        if is_clear(dealer.claimed, position, length):
            return position
    position, free = -1, 0
    for option in range(0 if uniform else options):
        if is_clear(dealer.claimed, widen(positions[option]), length):
            free += 1
            if random_below(dealer, free) == 0:
                position = widen(positions[option])
    return position


@kernel
def _deal(
    dealer: Dealer,
    positions: np.ndarray,
    options: np.ndarray,
    lengths: np.ndarray,
    touching: int,
    uniform: bool,
    key: np.uint64,
    first: int,
    step: int,
    tries: int,
    layouts: np.ndarray,
) -> bool:
    for game in range(len(layouts)):
        dealer.rng = game_key(key, first + game * step)
        placed = 0
        while placed < len(lengths):
            tries -= 1
            if tries < 0:
                return False
            clear(dealer.claimed)
            for ship in range(len(lengths)):
                position = _free_position(dealer, positions[ship], options[ship], lengths[ship], uniform)
                if position < 0:
                    break
                claim(dealer.claimed, position, lengths[ship], touching)
                layouts[game, ship] = position
                placed = ship + 1
    return True


@kernel
def _deal_around(
    dealer: Dealer,
    positions: np.ndarray,
    options: np.ndarray,
    lengths: np.ndarray,
    touching: int,
    key: np.uint64,
    numbers: np.ndarray,
    bans: np.ndarray,
    free: np.ndarray,
    free_options: np.ndarray,
    layouts: np.ndarray,
) -> None:
    for game in range(len(layouts)):
        for count in range(bans.shape[1], -1, -1):
            if count and bans[game, count - 1] < 0:
                continue
            clear(dealer.claimed)
            for ban in range(count):
                mark_cell(dealer.claimed, bans[game, ban])
            has_room = True
            for ship in range(len(lengths)):
                free_options[ship] = 0
                for position in positions[ship, : options[ship]]:
                    free[ship, free_options[ship]] = position
                    free_options[ship] += is_clear(dealer.claimed, widen(position), lengths[ship])
                has_room &= free_options[ship] > 0
            tries, own = _TRIES_AROUND_BANS if count else 1 << 62, layouts[game : game + 1]
            if has_room and _deal(
                dealer, free, free_options, lengths, touching, False, key, numbers[game], 1, tries, own
            ):
                break
