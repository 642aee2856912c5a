"""Shots and their answers, as people type them and as we save them.

>>> parse_shot("3. d-7: You sank my sub!", Rules(), [])
((3, 6), Answer(hit=True, sunk=True, ship=3))
"""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path

from pipeline.config.files.text_files import DELIMITERS, read_text_file
from pipeline.errors import BadInput
from pipeline.support.messages import warn
from sim.errors import SettingError
from sim.rules import Answer, AnsweredShot, Rules, Square, square_name

COLUMNS = ("shot", "answer", "ship")
_LONGEST_LINE, _MOST_TITLES = 1_000, 20
_SQUARE = re.compile(r"\W*(?:(?:shot\s*)?\d+\W+)?([a-z]\s*[-\u2010-\u2015]?\s*[0-9]+)(?![0-9])", re.IGNORECASE)
_ANSWERS = {
    "miss": {"miss", "missed", "m", "o", "water", "splash"},
    "hit": {"hit", "h", "x"},
    "sunk": {"sunk", "sank", "sink", "s"},
}
_FILLERS = {"a", "and", "my", "on", "the", "you"}
_NO_NAME = ("", "n", "na", "nan", "none")  # N/A loses its A as a filler.
_SHORTEST_NAME = 3


def read_shots(path: Path, rules: Rules) -> dict[int, AnsweredShot]:
    """The shots in order, each by its line."""
    shots: dict[int, AnsweredShot] = {}
    for line, text in _entries(path):
        try:
            shots[line] = parse_shot(text, rules, list(shots.values()))
        except SettingError as error:
            raise BadInput(f"{path}, line {line}: {error}") from None
    return shots


def log_text(rules: Rules, shots: Sequence[AnsweredShot]) -> str:
    rows = [(square_name(square), *answer_fields(rules, answer)) for square, answer in shots]
    return "".join(",".join(row) + "\n" for row in [COLUMNS, *rows])


def answer_fields(rules: Rules, answer: Answer) -> tuple[str, str]:
    word = "sunk" if answer.sunk else "hit" if answer.hit else "miss"
    return word, "" if answer.ship is None else rules.ship_names[answer.ship]


def spoken(rules: Rules, answer: Answer) -> str:
    """Hasbro's calls."""
    if answer.ship is None:
        return "Hit." if answer.hit else "Miss."
    return f"Hit. {rules.ship_names[answer.ship]}." + " Sunk!" * answer.sunk


def _entries(path: Path) -> Iterator[tuple[int, str]]:
    """Each shot's text. A header picks out the columns that matter, in any order."""
    columns: list[int] = []
    delimiter, lines = ",", read_text_file(path, "CSV").splitlines()
    titles = next((number for number, text in enumerate(lines[:_MOST_TITLES]) if _is_header(text)), 0)
    for line, whole in enumerate(lines, 1):
        if len(whole) > _LONGEST_LINE:
            raise BadInput(f"{path}, line {line} is over {_LONGEST_LINE:,} characters. Put one shot on each line.")
        is_remark = whole.lstrip().startswith(("#", "```", "sep=")) or (line <= titles and not _SQUARE.match(whole))
        if _is_header(text := "" if is_remark else whole):
            delimiter = max(DELIMITERS, key=text.count)
            header = [" ".join(_words(field)) for field in _fields(text, delimiter)]
            named = [name for name in header if name]
            # Under the usual header, whole lines are read, so that a row can be typed in any other way.
            is_usual = named == list(COLUMNS[: len(named)]) and header[0] == "shot"
            has_columns = {"shot", "answer"} <= set(named) and not is_usual
            columns = [header.index(name) for name in COLUMNS if name in header] if has_columns else []
        elif _words(text):
            fields = _fields(text, delimiter) + [""] * (max(columns, default=0) + 1)
            yield line, " ".join(fields[column] for column in columns) if columns else text


def _is_header(text: str) -> bool:
    return {"shot", "answer"} <= set(_words(text[:_LONGEST_LINE])) and not _SQUARE.match(text[:_LONGEST_LINE])


def _fields(text: str, delimiter: str) -> list[str]:
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+(?:\.\d+)?", unicodedata.normalize("NFKC", text).casefold())


def parse_shot(text: str, rules: Rules, earlier: Sequence[AnsweredShot], aim: Square | None = None) -> AnsweredShot:
    """An answer that comes with no square is for the `aim`, if there is one."""
    text = re.sub(r"\s#(?!\d).*", "", unicodedata.normalize("NFKC", text)).strip()
    words = _words(text)
    # "h 2" is a square, and so it can't be a hit on ship 2.
    if found := _SQUARE.match(text):
        square, words = rules.parse_square(found[1]), _words(text[found.end() :])
    elif aim is None:
        raise SettingError(f"{text[:40]!r} does not start with a square. Write a shot as D7,miss or D7 hit.")
    else:
        square = aim
    for number, (other, _) in enumerate(earlier, 1):
        if other == square:
            raise SettingError(f"{square_name(square)} was called before, as shot {number}. Take out one of the two.")
    said = {answer for answer, spellings in _ANSWERS.items() if spellings & set(words)}
    if not said or ("miss" in said and len(said) > 1):
        raise SettingError(f"{text[:40]!r} needs one answer: miss, hit or sunk. Give one shot at a time.")
    name = "".join(word for word in words if word not in _FILLERS.union(*_ANSWERS.values()))
    answer = Answer("miss" not in said, "sunk" in said, _ship(name, rules) if name not in _NO_NAME else None)
    return square, _as_the_rules_give_it(rules, square, answer, earlier)


def _ship(name: str, rules: Rules) -> int:
    number = name.removeprefix("ship").removesuffix(".0")  # pandas writes 1.0 in a column with gaps.
    for ship, known in enumerate(rules.ship_names):
        is_short_for = name.isalpha() and len(name) >= _SHORTEST_NAME and "".join(_words(known)).startswith(name)
        if number == str(ship + 1) or (is_short_for and not known.startswith("Ship")):
            return ship
    raise SettingError(f"{name[:40]!r} is no ship. {_ships(rules)}")


def fleet_in_words(rules: Rules) -> str:
    return ", ".join(f"{name} (length {length})" for name, length in zip(rules.ship_names, rules.fleet, strict=True))


def _ships(rules: Rules) -> str:
    return f"Give a name, or its number in this list: {fleet_in_words(rules)}."


def _as_the_rules_give_it(rules: Rules, square: Square, answer: Answer, earlier: Sequence[AnsweredShot]) -> Answer:
    under = f"under rules.feedback={rules.feedback}"
    if answer.sunk and rules.feedback == "silent":
        raise SettingError(f"No sinking is announced {under}. Write hit, or give rules.feedback=sunk.")
    if not (answer.sunk or (answer.hit and rules.feedback == "named")):
        if answer.ship is None:
            return answer
        if not answer.hit:
            raise SettingError("A miss has no ship. Take out the name, or write hit.")
        raise SettingError(f"This hit names no ship {under}. Take out the name, or give rules.feedback=named.")
    ship = _evident_ship(rules, square, earlier) if answer.ship is None else answer.ship
    if ship is None:
        what, other = ("sinking", "") if answer.sunk else ("hit", " If hits were not named, give rules.feedback=sunk.")
        raise SettingError(f"A {what} names its ship {under}. {_ships(rules)}{other}")
    return answer._replace(ship=ship)


def _evident_ship(rules: Rules, square: Square, earlier: Sequence[AnsweredShot]) -> int | None:
    """The last ship afloat; or where ships keep apart and only a sinking is named, one as long as the row of hits."""
    afloat = sorted(set(range(len(rules.fleet))) - {answer.ship for _, answer in earlier if answer.sunk})
    if len(afloat) == 1:
        return afloat[0]
    if rules.feedback != "sunk" or rules.touching == "allowed":
        return None
    hits = {other for other, answer in earlier if answer.hit}
    length = 1
    for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        beyond = ((square[0] + down * step, square[1] + across * step) for step in count(1))
        length += len(list(takewhile(hits.__contains__, beyond)))
    alike = [ship for ship in afloat if rules.fleet[ship] == length]
    if not alike:
        raise SettingError(f"No ship afloat has length {length}, as the hits at {square_name(square)} do. Check them.")
    if len(alike) > 1:
        name = rules.ship_names[alike[0]]
        warn(f"The ship sunk at {square_name(square)} is counted as {name}. Any of its length gives the same chances.")
    return alike[0]
