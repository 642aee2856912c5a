"""`weighted`'s games under Hasbro's feedback and touching rules, with referee and shooter in one loop.

The general loop, `sim.engine.game`, is its plain twin: the two fire the same shots. This one keeps only what these
rules need, and finishes a ship in one go. Several games take each step of a draw together: one game's steps wait on one
another, but different games' don't, so the processor works on several at once.
"""

import numpy as np

from sim.compiling.byte_vectors import store
from sim.compiling.jit import kernel
from sim.compiling.records import Record, new_records, on_cache_lines, widen
from sim.engine.bits import FIRST_COLUMN, LINES, clear, column_of, row_of
from sim.engine.game import VACANT
from sim.engine.referee import lay_ship
from sim.engine.rng import SHOT_STEP, game_key
from sim.rules import MAX_SHIPS, STRIDE, Rules, SquareCode
from sim.strategies.finishing import room_towards, roomiest_step, rooms_around
from sim.strategies.hunt import vector
from sim.strategies.hunt.blocks import BLOCK, add_up, find_top, load_block, weights_of
from sim.strategies.hunt.tables import Tables

_GAMES_AT_ONCE = 8
_MOST_ROWS = 16


class Game(Record):
    """One game in progress, with the fields of _GAME."""


_NUMBERS = ("number", "cell", "key", "rng", "shots", "hits", "wounds", "afloat")
_GAME = on_cache_lines(
    [
        ("hunter", vector.HUNTER),
        ("open", (np.int32, LINES)),
        ("occupant", (np.uint8, _MOST_ROWS * STRIDE)),  # A ship's number plus one; zero is water.
        ("holes", (np.int8, MAX_SHIPS + 1)),  # By occupant, as is the next.
        ("sunk_at", (np.int16, MAX_SHIPS + 1)),
        ("calls", (np.int16, BLOCK)),
        ("hit_cells", (np.int16, BLOCK)),  # Since the last hunting shot.
        *((name, np.uint64 if name in ("key", "rng") else np.int64) for name in _NUMBERS),
    ]
)


def applies(rules: Rules) -> bool:
    return (rules.feedback, rules.touching) == ("named", "allowed") and vector.applies(rules)


def play(rules: Rules, tables: Tables, always_reverse: bool, *batch: object) -> None:
    """`batch` is the layouts and what follows them among the general loop's arguments."""
    games = new_records(_GAME, _GAMES_AT_ONCE).view(np.ndarray)
    games["number"] = VACANT
    _play(games, rules.rows, rules.columns, np.array(rules.fleet), tables, always_reverse, *batch)


@kernel
def _begin(game: Game, rows: int, columns: int, lengths: np.ndarray, layout: np.ndarray, tables: Tables) -> None:
    clear(game.occupant)
    game.hunter.fleet_state = 0
    for ship in range(len(lengths)):
        lay_ship(game.occupant, widen(layout[ship]), lengths[ship], ship)
        game.holes[ship + 1] = lengths[ship]
        game.hunter.fleet_state += tables.lines.ship_steps[ship]
    for line in range(_MOST_ROWS):
        game.open[line], game.open[FIRST_COLUMN + line] = (1 << columns) - 1, (1 << rows) - 1
    game.shots, game.afloat = 0, len(lengths)


@kernel
def _fire(game: Game, cell: SquareCode) -> np.uint8:
    """The occupant."""
    row, column, occupant = row_of(cell), column_of(cell), game.occupant[np.uint64(cell)]
    game.calls[np.uint64(game.shots)] = cell
    game.shots += 1
    game.key += SHOT_STEP
    game.open[row] ^= 1 << column
    game.open[FIRST_COLUMN + column] ^= 1 << row
    return occupant


@kernel
def _wound(game: Game, cell: SquareCode, occupant: np.uint8, lengths: np.ndarray, tables: Tables) -> bool:
    """Whether the ship is still afloat."""
    game.hit_cells[np.uint64(game.hits)] = cell
    game.hits += 1
    game.wounds += 1
    game.holes[occupant] -= 1
    if game.holes[occupant]:
        return True
    ship = np.uint64(widen(occupant) - 1)
    game.sunk_at[occupant] = game.shots
    game.afloat -= 1
    game.wounds -= lengths[ship]
    game.hunter.fleet_state -= tables.lines.ship_steps[ship]
    return False


@kernel
def _finish(game: Game, first: SquareCode, lengths: np.ndarray, tables: Tables, always_reverse: bool) -> None:
    """From a hunting shot that hit, as `sim.strategies.finishing` does, until no ship is wounded."""
    game.hits = game.wounds = oldest = 0
    _wound(game, first, game.occupant[np.uint64(first)], lengths, tables)
    while game.wounds:
        start = widen(game.hit_cells[np.uint64(oldest)])
        target, rooms = game.occupant[np.uint64(start)], rooms_around(game.open, start)
        room = max(rooms)
        if (room == 0) | (game.holes[target] == 0):
            oldest += 1
            continue
        game.rng, hits_before = game.key, game.hits
        step = roomiest_step(game, rooms)
        for _ in range(2):
            cell = start
            while room:
                cell, room = cell + step, room - 1
                occupant = _fire(game, cell)
                if not (occupant and _wound(game, cell, occupant, lengths, tables)):
                    break
            if (game.holes[target] == 0) | ((game.hits == hits_before) > always_reverse):
                break
            step = -step
            room = room_towards(rooms, step)


@kernel
def _write_down(game: Game, shot_limit: int, shots: np.ndarray, calls: np.ndarray, sunk_at: np.ndarray) -> None:
    number, fired = np.uint64(game.number), min(game.shots, shot_limit)
    shots[number] = fired
    for shot in range(min(calls.shape[1], fired)):
        calls[number, shot] = game.calls[shot]
    for ship in range(sunk_at.shape[1]):
        sunk_at[number, ship] = game.sunk_at[ship + 1]


@kernel
def _play(
    games: np.ndarray,
    rows: int,
    columns: int,
    lengths: np.ndarray,
    tables: Tables,
    always_reverse: bool,
    layouts: np.ndarray,
    key: np.uint64,
    numbers: np.ndarray,
    shot_limit: int,
    shots: np.ndarray,
    calls: np.ndarray,
    sunk_at: np.ndarray,
) -> None:
    started, taken = 0, len(games)
    while taken:
        seat = 0
        while seat < taken:
            game = games[np.uint64(seat)]
            cell, has_missed = game.cell, False
            if game.number != VACANT:
                has_missed = _fire(game, cell) == 0
                if not has_missed:
                    _finish(game, cell, lengths, tables, always_reverse)
                if (game.afloat == 0) | (game.shots >= shot_limit):
                    _write_down(game, shot_limit, shots, calls, sunk_at)
                    game.number, has_missed = VACANT, False
            if game.number == VACANT:
                if started == len(layouts):
                    taken -= 1
                    games[np.uint64(seat)] = games[np.uint64(taken)]
                    continue
                game.number, game.key = started, game_key(key, numbers[np.uint64(started)])
                _begin(game, rows, columns, lengths, layouts[np.uint64(started)], tables)
                started += 1
            if has_missed:
                counts = vector.count_after_miss(game.hunter, tables.lines, game.open, cell)
            else:
                counts = vector.count_all(game.hunter, tables.lines, game.open, rows, columns)
            store(game.hunter.counts, 0, counts)
            find_top(game.hunter, tables.parity, counts)
            seat += 1
        for seat in range(taken):
            hunter = games[seat].hunter
            add_up(hunter, weights_of(hunter, tables, load_block(hunter.counts, 0)))
        for seat in range(taken):
            game = games[seat]
            game.rng = game.key
            game.cell = vector.pick(game, game.hunter, tables)
