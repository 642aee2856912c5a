"""Squares, lines and positions in compiled code. `sim.rules` explains their codes."""

import numpy as np

from sim.compiling.instructions import highest_bit, lowest_bit
from sim.compiling.jit import kernel
from sim.compiling.records import widen
from sim.rules import STRIDE, Line, PositionCode, SquareCode

LINES = 2 * STRIDE
FIRST_COLUMN = STRIDE
"""The line of the leftmost column."""
CELL_SLOTS = STRIDE * STRIDE
"""The length of an array that is indexed by square codes."""
_OFFSET_BITS, _LAST_OFFSET, _LAST_LINE = STRIDE.bit_length() - 1, STRIDE - 1, LINES - 1

ALLOWED, CORNERS, NEVER = range(3)


@kernel
def nth_bit(mask: int, n: int) -> int:
    """The index of a set bit, counting set bits from the lowest, which is number 0."""
    for _ in range(n):
        mask &= mask - 1
    return lowest_bit(mask)


@kernel
def cell_at(row: int, column: int) -> SquareCode:
    """The cell in this row and column, each counted from zero.

    >>> cell = cell_at(3, 6)
    >>> row_of(cell), column_of(cell)
    (3, 6)
    """
    return row * STRIDE + column


@kernel
def row_of(cell: SquareCode) -> int:
    """A cell's row, counted from zero."""
    return cell >> _OFFSET_BITS & _LAST_OFFSET


@kernel
def column_of(cell: SquareCode) -> int:
    """A cell's column, counted from zero."""
    return cell & _LAST_OFFSET


@kernel
def line_of(position: PositionCode) -> Line:
    return position >> _OFFSET_BITS & _LAST_LINE


@kernel
def offset_of(position: PositionCode) -> int:
    """How far along its line a ship's first square is."""
    return position & _LAST_OFFSET


@kernel
def position_on(line: Line, offset: int) -> PositionCode:
    return line * STRIDE + offset


@kernel
def span(position: PositionCode, length: int) -> int:
    """The bits that a ship covers in its line."""
    return ((1 << length) - 1) << offset_of(position)


@kernel
def cell_on(line: Line, offset: int) -> SquareCode:
    return cell_at(line, offset) if line < FIRST_COLUMN else cell_at(offset, line - FIRST_COLUMN)


@kernel
def starts(mask: int, length: int) -> int:
    """The offsets at which a ship lies wholly on a line's set bits."""
    fits = widen(mask)
    for k in range(1, length):
        fits &= mask >> k
    return fits


@kernel
def room_after(mask: int, at: int) -> int:
    """The number of set bits in a row above this one."""
    return lowest_bit(~(mask >> (at + 1)))


@kernel
def room_before(mask: int, at: int) -> int:
    return at - 1 - highest_bit(~mask & (1 << at) - 1)


@kernel
def clear(masks: np.ndarray) -> None:
    for index in range(len(masks)):
        masks[index] = 0


@kernel
def mark_cell(lines: np.ndarray, cell: SquareCode) -> None:
    lines[row_of(cell)] |= 1 << column_of(cell)
    lines[FIRST_COLUMN + column_of(cell)] |= 1 << row_of(cell)


@kernel
def _mark_run(lines: np.ndarray, line: Line, first: int, stop: int) -> None:
    lines[line & _LAST_LINE] |= (1 << stop) - (1 << first)
    crossing = ~line & FIRST_COLUMN
    for offset in range(first, stop):
        lines[crossing + offset & _LAST_LINE] |= 1 << (line & _LAST_OFFSET)


@kernel
def claim(lines: np.ndarray, position: PositionCode, length: int, touching: int) -> None:
    """Marks, in rows and columns alike, the cells that a ship denies to the others."""
    line, first = line_of(position), offset_of(position)
    stop = first + length
    if touching == ALLOWED:
        _mark_run(lines, line, first, stop)
        return
    wide_first, wide_stop = max(first - 1, 0), stop + 1
    _mark_run(lines, line, wide_first, wide_stop)
    if touching == NEVER:
        first, stop = wide_first, wide_stop
    _mark_run(lines, line + 1, first, stop)
    if line & _LAST_OFFSET:
        _mark_run(lines, line - 1, first, stop)


@kernel
def is_clear(lines: np.ndarray, position: PositionCode, length: int) -> bool:
    """Whether a ship in this position avoids every marked cell."""
    return lines[line_of(position)] & span(position, length) == 0
