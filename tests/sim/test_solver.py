from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

from sim.errors import SettingError
from sim.game.referee import Fleet
from sim.rules import FEEDBACK, Rules
from sim.search.perfect import all_layouts, best_chance, solve


@pytest.mark.parametrize(
    ("rules", "mean"),
    [
        (Rules(3, 3, (2,)), "9/2"),
        (Rules(4, 4, (2,)), "73/12"),
        (Rules(4, 4, (3,)), "45/8"),
        (Rules(3, 3, (2, 2)), "25/4"),
        (Rules(3, 4, (3, 2)), "127/17"),
        (Rules(5, 4, (3,)), "137/22"),
        (Rules(3, 3, (3, 2), feedback="shown"), "119/18"),
        (Rules(3, 3, (3, 2), feedback="unnamed", bad_shots="wasted"), "20/3"),
        pytest.param(Rules(4, 4, (3, 2), feedback="shown"), "2309/264", marks=pytest.mark.slow),
        pytest.param(Rules(4, 4, (2, 2), feedback="sunk"), "971/112", marks=pytest.mark.slow),
        pytest.param(Rules(4, 4, (3, 2)), "2290/264", marks=pytest.mark.slow),
        pytest.param(Rules(4, 4, (3, 2), feedback="sunk"), "2311/264", marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_known_least_means(rules, mean):
    assert solve(rules).mean == Fraction(mean)


def least_mean(rules, mix):
    """By a search with no shortcuts."""
    feedback = rules.feedback
    chances = {tuple(frozenset(position.squares) for position in layout): chance for layout, chance in mix.items()}

    @cache
    def shots(layouts, fired):
        layouts = [layout for layout in layouts if not frozenset().union(*layout) <= fired]
        totals = []
        for square in set(rules.squares()) - fired if layouts else ():
            told = {}
            for layout in layouts:
                ship = next((ship for ship, squares in enumerate(layout) if square in squares), None)
                sunk = ship is not None and layout[ship] <= fired | {square} and feedback != "silent"
                name = ship if (sunk and feedback != "unnamed") or feedback == "named" else None
                wreck = layout[ship] if sunk and feedback == "shown" else None
                told.setdefault((ship is None, sunk, name, wreck), []).append(layout)
            later = sum(shots(tuple(group), fired | {square}) for group in told.values())
            totals.append(sum(map(chances.get, layouts)) + later)
        return min(totals, default=0)

    return shots(tuple(chances), frozenset())


@pytest.mark.parametrize("feedback", FEEDBACK)
@pytest.mark.parametrize("board", [(2, 4, (2, 2)), (3, 3, (3, 1)), (1, 7, (2, 1), "never"), (1, 10, (4, 3))], ids=str)
def test_against_a_search_with_no_shortcuts(board, feedback):
    """On the last board, a sure hit can tell layouts apart at no cost."""
    rules = Rules(*board, feedback=feedback)
    layouts = list(all_layouts(rules))
    assert solve(rules).mean == Fraction(least_mean(rules, dict.fromkeys(layouts, 1)), len(layouts))


def most_finished(rules):
    """Returns a function of the limit, by a search with no shortcuts that asks the plain referee."""
    layouts = list(all_layouts(rules))

    @cache
    def answer(number, fired, square):
        fleet = Fleet(rules, layouts[number])
        for each in fired:
            fleet.fire(each)
        return fleet.fire(square), not fleet.ships_afloat

    @cache
    def finished(numbers, fired, left):
        totals = []
        for square in set(rules.squares()) - fired if left else ():
            told = {}
            for number in numbers:
                told.setdefault(answer(number, fired, square), []).append(number)
            later = (
                len(group) if is_over else finished(tuple(group), fired | {square}, left - 1)
                for (_, is_over), group in told.items()
            )
            totals.append(sum(later))
        return max(totals, default=0)

    return lambda limit: Fraction(finished(tuple(range(len(layouts))), frozenset(), limit), len(layouts))


@pytest.mark.parametrize(
    "rules",
    [
        *(Rules(1, 7, (3, 2), feedback=feedback) for feedback in FEEDBACK),
        Rules(1, 6, (2, 1), "never", "unnamed", bad_shots="wasted"),
        pytest.param(Rules(3, 3, (3, 2), feedback="shown"), marks=pytest.mark.slow),
        pytest.param(Rules(3, 3, (3, 2), feedback="unnamed"), marks=pytest.mark.slow),
        pytest.param(Rules(1, 10, (4, 3), feedback="sunk"), marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_the_best_chance_under_every_limit_against_a_search_with_no_shortcuts(rules):
    limits, plainly = range(1, rules.cells + 2), most_finished(rules)
    assert [best_chance(replace(rules, shot_limit=limit)).finished for limit in limits] == list(map(plainly, limits))


@pytest.mark.parametrize(
    ("rules", "value"),
    [
        (Rules(1, 4, (2,)), "8/3"),
        (Rules(2, 3, (2,)), "25/7"),
        (Rules(3, 4, (2,)), "534/103"),
        (Rules(4, 4, (3,)), "108/19"),
        (Rules(3, 3, (3, 2)), "187/28"),
        (Rules(3, 3, (3, 2), feedback="silent"), "229/32"),
    ],
    ids=str,
)
def test_known_values(rules, value):
    assert solve(rules, minimax=True).value == Fraction(value)


@pytest.mark.parametrize("feedback", FEEDBACK)
@pytest.mark.parametrize("board", [(1, 6, (2, 2)), (2, 4, (3,)), (1, 7, (2, 1), "never")], ids=str)
def test_no_shooter_beats_the_value_against_the_hiders_mix(board, feedback):
    rules = Rules(*board, feedback=feedback)
    found = solve(rules, minimax=True)
    assert sum(found.mix.values()) == 1
    assert least_mean(rules, found.mix) == found.value >= found.mean


@pytest.mark.slow
def test_no_shooter_beats_the_value_where_the_order_of_sure_hits_matters():
    found = solve(rules := Rules(3, 3, (3, 2), feedback="unnamed"), minimax=True)
    assert least_mean(rules, found.mix) == found.value == Fraction(281, 42)


@pytest.mark.parametrize("rules", [Rules(), Rules(26, 26, (3,) * 20), Rules(4, 4, (2, 2, 2))], ids=str)
def test_too_much_work_is_refused(rules):
    with pytest.raises(SettingError, match=r"more work than effort=0\.01 allows"):
        solve(rules, effort=0.01)


def test_the_limit_is_on_work_and_not_on_size():
    assert solve(Rules(20, 1, (18,)), effort=0.001).mean == Fraction(56, 3)
    with pytest.raises(SettingError, match="more work"):
        solve(Rules(4, 4, (2,)), effort=0.001)
