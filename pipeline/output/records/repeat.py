"""A run that repeats a record: its report also says whether the results are the same, and if not, why."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import polars as pl

from pipeline.config.keys.settings import Settings
from pipeline.config.keys.values import dotted_items
from pipeline.output.records.reading import Record
from pipeline.output.records.sameness import Likeness, compare_tables
from pipeline.output.records.writing import described
from pipeline.output.report import Report, Section, Table
from pipeline.store.paths import code_folder
from pipeline.store.store import Store
from pipeline.support.activity import counting
from pipeline.support.messages import counted
from pipeline.support.provenance import versions
from pipeline.support.spelling import show

_TIMINGS = ("speed",)
_NOT_SETTINGS = ("label", "id", "code", "games", "played_by")


@dataclass(frozen=True)
class Repeat:
    record: Record
    command_line: str
    began: datetime = field(default_factory=lambda: datetime.now(UTC))

    def judged(self, report: Report, tables: Mapping[str, bytes], settings: Settings) -> Report:
        """Returns the report with the verdict first. It fails if the results differ, and for no other reason."""
        record, compared = self.record, self._compared(tables)
        different = [name for name in compared if not compared[name].is_same]
        circumstances = list(_circumstances(record, [described(each) for each in report.used]))
        if different:
            verdict = f"The results differ from those in {record.folder}, in {len(different)} of "
            lines = [f"{verdict}{counted(len(compared), 'table')}."]
            lines += [f"Likely cause: {each}." for each in circumstances] or [
                "The inputs, the code and the versions are as recorded. Look for code of yours that reads other "
                "files, the clock or random numbers of its own."
            ]
            lines += [f"{name}.csv: {compared[name].remark}." for name in different]
        else:
            lines = [f"The results are the same as those of the earlier run, which is in the folder {record.folder}."]
            lines += [f"That is so although {each}." for each in circumstances]
        if stored := self._stored_before(report, settings):
            lines.append(
                f"The store already had games of {counted(stored, 'cell')}, which were not played again. "
                "Leave out store= to play them all."
            )
        rows = [(f"{name}.csv", "same" if each.is_same else "differs", each.remark) for name, each in compared.items()]
        for name in dict.fromkeys([*tables, *record.tables]):
            if name not in compared:
                why = "timings are not results" if name in _TIMINGS else "only one of the two runs has it"
                rows.append((f"{name}.csv", "not compared", why))
        section = Section(
            "Against the record", [Table("rerun", pl.DataFrame(rows, ["table", "result", "remark"], orient="row"))]
        )
        old = report.opening
        # If the results differ, the likely cause matters more than the new answer.
        answer, reasons = (
            (lines[:1], [*old.answer, *old.reasons]) if different else ([lines[0], *old.answer], old.reasons)
        )
        return replace(
            report,
            opening=replace(old, answer=answer, cautions=[*lines[1:], *old.cautions], reasons=reasons),
            sections=[section, *report.sections],
            failure=lines[0] if different else None,
        )

    def _compared(self, tables: Mapping[str, bytes]) -> dict[str, Likeness]:
        recorded = self.record.tables
        return {
            name: compare_tables(recorded[name], tables[name])
            if name in tables
            else Likeness(False, "the rerun has no such table")
            for name in recorded
            if name not in _TIMINGS
        }

    def _stored_before(self, report: Report, settings: Settings) -> int:
        store = Store(settings.store, settings.cluster.patience)
        used = counting(report.used, "Looking for cells that were stored before")
        records = (store.record(code_folder(each.job, each.code)) for each in used)
        return sum(record is not None and record.created < self.began.isoformat() for record in records)


def _circumstances(record: Record, cells: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Each way in which this run is not the recorded one."""
    if record.edited:
        yield f"{', '.join(record.edited)} {'was' if len(record.edited) == 1 else 'were'} edited after the run"
    borrowed = [cell for cell in record.cells if cell.get("played_by")]
    for played_by in dict.fromkeys(cell["played_by"] for cell in borrowed):
        some = _some([cell for cell in borrowed if cell["played_by"] == played_by])
        yield f"the recorded run used stored games of {some} that were played by {played_by}"
    by_id, by_label = ({cell[key]: cell for cell in cells} for key in ("id", "label"))
    if gone := [cell for cell in record.cells if cell["id"] not in by_id]:
        first = next((cell for cell in gone if cell["label"] in by_label), None)
        how = f": {_change(first, by_label[first['label']])}" if first else ""
        yield f"the record has {_some([first or gone[0], *gone[1:]])} in a form that the rerun didn't play{how}"
    recoded = [cell for cell in record.cells if by_id.get(cell["id"], cell)["code"] != cell["code"]]
    if recoded := [cell for cell in recoded if not cell.get("played_by")]:
        old, new = recoded[0]["code"], by_id[recoded[0]["id"]]["code"]
        yield f"other code played the recorded games of {_some(recoded)}: its fingerprint was {old}, and is now {new}"
    now = versions()
    if changes := [
        f"{name} was {old} and is now {now[name]}" for name, old in record.versions.items() if now.get(name, old) != old
    ]:
        yield f"the versions differ: {'; '.join(changes)}"


def _some(cells: Sequence[Mapping[str, Any]]) -> str:
    return cells[0]["label"] + (f" and {counted(len(cells) - 1, 'other cell')}" if len(cells) > 1 else "")


def _change(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    was, now = (dict(dotted_items({key: cell[key] for key in cell if key not in _NOT_SETTINGS})) for cell in (old, new))
    changes = []
    for key in (key for key in was | now if was.get(key) != now.get(key)):
        before, after = show(was.get(key)), show(now.get(key))
        is_long = key.endswith((".text", ".source")) or len(before + after) > 60
        name = key.replace(".settings", "").removesuffix(".text")
        changes.append(f"{name} changed" if is_long else f"{name} was {before} and is now {after}")
    return "; ".join(dict.fromkeys(changes)) or f"its id was {old['id']} and is now {new['id']}"


_current: ContextVar[Repeat | None] = ContextVar("repeat", default=None)
current_repeat = _current.get


@contextmanager
def repeating(repeat: Repeat) -> Iterator[None]:
    """Studies publish their own reports, and need not know that they are being repeated."""
    token = _current.set(repeat)
    try:
        yield
    finally:
        _current.reset(token)
