"""The two promises, for a project that was made with release 1.1.0. `record.py` kept what that release stored.

A program that follows the manual keeps working, and whatever was stored opens whole. Nothing here holds today's code
to that release's games or wording.
"""

import json
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import polars as pl
import pytest

import pipeline
from tests.releases.record import UNTRACKED, arguments, commands, run_notebook
from tests.support import stored_games

pytestmark = [pytest.mark.usefixtures("no_figures"), pytest.mark.slow]

RELEASE = Path(__file__).with_name("1.1.0")
COMMANDS = commands(RELEASE / "project")
GAMES = ("cell", "shots", "games")


@pytest.fixture
def project(folder):
    shutil.copytree(RELEASE / "project", "project")
    shutil.copytree(RELEASE / "stored", "project/results")
    with chdir("project"):
        yield


def tables(folder):
    return {path.stem: pl.read_csv(path, infer_schema=False) for path in Path(folder).glob("*.csv")}


def assert_has_the_released_columns(then, now):
    assert then
    for name, table in then.items():
        assert set(table.columns) <= set(now[name].columns), name


@pytest.mark.parametrize("number", range(len(COMMANDS)))
def test_a_command_works_in_the_folder_that_it_wrote_then(project, command, number):
    then = tables(out := f"results/{number}")
    done = command(*arguments(COMMANDS[number]), f"out={out}")
    assert done.status == 0, done.err
    assert_has_the_released_columns(then, tables(out))
    assert stored_games(RELEASE / "stored/games").items() <= stored_games("results/games").items()


def test_the_notebook_works(project):
    assert_has_the_released_columns(tables("results/notebook"), run_notebook("again").tables)


def test_every_stored_game_is_read(project, command):
    assert command("store").status == 0
    by_plain_reading = stored_games(RELEASE / "stored/games").values()
    totals = pipeline.scan_games().select(pl.len(), pl.sum("shots")).collect().row(0)
    assert totals == (sum(map(len, by_plain_reading)), sum(map(sum, by_plain_reading)))
    for number, words in enumerate(COMMANDS):
        if words[0] == "sweep":
            again = pipeline.analyze(*words[1:], *UNTRACKED, "code=newest").histograms
            assert again.select(GAMES).equals(pl.read_csv(f"results/{number}/histograms.csv").select(GAMES))


@pytest.mark.parametrize("name", [*range(len(COMMANDS) - 1), "notebook"])
def test_a_record_reruns_from_its_folder_alone(folder, name):
    record = shutil.copytree(RELEASE / f"stored/{name}", folder / "record")
    versions = json.loads((record / "config.json").read_text())["versions"]
    if name == "notebook" and not versions["python"].startswith("{}.{}.".format(*sys.version_info)):
        pytest.skip("A pickle is for one version of Python.")
    again = pipeline.rerun(record, *UNTRACKED, "cluster=inline")
    assert_has_the_released_columns(tables(record), again.tables)
    assert again.same, again.findings
