"""`until=decided`: its error rates and its savings on made-up cells, and the whole of it on real ones."""

import re

import numpy as np
import polars as pl
import pytest
from scipy import stats

import pipeline
from analysis.optimum import fit_optimum
from analysis.sequential import reach
from benchmarks.deciding import MIXES, comparisons, optima
from benchmarks.optimum import TRUTHS
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")


def most_errors(trials):
    """A procedure that errs exactly 5% of the time passes this share once in 1,000."""
    return stats.binom.isf(0.001, trials, 0.05) / trials


def test_an_interval_that_is_looked_at_after_every_game_seldom_misses_where_an_ordinary_one_often_does():
    games = np.arange(1, 5001)
    means = np.abs(np.random.default_rng(0).normal(size=(1000, games.size)).cumsum(axis=1) / games)
    assert 0.01 < (means > reach(games**-0.5, np.full(games.size, np.inf), 0.1, family=1)).any(axis=1).mean() < 0.05
    assert (means > 1.96 * games**-0.5).any(axis=1).mean() > 0.5


@pytest.mark.parametrize("name", MIXES)
def test_comparisons_are_all_decided_and_seldom_wrongly(name):
    found = comparisons(MIXES[name], 60, np.random.default_rng(1))
    assert found.decided == 1
    assert found.erred <= found.missed <= most_errors(60)
    assert found.games < found.even_games * (1 / 3 if "20 distant" in name else 1.2)


@pytest.mark.parametrize("name", ["avoid", "level", "falling", "V, steep rise, between", "trough, at its end"])
def test_an_optimum_is_covered_with_a_part_of_the_games(name):
    found = optima(TRUTHS[name], "logrange(1,100,16)", 25, np.random.default_rng(2))
    assert max(found.erred, found.missed) <= most_errors(25)
    assert found.games < found.even_games / 3


def test_a_forecast_is_about_the_games_that_do_name_the_optimum():
    exponents, rng = np.geomspace(10, 100, 12), np.random.default_rng(3)
    truth = 45 + 0.03 * np.log(exponents / 35) ** 2

    def fit(games, noise=1.0):
        errors = np.full(12, games**-0.5)
        return fit_optimum(exponents, truth + noise * errors * rng.normal(size=12), errors, games=games)

    games = fit(2000, noise=0).forecast.games
    too_few, enough = (np.mean([fit(games * k).status == "interior" for _ in range(30)]) for k in (0.25, 2))
    assert too_few < 0.2 and enough > 0.8


def test_games_go_to_what_is_open_and_the_result_does_not_depend_on_the_store(command):
    keys = ("exponent=23,24,5,1", "placement=random", "until=decided", "games=30000", *QUICK)
    results = pipeline.sweep(*keys)
    games = dict(results.summary.filter(placement="random")["exponent", "games"].rows())
    assert games[1] < 1000 < min(games[23], games[24])
    assert "weighted (exponent 23) and weighted (exponent 24) are within 0.1 shots of each other" in str(results)
    assert re.search(r"\(exponent 23\) takes [\d.]+ fewer shots than weighted \(exponent 1\)", str(results))
    assert "Every comparison was decided" in str(results)
    is_within = (pl.col("holm_low") > -0.1) & (pl.col("holm_high") < 0.1)
    assert results.comparisons.select(is_within | (pl.col("holm_low") * pl.col("holm_high") > 0)).to_series().all()
    assert "again" not in command("sweep", *keys).err
    pipeline.sweep(*keys[:2], "games=40000", *QUICK, store="fuller")
    assert pipeline.analyze(*keys, store="fuller").summary.equals(results.summary)


def test_the_cap_holds_and_what_is_left_open_is_said():
    results = pipeline.sweep("exponent=23,24", "placement=random", "until=decided", "games=300", *QUICK)
    assert results.summary["games"].to_list() == [300, 300]
    assert "1 of 1 comparison still open. To decide more, raise games" in str(results)


@pytest.mark.parametrize(("scoutings", "most_games"), [(3, 200), (10, 100_000)])
def test_too_few_scoutings_end_it_early(scoutings, most_games):
    keys = ("exponent=40,41", "placement=avoid", f"placement.scoutings={scoutings}", "placement.scout_games=20", *QUICK)
    results = pipeline.sweep(*keys, "until=decided")
    assert results.summary["games"].max() <= most_games
    assert "1 of 1 comparison still open." in str(results)


def test_a_grid_with_nothing_to_decide_is_refused(command):
    status, _, err = command("sweep", "placement=random", "until=decided")
    assert status == 2
    assert "nothing to decide" in err
