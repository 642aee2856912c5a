"""`tune` finds a planted optimum, resumes, and says truly what it found."""

import numpy as np
import polars as pl
import pytest
from mlflow import MlflowClient

import pipeline
from benchmarks.shooters.strategy.planted import BEST, share_at_random
from benchmarks.tuning import SPACE
from pipeline.config.keys.values import Interval
from pipeline.config.request import read_request
from pipeline.config.space import Dimension, Space, space_of
from pipeline.run.session import Session
from pipeline.studies.tuning.proposing import Proposer
from tests.series.tools import SMALL, write_own
from tests.support import QUICK, ROOT, run_process

KEYS = "exponent=interval(0,20)", "strategy.finish=choice(axis,room)", "games=300", "batch=4", *SMALL


def test_each_way_of_giving_values_makes_its_kind_of_setting():
    keys = "exponent=tag(log,interval(1,100))", "strategy.parity=glob(*)", "placement=avoid", "placement.bans=5,10"
    exponent, parity = space_of(read_request("tune", keys)).dimensions
    assert (exponent.at(0.5), exponent.ends, parity.values) == (10, (1, 100), ("prefer", "only", "ignore"))
    keys = "placement=avoid", "placement.bans=interval(0,3)", "placement.scout_shots=range(30,0,-10)"
    bans, shots = space_of(read_request("tune", keys)).dimensions
    assert [bans.at(place) for place in np.linspace(0, 1, 8)] == [0, 0, 1, 1, 2, 2, 3, 3]
    assert (shots.values, shots.is_named) == ((10, 20, 30), False)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("", "no setting to search"),
        ("exponent=interval(5,1)", "the lower one first"),
        ("exponent=tag(log,interval(0,1))", "above zero"),
        ("exponent=interval(-1,1)", "from 0 up"),
        ("exponent=interval(0,1),5", "the interval alone"),
        ("strategy.finish=interval(0,1)", "Choose from: axis, room"),
        ("strategy.depth=interval(0,1)", "Unknown setting"),
        ("strategy=weighted,density exponent=interval(0,1)", "Give strategy one name"),
        ("exponent=interval(0,1) placement=avoid placement.bans=interval(0,9)", "the settings of one player"),
        ("exponent=interval(0,1) rules.size=interval(5,9)", "the settings of one player"),
        ("exponent=interval(0,1) games=interval(5,9)", "Give a whole number"),
        ("exponent=interval(0,1) rules.shot_limit=40", "no mean to tune"),
        ("exponent=interval(0,1) b=density", "one kind or the other"),
    ],
)
def test_bad_input_is_refused_before_any_game(command, folder, keys, words):
    done = command("tune", *keys.split(), *QUICK)
    assert (done.status, words in done.err, list(folder.rglob("*.parquet"))) == (2, True, []), done.err


def test_no_search_runs_up_a_bill_by_default(command, folder):
    write_own("strategy", "paid", "raise SystemExit", "recorded: true\nheat: 0.5")
    write_own("placement", "paid", "", "command: [python3, paid.py]\nrecorded: true")
    for line in (
        "tune strategy=paid strategy.heat=interval(0,1)",
        "nash strategy=paid,density",
        "fit strategy=posterior placement=paid",
        "sweep strategy=mix strategy.of=[paid,density] placement=random",
    ):
        done = command(*line.split(), *QUICK)
        assert (done.status, "paid is recorded" in done.err) == (2, True), done.err


@pytest.mark.parametrize("seed", range(3))
def test_the_proposals_reach_the_bottom_of_a_noisy_valley_with_a_named_setting(seed):
    dimensions = *(Dimension(key, Interval(*ends)) for key, ends in SPACE.items()), Dimension("f", values=("x", "y"))
    proposer, rng, tried = Proposer(Space("strategy", dimensions), seed), np.random.default_rng(seed), []

    def costs_of(points):
        true = [50 * share_at_random(point) + (point["f"] == "x") for point in points]
        tried.extend((cost + rng.normal(0, 0.02), cost) for cost in true)
        return [seen for seen, _ in tried[-len(points) :]]

    for _ in range(20):
        proposer.try_batch(10, costs_of)
    assert min(tried)[1] < 0.1


@pytest.mark.slow
def test_interrupted_it_resumes_with_the_same_trials_and_plays_no_game_twice(command, monkeypatch):
    whole, played, play = pipeline.tune(*KEYS, *QUICK, trials=24, store="whole"), [], Session._play

    def interrupted(session, due):
        if len(played) == 3 and not due.keys() & {job for each in played for job in each}:
            played.append([])
            raise KeyboardInterrupt
        played.append(list(due))
        return play(session, due)

    monkeypatch.setattr(Session, "_play", interrupted)
    assert [command("tune", *KEYS, "trials=24", "out=out", *QUICK).status for _ in range(2)] == [130, 0]
    jobs = [job for each in played for job in each]
    assert len(jobs) == len(set(jobs))
    for name in ("trials", "winner"):
        assert pl.read_csv(f"out/{name}.csv").equals(pl.read_csv(whole.out / f"{name}.csv"))


def test_the_winner_s_figure_is_that_of_a_sweep_on_games_that_no_trial_met():
    found = pipeline.tune(*KEYS, *QUICK, trials=8)
    winner = found.tables["winner"].row(0, named=True)
    keys = [f"{key}={winner[key]}" for key in ("exponent", "strategy.finish")]
    again = pipeline.analyze(*keys, "placement=random", "games=300", "seed=100002", *SMALL, "tracking.enabled=false")
    assert again.summary.select("adjusted_mean", "adjusted_se").row(0) == (winner["fresh_mean"], winner["fresh_se"])
    assert pipeline.rerun(found.out, *QUICK).same
    assert found.tables["trials"].columns[:5] == ["trial", "exponent", "strategy.finish", "mean", "se"]


def test_a_placement_s_settings_seek_the_most_shots_and_worst_takes_the_best_shooter():
    keys = "placement=avoid", "placement.bans=0,8", "placement.scoutings=1", "placement.scout_games=200", *SMALL
    keys += "strategy=density,random", "trials=6", "games=1500", *QUICK
    worst, mean = (pipeline.tune(*keys, aim=aim).tables["winner"].row(0, named=True) for aim in ("worst", "mean"))
    assert worst["placement.bans"] == 8
    assert worst["fresh_mean"] < 20 < mean["fresh_mean"]


def test_duels_are_tuned_for_the_share_won():
    found = pipeline.tune("a.exponent=0,20", "a.parity=ignore", "b=density", "trials=6", "games=2000", *SMALL, *QUICK)
    winner = found.tables["winner"].row(0, named=True)
    assert (winner["a.exponent"], 0.4 < winner["fresh_mean"] < 0.55) == (20, True)
    assert "of its duels" in found.findings[0]


@pytest.mark.slow
def test_aiming_at_the_worst_case_prefers_a_low_exponent_to_a_predictable_one():
    keys = "exponent=2,inf", "trials=6", "games=2000", *SMALL, *QUICK
    winners = [pipeline.tune(*keys, *more).tables["winner"] for more in ([], ["aim=worst", "effort=0.02"])]
    assert [each["exponent"].item() for each in winners] == [np.inf, 2]


@pytest.mark.slow
def test_on_ray_it_finds_what_was_planted_with_one_parent_run(folder):
    space = [f"strategy.{key}=interval({low},{high})" for key, (low, high) in SPACE.items() if key in "ab"]
    fixed = [f"strategy.{key}={value}" for key, value in BEST.items() if key not in "ab"]
    keys = "strategy=planted", f"conf={ROOT / 'benchmarks/shooters'}", "strategy.looks=2,3", "trials=40", "games=1000"
    done = run_process("tune", *keys, *space, *fixed, "out=out", cwd=folder)
    assert (done.status, done.err.count("Starting Ray")) == (0, 1), done.err
    winner = pl.read_csv("out/winner.csv").row(0, named=True)
    assert share_at_random(BEST | {key: winner[f"strategy.{key}"] for key in "ab"}) < 0.01
    assert pl.read_csv("out/importance.csv").row(0)[:2] == ("strategy.a", 1)
    client = MlflowClient(f"sqlite:///{folder}/results/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("battleship").experiment_id])
    (parent,) = (run for run in runs if "mlflow.parentRunId" not in run.data.tags)
    assert (len(runs), parent.data.metrics["fresh_mean"]) == (41, winner["fresh_mean"])
