"""Makes sheets from the bytes of a file."""

from pipeline.config.files.text_files import decoded
from pipeline.config.reader.json_files import json_sheet
from pipeline.config.reader.sheet import Sheet
from pipeline.config.reader.texts import text_sheet
from pipeline.config.reader.workbooks import workbook_sheets
from sim.errors import SettingError
from sim.rules import Rules

SUFFIXES = ("", ".csv", ".tsv", ".txt", ".log", ".md", ".json", ".xlsx", ".xlsm")
"""Of the files in a folder that are opened."""


def sheets_of(name: str, content: bytes, rules: Rules) -> list[Sheet]:
    if content.startswith(b"PK\x03\x04"):
        return workbook_sheets(content)
    if (text := decoded(content)) is None:
        raise SettingError("It is not a text file. Save it as CSV (UTF-8), or as .xlsx with no password.")
    return [json_sheet(text, rules) if name.lower().endswith(".json") else text_sheet(text, rules)]
