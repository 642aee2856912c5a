"""A store of an earlier format takes new games, and loses nothing by it."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.store import migrations, shards
from pipeline.store.cell_record import FORMAT
from tests.support import QUICK, ROOT, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

STORE = Path("results/games")
FIXTURES = ROOT / "tests/stores"
IN_FORMAT_2 = ("exponent=5", "placement=random", *QUICK)
NEW_CELL = ("strategy=checkerboard", "placement=random", "games=10", *QUICK)


def copy_store(version):
    shutil.copytree(FIXTURES / f"format-{version}/games", STORE)


def contents():
    """Each shard's games and checksum."""
    return {
        path: (pl.read_parquet(path).rows(), pl.read_parquet_metadata(path)["battleship.crc32"])
        for path in STORE.rglob("*.parq*")
    }


def types():
    return {kind for path in STORE.rglob("*.parq*") for kind in pl.read_parquet_schema(path).values()} - {pl.Boolean}


def format_number():
    return json.loads((STORE / "store.json").read_text())["format"]


@pytest.mark.parametrize("version", [1, 2])
def test_the_barest_scan_is_right_once_games_are_added(command, version):
    copy_store(version)
    before = contents()
    assert types() == {pl.UInt16}
    assert "Upgrading" in command("sweep", *NEW_CELL, "seed=1").err
    assert "Upgrading" not in command("sweep", *NEW_CELL, "seed=2").err

    assert (types(), format_number()) == ({pl.Int64}, FORMAT)
    assert before.items() < contents().items()
    assert command("store").status == 0
    games = pl.scan_parquet(f"{STORE}/strategy=*/**/games-*[0-9].parquet", hive_partitioning=True)
    expected = sum(shots - 45 for cell in stored_games(STORE).values() for shots in cell)
    assert games.select((pl.col("shots") - 45).sum()).collect().item() == expected


def test_tallies_outlast_the_upgrade(monkeypatch):
    copy_store(2)
    pipeline.sweep(*NEW_CELL)
    monkeypatch.setattr(shards, "decode", None)  # No game can be read, so the results come from the tallies.
    for run in json.loads((FIXTURES / "format-2/contents.json").read_text())[3::3]:
        results = getattr(pipeline, run["command"])(*run["arguments"], "code=newest", *QUICK)
        assert results.tables[run["table"]][run["column"]].to_list() == pytest.approx(run["values"])


def test_an_upgrade_that_was_cut_short_is_taken_up_and_a_cell_is_topped_up(command, monkeypatch):
    pipeline.sweep(*IN_FORMAT_2, "games=150", "store=new")
    copy_store(2)
    before, upgrade = contents(), migrations.upgrade_folder

    def interrupted(files, folder):
        if "placement=random" in folder:
            raise KeyboardInterrupt
        upgrade(files, folder)

    with monkeypatch.context() as patch:
        patch.setattr("pipeline.store.store.upgrade_folder", interrupted)
        assert command("sweep", *IN_FORMAT_2, "games=150").status == 130
    assert (types(), format_number(), contents()) == ({pl.UInt16, pl.Int64}, 2, before)
    assert command("store").status == 0

    assert "Playing 50 games" in command("sweep", *IN_FORMAT_2, "games=150").err
    assert (types(), format_number()) == ({pl.Int64}, FORMAT)
    assert stored_games("new").items() < stored_games(STORE).items()


def test_an_upgrade_does_not_hide_damage(command):
    copy_store(2)
    (path,) = STORE.glob("strategy=weighted/*/placement=random/**/*.parquet")
    path.write_bytes(damaged := path.read_bytes()[:-20])
    pipeline.sweep(*NEW_CELL)
    assert path.read_bytes() == damaged
    status, _, err = command("analyze", *IN_FORMAT_2, "games=100")
    assert (status, f"{path} is truncated or altered" in err) == (2, True)


def test_reading_changes_no_shard():
    copy_store(2)
    pipeline.analyze(*IN_FORMAT_2, "games=100")
    pipeline.sweep(*IN_FORMAT_2, "games=100")
    assert (types(), format_number()) == ({pl.UInt16}, 2)
