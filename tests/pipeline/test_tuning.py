"""Curves along any setting, regions over several, rankings, and what goes into a paper."""

import math
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.config.request import read_request
from sim.api import Position
from tests.support import QUICK, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

LINE = ("rules.rows=1", "rules.columns=26", "rules.fleet=[1]", "compare=none", *QUICK)


def true_mean(tilt, zoom):
    return 6 + 0.3 * (tilt + 1) ** 2 + 0.6 * math.log(zoom / 10) ** 2


class Planted:
    """Wastes a number of shots whose mean is least at a tilt of -1 and a zoom of 10."""

    def __init__(self, tilt=0, zoom=1.0):
        self.chance = (true_mean(tilt, zoom) - 1) / 25

    def start(self, view):
        self.squares = [25, *range(view.rng.binomial(25, self.chance))]

    def choose(self, view):
        return 0, self.squares.pop()


def at_the_end(rules, rng):
    return [Position(0, 25, 1)]


def _planted(*more, run=pipeline.sweep, **keys):
    grid = ("strategy.tilt=-3..1", "strategy.zoom=logrange(1,100,5)")
    return run(*grid, *more, *LINE, strategy=Planted, placement=at_the_end, **keys)


@pytest.mark.slow
def test_a_planted_optimum_is_found_and_confirmed_on_games_that_stay_apart():
    results = _planted(games=1500)
    (winner,) = results.tables["winner"].to_dicts()
    assert (winner["strategy.tilt"], winner["strategy.zoom"], winner["in_region"]) == (-1, 10, 1)
    assert winner["fresh_mean"] != winner["mean"]
    assert winner["fresh_mean"] == pytest.approx(6, abs=4 * winner["fresh_se"])
    assert winner["fresh_difference"] == pytest.approx(-0.3, abs=winner["high"] - winner["low"])
    assert "took the fewest shots with tilt -1 and zoom 10." in results.findings[0]
    assert results.findings[0].endswith(
        "We can be 95% confident that these settings are the best of the 25 combinations tried."
    )
    for key, best in (("strategy.tilt", -1), ("strategy.zoom", 10)):
        curves = results.optimum.filter(key=key)
        assert curves.height == 5
        assert curves["value"].median() == pytest.approx(best, rel=0.2)
        assert curves.select(((pl.col("low") < best) & (best < pl.col("high"))).all()).item()
    assert {"heat-map-1", "curves-strategy-tilt", "curves-strategy-zoom"} <= results.figures.keys()
    assert len(stored_games("results/games")) == 25
    assert _planted(games=1500, run=pipeline.analyze).findings == results.findings


@pytest.mark.slow
def test_the_region_covers_the_planted_optimum_in_repeated_sweeps():
    tables = _planted("seed=1..40", games=60).tables
    region = tables["region"].filter((pl.col("strategy.tilt") == -1) & (pl.col("strategy.zoom") == 10))
    assert (region.height, region["in_region"].sum() >= 37) == (40, True)
    assert 1.5 < tables["winner"]["in_region"].mean() < 12


def test_a_hider_s_setting_is_tuned_for_the_most_shots():
    def near(rules, rng, spread=0):
        return [Position(0, int(rng.binomial(25, 0.8 - 0.05 * (spread - 2) ** 2)), 1)]

    results = pipeline.sweep(
        "placement.spread=0..5", *LINE, games=300, placement=near, strategy=lambda view: (0, len(view.history))
    )
    (fit,) = results.optimum.to_dicts()
    assert (fit["key"], fit["exponent"], fit["value"]) == ("placement.spread", None, pytest.approx(2, abs=0.2))
    assert "the best value of spread for the near placement is about 2" in results.findings[0]


def test_analyze_says_when_the_winner_is_unconfirmed(command):
    keys = ("placement=avoid", "placement.scout_games=5", "games=200", *QUICK)
    for exponent in (1, 20):
        assert command("sweep", f"exponent={exponent}", "placement.bans=2,8", *keys).status == 0
    both = ("exponent=1,20", "placement.bans=2,8", *keys)
    assert "against the other, those are exponent 20 and bans" in (out := command("analyze", *both).out)
    assert "not confirmed on fresh games" in out
    assert "Played again on fresh games, that gives" in command("sweep", *both).out
    assert "to confirm it" in command("store").out


def test_log_spaced_grids(command):
    def values(word, key):
        return [cell.keys[key] for cell in read_request("sweep", [word, "placement=avoid"]).cells().jobs]

    assert values("exponent=logrange(0.1,100,7),inf", "exponent") == [0.1, 0.316, 1, 3.16, 10, 31.6, 100, math.inf]
    assert values("placement.bans=logrange(1,10,7)", "placement.bans") == [1, 2, 3, 5, 7, 10]
    assert len(values("exponent=logrange(1,1.01,500)", "exponent")) == 500
    for wrong in ("0,1,3", "5,1,3", "1,5,1", "1,5", "1,inf,3", "1,5,2.5", "a,b,c", "1,2,count=3"):
        status, _, err = command("sweep", f"exponent=logrange({wrong})")
        assert (status, "logrange(FIRST,LAST,COUNT)" in err) == (2, True)


def test_a_ranking_for_each_placement_agrees_with_the_tests():
    keys = ("strategy=checkerboard,random,density,weighted", "exponent=23,24", "placement=random,ring", "games=3000")
    results = pipeline.sweep(*keys, *QUICK)
    for (against,), ranking in results.tables["ranking"].group_by("against"):
        assert ranking["mean"].is_sorted()
        assert ranking["cell"][-2:].to_list() == [
            f"strategy={each} placement={against}" for each in ("checkerboard", "random")
        ]
        assert ranking["tied"][-2:].to_list() == [0, 0]
        assert ranking.filter(pl.col("cell").str.contains("weighted"))["tied"].min() >= 1
    (axes, _) = results.figures["means"].axes
    assert axes.get_xlim()[1] < 60


def test_a_paper_gets_its_own_curves_and_labels_and_typeset_tables(command):
    keys = ("exponent=1,5,23,50", "placement=random,ring,edges", "games=300", *QUICK)
    results = pipeline.sweep(
        *keys,
        plot={"On the rim": "placement=edges", "The paper's": "placement=random exponent=23.0"},
        tables=["latex", "markdown"],
    )
    labels = {
        name: [text.get_text() for text in results.figures[name].legends[0].texts] for name in ("curves", "ecdfs")
    }
    assert (labels["curves"][0].startswith("On the rim: "), any("random" in each for each in labels["curves"])) == (
        True,
        False,
    )
    assert labels["ecdfs"][1:] == ["The paper's"]
    latex, markdown = ((results.out / f"tables/tests.{suffix}").read_text().splitlines() for suffix in ("tex", "md"))
    assert len(markdown) - 2 == len(latex) - 7 == results.comparisons.height
    assert (r"95\% interval" in latex[3], "$-$" in latex[5], markdown[0].count("|")) == (True, True, 7)
    for wrong, message in (
        ("placement=avoid", "not in the grid"),
        ("placment=ring", "Did you mean"),
        ("ring", "Give keys"),
    ):
        status, _, err = command("sweep", *keys, f"plot.Mine={wrong}")
        assert (status, message in err) == (2, True)


def test_users_text_stays_text_in_typeset_tables(command):
    Path("conf/strategy").mkdir(parents=True)
    Path("conf/strategy/a&b_$|<i>.yaml").write_text("defaults: [random, _self_]")
    assert (
        command(
            "sweep", "strategy=glob(a*)", "games=9", "placement=ring", "tables=latex,markdown", "out=out", *QUICK
        ).status
        == 0
    )
    assert r"a\&b\_\$\textbar{}\textless{}i\textgreater{} & ring" in Path("out/tables/cells.tex").read_text()
    assert r"| a\&b\_\$\|\<i\> | ring" in Path("out/tables/cells.md").read_text()
