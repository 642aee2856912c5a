import json
import shutil
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest

import pipeline
from pipeline.run import worker
from pipeline.run.fingerprint import _fingerprint
from pipeline.store import shards
from pipeline.store.cell_record import FORMAT
from pipeline.store.store import Store
from pipeline.store.tallies import Tallies
from sim.engine.games import VERSION
from tests.support import QUICK, ROOT, stored_games

pytestmark = pytest.mark.usefixtures("no_figures")

STORE = "results/games"
FAST = ("strategy=checkerboard", "placement=random")
FIXTURES = ROOT / "tests" / "stores"


def sweep(command, *arguments):
    finished = command("sweep", *arguments, *QUICK)
    assert finished.status == 0, finished.err
    return finished


def test_games_do_not_depend_on_task_size_grid_or_top_ups(command):
    sweep(command, "exponent=5", "games=3000", "store=one")
    sweep(command, "exponent=9,5.0", "games=700", "cluster.task_games=33", "store=two")
    assert (
        "Playing 10,600 games"
        in sweep(command, "exponent=5,2", "games=3000", "store=two", "placement=avoid,random").err
    )
    one, two = stored_games("one"), stored_games("two")
    assert len(one) == 2
    assert one == {folder: two[folder] for folder in one}


def test_a_rerun_plays_nothing_and_fewer_games_are_the_first_ones(command, folder):
    sweep(command, *FAST, "games=2000")
    written = {
        path: path.stat().st_mtime_ns
        for path in (folder / STORE).rglob("*.*")
        if path.name not in (".drafts", "luck.json")
    }
    status, _, err = command("sweep", *FAST, "games=500", "out=fewer", "tracking.enabled=false")
    assert status == 0
    assert "already in the store" in err
    assert "Ray" not in err
    assert written == {path: path.stat().st_mtime_ns for path in written}
    (games,) = stored_games(STORE).values()
    assert pl.read_csv("fewer/summary.csv")["mean"].item() == pytest.approx(np.mean(games[:500]))


def test_an_interrupted_sweep_keeps_its_games_and_resumes(command, monkeypatch):
    sweep(command, "games=1000", "store=calm")
    play, tasks = worker.play, iter(range(100))

    def interrupted(*arguments):
        if next(tasks) == 13:
            raise KeyboardInterrupt
        return play(*arguments)

    monkeypatch.setattr(worker, "play", interrupted)
    assert command("sweep", "games=1000", "cluster.task_games=100", *QUICK).status == 130
    assert sorted(map(len, stored_games(STORE).values())) == [300, 1000]
    assert "Playing 700 games" in sweep(command, "games=1000").err
    assert stored_games(STORE) == stored_games("calm")


DAMAGE = {
    "deleted": lambda path: path.unlink(),
    "empty": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-100]),
    "flipped": lambda path: path.write_bytes(path.read_bytes()[:9000] + b"\x55" * 8 + path.read_bytes()[9008:]),
    "swapped": lambda path: shutil.copy(path.with_name("games-000001.parquet"), path),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_shard_is_named_and_played_again(command, folder, damage):
    games = f"games={shards.SHARD_GAMES + 10}"
    sweep(command, *FAST, games)
    whole = stored_games(STORE)
    (path,) = folder.rglob("games-000000.parquet")
    DAMAGE[damage](path)
    name = path.relative_to(folder).as_posix()
    for arguments, expected in ((["analyze", *FAST, games, *QUICK], 2), (["store"], 1)):
        status, _, err = command(*arguments)
        assert (status, name in err) == (expected, True)
    assert name in sweep(command, *FAST, "games=10").err
    assert stored_games(STORE) == whole
    assert command("store").status == 0


@pytest.mark.parametrize("content", [None, "", "[]", '{"completed": 3}'])
def test_a_lost_record_is_made_again_without_playing(command, folder, content):
    sweep(command, "placement=avoid", "games=300")
    (path,) = folder.rglob("cell.json")
    before = json.loads(path.read_text())
    path.unlink() if content is None else path.write_text(content)
    assert "Playing 0 games" in sweep(command, "placement=avoid", "games=300").err
    assert json.loads(path.read_text()) | {"created": ""} == before | {"created": "", "timings": []}


def test_stray_files_do_no_harm_to_us_or_to_plain_readers(command, folder):
    sweep(command, "strategy=weighted,density", "exponent=2.5,inf", "games=100")
    assert command("duel", "games=10", *QUICK).status == 0
    assert pl.scan_parquet(f"{STORE}/**/*.parquet").select(pl.len()).collect().item() == 600
    shard = next(folder.rglob("games-000000.parquet"))
    for name in (".DS_Store", "notes.txt", "games-000000.parquet.tmp", "games-000000 (copy).parquet"):
        shutil.copy(shard, shard.with_name(name))
        (folder / STORE / name).write_text("stray")
    assert "already in the store" in sweep(command, "strategy=weighted,density", "exponent=2.5,inf", "games=100").err
    assert "610 games in 7 cells" in command("store").out
    games = pipeline.scan_games().collect()
    assert games.height == 600
    assert set(games["exponent"]) == {2.5, float("inf"), None}
    query = f"select count(*), sum(shots) from '{STORE}/strategy=*/**/games-*[0-9].parquet'"
    assert duckdb.sql(query).fetchall() == [(600, games["shots"].sum())]


def test_a_shard_never_shrinks_when_a_smaller_sweep_finishes_later(folder):
    store, shots = Store(STORE), np.arange(100, dtype=np.uint16)
    for first, stop, held in ((0, 60, 60), (0, 30, 60), (30, 80, 80)):
        span = store.extend("cell=c", first, {"shots": shots[first:stop]}, lambda _, columns: Tallies.of(columns))
        assert (span.stop, len(span.tallies.unpack()["shots"])) == (held, held)
    assert next(store.read("cell=c", 80))["shots"].tolist() == list(range(80))


def test_size_and_provenance(command, folder):
    sweep(command, "placement=avoid", "games=200000")
    assert sum(path.stat().st_size for path in (folder / STORE).rglob("*") if path.is_file()) <= 1.5 * 200_000
    record = json.loads(next(folder.rglob("cell.json")).read_text())
    assert len(record["studies"][0]["banned"][0].split()) == 10
    assert record["identity"]["strategy"]["settings"]["exponent"] == "23"
    assert record["provenance"]["version"].startswith(pipeline.__version__)
    assert (record["format"], record["completed"]) == (FORMAT, [[0, 200_000]])


def test_boards_of_over_255_cells_keep_their_long_games(command):
    sweep(command, "strategy=random", "placement=random", "rules.rows=26", "rules.columns=26", "games=50")
    (games,) = stored_games(STORE).values()
    assert 255 < min(games) < max(games) <= 676


def test_games_of_other_code_are_never_pooled_but_stay_readable(command, monkeypatch, request):
    sweep(command, *FAST, "games=100")
    monkeypatch.setattr("pipeline.run.fingerprint.VERSION", VERSION + 1)
    _fingerprint.cache_clear()
    request.addfinalizer(_fingerprint.cache_clear)
    status, _, err = command("replay", *FAST)
    assert (status, f"version {pipeline.__version__}+" in err) == (2, True)
    status, out, _ = command("analyze", *FAST, "games=100", "out=old", *QUICK)
    assert status == 0
    for text in (out, Path("old/report.html").read_text()):
        assert f"These results use those that were played by version {pipeline.__version__}+" in text
    assert command("analyze", *FAST, "games=101", *QUICK).status == 2
    assert command("analyze", *FAST, "games=100", "code=newest", *QUICK).status == 0
    assert "Playing 60 games" in sweep(command, *FAST, "games=60").err
    assert len(stored_games(STORE)) == 2
    assert "These results use" not in command("analyze", *FAST, "games=60", *QUICK).out
    status, _, err = command("analyze", *FAST, "games=100", *QUICK)
    assert (status, "40 missing" in err, "code=newest" in err) == (2, True, True)


def test_a_newer_format_is_refused(command, folder):
    (folder / "store.json").write_text(json.dumps({"format": FORMAT + 1}))
    status, _, err = command("sweep", "store=.")
    assert (status, "Upgrade" in err) == (2, True)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_store_of_each_released_format_opens_whole(folder, version):
    fixture = FIXTURES / f"format-{version}"
    shutil.copytree(fixture / "games", "old")
    for run in json.loads((fixture / "contents.json").read_text()):
        results = getattr(pipeline, run["command"])(*run["arguments"], "store=old", "code=newest", *QUICK)
        assert results.tables[run["table"]][run["column"]].to_list() == pytest.approx(run["values"])
