"""What a sweep says of where its placements' ships lie."""

import json
import random
from itertools import combinations
from pathlib import Path

import pytest
from mlflow import MlflowClient
from scipy import stats

import pipeline
from tests.layouts.files import grid, name_of, random_layout, ships_of, write
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

# Exact counts of the classic fleet's layouts: in all, with no sides shared, with no touching, and that cover A1.
ALL, NO_SIDES, NO_TOUCHING, ON_A1 = 30_093_975_536, 5_797_542_752, 3_851_502_784, 2_407_483_864


def rows_of(results, placement):
    return {row["measure"]: row for row in results.tables["habits"].to_dicts() if row["placement"] == placement}


def touches(ships):
    pairs = combinations(ships, 2)
    return any(max(abs(a - c), abs(b - d)) == 1 for one, other in pairs for a, b in one for c, d in other)


def test_a_files_rates_count_its_layouts_and_stand_beside_uniforms():
    rng = random.Random(5)
    layouts = [random_layout(rng) for _ in range(12)]
    write({f"class/{number}.csv": grid(layout) for number, layout in enumerate(layouts)})
    results = pipeline.sweep("strategy=random", "placement=file", "placement.path=class", "games=20", *QUICK)
    rows, fleets = rows_of(results, "file"), list(map(ships_of, layouts))

    borders = [sum(bool({0, 9} & {*square}) for ship in fleet for square in ship) / 17 for fleet in fleets]
    assert (rows["border"]["low"], rows["border"]["high"]) == pytest.approx(
        tuple(stats.ttest_1samp(borders, 0).confidence_interval())
    )
    touching = stats.binomtest(sum(map(touches, fleets)), 12)
    assert [rows["touching"][key] for key in ("rate", "low", "high")] == pytest.approx(
        [touching.statistic, *touching.proportion_ci(method="wilson")]
    )
    assert (rows["side_by_side"]["rate"], rows["touching"]["difference_high"] < 0) == (0, True)
    assert rows["touching"]["uniform"] == pytest.approx(1 - NO_TOUCHING / ALL, abs=0.003)
    assert rows["side_by_side"]["uniform"] == pytest.approx(1 - NO_SIDES / ALL, abs=0.003)
    assert f"{sum(borders) / 12:.0%} of the ships' squares are on the border" in str(results)

    squares = results.tables["ship_squares"]
    covered = [name_of(square) for fleet in fleets for ship in fleet for square in ship]
    assert squares["share"].to_list() == pytest.approx([covered.count(name) / 12 for name in squares["square"]])
    assert squares["uniform"][0] == pytest.approx(ON_A1 / ALL, abs=0.002)
    assert "extremes" not in results.tables


@pytest.mark.slow
def test_the_extremes_of_any_placement_cost_what_is_said_of_them(command):
    keys = ("placement=human,apart,avoid", "placement.scout_games=50", "games=6000", "habits=true")
    results = pipeline.sweep(*keys, *QUICK)
    extremes = results.tables["extremes"].filter(placement="human").to_dicts()
    assert [row["end"] for row in extremes] == ["hardest"] * 3 + ["easiest"] * 3
    for row in (extremes[0], extremes[-1]):
        alone = pipeline.sweep("placement=hardest", f"placement.layout={row['ships']}", "games=5000", *QUICK)
        assert row["low"] < alone.summary["mean"].item() < row["high"]
    assert extremes[0]["low"] > extremes[-1]["high"]
    assert rows_of(results, "human")["border"]["rate"] == pytest.approx(0.40, abs=0.005)
    assert rows_of(results, "apart")["touching"]["rate"] == 0
    assert "cliambrown" in str(results) and "knows nothing of touching" in str(results)
    assert pipeline.analyze(*keys, *QUICK).tables["extremes"].equals(results.tables["extremes"])
    assert command("store").status == 0


@pytest.mark.slow
def test_rates_reach_mlflow_and_few_layouts_get_no_interval(folder):
    results = pipeline.sweep("placement=file,edges", "placement.path=example.csv", "games=100", "cluster=inline")
    metrics = MlflowClient(f"sqlite:///{folder}/results/mlflow.db").get_run(results.run_id).data.metrics
    assert metrics["border.edges"] == rows_of(results, "edges")["border"]["rate"] > metrics["border_low.edges"]
    border = rows_of(results, "file")["border"]
    assert (border["rate"], border["low"], border["difference_low"]) == (pytest.approx(12 / 34), None, None)
    assert "That takes 10 different people, and these layouts count as 2" in " ".join(results.findings)


@pytest.mark.slow
def test_other_sweeps_spend_nothing_on_habits():
    for keys in (("placement=random,edges",), ("placement=human", "habits=false")):
        assert "habits" not in pipeline.sweep("strategy=random", "games=20", *keys, *QUICK).tables


@pytest.mark.slow
def test_the_fit_is_a_command(command):
    status, out, _ = command("fit", "placement=human", "effort=0.02", "games=200", "out=fit", *QUICK)
    factors = json.loads(Path("fit/human.json").read_text())["factors"]
    assert (status, "placement.weights=fit/human.json" in out, factors[0][0] > 1.5 * factors[4][4]) == (0, True, True)
    assert command("fit", "placement=ring").status == 2
