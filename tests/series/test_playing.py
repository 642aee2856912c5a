"""Series as they are played, stored and reported."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import pipeline
from analysis.estimates import Mean
from analysis.learning import LearningCurve
from analysis.units import UnitHistogram
from pipeline.config.request import read_request
from pipeline.run import tallying, worker
from pipeline.run.games import play_games
from pipeline.store.shards import SHARD_GAMES
from sim.game.match import Match, play
from sim.game.player import Recorded
from sim.game.referee import Fleet
from sim.rules import Rules, Turns, square_name
from tests.series.tools import SMALL, cell_of, hand_in, played, squares_of, write_own
from tests.support import QUICK, run_process, stored_games


def most_called(games, shots, count):
    calls, lateness = Counter(), Counter()
    for game in games:
        calls.update(game.shots[:shots])
        lateness.update({square: number for number, square in enumerate(game.shots[:shots])})
    return set(sorted(calls, key=lambda square: (-calls[square], lateness[square], square))[:count])


def test_the_watcher_keeps_off_what_its_own_series_called_most():
    (games,) = played(cell_of("placement=watcher", "series=6", "placement.scout_shots=12", "placement.bans=20"), 0, 180)
    off_the_next = 0
    for number, game in enumerate(games):
        earlier = games[number - number % 6 : number]
        assert not squares_of(game.layout) & most_called(earlier, 12, 20)
        off_the_next += not squares_of(game.layout) & most_called(earlier or games[number - 6 : number], 12, 26)
    assert off_the_next < 120  # It bans no more than that, and nothing because of another series.


def test_the_watcher_lifts_bans_that_leave_no_room():
    cell = cell_of("placement=watcher", "series=5", "placement.scout_shots=36", "placement.bans=36", *SMALL)
    for game in played(cell, 0, 100)[0]:
        cell.rules.check_layout(game.layout)


@pytest.mark.parametrize("placement", ["uniform", "watcher"])
def test_a_fleet_is_kept_for_so_many_games_of_its_series(placement):
    (games,) = played(cell_of(f"placement={placement}", "series=5", "placement.keep=3"), 1, 14)
    changes = [number for number in range(1, 14) if games[number].layout != games[number - 1].layout]
    assert [number + 1 for number in changes] == [3, 5, 8, 10, 13]


def test_any_range_of_games_is_the_same_even_across_a_shard():
    cell, first = cell_of("placement=watcher", "series=7", "placement.keep=2", *SMALL), SHARD_GAMES - 40
    (whole,) = played(cell, first, 2000)
    for start, count in np.random.default_rng(0).integers(1, [1900, 100], (20, 2)).tolist():
        assert played(cell, first + start, count)[0] == whole[start : start + count]


def test_tasks_top_ups_and_interruptions_change_no_game(command, monkeypatch):
    sweep = ("sweep", "placement=watcher", "series=7", "habits=false", *QUICK)
    assert command(*sweep, "games=205", "store=whole").status == 0
    assert command(*sweep, "games=30", "cluster.task_games=4", "store=pieces").status == 0
    honest, tasks = worker.play, iter(range(5))

    def interrupted(*arguments):
        if next(tasks, None) is None:
            raise KeyboardInterrupt
        return honest(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(worker, "play", interrupted)
        assert command(*sweep, "games=205", "cluster.task_games=9", "store=pieces").status == 130
    assert [len(games) for games in stored_games("pieces").values()] == [35 + 45]
    assert command(*sweep, "games=205", "cluster.task_games=13", "store=pieces").status == 0
    assert stored_games("pieces") == stored_games("whole")
    assert [len(games) for games in stored_games("whole").values()] == [210]


def test_errors_and_curves_count_series():
    results = pipeline.sweep("placement=watcher", "placement.keep=2", "series=4", "games=600", "exponent=0,23", *QUICK)
    for row in results.summary.iter_rows(named=True):
        (games,) = (each for path, each in stored_games("results/games").items() if row["id"] in path)
        series = np.reshape(games, (150, 4))
        curve = results.tables["learning"].filter(cell=row["cell"])
        assert (row["unit"], row["units"]) == ("series", 150)
        assert row["se"] == pytest.approx(series.mean(axis=1).std(ddof=1) / 150**0.5)
        assert curve["mean"].to_list() == pytest.approx(series.mean(axis=0))
        assert curve["se"].to_list() == pytest.approx(series.std(axis=0, ddof=1) / 150**0.5)
        said = re.search(rf"\(exponent {row['exponent']:g}\) vs watcher, the mean (\w+) by ([\d.]+)", str(results))
        change = float(said[2]) * (1 if said[1] == "rises" else -1) if said else None
        assert change in (None, pytest.approx(series[:, 2:].mean() - series[:, 0].mean(), abs=0.05))
    assert " by " in results.findings[1] + results.findings[2]
    assert "at least 150 series in a cell" in str(results)


def test_kept_fleets_are_counted_under_their_own_layouts():
    rules = Rules()
    layouts = [game.layout for game in played(cell_of("placement=uniform"), 0, 12)[0]]
    hand_in("class.csv", layouts)
    keys = ("placement=file", "placement.path=class.csv", "series=5", "placement.keep=3")
    results = pipeline.sweep(*keys, "games=200", "habits=false", *QUICK)
    (games,) = played(cell_of(*keys), 0, 200)
    for row in results.tables["layouts"].filter(pl.col("games") > 0).iter_rows(named=True):
        own = [len(game.shots) for game in games if game.layout == rules.parse_layout(row["ships"])]
        assert (row["games"], row["mean"], row["se"]) == (len(own), pytest.approx(np.mean(own)), None)
    assert "who drew the layouts, nothing can be said" in str(results)


@pytest.mark.parametrize("salvo", [False, True])
def test_in_a_duel_a_hider_sees_only_the_shots_that_were_fired(salvo):
    keys = ["a.placement=watcher", "b.placement=watcher", "series=2", f"salvo={str(salvo).lower()}", *SMALL]
    (duel,) = read_request("duel", [*keys, "b.placement.scout_shots=36", "b.placement.bans=36"]).duels().jobs
    sides, cut_short = played(duel, 0, 400), 0
    results = [games for _, games in play_games(duel, ({}, {}), 0, 400, in_full=True)]
    fired, starts = [games.fired for games in results], duel.columns(*results)["a_starts"]
    assert starts[:8].tolist() == [True, False, False, True] * 2
    for number in range(0, 400, 2):
        targets, first = [Fleet(duel.a.rules, side[number].layout) for side in sides], int(not starts[number])
        play(Match(*targets, turns=Turns(salvo), first=first), [Recorded(side[number].shots) for side in sides])
        assert [len(each.answers) for each in targets] == [fired[0][number], fired[1][number]]
        unfired = sides[0][number].shots[fired[0][number] :]
        cut_short += bool(squares_of(sides[0][number + 1].layout) & set(unfired))
    assert cut_short > 10  # Had it seen those shots too, it would have kept off them.


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("sweep series=0", "series"),
        ("sweep series=1001", "1,000"),
        ("sweep series=2.5", "series"),
        ("sweep placement=uniform placement.keep=3", "Add series=20"),
        ("sweep series=5 placement.keep=0", "placement.keep"),
        ("sweep series=5 placement=avoid", "Use placement=watcher"),
        ("duel series=5 b.placement=avoid", "Use placement=watcher"),
        ("exploit series=5", "has no use for 'series'"),
        ("sweep strategy=learner strategy.path=nowhere.csv", "nowhere.csv"),
        ("sweep strategy=learner strategy.path=a.csv placement=file placement.path=a.csv series=5", "placement.keep=5"),
    ],
)
def test_refusals(command, arguments, said):
    hand_in("a.csv", [Rules().parse_layout("A1-A5 C1-C4 E1-E3 G1-G3 I1-I2")])
    status, _, err = command(*arguments.split())
    assert (status, said in err, "Traceback" in err) == (2, True, False), err


def test_series_of_one_are_the_cells_that_there_were():
    assert cell_of("placement=uniform", "series=1", "placement.keep=1").id == cell_of("placement=uniform").id
    assert {cell.placement.name for cell in read_request("sweep", ["series=3"]).cells().jobs} == {"random", "watcher"}
    write_own("placement", "mine", "def allows(rules, position, keep):\n    return True", "keep: 2")
    assert cell_of("placement=mine", "placement.keep=5").placement.keep == 1


@pytest.mark.slow
def test_intervals_hold_their_coverage_where_counting_games_would_not():
    cell, series, trials = (
        cell_of("placement=watcher", "placement.keep=10", "series=20", "exponent=inf", *SMALL),
        30,
        500,
    )
    shots = play_games(cell, ({},), 0, 20 * series * trials)[0][1].shots.reshape(trials, -1)
    by_game = shots.reshape(-1, 20).mean(axis=0)
    truth, change, covered = by_game.mean(), by_game[10:].mean() - by_game[0], []
    for trial in shots:
        tallies = tallying.tally(cell, 0, {"shots": trial}).unpack()
        found, curve = UnitHistogram.from_groups(tallies["shots"]), LearningCurve(*tallies[tallying.BY_GAME])
        stated = Mean(found.mean, found.se, found.degrees_of_freedom), curve.means[-1], curve.change
        hits = [
            abs(each.mean - true) <= each.margin()
            for each, true in zip(stated, (truth, by_game[-1], change), strict=True)
        ]
        covered.append([*hits, abs(found.mean - truth) <= 1.96 * found.games_se])
    *by_series, by_games = np.mean(covered, axis=0)
    assert by_series == pytest.approx([0.95] * 3, abs=0.03)
    assert by_games < 0.8


@pytest.mark.slow
def test_a_series_in_the_terminal(command, monkeypatch):
    rules, squares = Rules(6, 6, (3, 2)), []

    def reply(prompt):
        if prompt.startswith("Place"):
            squares[:] = map(square_name, rules.squares())
            return "s" if "same again" in prompt else "r"
        return squares.pop()

    monkeypatch.setattr("builtins.input", reply)
    status, out, _ = command("play", "strategy=learner", "placement=watcher", "series=3", "seed=2", "out=match", *SMALL)
    assert status == 0
    assert re.findall(r"learner wins, in (\d+) shots", out)[-2:] == ["5", "5"]
    assert "learner now expects: a fleet used again" in out
    assert re.search(r"Game 2 of 3.\nlearner calls", out)
    assert len(list(Path("match").glob("*-?.csv"))) == 6


@pytest.mark.slow
def test_ray_stores_the_same_series_and_mlflow_gets_the_curve(command, folder):
    from mlflow import MlflowClient

    keys = ("sweep", "strategy=learner", "placement=watcher", "series=7", "games=700")
    on_ray = run_process(*keys, "cluster.workers=2", "cluster.task_games=45", "store=ray", "out=ray-out", cwd=folder)
    assert on_ray.status == command(*keys, "store=here", *QUICK).status == 0, on_ray.err
    assert stored_games("ray") == stored_games("here")
    (games,) = stored_games("ray").values()
    client = MlflowClient(f"sqlite:///{folder}/results/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("battleship").experiment_id], "params.unit = 'series'")
    history = sorted(client.get_metric_history(runs[0].info.run_id, "curves/mean_by_game"), key=lambda each: each.step)
    assert [each.value for each in history] == pytest.approx(np.reshape(games, (-1, 7)).mean(axis=0))
    assert command("rerun", "from=ray-out", *QUICK).status == 0
    status, out, _ = command("replay", *keys[1:4], "store=ray", "game=19")
    assert (status, len(re.findall(r"\nShot \d+", out)), out.count("Sunk!")) == (0, games[19], 5)
    assert command("explain", *keys[1:], "store=ray", *QUICK).status == 0
