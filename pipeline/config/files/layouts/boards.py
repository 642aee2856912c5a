"""Finds where on a sheet its boards are drawn: by their headings, by their frames, or by where the sheet ends."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from pipeline.config.files.layouts import headings
from pipeline.config.files.layouts.anchoring import anchored
from pipeline.config.files.layouts.fleets import SHIP_NAMES
from pipeline.config.files.layouts.headings import Heading
from pipeline.config.files.layouts.marks import WATER
from pipeline.config.files.layouts.sheets import Place, Sheet, folded, plain
from sim.errors import SettingError
from sim.rules import Rules

_LONGEST_MARK = 2
_SURELY_A_HEADING = 6  # Fewer labels in a row may be ships that lie side by side.


@dataclass(frozen=True)
class Board:
    top: int
    """The sheet's row at which it starts, heading included."""
    left: int
    rows: Sequence[int] = ()
    """The sheet's rows that are its own."""
    has_letters_across: bool = False
    fault: str = ""
    doubt: str = ""


class Boards:
    def __init__(self, sheet: Sheet, rules: Rules, corner: Place | None) -> None:
        self.sheet, self._rules, self._corner = sheet, rules, corner
        self.texts = {
            (row, column): folded(text)
            for row, fields in enumerate(sheet.rows)
            for column, text in enumerate(fields)
            if text
        }
        self._words = {place for place in self.texts if self._is_word(place)}
        self._drawn = (self.texts.keys() | sheet.fills.keys() | sheet.ruled) - self._words
        self._taken: set[Place] = set()
        # A file of just the board's size has no room for headings, so on a small board its ships can't pass for them.
        is_bare = sheet.is_text and [len(row) for row in sheet.rows if row] == [rules.columns] * rules.rows
        found = [] if is_bare and rules.columns < _SURELY_A_HEADING else list(self._headed())
        found += self._framed()
        found += self._loose(has_others=bool(found))
        found += self._unparted() if found else ()
        self.found = sorted(found, key=lambda board: (board.top, board.left))

    def title(self, board: Board) -> str:
        """The nearest text above the board, or at its corner."""
        columns = range(board.left - 1, board.left + self._rules.columns)
        for row in range(board.top, max(board.top - 4, -1), -1):
            places = [(row, column) for column in columns if (row, column) in self.texts]
            if free := [place for place in places if place not in self._taken]:
                return re.sub(r"(?i)^(#+|name\s*:)\s*", "", " ".join(self.sheet.text(*place) for place in free))
            if places and row < board.top:
                break
        return ""

    def _is_word(self, place: Place) -> bool:
        text, (row, column) = self.texts[place], place
        if len(text) <= _LONGEST_MARK or text in WATER or text == "true":
            return False
        near = ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
        is_repeated = any(self.texts.get(each) == text for each in near)
        return not (is_repeated and re.sub(r"\d", "", plain(text)) in {"ship", "water", "sea", *SHIP_NAMES})

    def _area(self, rows: Sequence[int], left: int) -> set[Place]:
        return set(product(rows, range(left, left + self._rules.columns)))

    def _headed(self) -> Iterator[Board]:
        rules = self._rules
        tops = {each.places[0]: each for each in headings.across(self.texts)}
        firsts = {place for place, top in tops.items() if len(top.places) == rules.columns > 3}
        others = {place: text for place, text in self.texts.items() if place not in firsts}
        sides = [each for each in headings.down(others) if len(each.places) == rules.rows]
        pairs = [(side, self._heading_over(side, tops)) for side in sides]
        for side, top in sorted(pairs, key=lambda pair: pair[1] is None):
            yield from self._beside(side, top)
        for top in tops.values():
            if self._taken.isdisjoint(top.places):
                yield from self._under(top)

    def _heading_over(self, side: Heading, tops: dict[Place, Heading]) -> Heading | None:
        """With no field for the corner, it starts over the labels themselves."""
        row, column = side.places[0]
        near = (tops.get((row - up, column + shift)) for up in (1, 2) for shift in (1, 0, 2))
        return next((top for top in near if top and len(top.places) >= min(self._rules.columns, 3)), None)

    def _beside(self, side: Heading, top: Heading | None) -> Iterator[Board]:
        rows, left = [row for row, _ in side.places], max(side.places[0][1] + 1, top.places[0][1] if top else 0)
        area, labels = self._area(rows, left), {*side.places, *(top.places if top else ())}
        if not self._taken.isdisjoint(area | labels) or not (top or area & self._drawn):
            # The same labels again, on a board's other side, are no marks of it.
            self._taken |= labels if not top and len(rows) >= _SURELY_A_HEADING else set()
            return
        self._taken |= area | labels
        if top and len(top.places) != self._rules.columns:
            yield self._of_another_size(top)
        else:
            is_turned = not side.is_lettered and top is not None and top.is_lettered
            yield Board(top.places[0][0] if top else rows[0], left, rows, is_turned)

    def _of_another_size(self, top: Heading) -> Board:
        fault = (
            f"Its heading counts {len(top.places)} columns, but the board is {self._rules.size}. "
            "Draw a board of that size, or give rules.rows and rules.columns."
        )
        return Board(*top.places[0], fault=fault)

    def _under(self, top: Heading) -> Iterator[Board]:
        rules, sheet, (row, left) = self._rules, self.sheet, top.places[0]
        is_of_size = len(top.places) == rules.columns
        if not is_of_size and len(top.places) < _SURELY_A_HEADING:
            return
        below = range(row + 1, min(row + 3 * rules.rows, len(sheet.rows)) if sheet.is_text else row + 3 * rules.rows)
        rows = [each for each in below if self._area([each], left) & self._drawn][: rules.rows]
        is_full = len(rows) == rules.rows and self._area(rows, left) <= self._drawn
        below_lines = [each for each in below if not sheet.is_text or sheet.rows[each]]
        rows = rows if is_full else below_lines[: rules.rows]
        area = self._area(rows, left)
        if not self._taken.isdisjoint(area) or not area & self._drawn:
            return
        labels = {(each, left - 1) for each in rows} & self.texts.keys() - self._taken - self._words
        self._taken |= area | labels | {*top.places}
        remedy = f"Label its {rules.rows} rows in order, with letters from A or numbers from 1."
        if not is_of_size:
            yield self._of_another_size(top)
        elif len(labels) > 1 or len(rows) < rules.rows:
            yield Board(row, left, fault=f"Some of its rows are missing, or out of order. {remedy}")
        elif is_full or not self._has_spare_row(below_lines, left):
            yield Board(row, left, rows, top.is_lettered)
        elif sheet.is_text:
            yield Board(row, left, fault=f"It is unclear which of the empty rows under its heading count. {remedy}")
        else:
            doubt = "Every empty row under its heading is taken for a row of the board. To be sure, label the rows."
            yield Board(row, left, rows, top.is_lettered, doubt=doubt)

    def _has_spare_row(self, below: Sequence[int], left: int) -> bool:
        """Whether an empty row within the board may be a gap, with the board's last row after it."""
        count = self._rules.rows
        used = "".join("x" if self._area([row], left) & self._drawn else " " for row in below[:count])
        after = [text for row in below[count : count + 1] for text in self.sheet.rows[row : row + 1]]
        return len(below) > count and not any(map(any, after)) and " " in used.rstrip()

    def _framed(self) -> Iterator[Board]:
        """Those in which every square has something: a mark, a colour or a border."""
        rules, runs = self._rules, self._long_runs()
        busy = {row: at for at, row in enumerate(sorted({row for row, _ in self.texts.keys() | self._drawn}))}
        for left, widths in runs.items():
            # Rows with nothing in them don't end a stack.
            for _, group in groupby(enumerate(widths), lambda each: busy[each[1]] - each[0]):
                stack = [row for _, row in group]
                if 2 * len(stack) < rules.rows or sum(widths[row] for row in stack) <= sum(rules.fleet):
                    continue
                self._taken.update((row, left + at) for row in stack for at in range(widths[row]))
                for rows in self._parted(stack):
                    odd = [row for row in rows if widths[row] != rules.columns]
                    if len(rows) != rules.rows or odd:
                        what = f"{widths[odd[0]]} squares on {self.sheet.where(odd[0])}" if odd else f"{len(rows)} rows"
                        fault = f"It has {what}, but the board is {rules.size}. Draw every square, and no more."
                        yield Board(rows[0], left, fault=fault)
                    else:
                        yield Board(rows[0], left, rows)

    def _long_runs(self) -> dict[int, dict[int, int]]:
        """By the column at which it starts and by its row, the length of each run that may be a row of a board."""
        runs: dict[int, dict[int, int]] = {}
        free, least = self._drawn - self._taken, max(self._rules.columns - 2, self._rules.columns // 2 + 1)
        for row, left in sorted(place for place in free if (place[0], place[1] - 1) not in free):
            width = 1
            while (row, left + width) in free:
                width += 1
            if width >= least and (row, left + width) not in self._words:
                runs.setdefault(left, {})[row] = width
        return runs

    def _parted(self, stack: list[int]) -> list[list[int]]:
        """Gaps part boards, unless they make one board together or follow every row."""
        count = self._rules.rows
        parts = [[row for _, row in part] for _, part in groupby(enumerate(stack), lambda each: each[1] - each[0])]
        if len(stack) == count or len(parts) == len(stack):
            parts = [stack]
        steps = [len(part) if len(part) % count else count for part in parts]
        return [
            part[at : at + step] for part, step in zip(parts, steps, strict=True) for at in range(0, len(part), step)
        ]

    def _loose(self, *, has_others: bool) -> Iterator[Board]:
        """Marks with blank water and no headings. Rows of words, and in a text file its empty lines, part them."""
        free: dict[int, list[Place]] = {}
        for place in sorted(self._drawn - self._taken):
            free.setdefault(place[0], []).append(place)
        first_offset = None
        for band in self._bands(max(len(self.sheet.rows), max(free, default=-1) + 1)):
            places = [place for row in band for place in free.get(row, ())]
            marked = [place for place in places if place in self.texts or place in self.sheet.fills]
            if 2 * len(marked) < sum(self._rules.fleet):
                continue
            top, left = band[0], min(column for _, column in places)
            if self._corner and first_offset is None:
                first_offset = self._corner[0] - top
            corner = self._corner and (top + (first_offset or 0), self._corner[1])
            try:
                if has_others:
                    raise SettingError("It has marks outside its boards. Clear them, or give their board headings.")
                rows, left, doubt = anchored(self.sheet, band, places, self._rules, corner)
            except SettingError as error:
                yield Board(places[0][0], left, fault=str(error))
            else:
                self._taken |= self._area(rows, left)
                yield Board(top, left, rows, doubt=doubt)

    def _unparted(self) -> Iterator[Board]:
        """Rows of a board that were taken for words, because they are not written as the other boards are."""
        rules = self._rules
        odd = [
            place
            for place in sorted(self._words)
            if len(text := self.texts[place]) >= rules.columns > 4
            and 2 * sum(each in WATER for each in text) >= rules.columns
        ]
        if 2 * len(odd) > rules.rows:
            yield Board(*odd[0], fault="Its squares are not parted as those of the other boards are. Part them alike.")

    def _bands(self, height: int) -> Iterator[list[int]]:
        sheet, wordy = self.sheet, {row for row, _ in self._words}
        for is_wordy, rows in groupby(range(height), wordy.__contains__):
            if is_wordy:
                continue
            band = list(rows)
            parts = groupby(band, lambda row: not sheet.is_text or len(sheet.rows[row]) > 1)
            blocks = [list(part) for has_fields, part in parts if has_fields]
            yield from blocks if {len(block) for block in blocks} == {self._rules.rows} and sheet.is_text else [band]

    def spill(self, board: Board) -> Place | None:
        """A square of the board beyond which its marks carry on."""
        right = board.left + self._rules.columns - 1
        edges = [((row, right), (row, right + 1)) for row in board.rows]
        edges += [((board.rows[-1], column), (board.rows[-1] + 1, column)) for column in range(board.left, right + 1)]
        fills = [self.sheet.fills.get(place) for place in self._area(board.rows, board.left)]
        typed = {self.texts.get(place, "") for place in self._area(board.rows, board.left)}
        for inside, outside in edges:
            if outside in self._drawn and outside not in self._taken:
                fill = self.sheet.fills.get(inside)
                is_same_ship = fill and fill == self.sheet.fills.get(outside) and 2 * fills.count(fill) < len(fills)
                text = self.texts.get(outside)
                if is_same_ship or text == self.texts.get(inside, "") or (text in typed and inside[0] == outside[0]):
                    return inside
        return None
