"""A built-in that does not play as its name promises says so, and weights that would go unused are refused."""

import json

import numpy as np
import polars as pl
import pytest

import pipeline
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.placements import watcher
from sim.players.contract import trial_rules
from sim.rules import Rules
from sim.strategies import learner, lookahead, posterior, robust
from sim.strategies.belief.policy import shipped_weights
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

FITTED = {"posterior": posterior, "lookahead": lookahead, "robust": robust}
SMALL = ("rules.rows=3", "rules.columns=3", "rules.fleet=[2]")


@pytest.mark.parametrize("name", FITTED)
def test_weights_that_name_no_rules_are_used_or_refused(name):
    module, weights, outcomes = FITTED[name], json.dumps(shipped_weights(name) | {"rules": None}), set()
    for rules in trial_rules(Rules(), 0, boards=2):
        outcomes.add(module.fallback(rules) is None)
        if module.fallback(rules):
            with pytest.raises(SettingError, match=f"{name} can't use the given weights"):
                module.prepare(rules, weights=weights)
        elif rules.feedback == "named":
            assert module.prepare(rules, weights=weights).tobytes() == module.prepare(rules).tobytes()
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", FITTED)
@pytest.mark.parametrize("weights", ["", "my.json", "{}", "[1]", "null", '{"named": {"weights": {"chance": NaN}}}'])
def test_damaged_weights_are_refused(name, weights):
    with pytest.raises(SettingError, match=f"`fit strategy={name}`"):
        FITTED[name].prepare(Rules(), weights=weights)


def test_a_user_s_weights_on_another_board_play_no_game(command, folder):
    (folder / "conf/strategy").mkdir(parents=True)
    settings = {"module": "sim.strategies.posterior", "weights": json.dumps(shipped_weights("posterior"))}
    (folder / "conf/strategy/mine.yaml").write_text(json.dumps(settings))
    done = command("sweep", "strategy=mine", "placement=random", "rules.rows=8", "rules.columns=8", *QUICK)
    assert (done.status, "can't use the given weights on the 8x8 board" in done.err) == (2, True)
    assert not list(folder.rglob("*.parquet"))


def test_those_that_need_a_series_say_so_only_without_one():
    rules = Rules()
    assert (watcher.fallback(rules, 1).how, watcher.fallback(rules, 2)) == ("as the placement random", None)
    assert np.array_equal(watcher.sampler(rules)(stream(1), 0, 20), dealt(rules)(stream(1), 0, 20))
    assert learner.fallback(rules, 1).how == "almost as posterior"
    assert learner.fallback(rules, 2) is learner.fallback(rules, 1, layouts="A1-A5") is None


def test_only_the_rows_that_it_bears_on_are_marked():
    found = pipeline.sweep(
        "strategy=density",
        "placement=watcher,random",
        "series=1,2",
        "games=20",
        "compare=all",
        "tables=markdown",
        *QUICK,
    )
    remark = "watcher plays as the placement random in single games"
    assert f'<p class="caution">{remark}, because' in (found.out / "report.html").read_text()
    assert f"\n{remark}, because" in str(found)
    marked = found.summary.drop_nulls("fallback")
    assert marked.select("placement", "series", "fallback").rows() == [("watcher", 1, remark)]
    label = marked["cell"].item()
    for row in found.comparisons.iter_rows(named=True):
        assert row["fallback"] == (remark if label in (row["a"], row["b"]) else None)
    assert any(remark in path.read_text() for path in (found.out / "tables").iterdir())


def test_nothing_is_added_where_every_player_is_itself():
    found = pipeline.sweep("strategy=density", "placement=random", "games=20", *QUICK)
    assert not any("fallback" in table.columns for table in found.tables.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "table"),
    [
        ("sweep strategy=lookahead,density placement=random games=20", "summary"),
        ("explain strategy=lookahead,density placement=random games=20", "explain"),
        ("duel a=density b=lookahead games=20", "duel"),
        ("exploit strategy=lookahead effort=0.001 games=20", "exploit"),
        ("solve strategy=lookahead games=20", "gaps"),
        ("advise strategy=lookahead position=game.txt", "next_shots"),
    ],
)
def test_every_report_says_it_first_and_in_its_tables(command, folder, line, table):
    (folder / "game.txt").write_text("A1 miss")
    quick = ["tracking.enabled=false"] if line.startswith("advise") else QUICK
    done = command(*line.split(), *SMALL, "out=report", *quick)
    remark = "lookahead plays as posterior on the 3x3 board"
    assert f"{remark}, because" in done.out, done.err
    rows = pl.read_csv(folder / "report" / f"{table}.csv").rows(named=True)
    assert [row["fallback"] for row in rows] == [remark if "lookahead" in row.values() else None for row in rows]
    assert f'<p class="caution">{remark}' in (page := (folder / "report/report.html").read_text())
    assert line.startswith("advise") or f">{remark}</td>" in page


def test_a_replay_says_it_too(command):
    keys = "strategy=density", "placement=watcher", "games=5"
    assert command("sweep", *keys, *QUICK).status == 0
    assert "watcher plays as the placement random" in command("replay", *keys, "shot=1").err
