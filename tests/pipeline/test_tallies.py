"""Analysis reads tallies, planning follows what the store holds, and damage is noticed all the same."""

import ast
import gc
import inspect
import json
import os
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pipeline
from pipeline.store import ranges, shards, tallies
from pipeline.store.folder import Folder
from pipeline.store.tallies import Span, Tallies
from tests.support import QUICK, ROOT, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

STORE = Path("results/games")
LAYOUTS = ROOT / "conf/placement/example.csv"
TINY = ("strategy=random", "placement=random", "rules.rows=1", "rules.columns=3", "rules.fleet=[1]", *QUICK)


@pytest.fixture
def reads(monkeypatch):
    """The numbers of the shards whose bytes are read."""
    numbers, read = [], Folder.read

    def spy(self, path):
        if (data := read(self, path)) is not None and path.endswith((".parquet", ".parq")):
            numbers.append(int(Path(path).stem[-6:]))
        return data

    monkeypatch.setattr(Folder, "read", spy)
    return numbers


def plain_mean(games):
    shots = pl.concat(pl.read_parquet(path) for path in sorted(STORE.rglob("*.parquet")))["shots"]
    assert len(shots) >= games
    return shots.head(games).mean()


def test_any_number_of_games_gives_the_plain_mean_and_round_numbers_read_no_game(reads):
    pipeline.sweep(*TINY, "games=1300000")
    pipeline.sweep(*TINY, "games=2600001")
    for games, read in ((2_600_001, []), (2_000_000, []), (1_000_000, []), (1_300_000, [4, 5]), (7, [0])):
        reads.clear()
        assert pipeline.analyze(*TINY, f"games={games}").summary["mean"].item() == pytest.approx(
            plain_mean(games), 1e-12
        )
        assert reads == read


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        (
            "sweep",
            ("placement=random,avoid,file", f"placement.path={LAYOUTS}", "placement.scout_games=20", "redraws=100"),
        ),
        (
            "duel",
            ("a.placement=file", f"a.placement.path={LAYOUTS}", "b.placement=avoid", "b.placement.scout_games=20"),
        ),
    ],
)
def test_reports_from_tallies_read_no_game_and_match_those_from_games(reads, command, keys):
    def tables(*more):
        found = getattr(pipeline, command)(*keys, "games=600", *QUICK, *more).tables
        return {name: table.write_csv() for name, table in found.items()}

    tables()
    reads.clear()
    from_tallies = tables()
    assert reads == []
    for path in STORE.rglob("tallies.json"):
        path.unlink()
    assert tables() == from_tallies
    assert reads != []


def test_a_copied_store_is_checked_by_its_bytes_until_a_sweep_takes_note(reads, monkeypatch):
    pipeline.sweep(*TINY, "games=500000", "store=original")
    shutil.copytree("original", STORE)
    monkeypatch.setattr(shards, "decode", None)
    for command, read in (("analyze", [0, 1]), ("analyze", [0, 1]), ("sweep", [0, 1]), ("analyze", [])):
        reads.clear()
        getattr(pipeline, command)(*TINY, "games=500000")
        assert reads == read


def test_a_released_store_gains_tallies_and_stays_in_its_format(reads):
    shutil.copytree(ROOT / "tests/stores/format-1/games", STORE)
    keys = ("exponent=inf", "placement=random", "games=100", *QUICK)
    before = {path: path.read_bytes() for path in STORE.rglob("*") if path.is_file()}
    first = pipeline.sweep(*keys).summary
    assert before == {path: path.read_bytes() for path in before}
    assert len(list(STORE.rglob("tallies.json"))) == 1
    assert pipeline.analyze(*keys).summary.equals(first)


def flip(path):
    """Keeps the size and the time of writing."""
    data, status = bytearray(path.read_bytes()), path.stat()
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_a_mended_shard_is_tallied_again(command, reads):
    pipeline.sweep(*TINY, "games=1e6")
    whole = plain_mean(1_000_000)
    flip(path := next(STORE.rglob("games-000002.parquet")))
    status, _, err = command("analyze", *TINY, "games=1e6")
    assert (status, f"{path} is truncated or altered" in err) == (2, True)
    assert "Playing 250,000 games" in command("sweep", *TINY, "games=1e6").err
    reads.clear()
    assert pipeline.analyze(*TINY, "games=1e6").summary["mean"].item() == pytest.approx(whole, 1e-12)
    assert reads == []


def test_damage_that_no_listing_shows_is_found_by_store_and_mended_with_verify(command, monkeypatch):
    monkeypatch.setattr("pipeline.store.folder._stamp", lambda status: str(status.st_size))
    mean = pipeline.sweep(*TINY, "games=5000").summary["mean"].item()
    whole = stored_games(STORE)
    flip(next(STORE.rglob("*.parquet")))
    assert pipeline.analyze(*TINY, "games=5000").summary["mean"].item() == mean
    status, _, err = command("store")
    assert (status, "verify=true" in err) == (1, True)
    assert command("analyze", *TINY, "games=5000", "verify=true").status == 2
    assert command("sweep", *TINY, "games=5000", "verify=true").status == 0
    assert stored_games(STORE) == whole


@pytest.mark.parametrize("fault", ["edited", "another cell's", "truncated"])
def test_tallies_that_were_tampered_with_are_not_believed(fault):
    keys = (*TINY, "games=3000", "seed=1,2")
    means = pipeline.sweep(*keys).summary["mean"].to_list()
    assert means[0] != means[1]
    ours, theirs = sorted(STORE.rglob("tallies.json"))
    fields = json.loads(ours.read_text())
    fields["spans"][0][-1] = json.loads(theirs.read_text())["spans"][0][-1]
    ours.write_text({"edited": json.dumps(fields), "another cell's": theirs.read_text(), "truncated": "{"}[fault])
    assert pipeline.analyze(*keys).summary["mean"].to_list() == means


def test_games_that_a_killed_driver_never_recorded_are_counted_and_kept(command):
    pipeline.sweep(*TINY, "games=250000")
    notes = {path: path.read_bytes() for path in STORE.rglob("code=*/*.json")}
    pipeline.sweep(*TINY, "games=750000")
    for path, data in notes.items():
        path.write_bytes(data)
    next(STORE.rglob("games-000001.parquet")).unlink()
    assert "holds 500,000 games" in command("store").out
    done = command("sweep", *TINY, "games=750000")
    assert ("Playing 250,000 games" in done.err, "warning" in done.err) == (True, False)


def test_a_preview_asks_nothing_about_shards_that_do_not_exist(command, monkeypatch):
    pipeline.sweep("exponent=1", "placement=random", "games=1000", *QUICK)
    asked, read = [], Folder.read
    monkeypatch.setattr(Folder, "read", lambda self, path: asked.append(path) or read(self, path))
    done = command("sweep", "exponent=1..20", "games=1e10", "preview=true")
    assert "40 cells; 399,999,999,000 of 400,000,000,000 games still to play" in done.out
    assert len(asked) < 10


def test_ranges_agree_with_sets():
    draws = random.Random(0)

    def members(some):
        return {game for first, stop in some for game in range(first, stop)}

    for _ in range(500):
        a, b = ([tuple(sorted(draws.choices(range(30), k=2))) for _ in range(draws.randrange(5))] for _ in "ab")
        left = ranges.without(a, b)
        assert (members(left), ranges.size(left)) == (members(a) - members(b), len(members(a) - members(b)))
        assert left == ranges.union(left)


def test_spans_in_any_order_and_repeated_count_each_game_once():
    def span(shard):
        counts = Tallies.of({"shards": np.eye(50, dtype=np.int64)[shard]})
        return Span(shard * shards.SHARD_GAMES, (shard + 1) * shards.SHARD_GAMES, shard, shard, counts)

    draws, kept = random.Random(1), []
    arrivals = draws.sample([*range(50), *draws.choices(range(50), k=30)], 80)
    for first in range(0, 80, 5):
        kept = tallies.merged([*kept, *map(span, arrivals[first : first + 5])])
    assert [each.stop for each in kept] == [*range(1_000_000, 10_000_001, 1_000_000), 12_500_000]
    assert Tallies.total(each.tallies for each in kept).unpack()["shards"].tolist() == [1] * 50
    assert sum(each.stamps for each in kept) == sum(range(50))


def test_threads_can_unpack_tallies_at_once():
    """Frequent, slow garbage collections make threads change places while NumPy is parsing a header."""
    packed = Tallies.of({"shots": np.arange(5)})

    def unpacked(number):
        """The threads must be at different depths."""
        return unpacked(number - 1) if number % 4 else packed.unpack()["shots"].sum()

    def pause_in_the_parser(*_):
        if inspect.currentframe().f_back.f_code is ast.parse.__code__:
            time.sleep(0.001)

    threshold = gc.get_threshold()
    gc.set_threshold(2, 10**6, 10**6)
    gc.callbacks.append(pause_in_the_parser)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(unpacked, range(16))) == {10}
    finally:
        gc.callbacks.pop()
        gc.set_threshold(*threshold)
