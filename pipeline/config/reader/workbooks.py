"""Reads the sheets of an .xlsx workbook: what is typed in each field, its colour and its borders."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from pipeline.config.reader.sheet import Place, Sheet, address, tidy
from pipeline.config.reader.ships import is_ship_name
from sim.errors import SettingError

MOST_UNPACKED_BYTES = 20_000_000
MOST_FIELDS = 2_000_000
MOST_SHEETS = 1_000
_WHITE = ("rgb FFFFFF 0.0", "theme 0 0.0", "indexed 1 0.0", "indexed 9 0.0", "indexed 64 0.0", "indexed 65 0.0")


def workbook_sheets(content: bytes) -> list[Sheet]:
    """Reads the sheets that are not empty."""
    try:
        needs_more = _check_parts(content)
        import openpyxl

        with warnings.catch_warnings(action="ignore"):  # They are of features that saving the file again would lose.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            with closing(book):
                if len(book.worksheets) > MOST_SHEETS:
                    raise SettingError(f"It has over {MOST_SHEETS:,} sheets, which is the limit. Split it.")
                sheets = list(_sheets(book))
            if needs_more:
                book = openpyxl.load_workbook(io.BytesIO(content), keep_links=False)
                for (sheet, valueless), page in zip(sheets, book.worksheets, strict=True):
                    _add_merged_cells(sheet, valueless, page)
        return [sheet for sheet, _ in sheets if sheet.fills or any(map(any, sheet.rows))]
    except SettingError:
        raise
    except Exception as error:  # A damaged file brings errors of many kinds from zip, XML and openpyxl.
        cause = " ".join(str(error).split()[:12]) or type(error).__name__
        raise SettingError(f"It can't be read as a workbook ({cause}). Save it again as .xlsx.") from None


def _check_parts(content: bytes) -> bool:
    """Says whether it has merged cells, or formulas with no value. openpyxl shows those only in its slower mode."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()  # zipfile gives no more of a part than its stated size.
        if (size := sum(part.file_size for part in parts)) > MOST_UNPACKED_BYTES:
            raise SettingError(
                f"It unpacks to {size:,} bytes, over the limit of {MOST_UNPACKED_BYTES:,}. Split it, or copy the "
                "boards alone to a new workbook."
            )
        if not any(part.filename.startswith("xl/") for part in parts):
            raise SettingError("It is no .xlsx workbook. Save it as one; or if it is a zip of hand-ins, unpack it.")
        xml = b"".join(archive.open(part).read(part.file_size) for part in parts if part.filename.startswith("xl/"))
    from openpyxl.worksheet.cell_range import CellRange

    merged = [CellRange(each.decode()).size for each in re.findall(rb"mergeCell[^<>]{1,9}ref=.([A-Z\d:]+)", xml)]
    if sum(size["rows"] * size["columns"] for size in merged) > MOST_FIELDS // 10:
        raise SettingError(f"It merges over {MOST_FIELDS // 10:,} cells, which is the limit. Unmerge the large ranges.")
    return bool(merged or re.search(rb"</f>\s*(<v ?/>|<v></v>|</c>)", xml))


def _add_merged_cells(sheet: Sheet, valueless: list[Place], page: Any) -> None:
    for place in valueless:
        if page.cell(place[0] + 1, place[1] + 1).data_type == "f" and not sheet.is_hidden:
            raise SettingError(
                f"In sheet '{sheet.name}', {address(place)} has a formula whose value was never stored. Open the "
                "workbook in a spreadsheet program, and save it again."
            )
    for merged in page.merged_cells.ranges:
        first, *others = ((row - 1, column - 1) for row, column in merged.cells)
        text = sheet.cells(first[0], first[1], first[1] + 1)[0]
        for row, column in others if len(text) < 2 or is_ship_name(text) else ():  # A ship, and not a title.
            sheet.rows += [[] for _ in range(len(sheet.rows), row + 1)]
            sheet.rows[row] = [*sheet.cells(row, 0, column), text, *sheet.rows[row][column + 1 :]]
            sheet.fills.update({(row, column): sheet.fills[first]} if first in sheet.fills else {})


def _sheets(book: Any) -> Iterator[tuple[Sheet, list[Place]]]:
    """Reads each sheet, with the cells that are there but have no value."""
    fields_left = MOST_FIELDS
    looks: dict[tuple[int, ...], tuple[str, bool]] = {}
    for page in book.worksheets:
        page.reset_dimensions()  # Some programs state them wrongly.
        sheet, valueless = Sheet([], name=str(page.title), is_hidden=page.sheet_state != "visible"), []
        for row, cells in enumerate(page.iter_rows()):
            if (fields_left := fields_left - len(cells) - 2) < 0:
                raise SettingError(
                    f"It reaches over {MOST_FIELDS:,} cells, the empty ones included, which is the limit. "
                    f"Delete the far rows and columns of sheet '{page.title}', or split it."
                )
            sheet.rows.append(["" if cell.value is None else tidy(str(cell.value)) for cell in cells])
            for column, cell in enumerate(cells):
                if cell.value is None and cell.data_type == "n" and hasattr(cell, "row"):
                    valueless.append((row, column))
                if getattr(cell, "has_style", False):
                    if (style := tuple(cell.style_array)) not in looks:
                        looks[style] = _colour(cell.fill), _has_border(cell.border)
                    colour, has_border = looks[style]
                    if colour:
                        sheet.fills[row, column] = colour
                    if has_border:
                        sheet.ruled.add((row, column))
        yield sheet, valueless


def _colour(fill: Any) -> str:
    """A name for it, or none for white."""
    if not fill.fill_type:
        return ""
    colour = fill.fgColor if hasattr(fill, "fgColor") else fill.stop[0].color
    name = f"{colour.type} {str(colour.value)[-6:].upper()} {float(colour.tint)}"
    return "" if name in _WHITE and fill.fill_type == "solid" else name


def _has_border(border: Any) -> bool:
    return any(side is not None and side.style for side in (border.left, border.right, border.top, border.bottom))
