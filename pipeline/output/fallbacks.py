"""Says where a built-in does not play as its name promises. Each declares that itself: see `sim.players.fallback`."""

import importlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import polars as pl

from pipeline.cells import Cell, parts_of
from pipeline.output.report import Content, Report, Table
from pipeline.support.messages import note
from sim.players.fallback import Fallback

COLUMN = "fallback"
_MOST_CASES = 3


@dataclass(frozen=True)
class _Notice:
    """One way in which one player falls back, with every case in which it does."""

    name: str
    how: str
    why: str
    cases: Sequence[str]

    @property
    def remark(self) -> str:
        cases = list(self.cases)
        if len(cases) > _MOST_CASES:
            cases[_MOST_CASES - 1 :] = [f"in {len(cases) - _MOST_CASES + 1} other cases"]
        return f"{self.name} plays {self.how} {' and '.join(cases)}"

    @property
    def sentence(self) -> str:
        return f"{self.remark}, because {self.why}."

    def is_named_in(self, text: str) -> bool:
        return re.search(rf"(?<![\w-]){re.escape(self.name)}(?![\w-])", text) is not None


def note_fallbacks(cells: Iterable[Cell]) -> None:
    """Prints the fallbacks of games that have no report."""
    for notice in _notices(cells):
        note(notice.sentence)


def with_fallbacks(report: Report) -> Report:
    """Returns the report with a caution for each fallback, and a remark on each row of a table that it bears on."""
    notices = _notices(report.cells)
    if not notices:
        return report
    by_label = {each.label: _notices(each.job.sides) for each in report.used}

    def marked(item: Content) -> Content:
        if not isinstance(item, Table):
            return item
        rows = _with_remarks(item.rows, notices, by_label)
        if item.lead is None or COLUMN not in rows.columns:
            return replace(item, rows=rows)
        leading, others = item.rows.columns[: item.lead], item.rows.columns[item.lead :]
        return replace(item, rows=rows.select(*leading, COLUMN, *others), lead=item.lead + 1)

    return replace(
        report.with_findings(cautions=[notice.sentence for notice in notices]),
        tables={name: _with_remarks(table, notices, by_label) for name, table in report.tables.items()},
        sections=[replace(section, content=list(map(marked, section.content))) for section in report.sections],
    )


def _notices(cells: Iterable[Cell]) -> list[_Notice]:
    players = ((part, cell.rules, cell.series) for cell in cells for part in parts_of(cell))
    cases: dict[tuple[str, str, str], dict[str, None]] = {}
    for part, rules, series in dict.fromkeys(players):
        declare = None if part.own else getattr(importlib.import_module(part.module), "fallback", None)
        found: Fallback | None = declare(rules, series, **part.options) if declare else None
        if found:
            cases.setdefault((part.name, found.how, found.why), {})[found.when] = None
    return [_Notice(*kind, list(each)) for kind, each in cases.items()]


def _with_remarks(
    table: pl.DataFrame, notices: Sequence[_Notice], by_label: Mapping[str, Sequence[_Notice]]
) -> pl.DataFrame:
    """A row with cells' labels gets the remarks on those cells. Any other gets those on the players that it names."""
    texts = [column.fill_null("") for column in table.iter_columns() if column.dtype == pl.String]
    if not texts:
        return table
    labels = [column for column in texts if column.is_in(list(by_label)).all()]
    rows = pl.DataFrame(labels or texts)
    distinct = rows.unique()
    remarks = []
    for row in distinct.iter_rows():
        if labels:
            found = [notice for label in row for notice in by_label[label]]
        else:
            found = [notice for notice in notices if notice.is_named_in(" ".join(row))]
        remarks.append("; ".join(dict.fromkeys(notice.remark for notice in found)) or None)
    if not any(remarks):
        return table
    marked = rows.join(distinct.with_columns(pl.Series(COLUMN, remarks)), rows.columns, maintain_order="left")
    return table.with_columns(marked[COLUMN])
