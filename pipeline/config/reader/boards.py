"""Takes drawn boards off a sheet: those with labelled rows, those that are filled in, and those with blank water."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby, islice, product, tee
from typing import NamedTuple

from pipeline.config.reader.drawings import WATER, Marks
from pipeline.config.reader.fitting import only_place
from pipeline.config.reader.sheet import Place, Sheet, folded, place_of
from pipeline.config.reader.ships import is_ship_name
from pipeline.config.reader.squares import FIRST_LABELS, labels_at_start
from sim.errors import SettingError
from sim.rules import MAX_SIDE, Rules, square_name

_SURELY_A_HEADING = 7  # Fewer labels in a row may be ships that lie side by side.


class Board(NamedTuple):
    top: int
    """The sheet's row at which it starts, heading included."""
    left: int
    texts: Marks
    fills: Marks
    fault: str = ""
    has_letters_across: bool = False

    def turned(self) -> "Board":
        texts, fills = ({(b, a): mark for (a, b), mark in each.items()} for each in (self.texts, self.fills))
        return self._replace(texts=texts, fills=fills)


def take_boards(sheet: Sheet, rules: Rules, corner: str | None) -> list[Board]:
    """Marks that make no board, but could be a ship, come as a board with a fault."""
    finder, start = _Finder(sheet, rules), place_of(corner) if corner else None
    # A file of just the board's size has no room for headings, so on a small board its ships can't pass for them.
    is_bare = sheet.is_text and [len(row) for row in sheet.rows if row] == [rules.columns] * rules.rows
    labelled = [] if is_bare and rules.columns < _SURELY_A_HEADING else [*finder.headed(), *finder.with_side_labels()]
    return [*labelled, *finder.filled_in(), *finder.with_blank_water(start), *finder.strays()]


def _neighbours(place: Place) -> list[Place]:
    row, column = place
    return [(row, column + 1), (row + 1, column), (row, column - 1), (row - 1, column)]


def _consecutive(numbers: Collection[int], rank: Callable[[int], int] = int) -> list[list[int]]:
    return [[each for _, each in run] for _, run in groupby(enumerate(numbers), lambda at: rank(at[1]) - at[0])]


class _Finder:
    def __init__(self, sheet: Sheet, rules: Rules) -> None:
        self._sheet, self._rules = sheet, rules
        self._texts = {place: folded(text) for place, text in sheet.filled()}
        self._names = set(filter(is_ship_name, set(self._texts.values())))
        if self._names == {"battleship"}:  # Alone, it is the name of the game.
            self._names.clear()
        self._words = set(filter(self._is_word, self._texts))
        self._drawn = (self._texts.keys() | sheet.fills.keys() | sheet.ruled) - self._words
        """The cells that have a mark, a colour or a border, and have not been taken."""
        self._headings: dict[Place, list[Place]] = {}
        """Each run of labels over a board's columns, by the place of the square under its first."""

    def _is_word(self, place: Place) -> bool:
        text = self._texts[place]
        if len(text) == 1 or text in WATER or text == "true" or re.fullmatch(r"-?\d\d?|\W\W", text):
            return False
        may_be_ship = len(text) == 2 or text in self._names or re.fullmatch(r"ship\W?\d*|water|sea", text)
        return not (may_be_ship and text in map(self._texts.get, _neighbours(place)))

    def _take(self, places: Collection[Place]) -> None:
        self._drawn.difference_update(places)
        self._words.difference_update(places)
        for row, column in places:
            self._sheet.take(row, column, column + 1)

    def _board(self, rows: Sequence[int], left: int, fault: str = "") -> Board:
        """Takes its squares off the sheet."""
        sheet, rules = self._sheet, self._rules
        places = {(row, at): (rows[row], left + at) for row in range(len(rows)) for at in range(rules.columns)}
        texts = {square: self._texts.get(place, "") for square, place in places.items()}
        fills = {square: sheet.fills[place] for square, place in places.items() if place in sheet.fills}
        self._take(places.values())
        for square, (row, column) in places.items():
            if texts[square] and not fills and square[1] < rules.columns - 1:
                continue
            right, below = _neighbours((row, column))[:2]
            is_typed_on = right in self._drawn and self._texts.get(right) in texts.values()
            is_filled_on = square in fills and fills[square] in (sheet.fills.get(right), sheet.fills.get(below))
            if row in sheet.spaced and not texts[square]:
                fault = fault or f"Its row on {sheet.where(row)} is short. Write . for each square of water."
            elif is_typed_on or (is_filled_on and 2 * list(fills.values()).count(fills[square]) < len(places)):
                fault = fault or f"It runs over the edge of the {rules.size} board at {square_name(square)}. Mend that."
        if not (top := self._headings.get((rows[0], left)) or self._headings.get((rows[0] - 1, left))):
            return Board(rows[0], left, texts, fills, fault)
        if len(top) != rules.columns:
            fault = f"Its heading counts {len(top)} columns, but the board is {rules.size}. Mend it, or the rules."
        is_turned = self._texts[top[0]].isalpha() and not self._texts.get((rows[0], left - 1), "").isalpha()
        return Board(top[0][0], left, texts, fills, fault, is_turned)

    def _label_runs(self, down: int, across: int) -> Iterator[list[Place]]:
        """The runs such as 1 to 10 or A to J, in one direction. Down a column, empty rows may come between labels."""
        for first in [place for place, text in self._texts.items() if text in FIRST_LABELS]:
            line = ((first[0] + down * at, first[1] + across * at) for at in range(3 * MAX_SIDE))
            places, for_labels = tee(place for place in line if across or place in self._texts)
            length = labels_at_start(self._texts.get(place, "") for place in for_labels)
            if length > 1 and self._drawn.issuperset(run := list(islice(places, length))):
                yield run

    def headed(self) -> Iterator[Board]:
        """Takes every heading. Under one, rows that have labels must have the right ones."""
        sheet, rules = self._sheet, self._rules
        for run in self._label_runs(0, 1):
            if len(run) == rules.columns or len(run) >= _SURELY_A_HEADING:
                row, left = run[0]
                # With no cell for the corner, a heading starts over the labels themselves.
                lacks_corner = left == 0 and len(next(filter(None, sheet.rows[row + 1 : row + 3]), "")) == len(run) + 1
                self._headings[row + 1, left + (lacks_corner and sheet.is_text)] = run
                self._take(run)
        for first, left in self._headings:
            rows: list[int] = []
            for row in range(first, first + 3 * rules.rows):
                has_label = (row, left - 1) in self._drawn and (row, left - 1) in self._texts
                has_word = not self._words.isdisjoint(product([row], range(left - 1, left + rules.columns)))
                is_over = (has_word or not has_label) if len(rows) >= rules.rows else (has_word and not has_label)
                if (is_over and row > first) or sheet.is_taken(row, left, left + rules.columns):
                    break
                rows += [row] if has_label else []
            labels = [(row, left - 1) for row in rows]
            if len(rows) > 1 or (rows and rules.rows == 1):
                self._take(labels)
                is_right = labels_at_start(map(self._texts.__getitem__, labels)) == len(rows) == rules.rows
                fault = f"Some of its rows are missing, or out of order. Label its {rules.rows} rows from A or from 1."
                yield self._board(rows, left) if is_right else self._board(range(first, rows[-1] + 1), left, fault)

    def with_side_labels(self) -> Iterator[Board]:
        for side in self._label_runs(1, 0):
            rows, left = [row for row, _ in side], side[0][1] + 1
            if len(rows) == self._rules.rows and rows[-1] - rows[0] < 3 * len(rows):
                self._take(side)  # The same labels again, on a board's other side, are no marks of it.
                if not self._drawn.isdisjoint(product(rows, range(left, left + self._rules.columns))):
                    yield self._board(rows, left)

    def filled_in(self) -> Iterator[Board]:
        """Boards in which every square has something: a mark, a colour or a border."""
        rules, widths = self._rules, dict[int, dict[int, int]]()
        for row, places in groupby(sorted(self._drawn | self._words), lambda place: place[0]):
            for run in _consecutive([column for _, column in places]):
                words = [at for at in run if (row, at) in self._words]
                if len(run) == rules.columns > 4 and len(words) == 1:  # A slip in one square.
                    words = []
                run = run[1:] if words == run[:1] else [] if words else run  # A title may stand just left of it.
                if len(run) > max(rules.columns - 3, rules.columns // 2):
                    widths.setdefault(run[0], {})[row] = len(run)
        for left, width_of in widths.items():
            busy = sorted(width_of.keys() | {row for row, at in self._texts if at - left in (0, 1)})
            for stack in _consecutive(width_of, {row: at for at, row in enumerate(busy)}.__getitem__):
                if 2 * len(stack) < rules.rows or sum(map(width_of.__getitem__, stack)) <= sum(rules.fleet):
                    continue
                for rows in _boards_in(stack, rules.rows):
                    widest = max((width_of[row] for row in rows), key=lambda width: abs(width - rules.columns))
                    fault = f"It has {len(rows)} rows, one with {widest} squares, but the board is {rules.size}."
                    yield self._board(rows, left, "" if (len(rows), widest) == (rules.rows, rules.columns) else fault)

    def with_blank_water(self, corner: Place | None) -> Iterator[Board]:
        """Boards of which only the ships can be seen. Rows with words, or with other blocks, part them."""
        sheet, rules, marks, offset = self._sheet, self._rules, self._marks(), None
        busy = {row for row, _ in self._words} | set(filter(sheet.is_taken, range(len(sheet.rows) if marks else 0)))
        height = len(sheet.rows) + (0 if sheet.is_text else rules.rows)
        for band in _consecutive([row for row in range(height) if row not in busy]) if marks else ():
            blocks = _consecutive([row for row in band if sheet.is_text and len(sheet.rows[row]) > 1])
            for rows in blocks if {len(block) for block in blocks} == {rules.rows} else [band]:
                lefts: list[int | None] = [at for row, at in self._headings if row == band[0] == rows[0]]
                for left in lefts or [None]:
                    own = [at for at in marks if rows[0] <= at[0] <= rows[-1]]
                    own = own if left is None else [at for at in own if 0 <= at[1] - left < rules.columns]
                    if not own or (left is None and 2 * len(own) < sum(rules.fleet)):
                        continue
                    if corner and offset is None:  # Later boards lie as far under their titles as the first.
                        offset = corner[0] - rows[0]
                    try:
                        start = corner and (rows[0] + (offset or 0), corner[1])
                        yield self._board(*only_place(sheet, rows, own, rules, start, left))
                    except SettingError as error:
                        self._take(own)
                        yield Board(rows[0] - (left is not None), left or 0, {}, {}, str(error))

    def strays(self) -> Iterator[Board]:
        marks, last = self._marks(), -self._rules.rows
        for place, mark in marks.items():
            if place[0] >= last + self._rules.rows and mark in map(marks.get, _neighbours(place)):
                last = place[0]
                self._take(marks)
                yield Board(*place, {}, {}, "It has marks outside every board. Clear them, or give their board labels.")

    def _marks(self) -> dict[Place, tuple[str, str]]:
        """What is left that could be a ship. A number in a note, or a title's colour, could not."""
        of_text = set(self._words)
        for step, places in ((1, sorted(self._drawn)), (-1, sorted(self._drawn, reverse=True))):
            of_text.update(place for place in places if (place[0], place[1] - step) in of_text)
        marks = {at: (self._texts.get(at, ""), self._sheet.fills.get(at, "")) for at in sorted(self._drawn - of_text)}
        return {place: (text, fill) for place, (text, fill) in marks.items() if fill or text not in WATER}


def _boards_in(stack: list[int], count: int) -> list[list[int]]:
    """Empty rows part boards, unless the rows make just one board, or one follows every row."""
    parts = _consecutive(stack)
    parts = [stack] if len(stack) in (count, len(parts)) else parts
    steps = [len(part) if len(part) % count else count for part in parts]
    return [part[at : at + step] for part, step in zip(parts, steps, strict=True) for at in range(0, len(part), step)]
