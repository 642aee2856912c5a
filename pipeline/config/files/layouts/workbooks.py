"""Reads the sheets of an .xlsx workbook: what is typed in each field, its colour and its borders."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from pipeline.config.files.layouts.sheets import Place, Sheet
from pipeline.config.files.text_files import tidy
from sim.errors import SettingError

MOST_UNPACKED_BYTES = 20_000_000
MOST_FIELDS = 2_000_000
MOST_SHEETS = 1_000
_WHITE = ("rgb FFFFFF 0.0", "theme 0 0.0", "indexed 1 0.0", "indexed 9 0.0", "indexed 64 0.0", "indexed 65 0.0")


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def workbook_sheets(content: bytes) -> list[tuple[Sheet, bool]]:
    """Each sheet, and whether it is hidden."""
    try:
        _check_parts(content)
        import openpyxl

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of features that would be lost if the file were saved again.
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
            with closing(book):
                if len(book.worksheets) > MOST_SHEETS:
                    raise SettingError(f"It has over {MOST_SHEETS:,} sheets, which is the limit. Split it.")
                return list(_sheets(book))
    except SettingError:
        raise
    except Exception as error:  # A damaged file brings errors of many kinds from zip, XML and openpyxl.
        cause = " ".join(str(error).split()[:12]) or type(error).__name__
        raise SettingError(f"It can't be read as a workbook ({cause}). Save it again as .xlsx.") from None


def _check_parts(content: bytes) -> None:
    """zipfile gives no more of a part than its stated size, so a false one gets no further."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
    if (size := sum(part.file_size for part in parts)) > MOST_UNPACKED_BYTES:
        raise SettingError(
            f"It unpacks to {size:,} bytes, over the limit of {MOST_UNPACKED_BYTES:,}. Split it, or copy the boards "
            "alone to a new workbook."
        )
    if not any(part.filename.startswith("xl/") for part in parts):
        raise SettingError("It is no .xlsx workbook. Save it as one; or if it is a zip of hand-ins, unpack it.")


def _sheets(book: Any) -> Iterator[tuple[Sheet, bool]]:
    fields_left = MOST_FIELDS
    looks: dict[tuple[int, ...], tuple[str, bool]] = {}
    for page in book.worksheets:
        page.reset_dimensions()  # Some programs state them wrongly.
        rows: list[list[str]] = []
        fills: dict[Place, str] = {}
        ruled: set[Place] = set()
        for row, cells in enumerate(page.iter_rows()):
            if (fields_left := fields_left - len(cells) - 2) < 0:
                raise SettingError(
                    f"It reaches over {MOST_FIELDS:,} cells, the empty ones included, which is the limit. "
                    f"Delete the far rows and columns of sheet '{page.title}', or split it."
                )
            rows.append(["" if cell.value is None else tidy(str(cell.value)) for cell in cells])
            for column, cell in enumerate(cells):
                if getattr(cell, "has_style", False):
                    if (style := tuple(cell.style_array)) not in looks:
                        looks[style] = _colour(cell.fill), _has_border(cell.border)
                    colour, has_border = looks[style]
                    fills |= {(row, column): colour} if colour else {}
                    ruled |= {(row, column)} if has_border else set()
        yield Sheet(rows, title=str(page.title), fills=fills, ruled=ruled), page.sheet_state != "visible"


def _colour(fill: Any) -> str:
    """A name for it, or none for white."""
    if not fill.fill_type:
        return ""
    colour = fill.fgColor if hasattr(fill, "fgColor") else fill.stop[0].color
    name = f"{colour.type} {str(colour.value)[-6:].upper()} {float(colour.tint)}"
    return "" if name in _WHITE and fill.fill_type == "solid" else name


def _has_border(border: Any) -> bool:
    return any(side is not None and side.style for side in (border.left, border.right, border.top, border.bottom))
