"""Whether a table is the same as the one on record, and if not, where it differs."""

import csv
import io
import math
from dataclasses import dataclass

from pipeline.support.messages import counted

_ROUNDING = 1e-9  # Fits and p-values use floats, whose last digits depend on the processor.
_MOST_COLUMNS = 8


@dataclass(frozen=True)
class Likeness:
    is_same: bool
    remark: str = ""


def compare_tables(recorded: bytes, now: bytes) -> Likeness:
    r"""Compares two CSV files. A later release may add columns, which is no difference.

    >>> compare_tables(b"a,b\n1,2\n3,4\n", b"a,b\n1,2\n3,5\n").remark
    'b differs in 1 of 2 rows; first in row 2, where b was 4 and is now 5'
    """
    if recorded == now:
        return Likeness(True)
    try:
        (old_header, *old), (header, *new) = _rows(recorded), _rows(now)
        was = {name: [row[index] for row in old] for index, name in enumerate(old_header)}
    except (ValueError, IndexError, csv.Error):
        return Likeness(False, "the recorded file can't be read as a table")
    if gone := [name for name in old_header if name not in header]:
        return Likeness(False, f"it no longer has {_listed(gone)}")
    if len(old) != len(new):
        return Likeness(False, f"it had {counted(len(old), 'row')}, and now has {len(new):,}")
    found = {name: [row[index] for row in new] for index, name in enumerate(header)}
    faults = [(row, name) for row in range(len(old)) for name in was if not _agree(was[name][row], found[name][row])]
    if not faults:
        added = [name for name in header if name not in was]
        remarks = ["to 9 digits"] * any(was[name] != found[name] for name in was)
        return Likeness(True, ", ".join(remarks + [f"with {_listed(added)} added"] * bool(added)))
    columns, (row, name) = list(dict.fromkeys(name for _, name in faults)), faults[0]
    return Likeness(
        False,
        f"{_listed(columns)} differ{'s' * (len(columns) == 1)} in {len({row for row, _ in faults}):,} of "
        f"{counted(len(old), 'row')}; first in row {row + 1:,}, where {name} was {was[name][row][:60] or 'empty'} "
        f"and is now {found[name][row][:60] or 'empty'}",
    )


def _rows(content: bytes) -> list[list[str]]:
    return [row for row in csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")) if row]


def _agree(a: str, b: str) -> bool:
    if a == b or (a.isdecimal() and b.isdecimal()):  # Counts and seeds must be exact.
        return a == b
    try:
        return math.isclose(float(a), float(b), rel_tol=_ROUNDING)
    except ValueError:
        return False


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_COLUMNS
    return ", ".join(names[:_MOST_COLUMNS]) + f" and {counted(more, 'more column')}" * (more > 0)
