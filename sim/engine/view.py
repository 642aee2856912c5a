"""All that a shooter may know: the rules, its own shots, their answers, and what follows from them.

A view changes only through `hear`, which is given the spoken answer and never the layout.
"""

import numpy as np

from sim.compiling.instructions import count_bits, lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, first_of, widen
from sim.engine.bits import (
    ALLOWED,
    FIRST_COLUMN,
    LINES,
    cell_at,
    claim,
    clear,
    column_of,
    mark_cell,
    nth_bit,
    position_on,
    row_of,
)
from sim.engine.readings import READINGS, note_sinking
from sim.engine.rng import SHOT_STEP, random_below
from sim.rules import (
    FEEDBACK,
    MAX_SHIPS,
    MAX_SIDE,
    TOUCHING,
    Answer,
    PositionCode,
    Rules,
    Square,
    SquareCode,
    square_code,
)

NAMED, SINKINGS, SILENT = range(3)
MISS, HIT, SUNK = range(3)
UNKNOWN = -1
_ANY_SHIP = (1 << MAX_SHIPS.bit_length()) - 1  # A mask that shows the compiler that an index is not negative.
MAX_CELLS = MAX_SIDE * MAX_SIDE


class View(Record):
    """What a shooter knows, with the fields of VIEW."""


VIEW = np.dtype(
    [
        # One bit mask for each row and each column.
        ("board", np.int32, LINES),
        ("open", np.int32, LINES),  # Not fired at, and not excluded by the touching rule.
        ("hit", np.int32, LINES),
        ("settled", np.int32, LINES),  # Under `sunk`: hits that surely belong to sunk ships.
        ("excluded", np.int32, LINES),  # Cells that sunk ships deny to the others.
        ("fired", np.int32, FIRST_COLUMN),  # Rows only.
        # Under `named`: the rows and the columns in which each ship has been hit.
        ("wound_rows", np.int32, MAX_SHIPS),
        ("wound_columns", np.int32, MAX_SHIPS),
        ("rows", np.int64),
        ("columns", np.int64),
        ("ships", np.int64),
        ("lengths", np.int64, MAX_SHIPS),
        ("touching", np.int64),
        ("feedback", np.int64),
        ("afloat", np.int64),  # Bit s is set until ship s is announced sunk.
        ("wounded", np.int64),  # Under `named`: bit s is set once ship s has been hit.
        ("shots", np.int64),
        ("last_cell", np.int64),
        ("last_answer", np.int64),
        ("key", np.uint64),
        ("rng", np.uint64),
        ("hits", np.int64),
        ("hit_cells", np.int16, MAX_CELLS),  # The first `hits` entries, oldest first.
        ("hit_ships", np.int8, MAX_CELLS),  # The ship that the answer named, or UNKNOWN.
        ("calls", np.int16, MAX_CELLS),  # The first `shots` entries.
        ("readings", READINGS),
    ],
    align=True,
)


def new_views(rules: Rules, count: int = 1) -> np.ndarray:
    """A plain array, which Python hands to compiled code many times faster than it does one record."""
    views = np.zeros(count, VIEW)
    views["rows"], views["columns"], views["ships"] = rules.rows, rules.columns, len(rules.fleet)
    views["lengths"][:, : len(rules.fleet)] = rules.fleet
    views["touching"], views["feedback"] = TOUCHING.index(rules.touching), FEEDBACK.index(rules.feedback)
    views["board"][:, : rules.rows] = (1 << rules.columns) - 1
    views["board"][:, FIRST_COLUMN : FIRST_COLUMN + rules.columns] = (1 << rules.rows) - 1
    return views


def new_view(rules: Rules) -> View:
    return first_of(new_views(rules))


@kernel
def begin(view: View, key: np.uint64) -> None:
    """Forgets the last game."""
    for line in range(LINES):
        view.open[line] = view.board[line]
    clear(view.hit)
    clear(view.fired)
    clear(view.wound_rows)
    clear(view.wound_columns)
    if view.touching != ALLOWED or view.feedback == SINKINGS:
        clear(view.excluded)
        clear(view.settled)
        clear(view.readings.certain)
        view.readings.doubts = 0
    view.afloat = (1 << view.ships) - 1
    view.shots = view.hits = view.wounded = 0
    view.last_cell, view.last_answer = UNKNOWN, MISS
    view.key = view.rng = key


@kernel
def hear(view: View, cell: SquareCode, answer: int, ship: int) -> None:
    """Takes in the answer to a shot. `ship` is the one that the answer named, or UNKNOWN."""
    row, column = row_of(cell), column_of(cell)
    view.open[row] &= ~(1 << column)
    view.open[FIRST_COLUMN + column] &= ~(1 << row)
    view.fired[row] |= 1 << column
    view.calls[np.uint64(view.shots)] = cell
    view.shots += 1
    view.last_cell, view.last_answer = cell, answer
    view.key += SHOT_STEP
    view.rng = view.key
    if answer == MISS:
        return
    mark_cell(view.hit, cell)
    view.hit_cells[np.uint64(view.hits)] = cell
    view.hit_ships[np.uint64(view.hits)] = ship
    view.hits += 1
    if view.feedback == NAMED:
        view.wounded |= 1 << ship
        view.wound_rows[ship & _ANY_SHIP] |= 1 << row
        view.wound_columns[ship & _ANY_SHIP] |= 1 << column
    if answer == SUNK:
        view.afloat &= ~(1 << ship)
        if view.touching != ALLOWED or view.feedback == SINKINGS:
            _draw_conclusions(view, cell, ship)


def tell(view: View, square: Square, answer: Answer) -> None:
    """Does what `hear` does, with an answer from the plain referee."""
    code = SUNK if answer.sunk else HIT if answer.hit else MISS
    hear(view, square_code(square), code, UNKNOWN if answer.ship is None else answer.ship)


@kernel
def named_wreck(view: View, ship: int) -> PositionCode:
    """A sunk ship's position, where every hit is named."""
    row, column = lowest_bit(view.wound_rows[ship]), lowest_bit(view.wound_columns[ship])
    is_down = count_bits(view.wound_rows[ship]) > 1
    return position_on(FIRST_COLUMN + column, row) if is_down else position_on(row, column)


@kernel
def _draw_conclusions(view: View, cell: SquareCode, ship: int) -> None:
    if view.feedback == SINKINGS:
        note_sinking(view, cell, view.lengths[ship])
    else:
        claim(view.excluded, named_wreck(view, ship), view.lengths[ship], view.touching)
    for line in range(LINES):
        view.open[line] &= ~view.excluded[line]


@kernel
def _has(view: View, rows: np.ndarray, row: int, column: int) -> bool:
    return 0 <= row < view.rows and 0 <= column < view.columns and rows[row] >> column & 1 == 1


@kernel
def is_open(view: View, row: int, column: int) -> bool:
    """Whether a cell is on the board, not fired at, and not excluded by the touching rule."""
    return _has(view, view.open, row, column)


@kernel
def is_fired(view: View, row: int, column: int) -> bool:
    """Whether a cell has been fired at."""
    return _has(view, view.fired, row, column)


@kernel
def is_hit(view: View, row: int, column: int) -> bool:
    """Whether a shot at this cell has hit."""
    return _has(view, view.hit, row, column)


@kernel
def is_afloat(view: View, ship: int) -> bool:
    """Whether a ship has not been announced sunk."""
    return view.afloat >> ship & 1 == 1


@kernel
def is_live(view: View, hit: int) -> bool:
    """Whether the game's `hit`-th hit, counted from zero, may belong to a ship that is still afloat."""
    if view.feedback == NAMED:
        return view.afloat >> view.hit_ships[np.uint64(hit)] & 1 == 1
    cell = widen(view.hit_cells[np.uint64(hit)])
    return view.settled[row_of(cell)] >> column_of(cell) & 1 == 0


@kernel
def random_open_cell(view: View) -> SquareCode:
    """A uniform open cell. There is always one while a ship is afloat."""
    cells = 0
    for row in range(view.rows):
        cells += count_bits(view.open[row])
    rank, row = random_below(view, cells), 0
    while rank >= count_bits(view.open[row]):
        rank -= count_bits(view.open[row])
        row += 1
    return cell_at(row, nth_bit(view.open[row], rank))


@kernel
def position_count(view: View, row: int, column: int) -> int:
    """The number of positions that cover a cell and lie wholly on open cells, summed over the ships afloat."""
    if not is_open(view, row, column):
        return 0
    count = 0
    for ship in range(view.ships):
        length = view.lengths[ship]
        if is_afloat(view, ship):
            count += _positions_through(view.open[row], column, length)
            count += _positions_through(view.open[FIRST_COLUMN + column], row, length) if length > 1 else 0
    return count


@kernel
def _positions_through(mask: np.int32, at: int, length: int) -> int:
    run, count = (1 << length) - 1, 0
    for offset in range(max(at - length + 1, 0), at + 1):
        count += mask >> offset & run == run
    return count
