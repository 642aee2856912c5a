"""The paper's way of finishing off a ship that has been hit.

Hits wait in a queue, oldest first. From the oldest hit that is live and has room, fire along the direction with most
room until a miss, a sinking or the end of the room. Then fire the opposite way: always under `axis`, and only if
the first run scored under `room`.
"""

import numpy as np

from sim.compiling.instructions import count_bits, leading_zeros, lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import FIRST_COLUMN, column_of, row_of
from sim.engine.rng import random_below
from sim.engine.view import HIT, View, is_live
from sim.rules import STRIDE, SquareCode

NO_SHOT = -1
_TOP_BIT = 63
_IDLE, _FIRST_RUN, _SECOND_RUN = range(3)
_STEPS = np.array([1, STRIDE, -1, -STRIDE])
_NTH_DIRECTION = np.array(
    [[([d for d in range(4) if tied >> d & 1] * 4 + [0] * 4)[n] for n in range(4)] for tied in range(16)]
)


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
def _room_after(mask: int, at: int) -> int:
    return lowest_bit(~(mask >> (at + 1)))


@kernel
def _room_before(mask: int, at: int) -> int:
    return leading_zeros(~(widen(mask) << (_TOP_BIT - at) << 1))


@kernel
def _rooms(view: View, cell: SquareCode) -> tuple[int, int, int, int]:
    row, column = row_of(cell), column_of(cell)
    across, down = view.open[row], view.open[FIRST_COLUMN + column]
    return _room_after(across, column), _room_after(down, row), _room_before(across, column), _room_before(down, row)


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
            right, down, left, up = _rooms(view, cell)
            room = (right if step == 1 else down) if step > 0 else (left if step == -1 else up)
            if room:
                return _start_run(finisher, _SECOND_RUN, cell, step, room)
    while finisher.oldest < view.hits:
        if is_live(view, finisher.oldest):
            cell = widen(view.hit_cells[np.uint64(finisher.oldest)])
            right, down, left, up = _rooms(view, cell)
            most = max(right, down, left, up)
            if most:
                tied = (right == most) + 2 * (down == most) + 4 * (left == most) + 8 * (up == most)
                direction = _NTH_DIRECTION[tied & 15, random_below(view, count_bits(tied)) & 3]
                finisher.hits_before = view.hits
                return _start_run(finisher, _FIRST_RUN, cell, _STEPS[direction & 3], most)
        finisher.oldest += 1
    finisher.run = _IDLE
    return NO_SHOT
