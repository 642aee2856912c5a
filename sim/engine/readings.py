"""Which hits surely belong to sunk ships, when only sinkings are announced.

A *reading* gives each sunk ship a position that includes its sinking shot, lies on cells hit by then, and is legal
beside the others. A hit is settled once every reading covers it. A later sinking only ever removes readings.
"""

import numpy as np

from sim.compiling.instructions import lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import Record, widen
from sim.engine.bits import (
    ALLOWED,
    FIRST_COLUMN,
    LINES,
    cell_on,
    claim,
    clear,
    column_of,
    is_clear,
    position_on,
    row_of,
    span,
)
from sim.rules import MAX_SHIPS, MAX_SIDE, PositionCode, SquareCode


class Readings(Record):
    """Where the sunk ships may lie, with the fields of READINGS. It is a part of the view."""


READINGS = np.dtype(
    [
        ("certain", np.int32, LINES),  # Cells claimed by the sunk ships that have one position left.
        # The sunk ships with several positions left are the *doubts*.
        ("doubts", np.int64),
        ("length", np.int64, MAX_SHIPS),
        ("options", np.int64, MAX_SHIPS),
        ("position", np.int16, (MAX_SHIPS, 2 * MAX_SIDE)),
        # Scratch space of the search.
        ("choice", np.int64, MAX_SHIPS + 1),
        ("used", np.int64, MAX_SHIPS),
        ("claimed", np.int32, (MAX_SHIPS + 1, LINES)),
        ("covered", np.int32, LINES),
        ("always", np.int32, LINES),
    ],
    align=True,
)


@kernel
def note_sinking(view: Record, cell: SquareCode, length: int) -> None:
    """Adds the hits that this sinking settles to `view.settled`, and what they deny to others to `view.excluded`."""
    readings = view.readings
    _add_doubt(view, cell, length)
    if readings.doubts > 1 or readings.options[0] > 1:
        _search(view)
    doubts, readings.doubts = readings.doubts, 0
    for doubt in range(doubts):
        if readings.options[doubt] == 1:
            note_wreck(view, widen(readings.position[doubt, 0]), readings.length[doubt])
        else:
            kept = readings.doubts
            readings.length[kept], readings.options[kept] = readings.length[doubt], readings.options[doubt]
            for option in range(readings.options[kept]):
                readings.position[kept, option] = readings.position[doubt, option]
            readings.doubts += 1


@kernel
def note_wreck(view: Record, position: PositionCode, length: int) -> None:
    """Takes in a sunk ship whose position is certain."""
    claim(view.readings.certain, position, length, view.touching)
    _settle(view, position, length)


@kernel
def _settle(view: Record, position: PositionCode, length: int) -> None:
    claim(view.settled, position, length, ALLOWED)
    claim(view.excluded, position, length, view.touching)


@kernel
def _add_doubt(view: Record, cell: SquareCode, length: int) -> None:
    readings = view.readings
    doubt, options = readings.doubts, 0
    for direction in range(2 if length > 1 else 1):
        line, at = (FIRST_COLUMN + column_of(cell), row_of(cell)) if direction else (row_of(cell), column_of(cell))
        free = view.hit[line] & ~readings.certain[line]
        for position in range(position_on(line, max(at - length + 1, 0)), position_on(line, at + 1)):
            if span(position, length) & ~free == 0:
                readings.position[doubt, options] = position
                options += 1
    readings.length[doubt], readings.options[doubt] = length, options
    readings.doubts += 1


@kernel
def _search(view: Record) -> None:
    """Visits every reading, settles the cells that all cover, and drops the positions that none uses."""
    readings = view.readings
    clear(readings.used)
    for line in range(LINES):
        readings.claimed[0, line] = readings.certain[line]
        readings.always[line] = view.hit[line]
    depth, readings.choice[0] = 0, -1
    while depth >= 0:
        readings.choice[depth] += 1
        if readings.choice[depth] == readings.options[depth]:
            depth -= 1
            continue
        position, length = widen(readings.position[depth, readings.choice[depth]]), readings.length[depth]
        if not is_clear(readings.claimed[depth], position, length):
            continue
        if depth + 1 == readings.doubts:
            _note_reading(readings)
            continue
        for line in range(LINES):
            readings.claimed[depth + 1, line] = readings.claimed[depth, line]
        depth += 1
        claim(readings.claimed[depth], position, length, view.touching)
        readings.choice[depth] = -1

    for row in range(view.rows):
        cells = widen(readings.always[row] & ~view.settled[row])
        while cells:
            _settle(view, cell_on(row, lowest_bit(cells)), 1)
            cells &= cells - 1
    for doubt in range(readings.doubts):
        kept = 0
        for option in range(readings.options[doubt]):
            readings.position[doubt, kept] = readings.position[doubt, option]
            kept += readings.used[doubt] >> option & 1
        readings.options[doubt] = kept


@kernel
def _note_reading(readings: Readings) -> None:
    clear(readings.covered)
    for doubt in range(readings.doubts):
        readings.used[doubt] |= 1 << readings.choice[doubt]
        position = widen(readings.position[doubt, readings.choice[doubt]])
        claim(readings.covered, position, readings.length[doubt], ALLOWED)
    for line in range(LINES):
        readings.always[line] &= readings.covered[line]
