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
    room_after,
    room_before,
    row_of,
)
from sim.engine.readings import READINGS, note_sinking, note_wreck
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

NAMED, SINKINGS, SILENT, SHOWN, UNNAMED = range(len(FEEDBACK))
MISS, HIT, SUNK = range(3)
UNKNOWN = -1
_ANY_SHIP = (1 << MAX_SHIPS.bit_length()) - 1  # A mask that shows the compiler that an index is not negative.
MAX_CELLS = MAX_SIDE * MAX_SIDE


class View(Record):
    """What a shooter knows, with the fields of VIEW."""


RACE = np.dtype(
    [
        ("is_seen", np.int64),  # Whether the strategy has asked to see the race.
        ("is_on", np.int64),  # Whether this is a duel, and the strategy sees it.
        ("began", np.int64),
        ("volley", np.int64),  # The shots in this turn.
        ("afloat", np.int64),  # How many of its own ships are.
        ("fleet", np.int16, MAX_SHIPS),  # Their positions.
        ("hits", np.int64),  # The other side's.
        ("shots", np.int64),
        ("calls", np.int16, MAX_CELLS),  # The first `shots` entries.
    ],
    align=True,
)
VIEW = np.dtype(
    [
        # One bit mask for each row and each column.
        ("board", np.int32, LINES),
        ("open", np.int32, LINES),  # Not fired at, and not excluded by the touching rule.
        ("hit", np.int32, LINES),
        ("settled", np.int32, LINES),  # Under `sunk`: hits that surely belong to sunk ships.
        ("excluded", np.int32, LINES),  # Cells that sunk ships deny to the others.
        ("sank", np.int32, LINES),  # Hits that sank a ship of which nothing more is known.
        ("fired", np.int32, FIRST_COLUMN),  # Rows only.
        # Under `named`: the rows and the columns in which each ship has been hit.
        ("wound_rows", np.int32, MAX_SHIPS),
        ("wound_columns", np.int32, MAX_SHIPS),
        ("rows", np.int64),
        ("columns", np.int64),
        ("ships", np.int64),
        ("lengths", np.int64, MAX_SHIPS),
        ("touching", np.int64),
        ("told", np.int64),  # The feedback rule.
        ("feedback", np.int64),  # What that lets the shooter work out: NAMED, SINKINGS or SILENT.
        ("wrecks", np.int16, MAX_SHIPS),  # Under `shown`: the position of each ship that has sunk.
        ("afloat", np.int64),  # Bit s is set until ship s is announced sunk.
        ("wounded", np.int64),  # Under `named`: bit s is set once ship s has been hit.
        ("shots", np.int64),
        ("last_cell", np.int64),
        ("last_answer", np.int64),
        ("wasted", np.int64),  # These shots are not among the others.
        ("supposed", np.int64),  # The last so many shots are a blind volley's, and only supposed to have missed.
        ("true_answer", np.int64),  # The last answer before those.
        ("key", np.uint64),
        ("rng", np.uint64),
        ("hits", np.int64),
        ("hit_cells", np.int16, MAX_CELLS),  # The first `hits` entries, oldest first.
        ("hit_ships", np.int8, MAX_CELLS),  # The ship that the answer named, or UNKNOWN.
        ("hit_answers", np.int8, MAX_CELLS),
        ("calls", np.int16, MAX_CELLS),  # The first `shots` entries.
        ("readings", READINGS),
        ("race", RACE),
    ],
    align=True,
)


def new_views(rules: Rules, count: int = 1) -> np.ndarray:
    """A plain array, which Python hands to compiled code many times faster than it does one record."""
    views = np.zeros(count, VIEW)
    views["rows"], views["columns"], views["ships"] = rules.rows, rules.columns, len(rules.fleet)
    views["lengths"][:, : len(rules.fleet)] = rules.fleet
    views["touching"], views["told"] = TOUCHING.index(rules.touching), FEEDBACK.index(rules.feedback)
    # Ships that can't lie side by side show their length as they sink, even if they are not named.
    unnamed = SILENT if rules.touching == "allowed" else SINKINGS
    views["feedback"] = (NAMED, SINKINGS, SILENT, SINKINGS, unnamed)[FEEDBACK.index(rules.feedback)]
    views["board"][:, : rules.rows] = (1 << rules.columns) - 1
    views["board"][:, FIRST_COLUMN : FIRST_COLUMN + rules.columns] = (1 << rules.rows) - 1
    return views


def new_view(rules: Rules) -> View:
    return first_of(new_views(rules))


@kernel
def _concludes(view: View) -> bool:
    """Whether a sinking can show more than which ship has sunk."""
    return view.touching != ALLOWED or (view.told != NAMED and view.told != SILENT)


@kernel
def begin(view: View, key: np.uint64) -> None:
    """Forgets the last game."""
    for line in range(LINES):
        view.open[line] = view.board[line]
    clear(view.hit)
    clear(view.fired)
    clear(view.wound_rows)
    clear(view.wound_columns)
    if _concludes(view):
        clear(view.sank)
        clear(view.excluded)
        clear(view.settled)
        clear(view.readings.certain)
        view.readings.doubts = 0
    view.afloat = (1 << view.ships) - 1
    view.shots = view.hits = view.wounded = view.wasted = 0
    view.last_cell, view.last_answer = UNKNOWN, MISS
    view.key = view.rng = key


@kernel
def hear(view: View, cell: SquareCode, answer: int, ship: int) -> None:
    """Takes in the answer to a shot. `ship` is the one that the answer named, or UNKNOWN.

    Under `shown`, a sunk ship's position must be in `wrecks` first.
    """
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
    view.hit_answers[np.uint64(view.hits)] = answer
    view.hits += 1
    if view.feedback == NAMED:
        view.wounded |= 1 << ship
        view.wound_rows[ship & _ANY_SHIP] |= 1 << row
        view.wound_columns[ship & _ANY_SHIP] |= 1 << column
    if answer == SUNK:
        if view.told == UNNAMED:
            _note_unnamed(view, cell)
        else:
            view.afloat &= ~(1 << ship)
            if _concludes(view):
                _draw_conclusions(view, cell, ship)


@kernel
def _note_unnamed(view: View, cell: SquareCode) -> None:
    if view.touching == ALLOWED:
        mark_cell(view.sank, cell)
        mark_cell(view.settled, cell)
        return
    row, column = row_of(cell), column_of(cell)
    across, down = widen(view.hit[row]), widen(view.hit[FIRST_COLUMN + column])
    length = (
        1 + room_before(across, column) + room_after(across, column) + room_before(down, row) + room_after(down, row)
    )
    for ship in range(view.ships):
        if is_afloat(view, ship) and view.lengths[ship] == length:  # Any ship of that length will do.
            view.afloat &= ~(1 << ship)
            _draw_conclusions(view, cell, ship)
            return


def tell(views: np.ndarray, square: Square, answer: Answer) -> None:
    """Does what `hear` does, for the first of some views, with an answer from the plain referee."""
    if answer.wasted:
        return _waste(views)
    code = SUNK if answer.sunk else HIT if answer.hit else MISS
    wreck = answer.wreck.code if answer.wreck else UNKNOWN
    _tell(views, square_code(square), code, UNKNOWN if answer.ship is None else answer.ship, wreck)


@kernel
def _tell(views: np.ndarray, cell: SquareCode, answer: int, ship: int, wreck: PositionCode) -> None:
    if wreck != UNKNOWN:
        views[0].wrecks[ship] = wreck
    hear(views[0], cell, answer, ship)


@kernel
def _waste(views: np.ndarray) -> None:
    """The next shot gets new random numbers, or it would only be the same again."""
    view = views[0]
    view.wasted += 1
    view.key += SHOT_STEP
    view.rng = view.key


@kernel
def named_wreck(view: View, ship: int) -> PositionCode:
    """A sunk ship's position, where every hit is named."""
    row, column = lowest_bit(view.wound_rows[ship]), lowest_bit(view.wound_columns[ship])
    is_down = count_bits(view.wound_rows[ship]) > 1
    return position_on(FIRST_COLUMN + column, row) if is_down else position_on(row, column)


@kernel
def _draw_conclusions(view: View, cell: SquareCode, ship: int) -> None:
    if view.told == SHOWN:
        note_wreck(view, widen(view.wrecks[ship]), view.lengths[ship])
    elif view.feedback == SINKINGS:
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
