"""Reads one file of layouts, of whatever kind."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from pipeline.config.files.layouts.columns import USUAL, lacking
from pipeline.config.files.layouts.drawings import read_drawings
from pipeline.config.files.layouts.sheets import Entry, Sheet
from pipeline.config.files.layouts.tables import read_table
from pipeline.config.files.layouts.texts import MOST_DRAWN_CHARACTERS, drawn_sheets, table_sheet
from pipeline.config.files.layouts.workbooks import is_zip, workbook_sheets
from pipeline.config.files.text_files import decoded
from sim.errors import SettingError
from sim.rules import Rules
from sim.settling import LayoutReading


class Page(NamedTuple):
    """What a text file, or one sheet, holds."""

    title: str | None
    entries: list[Entry]
    passed_over: str = ""
    """Why a sheet was not read."""


def read_pages(content: bytes, rules: Rules, reading: LayoutReading) -> list[Page]:
    try:
        if not is_zip(content):
            return [Page(None, _from_text(content, rules, reading))]
        pages = list(_from_workbook(content, rules, reading))
        if not any(page.entries for page in pages):
            raise SettingError(_nothing_found(rules))
        return pages
    except SettingError as error:
        return [Page(None, [Entry("", "", fault=str(error))])]


def _from_text(content: bytes, rules: Rules, reading: LayoutReading) -> list[Entry]:
    if (text := decoded(content)) is None:
        raise SettingError("It is not a text file. Save it as CSV (UTF-8), or as .xlsx with no password.")
    table = table_sheet(text)
    tabled = read_table(table, rules, reading) if table else []
    if tabled and len(text) > MOST_DRAWN_CHARACTERS:
        return tabled
    drawn = (_drawn(sheet, rules, reading) for sheet in drawn_sheets(text, rules))
    return _best(chain([tabled], drawn)) or [Entry("", "", fault=_nothing_found(rules))]


def _from_workbook(content: bytes, rules: Rules, reading: LayoutReading) -> Iterator[Page]:
    for sheet, is_hidden in workbook_sheets(content):
        if not sheet.fills and not any(map(any, sheet.rows)):
            continue
        if is_hidden:
            yield Page(sheet.title, [], "It is hidden, and is passed over.")
        elif entries := _best(read(sheet, rules, reading) for read in (read_table, _drawn)):
            yield Page(sheet.title, entries)
        else:
            yield Page(sheet.title, [], "It shows no layout, and is passed over.")


def _best(readings: Iterable[list[Entry]]) -> list[Entry]:
    """The first that gives a layout, or else the first that gives a fault."""
    faults: list[Entry] = []
    for entries in readings:
        if any(entry.layout for entry in entries):
            return entries
        faults = faults or entries
    return faults


def _drawn(sheet: Sheet, rules: Rules, reading: LayoutReading) -> list[Entry]:
    entries = read_drawings(sheet, rules, reading)
    return entries if any(entry.layout for entry in entries) else _wrong_header(sheet) or entries


def _wrong_header(sheet: Sheet) -> list[Entry]:
    faults = (Entry("", sheet.where(at), fault=fault) for at, row in enumerate(sheet.rows) if (fault := lacking(row)))
    return [first] if (first := next(faults, None)) else []


def _nothing_found(rules: Rules) -> str:
    return (
        f"It has no header, and no drawn {rules.size} board. Add a row with the columns {', '.join(USUAL)}; "
        "or draw each square, with . for water."
    )
