import math
import re

import numpy as np
import polars as pl
import pytest
from mlflow import MlflowClient
from scipy.stats import ks_2samp, ttest_ind, ttest_rel

import pipeline
from pipeline.config.request import read_request
from pipeline.run.progress import Progress
from pipeline.support import activity
from tests.support import QUICK, stored_games

pytestmark = pytest.mark.usefixtures("folder")


def by_exponent():
    stored = stored_games("results/games").items()
    return {float(re.search("exponent=([^/]+)", folder)[1]): np.array(games) for folder, games in stored}


def test_tables_report_and_mlflow(command, folder):
    grid = ("exponent=1,5,10,20,25,30,50,100,inf", "games=20000", "cluster=inline")
    status, out, _ = command("sweep", *grid, "out=first", "figures=png,svg,pdf")
    assert status == 0
    assert "Against the avoid placement, the best exponent for weighted is about" in out
    assert "Against the random placement, the best exponent for weighted is above" in out
    assert "first/report.html" in out
    columns = {
        "summary": "cell strategy exponent placement games mean sd se min q1 median q3 max",
        "histograms": "cell shots games",
        "comparisons": "a b mean_difference low high ks_d ks_p ks_p_holm "
        "randomization_p randomization_p_holm win_probability",
        "optimum": "strategy placement status exponent low high paper_parabola",
    }
    tables = {name: pl.read_csv(f"first/{name}.csv") for name in columns}
    assert all(set(columns[name].split()) <= set(tables[name].columns) for name in columns)
    assert tables["comparisons"].height == 8 + 8 + 9
    assert tables["comparisons"].select(pl.col("^.*_p$").min()).min_horizontal().item() > 0
    for kind, start in (("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")):
        for name in ("curves", "histograms", "ecdfs"):
            assert (folder / f"first/figures/{name}.{kind}").read_bytes().startswith(start)

    client = MlflowClient(f"sqlite:///{folder}/results/mlflow.db")
    experiment = client.get_experiment_by_name("battleship").experiment_id
    runs = client.search_runs([experiment])
    (parent,) = (run for run in runs if "mlflow.parentRunId" not in run.data.tags)
    fit = tables["optimum"].row(by_predicate=pl.col("placement") == "avoid", named=True)
    assert parent.data.params["optimum_status.weighted.avoid"] == "interior"
    assert [parent.data.metrics[f"optimum_{name}.weighted.avoid"] for name in ("exponent", "low", "high")] == [
        fit["exponent"],
        fit["low"],
        fit["high"],
    ]
    assert len(client.get_metric_history(parent.info.run_id, "weighted vs avoid/exponent")) == 8
    assert {"report.html", "config.json", "summary.csv", "figures"} <= {
        a.path for a in client.list_artifacts(parent.info.run_id)
    }
    children = {run.data.params["cell"]: run.data for run in runs if run is not parent}
    assert {name: data.metrics["mean"] for name, data in children.items()} == dict(
        tables["summary"]["cell", "mean"].rows()
    )
    child = children["strategy=weighted exponent=5 placement=avoid"]
    assert {"ks_p", "randomization_p", "vs_random.ks_d", "exponent"} <= child.metrics.keys()
    assert (child.params["exponent"], len(child.params["banned"].split())) == ("5", 10)

    assert command("analyze", *grid, "out=second").status == 0
    assert len(client.search_runs([experiment])) == 19
    assert all(
        (folder / f"first/{name}.csv").read_text() == (folder / f"second/{name}.csv").read_text() for name in columns
    )
    client.delete_experiment(experiment)
    assert command("analyze", *grid).status == 0
    assert not client.search_runs([experiment])
    assert len(client.search_runs([client.get_experiment_by_name("battleship-2").experiment_id])) == 19


@pytest.mark.usefixtures("no_figures")
class TestNumbers:
    def test_statistics_agree_with_scipy_on_the_stored_games(self):
        results = pipeline.sweep(*QUICK, exponent=[10, 14], placement="random", games=5000)
        games = by_exponent()
        for row in results.summary.to_dicts():
            shots = games[row["exponent"]]
            assert (row["mean"], row["sd"], row["max"]) == pytest.approx((shots.mean(), shots.std(ddof=1), shots.max()))
        (test,) = results.comparisons.to_dicts()
        welch = ttest_ind(games[14], games[10], equal_var=False)
        assert (test["low"], test["high"]) == pytest.approx(tuple(welch.confidence_interval()))
        assert test["ks_d"] == pytest.approx(ks_2samp(games[14], games[10]).statistic)
        assert test["randomization_p"] == pytest.approx(welch.pvalue, abs=0.02)

    def test_paired_cells_share_boards_and_get_paired_tests(self):
        results = pipeline.sweep(*QUICK, exponent=[20, 21, 22], placement="random", games=5000, paired=True)
        games = by_exponent()
        assert np.corrcoef(games[20], games[21])[0, 1] > 0.3
        test, paired = results.comparisons.row(0, named=True), ttest_rel(games[21], games[20])
        assert (test["low"], test["high"]) == pytest.approx(tuple(paired.confidence_interval()))
        assert test["randomization_p"] == pytest.approx(paired.pvalue, abs=0.02)

    def test_unpaired_cells_are_independent(self):
        pipeline.sweep(*QUICK, exponent=[20, 20.001], placement="random", games=20_000)
        assert abs(np.corrcoef(*by_exponent().values())[0, 1]) < 4 / math.sqrt(20_000)

    def test_precision_plays_each_cell_as_far_as_it_needs(self):
        keys = {"strategy": ["random", "hunt_target"], "placement": "random", "precision": 0.05}
        summary = pipeline.sweep(*QUICK, **keys).summary
        assert summary["adjusted_se"].is_between(0.04, 0.05).all()
        as_played = pipeline.sweep(*QUICK, "adjust=false", **keys).summary
        assert as_played["se"].is_between(0.045, 0.05).all()
        assert as_played["games"][1] > 5 * max(as_played["games"][0], summary["games"][1])
        pipeline.sweep(*QUICK, **keys | {"precision": 0.03})
        assert pipeline.analyze(*QUICK, **keys).summary.equals(summary)

    def test_games_caps_precision(self, command):
        _, out, err = command("sweep", "placement=random", "precision=0.001", "games=3000", *QUICK)
        assert "rests on 3,000 games" in out
        assert "reached the cap" in err

    @pytest.mark.parametrize(
        "keys",
        [
            "games=1",
            "games=1 paired=true",
            "games=2 paired=true",
            "games=20 rules.rows=1 rules.columns=2 rules.fleet=[2]",
        ],
    )
    def test_cells_without_spread(self, command, keys):
        status, out, _ = command("sweep", "exponent=1..4", "placement=random", *keys.split(), *QUICK)
        assert status == 0
        assert "nan" not in out
        assert "too little to find the best exponent for weighted. That takes 30" in out

    def test_narrowing_moves_its_games_towards_the_minimum_and_confirms_on_fresh_ones(self):
        keys = {"narrow": {"rounds": 2, "scoutings": 6}, "games": 4000, "exponent": [1, 3, 8, 20, 50, 150, 400]}
        tables = pipeline.sweep("experiment=narrow", *QUICK, **keys).tables
        fit = tables["optimum"].row(0, named=True)
        assert fit["status"] == "interior"
        assert 1 < fit["low"] < 21 < fit["high"] < 400
        assert tables["curve"].height > 7
        assert tables["confirmation"]["mean"][0] == pytest.approx(46.4, abs=0.3)
        assert len(stored_games("results/games")) == tables["curve"]["scoutings"].sum() / 6 + 3


def test_preview_plays_nothing(command, folder):
    status, out, _ = command("sweep", "exponent=1..3", "preview=true")
    assert status == 0
    assert "6 cells; 1,200,000 of 1,200,000 games still to play" in out
    assert not list(folder.iterdir())


@pytest.mark.parametrize("name", read_request("list", []).catalogue.names("experiment"))
@pytest.mark.slow
def test_every_experiment_can_be_planned(command, name):
    meant = read_request("list", []).catalogue.option("experiment", name).settings.get("command", "sweep")
    status, out, _ = command(meant, f"experiment={name}", "preview=true")
    assert (status, "still to play" in out) == (0, True)


def test_list_names_everything(command):
    out = command("list").out
    assert all(f"  {name} " in out for name in ("weighted", "x_half", "avoid", "sea_battle", "frontier"))


def test_progress_off_a_terminal_is_plain_lines_with_rate_and_time_left(capsys, monkeypatch):
    clock = iter([0, 4, 9, 10])
    monkeypatch.setattr("pipeline.run.progress.time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    with Progress(1000) as progress:
        progress.advance(100)
        progress.advance(150)
        assert activity._statuses[-1]() == " 25% 250 of 1,000 games, 25 a second, 0:00:30 left"
    assert capsys.readouterr().err == ""


def test_progress_counts_searches_while_games_wait_for_them():
    with Progress(4) as progress:
        progress.begin_searching()
        progress.advance(searches=1)
        assert activity._statuses[-1]() == "  0% searching for hard layouts; searches done: 1"
        progress.advance(1)
        assert activity._statuses[-1]().startswith(" 25% 1 of 4 games")


@pytest.mark.usefixtures("no_figures")
def test_the_python_api():
    results = pipeline.sweep(
        "placement=random", *QUICK, exponent=np.array([1.5, 2]), rules={"rows": 6, "fleet": [3, 2]}, games=50
    )
    assert results.summary["exponent"].to_list() == [1.5, 2]
    assert results.histograms["games"].sum() == 100
    assert set(pipeline.scan_games().collect()["cell"]) == set(results.summary["id"])
    assert results.figures["curves"].axes
    with pytest.raises(pipeline.BadInput, match="Did you mean 'exponent'"):
        pipeline.sweep(exponnet=1)
