"""A loop for strategies that hunt by counts, under Hasbro's feedback and touching rules, with the referee built in.

The general loop, `sim.fast.loop`, is its plain twin: the two fire the same shots. This one keeps only what these
rules need, and lets the strategy finish its ships in one go. Several games take each step of a draw together: one
game's steps wait on one another, but different games' don't, so the processor works on several at once.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from sim.compiling.jit import kernel
from sim.compiling.records import Record, in_whole_cache_lines, new_records, widen
from sim.engine.bits import FIRST_COLUMN, LINES, clear, column_of, row_of
from sim.engine.referee import lay_ship
from sim.engine.rng import SHOT_STEP, game_key, random_bits
from sim.fast.loop import VACANT
from sim.rules import MAX_SHIPS, STRIDE, Rules, SquareCode
from sim.strategies.hunt import vector
from sim.strategies.hunt.blocks import add_up, find_top, pick
from sim.strategies.hunt.tables import Tables

_GAMES_AT_ONCE = 8
_MOST_ROWS = 16
_MOST_CELLS = _MOST_ROWS**2


class Game(Record):
    """One game in progress, with a `hunter`, its strategy's own fields, and those of _GAME."""


_GAME = [
    *((name, np.int64) for name in ("number", "cell", "shots", "hits", "wounds", "afloat")),
    ("key", np.uint64),
    ("rng", np.uint64),
    ("bits", np.uint64),  # For the next hunting shot.
    ("open", np.int64, LINES),
    ("occupant", np.uint8, _MOST_ROWS * STRIDE),  # A ship's number plus one; zero is water.
    ("holes", np.int8, MAX_SHIPS + 1),  # By occupant, as is the next.
    ("sunk_at", np.int16, MAX_SHIPS + 1),
    ("calls", np.int16, _MOST_CELLS),
    ("hit_cells", np.int16, _MOST_CELLS),  # Since the last hunting shot.
    ("lengths", np.int64, MAX_SHIPS),
]
Loop = Callable[..., None]
"""Takes the layouts, and what follows them among the general loop's arguments."""


def applies(rules: Rules) -> bool:
    return (rules.feedback, rules.touching) == ("named", "allowed") and vector.applies(rules)


def loop(rules: Rules, tables: Tables, finish: Callable[..., None], fields: Sequence[Any] = ()) -> Loop:
    """The kernel `finish(game, tables)` plays on from the hunting shot `game.cell` until no ship is wounded.

    It learns of that shot, and of each that it fires, from `wounds`. `fields` are added to the game's for it.
    """
    # Numba takes a record that only adds fields at the end for the shorter one, and reuses the code for that.
    kind = in_whole_cache_lines(np.dtype([("hunter", vector.hunter_type(rules)), *fields, *_GAME], align=True))

    def play(*batch: Any) -> None:
        games, ships = new_records(kind, _GAMES_AT_ONCE).view(np.ndarray), len(rules.fleet)
        games["number"], games["lengths"][:, :ships] = VACANT, rules.fleet
        seats = np.arange(len(games), dtype=np.uint64)
        _compiled(finish, tables.parity)(games, seats, rules.rows, rules.columns, tables, *batch)

    return play


@kernel
def _begin(game: Game, rows: int, columns: int, layout: np.ndarray, tables: Tables) -> None:
    clear(game.occupant)
    game.hunter.fleet_state = 0
    for ship in range(len(layout)):
        lay_ship(game.occupant, widen(layout[ship]), game.lengths[ship], ship)
        game.holes[ship + 1] = game.lengths[ship]
        game.hunter.fleet_state += tables.lines.ship_steps[ship]
    for line in range(_MOST_ROWS):
        game.open[line], game.open[FIRST_COLUMN + line] = (1 << columns) - 1, (1 << rows) - 1
    game.shots, game.afloat = 0, len(layout)


@kernel
def ready_rng(game: Game) -> None:
    game.rng = game.key + SHOT_STEP * np.uint64(game.shots)


@kernel
def fire(game: Game, cell: SquareCode) -> tuple[int, int]:
    """The cells that are still open in its row and its column."""
    row, column, shot = row_of(cell), column_of(cell), game.shots
    in_row, in_column = game.open[row] ^ 1 << column, game.open[FIRST_COLUMN + column] ^ 1 << row
    game.open[row], game.open[FIRST_COLUMN + column] = in_row, in_column
    game.calls[np.uint64(shot)], game.shots = cell, shot + 1
    return in_row, in_column


@kernel
def wounds(game: Game, cell: SquareCode, tables: Tables) -> bool:
    """Whether the last shot hit a ship and left it afloat."""
    occupant = game.occupant[np.uint64(cell)]
    if not occupant:
        return False
    game.hit_cells[np.uint64(game.hits)] = cell
    game.hits += 1
    game.wounds += 1
    game.holes[occupant] -= 1
    if game.holes[occupant]:
        return True
    ship = np.uint64(widen(occupant) - 1)
    game.sunk_at[occupant] = game.shots
    game.afloat -= 1
    game.wounds -= game.lengths[ship]
    game.hunter.fleet_state -= tables.lines.ship_steps[ship]
    return False


@kernel
def _write_down(game: Game, shot_limit: int, shots: np.ndarray, calls: np.ndarray, sunk_at: np.ndarray) -> None:
    number, fired = np.uint64(game.number), min(game.shots, shot_limit)
    shots[number] = fired
    for shot in range(min(calls.shape[1], fired)):
        calls[number, shot] = game.calls[shot]
    for ship in range(sunk_at.shape[1]):
        sunk_at[number, ship] = game.sunk_at[ship + 1]


@kernel
def _hunt(games: np.ndarray, tables: Tables, parity: int, shot_limit: int, halted: np.ndarray) -> int:
    """Fires one hunting shot in each game. Those that hit, or reach the limit, are listed in `halted`, and counted."""
    for seat in range(len(games)):
        find_top(games[seat].hunter, tables, parity)
        ready_rng(games[seat])
        games[seat].bits = random_bits(games[seat])
    for seat in range(len(games)):
        add_up(games[seat].hunter, tables)
    for seat in range(len(games)):
        games[seat].cell = pick(games[seat], games[seat].hunter, tables, games[seat].bits)
    count = 0
    for seat in range(len(games)):
        game = games[seat]
        cell = game.cell
        in_row, in_column = fire(game, cell)
        if game.occupant[np.uint64(cell)] or game.shots == shot_limit:
            halted[np.uint64(count)], count = seat, count + 1
        else:
            vector.count_after_miss(game.hunter, tables.lines, cell, in_row, in_column)
    return count


@cache
def _compiled(finish: Callable[..., None], parity: int) -> Callable[..., None]:
    def play(
        games: np.ndarray,
        halted: np.ndarray,
        rows: int,
        columns: int,
        tables: Tables,
        layouts: np.ndarray,
        key: np.uint64,
        numbers: np.ndarray,
        shot_limit: int,
        shots: np.ndarray,
        calls: np.ndarray,
        sunk_at: np.ndarray,
    ) -> None:
        started, taken, count = 0, len(games), len(games)
        while taken:
            for entry in range(count - 1, -1, -1):
                game = games[halted[np.uint64(entry)]]
                if game.number != VACANT:
                    finish(game, tables)
                    if (game.afloat == 0) | (game.shots >= shot_limit):
                        _write_down(game, shot_limit, shots, calls, sunk_at)
                        game.number = VACANT
                if game.number == VACANT:
                    if started == len(layouts):
                        taken -= 1
                        games[halted[entry]] = games[taken]  # The last game moves to this seat.
                        continue
                    game.number, game.key = started, game_key(key, numbers[np.uint64(started)])
                    _begin(game, rows, columns, layouts[np.uint64(started)], tables)
                    started += 1
                vector.count_all(game.hunter, tables.lines, game.open, rows, columns)
            count = _hunt(games[:taken], tables, widen(parity), shot_limit, halted)

    play.__qualname__ = f"express_{finish.__module__}_{parity}"
    return kernel(play)
