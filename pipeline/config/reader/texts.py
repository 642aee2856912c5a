"""Parts a text into cells. Each line may have a separator of its own, as when people's work is pasted together."""

import csv
import io
import re
from array import array
from collections.abc import Iterator
from itertools import chain

from pipeline.config.reader.columns import headers_in
from pipeline.config.reader.sheet import Sheet, tidy
from pipeline.config.reader.shots import ANSWER_WORDS
from pipeline.config.reader.squares import SPAN, labels_at_start, squares_in
from sim.errors import SettingError
from sim.rules import Rules

MOST_DRAWN_CHARACTERS = 2_000_000
_WORD = re.compile(r'"([^"]*)"|((?i:patrol boat|aircraft carrier)|\S+)')
_RULE = re.compile(r"(?=.*--)(?=.*[|+])[-=:+|\s]*|sep=.\s*")
"""A line under the header of a Markdown table, or Excel's note of the separator."""


def text_sheet(text: str, rules: Rules) -> Sheet:
    sheet, numbers = Sheet([]), array("l")
    lines, of_table, drawn = enumerate(io.StringIO(text, newline=None), 1), None, 0
    for number, line in lines:
        if _RULE.fullmatch(line):
            continue
        # Under a header, a cell may hold other separators, as in a list of squares.
        if separator := of_table if of_table and of_table in line else _separator(line):
            cells = _quoted(line, lines, separator, number) if '"' in line else line.split(separator)
            cells = list(map(tidy, cells))
        else:
            cells = spaced_cells(line.rstrip("\n"), rules)
            sheet.spaced.add(len(sheet.rows))
        if (of_table is None or separator != of_table) and headers_in(cells, is_spaced=not separator):
            of_table = separator
        if of_table is None and (drawn := drawn + len(line)) > MOST_DRAWN_CHARACTERS:
            raise SettingError(f"It is no table, and drawings may have {MOST_DRAWN_CHARACTERS:,} characters. Split it.")
        sheet.rows.append(cells)
        numbers.append(number)
    sheet.lines = numbers
    return sheet


def _separator(line: str) -> str:
    """Commas also stand in numbers and in names, so any other separator comes first if it is there twice."""
    bare = re.sub(r'"[^"]*"', "", line)
    other = max("\t;|", key=bare.count)
    if bare.count(other) > 1 or (other in bare and "," not in bare):
        return other
    return "," if "," in bare else ""


def _quoted(line: str, later: Iterator[tuple[int, str]], separator: str, number: int) -> list[str]:
    """A quoted cell may run on over later lines, but not over rows of the table."""
    try:
        cells = next(csv.reader(chain([line], (each for _, each in later)), delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise SettingError(f"On line {number}: {error}. Look for a quote that is not closed.") from None
    for start, _, rest in (cell.partition("\n") for cell in cells):
        if re.search(rf"\d[\"' ]*{re.escape(separator)}|{re.escape(separator)}[\"' ]*\w?\d", rest):
            raise SettingError(
                f"On line {number}: The quote before {start!r} is not closed, and hides the rows below. Close it."
            )
    return cells


def spaced_cells(line: str, rules: Rules) -> list[str]:
    """A row of a board that is drawn with no spaces is parted into its characters."""
    marks = line.replace(" ", "")
    is_one_line = 4 * rules.columns < len(line) <= rules.cells and len(marks) == sum(rules.fleet)
    if is_one_line and len(set(marks)) <= len(rules.fleet):
        return [line.ljust(rules.cells).replace(" ", ".")]  # A whole layout, with spaces for water.
    words = [word for quoted, bare in _WORD.findall(line) if (word := tidy(quoted or bare))]
    if not words or len(words) > 2 or len(words) == rules.columns:
        return words
    last = words[-1]
    if SPAN.fullmatch(last):  # On a small board, it is about as long as a row.
        return words
    if squares_in(words[0]) and last.casefold() in ANSWER_WORDS:  # "miss" is as long as a row of four squares.
        return words
    is_heading = labels_at_start(last.casefold()) == len(last) == rules.columns
    slack = 0 if last.isalpha() or rules.columns < 6 else 2
    is_row = abs(len(last) - rules.columns) <= slack and len(set(last.casefold())) <= len(rules.fleet) + 1 + bool(slack)
    is_word = last.isalpha() and last.istitle() and len(set(last.casefold())) > 2
    is_pattern = len(last) == rules.columns and not last.strip(".0123456789")
    return [*words[:-1], *last] if is_heading or is_pattern or (is_row and not is_word) else words
