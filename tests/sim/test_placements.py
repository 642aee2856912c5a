from fractions import Fraction
from importlib import import_module

import numpy as np
import pytest

from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.placements import avoid
from sim.players.hiding import build_sampler
from sim.rules import TOUCHING, Rules
from sim.search.perfect import all_layouts
from tests.sim.tools import HASBRO, assert_follows, weighted

KEY = stream("placements")


def draw(name, count, rules=HASBRO, **settings):
    sample = build_sampler(import_module(f"sim.placements.{name}"), rules, settings)
    return [rules.decode(codes) for codes in sample(KEY, 0, count)]


def test_the_classic_fleet_has_80848_layouts_on_five_by_five():
    assert sum(1 for _ in all_layouts(Rules(5, 5))) == 80_848


@pytest.mark.parametrize("touching", TOUCHING)
def test_uniform_draws_every_layout_equally(touching):
    rules = Rules(3, 5, (3, 2, 1), touching)
    assert_follows(draw("uniform", 40_000, rules), dict.fromkeys(all_layouts(rules), 1))


@pytest.mark.parametrize("rules", [Rules(3, 3, (3, 3, 2)), Rules(4, 4, (3, 2, 2), "never")], ids=str)
def test_random_places_ships_one_after_another_and_restarts_at_dead_ends(rules):
    chances = dict.fromkeys(all_layouts(rules), Fraction(1))
    for layout in chances:
        for ship, length in enumerate(rules.fleet):
            claimed = {square for position in layout[:ship] for square in rules.claimed(position)}
            chances[layout] /= sum(claimed.isdisjoint(position.squares) for position in rules.positions(length))
    assert_follows(draw("random", 40_000, rules), chances)


@pytest.mark.parametrize(
    ("square", "covered"), [((0, 0), 2_407_483_864), ((0, 4), 5_017_010_922), ((4, 4), 6_428_054_040)]
)
def test_uniform_covers_cells_as_often_as_the_exact_counts_say(square, covered):
    layouts = dealt(HASBRO, uniform=True)(KEY, 0, 1_000_000)
    through = [[p.code for p in HASBRO.positions(length) if square in p.squares] for length in HASBRO.fleet]
    share = sum(np.isin(layouts[:, ship], codes).mean() for ship, codes in enumerate(through))
    assert share == pytest.approx(covered / 30_093_975_536, abs=0.0015)


def test_edges_and_ring():
    border = {square for square in HASBRO.squares() if {0, 9} & set(square)}
    centre = {(row, column) for row in range(3, 7) for column in range(3, 7)}
    for name, is_allowed in (
        ("edges", lambda squares: bool(squares & border)),
        ("ring", lambda squares: not squares <= border and not squares & centre),
    ):
        used = {position for layout in draw(name, 5000) for position in layout}
        assert used == {p for length in HASBRO.fleet for p in HASBRO.positions(length) if is_allowed(set(p.squares))}


def test_avoid_bans_the_most_called_cells_and_keeps_off_them():
    banned = avoid.study(weighted(float("inf")), KEY, [], scout_games=500, scout_shots=1, bans=4)
    assert banned == "A1 A2 E5 F6"  # Only E5 and F6 open, and ties go to the lower index.
    used = {square for layout in draw("avoid", 3000, bans=4, banned=banned) for p in layout for square in p.squares}
    assert set(HASBRO.squares()) - used == {(0, 0), (0, 1), (4, 4), (5, 5)}


def test_sea_battle_can_be_drawn_uniformly():
    rules = Rules(fleet=(4, 3, 3, 2, 2, 2, 1, 1, 1, 1), touching="never")
    layouts = draw("uniform", 200, rules)
    for layout in layouts:
        rules.check_layout(layout)
    assert len(set(layouts)) == 200


@pytest.mark.parametrize(("name", "rules"), [("uniform", Rules(fleet=(4,) * 20)), ("random", Rules(6, 6, (4,) * 9))])
def test_a_crowded_fleet_is_refused(name, rules):
    with pytest.raises(SettingError, match="too crowded"):
        draw(name, 1, rules)
