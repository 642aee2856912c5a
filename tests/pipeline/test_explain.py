"""`explain`, and the shots of stored games."""

import re
from collections import Counter

import numpy as np
import polars as pl
import pytest

import pipeline
from analysis.grouped import Grouped
from sim.units import Units
from tests.support import QUICK, peak_bytes, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

SMALL = ("rules.rows=6", "rules.columns=7", "rules.fleet=[4,3,2,1]", "placement.scout_games=20", "placement.bans=4")


def _plainly(rows, fleet):
    """One game's measures, from its shots."""
    holes, found, sinkings, misses = dict(fleet), [], [], Counter()
    for row in rows:
        is_hunting = all(holes[ship] == 0 for ship in found)
        assert row["hunting"] == is_hunting
        if not (ship := row["ship"]):
            misses["hunting_misses" if is_hunting else "finishing_misses"] += 1
            continue
        found += [ship] * (ship not in found)
        holes[ship] -= 1
        assert row["sunk"] == (holes[ship] == 0)
        sinkings += [row["shot"]] * row["sunk"]
    assert not any(holes.values())
    return misses, next(row["shot"] for row in rows if row["hit"]), sinkings, found[-1]


@pytest.mark.parametrize("feedback", ["named", "silent"])
def test_every_figure_agrees_with_a_plain_reading_of_the_shots(monkeypatch, feedback):
    monkeypatch.setattr("pipeline.store.shards.SHARD_GAMES", 100)
    monkeypatch.setattr("sim.placements.avoid_settings.UNLIMITED", Units("scouting", 5, 100))
    keys = ("strategy=density", "placement=avoid", *SMALL, f"rules.feedback={feedback}", "games=250")
    tables = pipeline.explain(*keys, "cluster.task_games=37", *QUICK).tables
    rows = pipeline.shots(*keys)
    games = [each.to_dicts() for each in rows.partition_by("game")]
    assert [list(map(len, games))] == list(stored_games("results/games").values())
    fleet = {f"Ship {number}": length for number, length in enumerate((4, 3, 2, 1), 1)}
    misses, first_hits, sinkings, last = zip(*(_plainly(game, fleet) for game in games), strict=True)
    (row,) = tables["explain"].to_dicts()
    assert {name: round(row[name] * 250) for name in ("hunting_misses", "finishing_misses")} == sum(misses, Counter())
    assert row["first_hit"] == np.mean(first_hits)
    assert tables["sinkings"]["shot"].to_list() == np.mean(sinkings, axis=0).tolist()
    assert tables["found_last"]["share"].to_list() == [last.count(ship) / 250 for ship in fleet]
    by_shot = rows.group_by("shot").agg(games=pl.len(), chance=pl.mean("hit")).sort("shot")
    assert np.allclose(tables["hit_chance"].drop("cell"), by_shot)
    by_square = rows.with_columns(last=pl.col("game").replace_strict(dict(enumerate(last)))).group_by("square")
    by_square = by_square.agg(
        fired=pl.len() / 250,
        occupied=pl.sum("hit") / 250,
        found_last=(pl.col("ship") == pl.col("last")).sum() / 250,
        survival=pl.col("shot").filter("hit").mean(),
    )
    squares = tables["squares"].drop("cell").filter(pl.col("fired") > 0)
    assert np.allclose(
        *(each.sort("square").drop("square").to_numpy() for each in (squares, by_square)), equal_nan=True
    )


def test_parts_add_up_to_the_stored_means_and_random_s_first_hit_is_the_exact_one():
    keys = ("strategy=random,density,weighted", "placement=random,avoid", "placement.scout_games=100", "games=20000")
    swept, explained = pipeline.sweep(*keys, *QUICK), pipeline.explain(*keys, *QUICK)
    table = explained.tables["explain"]
    assert table["cell", "mean"].equals(swept.summary["cell", "mean"])
    totals = (table["hunting_misses", "finishing_misses", "hits", "mean"] * 20000).to_numpy().round()
    assert np.array_equal(totals[:, :3].sum(axis=1), totals[:, 3])
    for row in table.filter(strategy="random").to_dicts():
        assert row["first_hit"] == pytest.approx(101 / 18, abs=row["first_hit_high"] - row["first_hit_low"])
    parts = explained.tables["differences"].pivot("part", index=["a", "b"], values="difference")
    assert np.allclose(parts["mean"], swept.comparisons["mean_difference"])
    assert np.allclose(parts["mean"], parts["hunting_misses"] + parts["finishing_misses"])
    assert np.allclose(parts["mean"], parts.select("^stretch.*$").sum_horizontal())
    widths = (table["mean_high"] - table["mean_low"]) / swept.summary["se"]
    assert widths.is_between(3.2, 4.8).all()
    assert pipeline.rerun(explained.out, *QUICK).same


@pytest.mark.slow
def test_pairing_sharpens_a_difference_and_memory_does_not_grow_with_the_games(monkeypatch):
    def width(paired):
        tables = pipeline.explain("exponent=23,24", "placement=random", "games=4000", *QUICK, paired=paired).tables
        return tables["differences"].filter(part="mean").select(pl.col("high") - pl.col("low")).item()

    assert width(True) < 0.7 * width(False)
    monkeypatch.setattr("pipeline.store.shards.SHARD_GAMES", 5000)
    keys = ("strategy=random", "placement=random", "rules.rows=1", "rules.columns=3", "rules.fleet=[1]", *QUICK)

    def peak(games):
        """The lower of two, since Python's table of interned names, which takes megabytes, may be rebuilt in one."""
        return min(peak_bytes(pipeline.explain, *keys, games=games, store=f"{games}{run}")[1] for run in "ab")

    assert peak(400_000) < 1.5 * peak(20_000)


@pytest.mark.parametrize("sizes", [[50] * 25, [1] * 30 + [0] * 170, [100] * 10 + [20] * 15])
def test_intervals_cover(sizes):
    rng, games = np.random.default_rng(0), np.array(sizes)
    covered = 0
    for _ in range(1500):
        sums = rng.poisson(games * (20 + rng.normal(0, 0.5, games.size)))
        low, high = Grouped(sums, games).mean().interval
        covered += low < 20 < high
    assert 0.93 < covered / 1500 < 0.97


def test_games_that_no_longer_come_out_as_stored_are_not_explained(command, monkeypatch):
    keys = ("strategy=density", "placement=random", "games=200")
    assert command("sweep", *keys, *QUICK).status == 0
    monkeypatch.setattr("pipeline.run.players.shot_stream", lambda cell: np.uint64(1))
    status, out, err = command("explain", *keys, *QUICK)
    assert (status, out, "can't explain them" in err) == (1, "", True)
    with pytest.raises(pipeline.RunFailed, match="was stored with"):
        pipeline.shots(*keys)


def test_choosing_games():
    keys = ("strategy=density,random", "placement=ring")
    summary = pipeline.sweep(*keys, "games=300", *QUICK).summary
    lengths = pipeline.shots(*keys, game="longest").group_by("cell", maintain_order=True).len()
    assert lengths.rows() == summary["cell", "max"].rows()
    assert pipeline.shots(*keys, game=[299, 3, 4, 3])["game"].unique(maintain_order=True).to_list() == [3, 4, 299]
    assert pipeline.shots(*keys, games=2)["game"].max() == 1
    for wrong in (
        {"game": 300},
        {"game": [-1]},
        {"game": []},
        {"game": [0.5]},
        {"games": 301},
        {"seed": 1},
        {"a": "random"},
    ):
        with pytest.raises(pipeline.BadInput):
            pipeline.shots(*keys, **wrong)


@pytest.mark.parametrize("salvo", ["false", "true"])
def test_a_duel_replays_with_its_stored_winner(command, salvo):
    keys = ("a=density", "b=weighted", "b.placement=ring", f"salvo={salvo}")
    assert "Run `duel`" in command("replay", *keys).err
    pipeline.duel(*keys, "games=6", *QUICK)
    stored = pl.read_parquet("results/games/duels/**/*.parq", hive_partitioning=False)
    rows = pipeline.shots(*keys).group_by("game", "player").len().sort("game", "player")
    assert rows["len"].to_list() == stored["a_shots", "b_shots"].to_numpy().ravel().tolist()
    for game, duel in enumerate(stored.to_dicts()):
        out = command("replay", *keys, f"game={game}").out
        calls, winner = re.findall(r"^Shot \d+: (\w) ", out, re.M), "ba"[duel["a_wins"]]
        assert (calls[0], calls[-1], calls.count(winner)) == ("ab"[game % 2], winner, duel[f"{winner}_shots"])
        assert "".join(calls).startswith(calls[0] * (5 if salvo == "true" else 1) + "ba"[game % 2])
        assert re.search(rf"and {winner} \(\w+\) wins with {duel[f'{winner}_shots']} shots", out)
    assert command("replay", *keys, "game=shortest", "shot=2").out.count("calls") == 1
