from fractions import Fraction
from functools import cache

import pytest

from sim.errors import SettingError
from sim.rules import FEEDBACK, Rules
from sim.search.solver import all_layouts, solve


@pytest.mark.parametrize(
    ("rules", "mean"),
    [
        (Rules(3, 3, (2,)), "9/2"),
        (Rules(4, 4, (2,)), "73/12"),
        (Rules(4, 4, (3,)), "45/8"),
        (Rules(3, 3, (2, 2)), "25/4"),
        (Rules(3, 4, (3, 2)), "127/17"),
        pytest.param(Rules(4, 4, (3, 2)), "2290/264", marks=pytest.mark.slow),
        pytest.param(Rules(4, 4, (3, 2), feedback="sunk"), "2311/264", marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_known_least_means(rules, mean):
    assert solve(rules).mean == Fraction(mean)


@pytest.mark.parametrize("feedback", FEEDBACK)
@pytest.mark.parametrize("board", [(2, 4, (2, 2)), (3, 3, (3, 1)), (1, 7, (2, 1), "never")], ids=str)
def test_against_a_search_with_no_shortcuts(board, feedback):
    rules = Rules(*board, feedback=feedback)

    @cache
    def shots(layouts, fired):
        layouts = [layout for layout in layouts if not frozenset().union(*layout) <= fired]
        totals = []
        for square in set(rules.squares()) - fired if layouts else ():
            told = {}
            for layout in layouts:
                ship = next((ship for ship, squares in enumerate(layout) if square in squares), None)
                sunk = ship is not None and layout[ship] <= fired | {square} and feedback != "silent"
                told.setdefault((ship is None, sunk, ship if sunk or feedback == "named" else None), []).append(layout)
            totals.append(len(layouts) + sum(shots(tuple(group), fired | {square}) for group in told.values()))
        return min(totals, default=0)

    layouts = tuple(tuple(frozenset(position.squares) for position in layout) for layout in all_layouts(rules))
    assert solve(rules).mean == Fraction(shots(layouts, frozenset()), len(layouts))


@pytest.mark.parametrize("rules", [Rules(), Rules(4, 4, (2, 2, 2))], ids=str)
def test_large_games_are_refused(rules):
    with pytest.raises(SettingError, match="up to 16 cells and 300 layouts"):
        solve(rules)
