"""Whoever reads games gets numbers that are safe to compute with, from a store of any format and size."""

import math
import os
import re
import runpy
import shutil
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pytest

import pipeline
from pipeline.store import shards
from tests.support import QUICK, ROOT, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

STORE = Path("results/games")
FILES = f"{STORE}/strategy=*/**/games-*[0-9].parquet"
SMALL = ("placement=random", "games=40", *QUICK)


def follow_the_manual():
    """The names that the first example of docs/store.md leaves behind."""
    Path("example.py").write_text(re.search(r"```python\n(.*?)```", (ROOT / "docs/store.md").read_text(), re.S)[1])
    return runpy.run_path("example.py")


def new_store():
    pipeline.sweep("exponent=2,inf", *SMALL)


def released_store():
    shutil.copytree(ROOT / "tests/stores/format-2/games", STORE, dirs_exist_ok=True)


def unsigned_shards_first():
    released_store()
    pipeline.sweep("exponent=inf", *SMALL, "store=new")
    shutil.copytree("new/strategy=weighted", STORE / "strategy=weighted", dirs_exist_ok=True)


def signed_shards_first():
    pipeline.sweep("strategy=density", *SMALL)
    released_store()


@pytest.mark.parametrize("make", [new_store, released_store, unsigned_shards_first, signed_shards_first])
def test_no_scan_wraps_below_zero_or_overflows(make):
    make()
    gaps = [shots - 45 for cell in stored_games(STORE).values() for shots in cell]
    expected = sum(gaps), sum((gap + 45) ** 6 for gap in gaps)
    assert min(gaps) < 0 and expected[1] > 2**32
    shots = pl.col("shots")
    for games in (pipeline.scan_games(), follow_the_manual()["games"]):
        assert games.select(gaps=(shots - 45).sum(), powers=(shots**6).sum()).collect().row(0) == expected
    assert duckdb.sql("select sum(shots - 45) from stored").fetchall() == [expected[:1]]


def test_new_shards_need_no_care_in_a_plain_scan():
    new_store()
    pipeline.duel("games=40", *QUICK)
    a, b = stored_games(STORE).values()
    games = pl.scan_parquet(FILES, hive_partitioning=True).collect()
    differences = games.filter(exponent=2)["shots"] - games.filter(exponent=math.inf)["shots"]
    assert differences.to_list() == [first - second for first, second in zip(a, b, strict=True)]
    duels = pl.read_parquet(f"{STORE}/duels/**/*.parq")
    margins = duels["a_shots"] - duels["b_shots"]
    assert margins.to_list() == [first - second for first, second in duels["a_shots", "b_shots"].rows()]
    assert max(differences.min(), margins.min()) < 0


def test_the_manuals_scans_give_exponents_as_numbers():
    summary = pipeline.sweep("strategy=weighted,random", "exponent=2,2.5,inf", *SMALL).summary
    expected = dict(summary["exponent", "mean"].rows())
    assert expected.keys() == {2, 2.5, math.inf, None}
    names = follow_the_manual()
    assert {row[1]: row[-1] for row in names["means"].fetchall()} == pytest.approx(expected)
    assert dict(names["games"].group_by("exponent").agg(pl.mean("shots")).collect().rows()) == pytest.approx(expected)


@pytest.mark.slow
def test_every_whole_number_in_a_table_is_signed_and_wide():
    keys = {"rules": {"rows": 2, "columns": 3, "fleet": [2]}, "cluster": "inline", "tracking": {"enabled": False}}
    grid = {"strategy": ["random", "density"], "placement": "random", "games": 40}
    Path("game.csv").write_text("A1,miss\nB1,hit\nB2,sunk\n")
    results = [
        pipeline.sweep(**grid, **keys),
        pipeline.explain(**grid, **keys),
        pipeline.duel(a=["random", "density"], b=["random", "density"], games=40, **keys),
        pipeline.advise(position="game.csv", strategy="random", rules=keys["rules"]),
    ]
    tables = [table for each in results for table in (*each.tables.values(), each.timing)]
    tables.append(pipeline.shots(**grid, rules=keys["rules"]))
    assert {kind for table in tables for kind in table.dtypes if kind.is_integer()} == {pl.Int64}


def test_damage_to_the_high_bits_of_a_number_is_noticed():
    Path("shard").write_bytes(shards.encode("path", {"shots": np.array([40, 50], np.uint16)}))
    seal = {"battleship.crc32": pl.read_parquet_metadata("shard")["battleship.crc32"]}
    for first, is_whole in ((40, True), (40 + 2**16, False), (40 - 2**16, False)):
        pl.DataFrame({"shots": [first, 50]}).write_parquet("shard", metadata=seal)
        assert (shards.decode("path", Path("shard").read_bytes()) is not None) == is_whole


@pytest.mark.slow
def test_a_store_of_over_2_to_the_32_games_is_counted():
    pipeline.sweep("strategy=random", *SMALL)
    (first,) = STORE.rglob("*.parquet")
    pl.DataFrame({"shots": np.full(shards.SHARD_GAMES, 50)}).write_parquet(first, row_group_size=shards.SHARD_GAMES)
    count = 2**32 // shards.SHARD_GAMES + 1
    for number in range(1, count):
        os.link(first, first.with_name(f"games-{number:06}.parquet"))
    assert pipeline.scan_games().select(pl.len()).collect().item() == count * shards.SHARD_GAMES > 2**32
