"""The grids in conf/ have the structure that the paper's text gives them."""

from itertools import pairwise
from statistics import mean

import pytest

from pipeline.studies.paper.published import NAME_ALONE, PATTERNS
from sim.rules import Rules
from sim.strategies.pattern_settings import parse_groups

EVEN = [square for square in Rules().squares() if sum(square) % 2 == 0]


@pytest.fixture(scope="module")
def options(catalogue):
    return {name: catalogue.option("strategy", name) for name in PATTERNS}


@pytest.fixture(scope="module")
def groups(options):
    return {name: [set(group) for group in parse_groups(Rules(), options[name].settings["grid"])] for name in options}


def ring(square):
    return max(abs(square[0] - 4.5), abs(square[1] - 4.5))


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_splits_exactly_the_even_cells(groups, name):
    assert len(groups[name]) >= 2
    assert sorted(square for group in groups[name] for square in group) == EVEN


@pytest.mark.parametrize("name", PATTERNS)
def test_a_pattern_says_what_it_rests_on(options, name):
    source = "name alone" if name in NAME_ALONE else "text"
    assert f"rebuilt from its {source}." in options[name].description


def test_quadrants_are_the_four_quarters(groups):
    quarters = [sorted({(row // 5, column // 5) for row, column in group}) for group in groups["quadrants"]]
    assert sorted(quarters) == [[(0, 0)], [(0, 1)], [(1, 0)], [(1, 1)]]


def test_the_spiral_works_outward_in_five_equal_sections(groups):
    assert [len(group) for group in groups["spiral"]] == [10] * 5
    assert {(4, 4), (5, 5)} <= groups["spiral"][0]
    assert all(mean(map(ring, inner)) < mean(map(ring, outer)) for inner, outer in pairwise(groups["spiral"]))


def test_the_double_spiral_halves_each_section_of_the_spiral(groups):
    halves = groups["double_spiral"]
    assert [len(group) for group in halves] == [5] * 10
    assert [a | b for a, b in zip(halves[::2], halves[1::2], strict=True)] == groups["spiral"]
    assert all(mean(map(ring, inner)) <= mean(map(ring, outer)) for inner, outer in pairwise(halves))


def test_the_x_crosses_the_centre_and_leaves_four_wedges(groups):
    cross, *wedges = groups["x"]
    assert {(index, index) for index in range(10)} <= cross
    assert all(row == column or abs(row + column - 9) == 1 for row, column in cross)
    assert {(0, 8), (9, 1)} <= cross
    sides = [{(row < column, row + column < 9) for row, column in wedge} for wedge in wedges]
    assert [len(side) for side in sides] == [1] * 4
    assert len(set.union(*sides)) == 4


def test_x_half_joins_the_wedges_in_pairs(groups):
    (cross, *wedges), (same_cross, *halves) = groups["x"], groups["x_half"]
    assert cross == same_cross
    assert [sum(wedge <= half for wedge in wedges) for half in halves] == [2, 2]


def test_top_down_goes_down_and_mixed_halves_are_mixed(groups):
    assert all(max(upper)[0] < min(lower)[0] for upper, lower in pairwise(groups["top_down"]))
    assert [len(half) for half in groups["mixed_halves"]] == [25, 25]
    assert all(len({(row // 5, column // 5) for row, column in half}) == 4 for half in groups["mixed_halves"])
