import math
import re

import polars as pl
import pytest

import pipeline
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")


def test_a_classic_duel_agrees_with_the_win_probability_from_histograms():
    (duel,) = pipeline.duel("a=weighted", "b=checkerboard", "games=1e5", *QUICK).tables["duel"].to_dicts()
    solo = pipeline.sweep("strategy=checkerboard,weighted", "placement=random", *QUICK).comparisons
    assert duel["a_wins"] == pytest.approx(solo["win_probability"].item(), abs=4 * math.sqrt(0.25 / 1e5 + 0.17 / 2e5))
    assert duel["low"] < duel["a_wins"] < duel["high"] < duel["low"] + 0.007


def test_a_strategy_against_itself_wins_half_and_the_first_mover_has_the_edge():
    classic, salvo = pipeline.duel("salvo=false,true", "games=1e5", *QUICK).tables["duel"].to_dicts()
    assert (classic["a_wins"], salvo["a_wins"]) == pytest.approx((0.5, 0.5), abs=4 * math.sqrt(0.25 / 1e5))
    shares = pipeline.sweep("placement=random", *QUICK).histograms["games"] / 200_000
    assert classic["first_mover_wins"] == pytest.approx(0.5 + (shares**2).sum() / 2, abs=0.007)
    assert salvo["first_mover_low"] > classic["first_mover_high"]


def test_each_player_fires_at_the_others_placement():
    (duel,) = pipeline.duel("a.placement=avoid", "b.exponent=inf", "games=20000", *QUICK).tables["duel"].to_dicts()
    assert (duel["a_mean"], duel["b_mean"]) == pytest.approx((44.79, 48.51), abs=0.4)


def test_a_round_robin(command):
    players = "random,checkerboard,density"
    out = command("duel", f"a={players}", f"b={players}", "games=500", "out=robin", *QUICK).out
    assert out.startswith("density comes first of the 3 players.")
    assert re.findall(r"^(\w+) +(\d) ", out, re.MULTILINE) == [("density", "1"), ("checkerboard", "2"), ("random", "3")]
    wins = {(a, b): share for a, b, share in pl.read_csv("robin/duel.csv")["a", "b", "a_wins"].rows()}
    assert len(wins) == 9
    pooled = (wins["density", "checkerboard"] + 1 - wins["checkerboard", "density"]) / 2
    assert f"density beats checkerboard: it wins {pooled:.0%} of their duels" in out
    best = pl.read_csv("robin/standings.csv").row(0, named=True)
    assert (best["share"], best["beats"], best["loses_to"]) == (pytest.approx((pooled + 1) / 2), 2, 0)
    table = pl.read_csv("robin/round_robin.csv")
    assert table["player"].to_list() == players.split(",")
    assert table["against checkerboard"].is_sorted()
    assert (table["against checkerboard"][2], table["against density"][1]) == pytest.approx((pooled, 1 - pooled))


@pytest.mark.slow
def test_exploit_finds_a_hard_layout_and_measures_it_on_fresh_games():
    (found,) = pipeline.exploit("games=50000", *QUICK).tables["exploit"].to_dicts()
    assert found["mean"] >= 64
    again = pipeline.sweep(*QUICK, placement="hardest", games=50_000, seed=1, **{"placement.layout": found["layout"]})
    assert again.summary["mean"].item() == pytest.approx(found["mean"], abs=6 * found["se"])


def test_the_frontier_is_drawn_when_strategies_meet_uniform_and_hardest():
    keys = ("strategy=weighted,density", "exponent=1,5,23", "placement=uniform,hardest", "placement.effort=0.01")
    assert "frontier" in pipeline.sweep(*keys, "games=500", *QUICK).figures


def test_solve_gives_the_value_the_mix_and_each_worst_case(command):
    line = ("rules.rows=1", "rules.columns=4", "rules.fleet=[2]", "minimax=true", "effort=0.01", "games=4000")
    assert command("solve", *line, "strategy=density,random", "out=solved", *QUICK).status == 0
    assert pl.read_csv("solved/solve.csv")["value", "value_exact"].row(0) == (8 / 3, "8/3")
    assert pl.read_csv("solved/hider.csv")["chance"].sum() == pytest.approx(1)
    # At an end, `density` misses first half the time, and otherwise loses the toss for its second shot half the time.
    gaps = pl.read_csv("solved/gaps.csv")
    assert gaps["worst_case"].to_list() == pytest.approx([2.75, 10 / 3], abs=0.05)
    assert gaps["worst_case_gap"].to_list() == pytest.approx((gaps["worst_case"] - 8 / 3).to_list())
    assert gaps["layout"][0] in ("A1-A2", "A3-A4")


def test_solve_gives_each_strategys_gap(command):
    rules = ("rules.rows=3", "rules.columns=3,4", "rules.fleet=[3,2]")
    assert command("solve", *rules, "strategy=density,random", "games=20000", "out=solved", *QUICK).status == 0
    assert pl.read_csv("solved/solve.csv")["layouts", "mean"].row(1) == pytest.approx((102, 127 / 17))
    gaps = pl.read_csv("solved/gaps.csv")
    assert (gaps["gap"] > -4 * gaps["se"]).all()
    assert gaps["gap"][-1] == pytest.approx(5 * 13 / 6 - 127 / 17, abs=0.05)


def test_a_finding_says_when_its_duels_are_salvo():
    results = pipeline.duel("a=density", "salvo=true", "games=10", *QUICK)
    assert "too close to call under Salvo." in results.findings[0]
    assert "one shot a turn for each of their own ships" in (results.out / "report.html").read_text()
