"""What release 1.0.0 stored still opens: its games, in format 1, and its runs in MLflow."""

import io
import json
import shutil
import sqlite3
from contextlib import chdir, closing
from pathlib import Path

import polars as pl
import pytest
from mlflow import MlflowClient
from polars.testing import assert_frame_equal

pytestmark = pytest.mark.usefixtures("no_figures")

RELEASE = Path(__file__).with_name("1.0.0")
HOME = "{PROJECT}"
"""Stands for the project's folder in the dump of MLflow's database, whose paths are absolute."""
REPLAYS = {"own": "strategy=best_of placement=north game=longest", "avoid": "exponent=20 placement=avoid game=7"}
BASELINE = "experiment=night regress.baseline=baseline.json cluster=inline"
TABLES = json.loads((RELEASE / "tables.json").read_text())
LINES = (RELEASE / "project/commands.txt").read_text().splitlines()

# What has been corrected since. `avoid` averages over scoutings unless told otherwise, the order of banned squares no
# longer makes another cell, optima and gaps rest on adjusted means, and `robust` and `equilibrium` are refitted.
RESPELT, WITH_ROBUST, WITH_EQUILIBRIUM = LINES[5], LINES[2], LINES[3]
REFITTED = {"optimum": ("status", "exponent", "low", "high", "mean", "scatter", "paper_parabola"), "gaps": ("gap",)}


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """One path for all the tests, so that the project's own strategies are compiled once."""
    return tmp_path_factory.mktemp("released") / "project"


@pytest.fixture
def project(home, command):
    """The user's own files, with no results yet."""
    with chdir(shutil.copytree(RELEASE / "project", home)):
        yield home
    shutil.rmtree(home)


@pytest.fixture
def used(project):
    """The same, with the store and the MLflow runs that the release left."""
    shutil.copytree(RELEASE / "games", "results/games")
    shutil.copy(RELEASE / "baseline.json", project)
    with closing(sqlite3.connect("results/mlflow.db")) as database:
        database.executescript((RELEASE / "mlflow.sql").read_text().replace(HOME, str(project)))
    return project


def assert_as_released(released, now):
    """Every table is there, with every column and value that it had."""
    for name, text in released.items():
        then, found = (pl.read_csv(io.StringIO(each), infer_schema_length=None) for each in (text, now[name]))
        kept = [column for column in then.columns if column not in REFITTED.get(name, ())]
        assert set(then.columns) <= set(found.columns)
        assert_frame_equal(found.select(kept), then.select(kept), rel_tol=1e-9, abs_tol=1e-12)


def untracked(line):
    return dict.fromkeys([*line.split(), "tracking.enabled=false"])


def written(folder):
    return {path.stem: path.read_text() for path in Path(folder).glob("*.csv")}


@pytest.mark.slow
def test_the_store_is_whole_and_nothing_needs_playing_again(used, command):
    assert command("store").status == 0
    for line in LINES:
        stored_alone = line.replace("sweep ", "analyze ").replace("duel ", "duel code=newest ")
        done = command(*untracked(stored_alone), "out=out")
        assert (done.status, "Playing" in done.err) == (0, False), done.err
        assert ("These results use those that were played by version 1.0.0" in done.out) == (
            line in (LINES[10], RESPELT, WITH_ROBUST, WITH_EQUILIBRIUM)
        )
        assert_as_released(TABLES[line], written("out"))


@pytest.mark.parametrize("name", REPLAYS)
@pytest.mark.slow
def test_stored_games_replay_shot_for_shot(used, command, name):
    shots = [line for line in command("replay", *REPLAYS[name].split()).out.splitlines() if line.startswith("Shot")]
    assert shots == (RELEASE / f"replay-{name}.txt").read_text().splitlines()


def test_its_own_baseline_is_read(used, command):
    command("regress", *BASELINE.split(), "games=2000", "seed=2", "out=out", "tracking.enabled=false")
    table = pl.read_csv("out/regress.csv")
    assert (table.height, table["moved"].any()) == (4, False)


@pytest.mark.slow
def test_its_runs_stay_in_mlflow_beside_new_ones(used, command):
    client = MlflowClient(f"sqlite:///{used}/results/mlflow.db")

    def runs():
        found = client.search_runs([client.get_experiment_by_name("battleship").experiment_id])
        return {run.info.run_id: run.to_dictionary()["data"] for run in found}

    before = runs()
    for line in (line for line in LINES if "tracking" not in line):
        assert command(*line.split(), "seed=1").status == 0
    after = runs()
    assert len(after) == 2 * len(before) > 20
    assert before.items() <= after.items()
