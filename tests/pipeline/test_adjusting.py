"""Means with the luck taken out, from the games to the report."""

import json
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import stats

import pipeline
from analysis.estimates import Mean
from analysis.results import Result
from benchmarks.luck import SMALL, cell_of, coverage, plain_mean
from pipeline.run import adjusting, players
from pipeline.store import luck
from pipeline.store.luck import Piece
from pipeline.store.tallies import Tallies
from sim.engine.layouts import encode
from tests.sim.test_luck import exact_chances
from tests.support import QUICK, ROOT

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

ONE = ("placement=random", *QUICK)
ADJUSTED = ("adjusted_mean", "adjusted_se")


def assert_covers(found, seeds):
    assert found.covered * seeds >= stats.binom.ppf(0.001, seeds, 0.95)
    assert abs(found.bias) < 3.5


@pytest.mark.parametrize(("placement", "kind"), [("random", "in order"), ("uniform", "uniform")])
def test_intervals_cover_an_exact_mean(placement, kind):
    """The shooter draws no random numbers, so a game on every layout gives its mean.

    With so few different games, weights that fit them perfectly would make the variance many times larger.
    """
    cell = cell_of(f"strategy=contrary placement={placement} rules.rows=4 rules.columns=4 rules.fleet=[3,2]")
    chances = exact_chances(cell.rules, kind)
    shots = players.strategy_of(cell.strategy, cell.rules).play(encode(list(chances)), np.uint64(0)).shots
    exact = np.average(shots, weights=np.array(list(chances.values()), np.float64))
    found = coverage(cell, Mean(exact, 0, 1), games=50, seeds=100)
    assert_covers(found, 100)
    assert found.gain > 0.7


@pytest.mark.parametrize(
    ("keys", "least_gain"),
    [
        ("strategy=weighted placement=random", 30),
        ("strategy=hunt_target placement=edges", 4),
        (f"strategy=random placement=random {SMALL}", 0.8),
        (f"strategy=density placement=random rules.feedback=silent rules.touching=corners {SMALL}", 1.5),
        (f"strategy=density placement=uniform rules.feedback=sunk rules.touching=never {SMALL}", 1.5),
    ],
)
def test_intervals_cover_the_plain_mean_of_many_other_games(keys, least_gain):
    cell = cell_of(keys)
    found = coverage(cell, Result.as_played(plain_mean(cell, 200_000)).estimate, games=100, seeds=150)
    assert_covers(found, 150)
    assert found.gain > least_gain


def test_the_report_gives_the_adjusted_figures_and_the_tables_keep_the_played_ones():
    keys = ("exponent=5,23,70", "placement=random,avoid", "placement.scout_games=300", "games=5000", *QUICK)
    results, plain = pipeline.sweep(*keys), pipeline.analyze(*keys, "adjust=false")
    played = pl.exclude(*ADJUSTED)
    assert results.summary.select(played).equals(plain.summary.select(played))
    assert plain.summary["adjusted_mean"].is_null().all() and plain.comparisons["adjusted_low"].is_null().all()
    tests = ("mean_difference", "low", "high", "ks_p", "randomization_p")
    assert results.comparisons[tests].equals(plain.comparisons[tests])

    means = dict(results.summary["cell", "adjusted_mean"].rows())
    assert dict(results.tables["ranking"]["cell", "mean"].rows()) == means
    for row in results.comparisons.to_dicts():
        assert row["adjusted_difference"] == pytest.approx(means[row["a"]] - means[row["b"]])
        assert row["holm_low"] <= row["adjusted_low"] < row["adjusted_high"] <= row["holm_high"]
        assert (row["holm_low"] + row["holm_high"]) / 2 == pytest.approx(row["adjusted_difference"])
    best = results.summary.filter(placement="random").sort("adjusted_mean").row(0, named=True)
    assert best["adjusted_se"] < best["se"] / 7
    assert f" {best['adjusted_mean']:.2f} shots" in results.findings[0]
    assert results.findings[-1].startswith("The means are adjusted for luck, which gives about the precision of")


def test_the_answer_is_the_same_however_the_games_came_to_be_stored(command):
    keys = ("placement=random,avoid", "placement.scout_games=50", *QUICK)
    at_once = pipeline.sweep(*keys, games=3000).summary
    for store, steps in {
        "topped_up": [["games=700"], ["games=1900", "cluster.task_games=333"]],
        "longer": [["games=5000"]],
        "without_luck": [["games=3000", "adjust=false"]],
    }.items():
        for step in steps:
            pipeline.sweep(*keys, *step, store=store)
        if store != "topped_up":
            assert pipeline.analyze(*keys, games=3000, store=store).summary.equals(at_once)
        assert pipeline.sweep(*keys, games=3000, store=store).summary.equals(at_once)
        assert "again" not in command("sweep", *keys, "games=3000", f"store={store}").err


def test_analyze_writes_nothing_and_leaves_a_long_job_to_sweep(monkeypatch):
    pipeline.sweep(*ONE, "adjust=false", games=1000)
    assert pipeline.analyze(*ONE, games=1000).summary["adjusted_mean"].is_not_null().all()
    assert not list(Path("results/games").rglob("luck.json"))
    monkeypatch.setattr(adjusting, "SECONDS_WITHOUT_RAY", 0)
    results = pipeline.analyze(*ONE, games=1000)
    assert results.summary["adjusted_mean"].is_null().all()
    assert "only `sweep` plays so many games again" in results.findings[-1]
    assert pipeline.sweep(*ONE, games=1000).summary["adjusted_mean"].is_not_null().all()


def test_a_damaged_or_misplaced_file_of_luck_is_made_again_and_is_deleted_with_its_cell(command):
    keys = ("exponent=1,2", "games=500", *ONE)
    before = pipeline.sweep(*keys).summary
    first, second = sorted(Path("results/games").rglob("luck.json"))
    second.write_bytes(first.read_bytes())
    first.write_bytes(first.read_bytes()[:-9])
    assert pipeline.sweep(*keys).summary.equals(before)
    assert json.loads(first.read_bytes())["pieces"] != json.loads(second.read_bytes())["pieces"]
    assert command("store", "strategy=weighted", "delete=true", "yes=true").status == 0
    assert not list(Path("results/games").glob("strategy=*"))


def test_pieces_cover_each_game_once_in_any_order_of_writing():
    """A piece's made-up tallies count each of its games in a place of its own."""
    rng = np.random.default_rng(0)

    def piece(first, stop, is_end):
        return Piece(first, stop, Tallies.of({"games": np.bincount(np.arange(first, stop), minlength=12)}), is_end)

    for _ in range(40):
        stored = []
        for _ in range(5):
            first, games = sorted(rng.choice(13, 2, replace=False).tolist())
            stored = luck.merged([*stored, piece(first, games, bool(rng.integers(2)))])
            chosen, gaps = luck.covering(stored, games)
            new = [piece(*gap, is_end=gap[1] == games) for gap in gaps]
            counts = Tallies.total(each.tallies for each in chosen + new).unpack()["games"]
            assert counts.tolist() == [1] * games + [0] * (12 - games)
            stored = luck.merged([*stored, *new])


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        (
            f"placement=file placement.path={ROOT}/conf/placement/example.csv",
            "the placement plays only certain layouts",
        ),
        ("placement=equilibrium", "the chances of the placement's layouts are not known"),
        ("placement=watcher series=5", "the placement learns from earlier games"),
        ("placement=random series=6 placement.keep=2", "a fleet is kept for several games"),
        ("placement=random games=49", "taking out the luck needs 50 games"),
    ],
)
def test_elsewhere_the_plain_mean_is_used_and_the_report_says_why(keys, why):
    results = pipeline.sweep(*keys.split(), *QUICK, **{} if "games" in keys else {"games": 300})
    assert results.summary[ADJUSTED].row(0) == (None, None)
    assert f"The mean is not adjusted for luck, because {why}." in results.findings
    printed = float(re.search(r"takes ([\d.]+) shots", results.findings[0])[1])
    assert printed == pytest.approx(results.summary["mean"].item(), abs=results.summary["se"].item())


def test_a_learner_in_series_is_adjusted_and_its_error_counts_series():
    row = pipeline.sweep("strategy=learner", "series=5", "games=1000", *ONE).summary.row(0, named=True)
    assert row["units"] == 200
    assert row["adjusted_se"] < row["se"] / 4
    assert row["adjusted_mean"] == pytest.approx(row["mean"], abs=4 * row["se"])


def test_a_users_placement_is_adjusted_where_it_only_says_what_it_allows():
    Path("conf/placement").mkdir(parents=True)
    sources = {
        "low": "def allows(rules, position):\n    return position.row > 2\n",
        "fixed": "def place(rules, rng):\n    return rules.parse_layout('A1-A5 B1-B4 C1-C3 D1-D3 E1-E2')\n",
    }
    for name, source in sources.items():
        Path(f"conf/placement/{name}.py").write_text(source)
        Path(f"conf/placement/{name}.yaml").write_text(f"file: {name}.py\n")
    results = pipeline.sweep("placement=low,fixed,random", "games=2000", *QUICK)
    low, fixed, _ = results.summary.to_dicts()
    assert low["adjusted_se"] < low["se"] / 2
    assert low["adjusted_mean"] == pytest.approx(low["mean"], abs=4 * low["se"])
    assert fixed["adjusted_mean"] is None
    assert results.findings[-2].startswith("The means against low and random are adjusted for luck")
    assert results.findings[-1].startswith("The mean against fixed is not adjusted for luck")


def test_paired_cells_keep_their_gain_on_top_and_their_intervals_hold():
    keys = ("exponent=23,24", "seed=1..100", "games=200", "redraws=100", *ONE)
    paired, apart = (pipeline.sweep(*keys, paired=each).comparisons for each in (True, False))
    assert paired["adjusted_difference"].std() < 0.7 * apart["adjusted_difference"].std()
    truth = paired["adjusted_difference"].mean()
    assert ((paired["adjusted_low"] <= truth) & (paired["adjusted_high"] >= truth)).sum() >= 88
