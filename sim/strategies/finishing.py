"""The paper's way of finishing off a ship that has been hit.

Hits wait in a queue, oldest first. From the oldest hit that is live and has room, fire along the direction with most
room until a miss, a sinking or the end of the room. Then fire the opposite way: always under `axis`, and only if
the first run scored under `room`.
"""

import numpy as np

from sim.compiling.instructions import count_bits
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import FIRST_COLUMN, column_of, room_after, room_before, row_of
from sim.engine.rng import random_below
from sim.engine.view import HIT, View, is_live
from sim.rules import STRIDE, SquareCode

NO_SHOT = -1
_IDLE, _FIRST_RUN, _SECOND_RUN = range(3)
_STEPS = (1, STRIDE, -1, -STRIDE)
_NTH_STEP = np.array([([_STEPS[d] for d in range(4) if tied >> d & 1] + [0] * 4)[:4] for tied in range(16)])

Rooms = tuple[int, int, int, int]
"""The open cells in a row to the right of a cell, below it, to its left and above it."""


class Finisher(Record):
    """How far finishing has got, with the fields of FINISHER."""


FINISHER = np.dtype(
    [
        ("oldest", np.int64),  # The head of the queue, as an index into the view's hits.
        ("run", np.int64),
        ("step", np.int64),
        ("room", np.int64),  # What is left of the current run.
        ("hits_before", np.int64),
    ],
    align=True,
)


@kernel
def reset_finisher(finisher: Finisher) -> None:
    finisher.oldest, finisher.run = 0, _IDLE


@kernel
def rooms_around(open_cells: np.ndarray, cell: SquareCode) -> Rooms:
    row, column = row_of(cell), column_of(cell)
    across, down = widen(open_cells[row]), widen(open_cells[FIRST_COLUMN + column])
    return room_after(across, column), room_after(down, row), room_before(across, column), room_before(down, row)


@kernel
def room_towards(rooms: Rooms, step: int) -> int:
    right, down, left, up = rooms
    return (right if step == 1 else down) if step > 0 else (left if step == -1 else up)


@kernel
def roomiest_step(owner: Record, rooms: Rooms) -> int:
    """Ties are broken at random."""
    (right, down, left, up), most = rooms, max(rooms)
    tied = (right == most) + 2 * (down == most) + 4 * (left == most) + 8 * (up == most)
    return _NTH_STEP[tied & 15, random_below(owner, count_bits(tied)) & 3]


@kernel
def _start_run(finisher: Finisher, run: int, cell: SquareCode, step: int, room: int) -> SquareCode:
    finisher.run, finisher.step, finisher.room = run, step, room - 1
    return cell + step


@kernel
def finishing_shot(view: View, finisher: Finisher, always_reverse: bool) -> SquareCode:
    """The next cell to fire at, which the caller must fire at, or NO_SHOT when it is time to hunt."""
    if finisher.oldest == view.hits:
        return NO_SHOT
    if finisher.run != _IDLE:
        if (view.last_answer == HIT) & (finisher.room > 0):
            finisher.room -= 1
            return view.last_cell + finisher.step
        reverse = (finisher.run == _FIRST_RUN) & (always_reverse | (view.hits > finisher.hits_before))
        if reverse & is_live(view, finisher.oldest):
            cell, step = widen(view.hit_cells[np.uint64(finisher.oldest)]), -finisher.step
            room = room_towards(rooms_around(view.open, cell), step)
            if room:
                return _start_run(finisher, _SECOND_RUN, cell, step, room)
    while finisher.oldest < view.hits:
        if is_live(view, finisher.oldest):
            cell = widen(view.hit_cells[np.uint64(finisher.oldest)])
            rooms = rooms_around(view.open, cell)
            if max(rooms):
                finisher.hits_before = view.hits
                return _start_run(finisher, _FIRST_RUN, cell, roomiest_step(view, rooms), max(rooms))
        finisher.oldest += 1
    finisher.run = _IDLE
    return NO_SHOT
