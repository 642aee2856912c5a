"""Whether a table is the same as the one on record, and if not, where it differs."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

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
        old_header, header = next(_rows(recorded)), next(_rows(now))
        widths, count = Counter(map(len, _body(recorded))), sum(1 for _ in _body(now))
        is_table = all(width >= len(old_header) for width in widths)
    except (ValueError, StopIteration, csv.Error):
        is_table = False
    if not is_table:
        return Likeness(False, "the recorded file can't be read as a table")
    if gone := [name for name in old_header if name not in header]:
        return Likeness(False, f"it no longer has {_listed(gone)}")
    if widths.total() != count:
        return Likeness(False, f"it had {counted(widths.total(), 'row')}, and now has {count:,}")
    columns: dict[str, None] = {}
    first, faulty_rows, is_exact = "", 0, True
    for number, (old, new) in enumerate(zip(_body(recorded), _body(now), strict=True), 1):
        was, found = dict(zip(old_header, old, strict=False)), dict(zip(header, new, strict=True))
        changed = [name for name in was if was[name] != found[name]]
        is_exact &= not changed
        if faults := [name for name in changed if not _agree(was[name], found[name])]:
            before, after = (row[faults[0]][:60] or "empty" for row in (was, found))
            first = first or f"first in row {number:,}, where {faults[0]} was {before} and is now {after}"
            columns |= dict.fromkeys(faults)
            faulty_rows += 1
    if not faulty_rows:
        added = [name for name in header if name not in old_header]
        remarks = [] if is_exact else ["to 9 digits"]
        if added:
            remarks.append(f"with {_listed(added)} added")
        return Likeness(True, ", ".join(remarks))
    differ = f"{_listed(list(columns))} {'differs' if len(columns) == 1 else 'differ'}"
    return Likeness(False, f"{differ} in {faulty_rows:,} of {counted(count, 'row')}; {first}")


def _rows(content: bytes) -> Iterator[list[str]]:
    """One at a time, since a large grid's table has a million."""
    return filter(None, csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", newline="")))


def _body(content: bytes) -> Iterator[list[str]]:
    return islice(_rows(content), 1, None)


def _agree(a: str, b: str) -> bool:
    if a == b or (a.isdecimal() and b.isdecimal()):  # Counts and seeds must be exact.
        return a == b
    try:
        return math.isclose(float(a), float(b), rel_tol=_ROUNDING)
    except ValueError:
        return False


def _listed(names: list[str]) -> str:
    more = len(names) - _MOST_COLUMNS
    return ", ".join(names[:_MOST_COLUMNS]) + (f" and {counted(more, 'more column')}" if more > 0 else "")
