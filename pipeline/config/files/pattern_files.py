"""Reads users' pattern files, in the forms in which people and spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from pipeline.config.files.pattern_tables import drawn_grid
from pipeline.config.files.text_files import DELIMITERS, read_text_file, tidy
from pipeline.errors import BadInput
from pipeline.support.messages import warn
from sim.errors import SettingError
from sim.rules import Rules


def read_grid(path: Path, rules: Rules) -> str:
    """A pattern's grid, from cells parted by spaces or by a delimiter. An empty cell is in no group."""
    text = read_text_file(path, "CSV")
    commonest_first = sorted(DELIMITERS, key=text.count, reverse=True)
    likely = [delimiter for delimiter in commonest_first if text.count(delimiter) >= rules.rows]
    faults = []
    for delimiter in [*likely, None, *(each for each in commonest_first if each not in likely)]:
        try:
            lines = (line.split() for line in text.splitlines())
            rows = _rows(path, text, delimiter) if delimiter else lines
            grid, doubts = drawn_grid(list(rows), rules)
        except (SettingError, BadInput) as error:
            faults.append(str(error) if isinstance(error, BadInput) else f"{path}: {error}")
            continue
        for doubt in doubts:
            warn(f"{path}: {doubt}")
        return grid
    raise BadInput(faults[0])


def _rows(path: Path, text: str, delimiter: str) -> Iterator[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            yield list(map(tidy, row))
    except csv.Error as error:
        raise BadInput(f"{path}, line {reader.line_num}: {error}. Look for a quote that is not closed.") from None
