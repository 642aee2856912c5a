"""Parts a text file into fields, by whichever separator it was saved with."""

import csv
import io
from collections.abc import Iterable, Iterator

from pipeline.config.files.layouts.headings import SEQUENCES
from pipeline.config.files.layouts.sheets import Sheet
from pipeline.config.files.layouts.tables import RECOGNISERS
from pipeline.config.files.text_files import DELIMITERS, tidy
from sim.errors import SettingError
from sim.rules import Rules

MOST_DRAWN_CHARACTERS = 2_000_000
_Row = tuple[int, list[str]]


def table_sheet(text: str) -> Sheet | None:
    """Under the first separator that gives it a table's header."""
    for recognise in RECOGNISERS:
        for delimiter in (each for each in (*DELIMITERS, " ") if each in text):
            # Spaces part the words of a title too, so they count only where nothing else does.
            if delimiter == " " and any(each in text for each in DELIMITERS):
                continue
            if any(recognise(row) for _, row in _rows(text, delimiter)):
                return _sheet(_rows(text, delimiter))
    return None


def drawn_sheets(text: str, rules: Rules) -> Iterator[Sheet]:
    """Under each separator that it may have, the likeliest first. Spaces, or nothing at all, are always among them."""
    if len(text) > MOST_DRAWN_CHARACTERS:
        raise SettingError(f"It is no table, and drawings may have {MOST_DRAWN_CHARACTERS:,} characters. Split it.")
    likely = sorted((each for each in DELIMITERS if each in text), key=text.count, reverse=True)
    is_common = bool(likely) and 2 * text.count(likely[0]) >= len(text.strip().splitlines())
    for delimiter in [*likely[:1], None] if is_common else [None, *likely[:1]]:
        if delimiter:
            yield _sheet(_rows(text, delimiter))
        else:
            lines = enumerate(io.StringIO(text, newline=None), 1)
            rows = ((number, _spaced(line, rules)) for number, line in lines if not _is_rule(line))
            yield _sheet(rows, keeps_blanks=False)


def _sheet(rows: Iterable[_Row], *, keeps_blanks: bool = True) -> Sheet:
    kept = list(rows)
    return Sheet([row for _, row in kept], [line for line, _ in kept], keeps_blanks=keeps_blanks)


def _is_rule(line: str) -> bool:
    return "--" in line and not line.strip("-=:+| \t\n") and ("|" in line or "+-" in line.strip()[:2])


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if delimiter != "|" or not _is_rule("|".join(row)):
                fields = list(map(tidy, row))
                yield reader.line_num, [] if fields == [""] else fields
    except csv.Error as error:
        raise SettingError(f"On line {reader.line_num}: {error}. Look for a quote that is not closed.") from None


def _spaced(line: str, rules: Rules) -> list[str]:
    """A row that is drawn with no spaces is parted into its characters."""
    words = [word for word in (tidy(word).strip('"') for word in line.split()) if word]
    if not words or len(words) > 2 or len(words) == rules.columns:
        return words
    last = words[-1]
    is_heading = any(list(last.casefold()) == list(sequence[: rules.columns]) for sequence in SEQUENCES)
    slack = 0 if last.isalpha() or rules.columns < 6 else 2
    is_row = abs(len(last) - rules.columns) <= slack and len(set(last.casefold())) <= len(rules.fleet) + 1 + bool(slack)
    return [*words[:-1], *last] if is_heading or is_row else words
