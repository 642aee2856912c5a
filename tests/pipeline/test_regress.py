import json
import os
import shutil
import subprocess

import polars as pl
import pytest
from mlflow import MlflowClient

from pipeline.cli.commands.regress import BASELINE
from pipeline.config.request import read_request
from pipeline.studies.nightly import baseline
from pipeline.studies.nightly.night import labelled
from sim.rules import FEEDBACK, TOUCHING
from tests.support import PIPELINE, QUICK, ROOT

SMALL = "command: regress\ngrids: [['exponent=23,5', 'placement=random,avoid']]\n"
MINE = ("experiment=small", "regress.baseline=base.json")


@pytest.fixture
def small(folder, command):
    (folder / "conf/experiment").mkdir(parents=True)
    (folder / "conf/experiment/small.yaml").write_text(SMALL)
    assert command("regress", *MINE, "regress.update=true", "games=20000", "seed=1", "cluster=inline").status == 0
    return folder / "base.json"


def test_the_nightly_grid_covers_everything_and_has_a_baseline(folder):
    request = read_request("regress", [])
    grid = request.cells()
    for group in ("strategy", "placement", "rules"):
        assert {cell.keys[group] for cell in grid.jobs} == set(request.catalogue.names(group))
    assert {cell.rules.feedback for cell in grid.jobs} == set(FEEDBACK)
    assert {cell.rules.touching for cell in grid.jobs} == set(TOUCHING)
    assert len(labelled(grid)) == len(grid.jobs)
    assert labelled(grid).keys() == baseline.read(BASELINE).cells.keys()


@pytest.mark.slow  # It compiles every strategy.
def test_the_committed_baseline_passes(command):
    """This also holds every fingerprint to its committed value, on any processor."""
    status, _, err = command("regress", "games=1000", "seed=1", "out=night", *QUICK)
    table = pl.read_csv("night/regress.csv")
    assert not (table["moved"] | table["fingerprint_changed"]).any()
    assert status == 0 or "baseline's speed" in err  # Speed is no matter for a test.


def test_nights_are_fresh_with_their_own_scoutings_and_share_one_experiment(small, command, folder):
    before = small.read_text()
    for _ in range(2):
        status, out, _ = command("regress", *MINE, "games=500", "regress.false_alarm_rate=1e-6", "cluster=inline")
        assert (status, "No regression" in out) == (0, True)
    assert small.read_text() == before
    client = MlflowClient(f"sqlite:///{folder}/results/mlflow.db")
    runs = client.search_runs(
        [client.get_experiment_by_name("battleship-nightly").experiment_id], "metrics.regressions = 0"
    )
    assert len({run.data.params["seed"] for run in runs}) == 2
    assert all(run.data.metrics["speed.weighted"] > 0 for run in runs)
    records = [
        json.loads(path.read_text()) for path in folder.glob("results/games/*/exponent=5/placement=avoid/**/cell.json")
    ]
    assert len({tuple(record["studies"][0]["banned"]) for record in records}) == 3
    assert command("regress", *MINE, "seed=1").status == 2


def test_a_changed_fingerprint_or_a_slowdown_fails_the_night(small, command):
    content = json.loads(small.read_text())
    content["cells"]["strategy=weighted exponent=5 placement=avoid"]["fingerprint"] = "f0"
    content["speeds"]["weighted"] *= 100
    small.write_text(json.dumps(content))
    status, _, err = command("regress", *MINE, "games=500", "seed=2", *QUICK)
    assert status == 1
    assert "exponent=5 placement=avoid: its fixed games play differently" in err
    assert "weighted runs at" in err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("planted", "shift", "spread"),
    [("(numbers % 4 == 0)", 0.25, 0), ("np.where(numbers % 2, 2, -2)", 0, 0.028)],
    ids=["a quarter of a shot", "spread alone"],
)
def test_a_planted_bug_is_caught_and_named(tmp_path, planted, shift, spread):
    """The bug spares the fingerprint, so only the statistics can catch it. The baseline is the committed one."""
    for package in ("analysis", "conf", "pipeline", "sim"):
        shutil.copytree(ROOT / package, tmp_path / package)
    source = tmp_path / "pipeline/run/worker.py"
    honest = "    return Played("
    bug = f"""    if job.exponent == 5 and job.placement.name == "random":
        numbers = results[0].numbers
        results[0].shots[:] = results[0].shots + {planted}\n"""
    assert honest in source.read_text()
    source.write_text(source.read_text().replace(honest, bug + honest))
    (tmp_path / "conf/experiment/small.yaml").write_text(SMALL)
    arguments = ["regress", "experiment=small", "games=100000", "seed=1", "out=night", *QUICK]
    done = subprocess.run([*PIPELINE, *arguments], cwd=tmp_path, env=os.environ, capture_output=True, text=True)
    assert done.returncode == 1
    assert "strategy=weighted exponent=5 placement=random moved: mean" in done.stderr
    (moved,) = (
        pl.read_csv(tmp_path / "night/regress.csv").filter(pl.col("moved") | pl.col("fingerprint_changed")).to_dicts()
    )
    assert (moved["shift"], moved["fingerprint_changed"]) == (pytest.approx(shift, abs=0.1), False)
    assert moved["sd_ratio"] == pytest.approx(1 + spread, abs=0.01)
