"""Telling stored cells apart, and deleting some."""

import shutil
from contextlib import chdir
from pathlib import Path

import polars as pl
import pytest

import pipeline
from tests.support import QUICK, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")
GRID = (
    "strategy=weighted,random",
    "exponent=1,23",
    "strategy.parity=only,prefer",
    "placement=random",
    "games=50",
    *QUICK,
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with chdir(place := tmp_path_factory.mktemp("played")):
        pipeline.duel("a=random", "b=density", "games=10", *QUICK)
        return place, pipeline.sweep(*GRID, "rules=hasbro,house").summary


@pytest.fixture
def summary(played, folder):
    shutil.copytree(played[0] / "results/games", folder / "results/games")
    return played[1]


def test_scan_games_tells_every_setting_apart(summary):
    pipeline.sweep(
        "placement=avoid", "placement.bans=3,4", "placement.scout_games=5", "games=50", "paired=true", *QUICK
    )
    games = pipeline.scan_games()
    added = {name: kind for name, kind in games.collect_schema().items() if "." in name or name == "paired"}
    assert added == {
        "paired": pl.Boolean,
        "strategy.parity": pl.String,
        "placement.bans": pl.Int64,
        "rules.feedback": pl.String,
    }
    means = games.group_by("strategy", "exponent", "placement", *added).agg(pl.len(), pl.mean("shots")).collect()
    assert (means.height, set(means["len"])) == (12, {50})
    assert sorted(means.filter(paired=False)["shots"]) == pytest.approx(sorted(summary["mean"]))
    assert pipeline.scan_games(every_setting=True).select(pl.max("rules.rows")).collect().item() == 10


@pytest.mark.parametrize(
    ("keys", "cells"),
    [
        ("strategy=random", 3),
        ("strategy=density", 1),
        ("exponent=1.0 strategy.parity=only", 2),
        ("rules=house", 5),
        ("rules.feedback=sunk exponent=20..30", 2),
        ("strategy=glob(*)", 11),
        ("rules.size=10 strategy=random", 3),
        ("cell={id}", 1),
        ("code={code}", 2),  # `random` plays alike under both rules.
    ],
)
def test_it_shows_what_would_go_and_then_deletes_just_that(command, summary, keys, cells):
    words, before = keys.format(**summary.row(0, named=True)).split(), stored_games("results/games")
    (notes := next(Path("results/games").glob("strategy=random/**/cell.json")).with_name("notes.txt")).touch()
    shown = command("store", *words, "delete=true").out.splitlines()
    assert (len(shown), shown[-1].startswith("Nothing was deleted")) == (cells + 2, True)
    assert stored_games("results/games") == before
    assert command("store", *words, "delete=true", "yes=true").out.splitlines()[:-1] == shown[:-1]
    status, out, _ = command("store")
    assert (status, f" in {11 - cells} cell" in out, notes.exists()) == (0, True, True)
    assert not set(shown[1:-1]) & set(out.splitlines())
    assert "warning" not in command("sweep", *GRID, "rules=hasbro,house").err
    assert stored_games("results/games") == before


@pytest.mark.parametrize("keys", ["", "strategy=nonesuch", "strategy.pairty=only", "seed=1", "cell=c0"])
def test_nothing_is_deleted_without_a_choice_that_matches(command, summary, keys):
    assert command("store", *keys.split(), "delete=true", "yes=true").status == 2
    assert len(stored_games("results/games")) == 10
