"""Splits marked squares into the fleet's ships. Each ship has one mark, which other ships may have too.

>>> marks = dict.fromkeys([(0, 0), (0, 1), (0, 2), (1, 0), (2, 0)], "x")
>>> layout_text(split({**marks, (1, 0): "o", (2, 0): "o"}, Rules(fleet=(3, 2)), None))
'A1-A3 B1-C1'
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

from pipeline.config.files.layouts.fleets import SHIP_NAMES, Ship, assembled, in_fleet_order
from pipeline.config.files.layouts.sheets import plain
from sim.errors import SettingError
from sim.rules import Layout, Position, Rules, Square, layout_text, square_name

Marks = Mapping[Square, str]
_MOST_STEPS = 20_000
_MOST_NAMED = 12


class Ambiguous(SettingError):
    pass


def split(marks: Marks, rules: Rules, choice: str | None) -> Layout:
    """`choice` is the setting `split`."""
    if len(marks) != sum(rules.fleet):
        raise SettingError(
            f"It marks {len(marks)} squares, but the fleet {list(rules.fleet)} has {sum(rules.fleet)}. {_seen(marks)}"
        )
    ways = list(islice(_Search(marks, rules).ways(sorted(marks), rules.fleet, ()), 2))
    legal = [way for way in ways if _keeps_apart(way, rules)]
    if not ways:
        raise SettingError(f"Its marks don't make straight ships of lengths {list(rules.fleet)}. {_seen(marks)}")
    first, *others = (_ordered(way, marks, rules) for way in legal or ways)
    if others and not choice:
        one, other = (layout_text(sorted(set(a) - set(b))) for a, b in ((first, others[0]), (others[0], first)))
        raise Ambiguous(
            f"Its ships touch, and may be {one}, or {other}. Give each ship a mark of its own, or add "
            "placement.split=first to take the former."
        )
    return first


class _Search:
    def __init__(self, marks: Marks, rules: Rules) -> None:
        counts = Counter(marks.values())
        self._marks, self._steps = marks, 0
        self._are_lengths = counts == {str(length): length * rules.fleet.count(length) for length in rules.fleet}

    def ways(self, left: list[Square], lengths: tuple[int, ...], found: Layout) -> Iterator[Layout]:
        """The first square that is left must be the top left end of a ship."""
        if not left:
            yield found
            return
        if (steps := self._steps + 1) > _MOST_STEPS:
            raise SettingError("Its ships are too closely packed to be told apart. Give each a mark of its own.")
        self._steps, mark = steps, self._marks[left[0]]
        own = {square for square in left if self._marks[square] == mark}
        for length in [int(mark)] if self._are_lengths else sorted(set(lengths), reverse=True):
            for vertical in (False, True)[: 1 + (length > 1)]:
                position = Position(*left[0], length, vertical)
                if own.issuperset(squares := position.squares):
                    at = lengths.index(length)
                    rest = [square for square in left if square not in squares]
                    yield from self.ways(rest, lengths[:at] + lengths[at + 1 :], (*found, position))


def _keeps_apart(way: Layout, rules: Rules) -> bool:
    if rules.touching == "allowed":
        return True
    return all(rules.claimed(one).isdisjoint(other.squares) for at, one in enumerate(way) for other in way[:at])


def _ordered(way: Layout, marks: Marks, rules: Rules) -> Layout:
    ships = [Ship(0, marks[position.row, position.column], position) for position in way]
    if all(plain(ship.label) in SHIP_NAMES for ship in ships) and len({ship.label for ship in ships}) == len(ships):
        return assembled("", ships, rules)
    return in_fleet_order(ships, rules)


def _seen(marks: Marks) -> str:
    """Each patch of one mark, so that the odd one can be found."""
    left, patches = set(marks), []
    while left:
        patch = [min(left)]
        left.remove(patch[0])
        for row, column in patch:
            near = ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1))
            joined = [square for square in near if square in left and marks[square] == marks[patch[0]]]
            left.difference_update(joined)
            patch += joined
        ends = "-".join(dict.fromkeys(map(square_name, (min(patch), max(patch)))))
        patches.append(f"{ends} ({len(patch)})")
    more = ", and more" * (len(patches) > _MOST_NAMED)
    return f"It has {', '.join(patches[:_MOST_NAMED])}{more}." if patches else "Draw the ships."
