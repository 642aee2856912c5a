"""Bit tricks, and the lines of a board as bit masks. `sim.rules` explains cells, lines and position codes."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from sim.jit import kernel, widen

LINES = 64
FIRST_COLUMN = 32
CELL_SLOTS = 1024

ALLOWED, CORNERS, NEVER = range(3)


@intrinsic
def count_bits(_context: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic
def lowest_bit(_context: Any, mask: Any) -> Any:
    """The index of the lowest set bit; 64 if there is none."""
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.cttz(args[0], ir.IntType(1)(0))


@intrinsic
def leading_zeros(_context: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctlz(args[0], ir.IntType(1)(0))


@kernel
def nth_bit(mask: int, n: int) -> int:
    """The index of a set bit, counting set bits from the lowest, which is number 0."""
    for _ in range(n):
        mask &= mask - 1
    return lowest_bit(mask)


@kernel
def cell_at(row: int, column: int) -> int:
    """The cell in this row and column, each counted from zero."""
    return row * 32 + column


@kernel
def row_of(cell: int) -> int:
    """A cell's row, counted from zero."""
    return cell >> 5 & 31


@kernel
def column_of(cell: int) -> int:
    """A cell's column, counted from zero."""
    return cell & 31


@kernel
def line_of(position: int) -> int:
    return position >> 5 & 63


@kernel
def span(position: int, length: int) -> int:
    """The bits that a ship covers in its line."""
    return ((1 << length) - 1) << (position & 31)


@kernel
def cell_on(line: int, offset: int) -> int:
    return cell_at(line, offset) if line < FIRST_COLUMN else cell_at(offset, line - FIRST_COLUMN)


@kernel
def starts(mask: int, length: int) -> int:
    """The offsets at which a ship lies wholly on a line's set bits."""
    fits = widen(mask)
    for k in range(1, length):
        fits &= mask >> k
    return fits


@kernel
def clear(masks: np.ndarray) -> None:
    for index in range(len(masks)):
        masks[index] = 0


@kernel
def mark_cell(lines: np.ndarray, cell: int) -> None:
    lines[row_of(cell)] |= 1 << column_of(cell)
    lines[FIRST_COLUMN + column_of(cell)] |= 1 << row_of(cell)


@kernel
def _mark_run(lines: np.ndarray, line: int, first: int, stop: int) -> None:
    lines[line & 63] |= (1 << stop) - (1 << first)
    crossing = ~line & FIRST_COLUMN
    for offset in range(first, stop):
        lines[crossing + offset & 63] |= 1 << (line & 31)


@kernel
def claim(lines: np.ndarray, position: int, length: int, touching: int) -> None:
    """Marks, in rows and columns alike, the cells that a ship denies to the others."""
    line, first = line_of(position), position & 31
    stop = first + length
    if touching == ALLOWED:
        _mark_run(lines, line, first, stop)
        return
    wide_first, wide_stop = max(first - 1, 0), stop + 1
    _mark_run(lines, line, wide_first, wide_stop)
    if touching == NEVER:
        first, stop = wide_first, wide_stop
    _mark_run(lines, line + 1, first, stop)
    if line & 31:
        _mark_run(lines, line - 1, first, stop)


@kernel
def is_clear(lines: np.ndarray, position: int, length: int) -> bool:
    """Whether a ship in this position avoids every marked cell."""
    return lines[line_of(position)] & span(position, length) == 0
