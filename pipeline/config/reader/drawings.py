"""Finds the fleet among the marks and colours of one board. Each ship has one mark, which others may have too.

>>> marks = dict.fromkeys([(0, 0), (0, 1), (0, 2)], "x") | dict.fromkeys([(1, 0), (2, 0)], "o")
>>> layout_text(split(marks, Rules(fleet=(3, 2)), None))
'A1-A3 B1-C1'
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count, islice

from pipeline.config.reader.ships import Ship, assembled
from sim.errors import SettingError
from sim.rules import Layout, Position, Rules, Square, layout_text, square_name

Marks = Mapping[Square, str]
WATER = frozenset(["", *".0-_~·•□\u2013\u2014", "false", "nan", "na", "none", "null"])
_MOST_STEPS = 20_000


def drawn_layout(texts: Marks, fills: Marks, rules: Rules, choice: str | None) -> Layout:
    """`texts` has every square, and `fills` those with a colour. `choice` is the setting `split`."""
    needed, colours = sum(rules.fleet), list(dict.fromkeys(fills[square] for square in sorted(fills)))
    # Colours have no order of their own, so ships of one length go from the top left.
    fills = {square: f"colour {colours.index(fills[square]):03}" if square in fills else "" for square in texts}
    typed, coloured = _without_water(texts, needed), _without_water(fills, needed)
    water = [square for square in texts if square not in typed and square not in coloured]
    if 0 < 2 * len(gaps := [square for square in water if not texts[square]]) < len(water):  # Its row may have moved.
        raise SettingError(f"{square_name(gaps[0])} is empty, though other water is marked. Fill in every square.")
    if len(typed) == len(coloured) == needed:
        if odd := typed.keys() ^ coloured.keys():
            where = square_name(min(odd))
            raise SettingError(f"What is typed and what is coloured in differ, first at {where}. Clear one of them.")
        for marks in (typed, {square: f"{typed[square]} {coloured[square]}" for square in typed}):
            with suppress(SettingError):  # Colours can tell touching crosses apart, unless they are mere decoration.
                return split(marks, rules, None)
    return split(typed if len(typed) == needed else {**typed, **coloured}, rules, choice)


def _without_water(marks: Marks, needed: int) -> Marks:
    """Water is one of the usual signs, or else whatever most squares have, such as O or blue."""
    commonest = Counter(marks.values()).most_common(1)[0][0]
    usual = {square: mark for square, mark in marks.items() if mark not in WATER}
    others = {square: mark for square, mark in marks.items() if mark not in (commonest, "")}
    return min(usual, others, key=lambda ships: abs(len(ships) - needed))


def split(marks: Marks, rules: Rules, choice: str | None) -> Layout:
    seen = f"They are {' '.join(map(square_name, sorted(marks)[:25]))}." if marks else "Draw the ships."
    if len(marks) != sum(rules.fleet):
        raise SettingError(
            f"It marks {len(marks)} squares, but the fleet {list(rules.fleet)} has {sum(rules.fleet)}. {seen}"
        )
    if not (ways := list(islice(_ways(marks, rules), 2))):
        raise SettingError(f"Its marks don't make straight ships of lengths {list(rules.fleet)}. {seen}")
    layouts, fault = [], None
    for way in ways:
        try:
            layouts.append(assembled([Ship(0, marks[ship.squares[0]], ship) for ship in way], rules))
        except SettingError as error:
            fault = fault or SettingError(error)
    if fault and not layouts:
        raise fault
    if len(layouts) > 1 and not choice:
        one, other = (layout_text(sorted(set(a) - set(b))) for a, b in (layouts, layouts[::-1]))
        raise SettingError(
            f"Its ships touch, and may be {one}, or {other}. Give each ship a mark of its own, or add "
            "placement.split=first to take the former."
        )
    return layouts[0]


def _ways(marks: Marks, rules: Rules) -> Iterator[Layout]:
    """From the top left, the longest ship that fits comes first, and across before down."""
    are_lengths = Counter(marks.values()) == {str(each): each * rules.fleet.count(each) for each in rules.fleet}
    steps = count()

    def ways(left: list[Square], lengths: Counter[int]) -> Iterator[Layout]:
        if next(steps) > _MOST_STEPS:
            raise SettingError("Its ships are too closely packed to be told apart. Give each a mark of its own.")
        if not left:
            yield ()
            return
        (row, column), own = left[0], {square for square in left if marks[square] == marks[left[0]]}
        for length in [int(marks[left[0]])] if are_lengths else sorted(lengths, reverse=True):
            for vertical in (False, True) if length > 1 else (False,):
                last = (row + length - 1, column) if vertical else (row, column + length - 1)
                if last in own and own.issuperset(squares := (ship := Position(row, column, length, vertical)).squares):
                    rest = [square for square in left if square not in squares]
                    yield from ((ship, *others) for others in ways(rest, lengths - Counter([length])))

    return ways(sorted(marks), Counter(rules.fleet))
