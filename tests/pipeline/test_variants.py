"""The variants of the game, from the keys to the report."""

import sys
from pathlib import Path

import polars as pl
import pytest

import pipeline
from tests.series.tools import write_own
from tests.support import QUICK

pytestmark = pytest.mark.usefixtures("folder", "no_figures")
slow = pytest.mark.slow
LINE = "rules.rows=1", "rules.columns=3", "rules.fleet=[1]"
SMALL = "rules.size=3", "rules.fleet=[2]"


def duel(*keys, **more):
    return pipeline.duel(*keys, *QUICK, **more).tables["duel"].row(0, named=True)


@pytest.mark.parametrize(
    ("keys", "first_mover", "draws"),
    [
        (LINE, 2 / 3, 0),
        (("rules.rows=1", "rules.columns=4", "rules.fleet=[2]"), 25 / 36, 0),
        ((*LINE, "rules.shot_limit=2"), 5 / 9, 1 / 9),
        ((*LINE, "rules.shot_limit=2", "salvo=blind", "again=true", "paired=true"), 5 / 9, 1 / 9),
        # With one miss among three squares, the first mover wins only if that comes last, or the other's does not.
        (("rules.rows=1", "rules.columns=3", "rules.fleet=[2]", "again=true"), 1 / 3 + 2 / 3 * 2 / 3, 0),
    ],
)
def test_random_against_random_has_the_exact_chances(keys, first_mover, draws):
    """The first three are from OpenSpiel, and from Farina and others."""
    row = duel("a=random", "b=random", *keys, games=100_000)
    assert (row["first_mover_wins"], row["draws"]) == pytest.approx((first_mover, draws), abs=0.007)
    assert (row["a_mean"] is None) == bool(draws)


def test_under_a_limit_the_report_has_ships_sunk_and_no_mean(command):
    """Four random shots of nine hit both squares of the ship with the chance 4 * 3 / (9 * 8)."""
    keys = "strategy=random,density", "placement=uniform", *SMALL, "rules.shot_limit=4", "games=20000", *QUICK
    results = pipeline.sweep(*keys)
    row = results.summary.row(0, named=True)
    assert (row["finished"], row["ships_sunk"], row["hits"]) == pytest.approx((1 / 6, 1 / 6, 8 / 9), abs=0.02)
    assert results.summary["mean"].null_count() == 2
    assert "With 4 shots against the uniform placement, density is best. It sinks" in results.findings[0]
    assert "shots on average" not in (results.out / "report.html").read_text()
    assert pipeline.rerun(results.out, *QUICK).same
    split = pipeline.explain(*keys).tables["explain"]
    assert split.select(
        pl.sum_horizontal("hits", "hunting_misses", "finishing_misses")
    ).to_series().to_list() == pytest.approx(split["shots_fired"].to_list())
    fired = pipeline.shots(*keys[:-2])
    assert fired["hit"].sum() == round(20000 * results.summary["hits"].sum())
    assert pipeline.scan_games().collect().is_empty()
    assert "40,000 games in 2 cells" in command("store").out
    for refused in (("sweep", "precision=0.1"), ("exploit", "effort=0.001")):
        done = command(
            *refused,
            *SMALL,
            "rules.shot_limit=4",
            "strategy=density",
            "placement=" + ("uniform" if "sweep" in refused else "hardest"),
            "games=100",
            *QUICK,
        )
        assert (done.status, "ran out of shots" in done.err) == (2, True), done.err


def test_under_a_limit_too_few_games_get_no_verdict():
    keys = "strategy=random,density", "placement=uniform", *SMALL, "rules.shot_limit=4", *QUICK
    few, enough = (pipeline.sweep(*keys, games=games).comparisons.row(0, named=True) for games in (9, 10))
    assert (few["low"] is None, few["holm_low"] is None, enough["holm_low"] is None) == (False, True, False)


def test_a_limit_that_no_game_reaches_leaves_the_usual_report():
    summary = pipeline.sweep(
        "strategy=random", "placement=uniform", *SMALL, "rules.shot_limit=9", *QUICK, games=3000
    ).summary
    assert summary.select("mean", "finished", "hits").row(0) == pytest.approx((20 / 3, 1, 2), abs=0.15)


def test_wasted_shots_are_counted():
    """Every second shot is a repeat or is no square, and the rest go along the rows."""
    write_own(
        "strategy",
        "clumsy",
        "def choose(view):\n    n = len(view.history)\n    return divmod(n, 3) if n <= view.wasted else [(0, 0), None, "
        "(7, 7)][n % 3]\n",
    )
    keys = (
        "strategy=clumsy",
        "placement=hardest",
        "placement.layout=B1-B2",
        *SMALL,
        "rules.bad_shots=wasted",
        "games=10",
    )
    results = pipeline.sweep(*keys, *QUICK)
    assert results.summary.select("mean", "wasted", "finished").row(0) == (9, 4, 1)
    assert "clumsy wastes 4 shots a game." in results.findings
    assert pipeline.explain(*keys, *QUICK).tables["explain"].drop("cell").row(0) == (9, 2, 3, 0, 4)
    assert pipeline.shots(*keys, game=0)["shot"].to_list() == [1, 3, 5, 7, 9]


def test_paired_games_may_take_more_shots_than_there_are_squares():
    source = "def choose(view):\n    return None if view.wasted < 8 else divmod(len(view.history), 3)\n"
    write_own("strategy", "idle", source)
    keys = "strategy=idle,random", "placement=uniform", *SMALL, "rules.bad_shots=wasted", "paired=true", "games=50"
    results = pipeline.sweep(*keys, *QUICK)
    idle, random = results.summary["mean"]
    assert idle > 9
    assert results.comparisons["mean_difference"].item() == pytest.approx(random - idle)


def test_a_program_is_sent_the_new_lines_and_may_call_a_volley_or_single_shots(monkeypatch):
    program = """
import sys
for line in sys.stdin:
    print(line, end="", file=open("../../log", "a"))
    word, *rest = line.split()
    if word == "game":
        left = ["A1", "junk", "A2", "A3", "B1", "B2", "B3", "A1", "A1"]
    if word == "shoot":
        print(*(left.pop(0) for _ in range(COUNT)), flush=True)
"""
    keys = "a=mine", "b=random", "b.placement=hardest", "b.placement.layout=A1-A2 A3", "rules.rows=2", "rules.columns=3"
    keys += "rules.fleet=[2,1]", "rules.feedback=shown", "rules.bad_shots=wasted", "salvo=blind"
    for count, asked in (("int(rest[0])", ["shoot 2"]), ("1", ["shoot 2", "shoot 1"])):
        write_own("strategy", "mine", program.replace("COUNT", count), f"command: [{sys.executable}, -IS, mine.py]")
        Path("log").write_text("")
        row = duel(*keys, games=1)
        rules, _, start, *rest = Path("log").read_text().splitlines()
        assert rules.endswith("feedback=shown bad_shots=wasted")
        assert start.startswith("duel began=true salvo=blind again=false fleet=")
        assert rest[: len(asked) + 2] == [*asked, "answer A1 hit", "wasted"]
        assert ("answer A2 sunk ship=1 at=A1-A2" in rest, row["a_mean"], row["a_wasted"]) == (True, 4, 1)


@slow
def test_a_strategy_can_see_the_race_and_call_a_volley(command):
    source = """
def choose(view):
    return next(square for square in view.rules.squares() if view.open[square])
def volley(view, size):
    race, mine = view.race, [square for ship in view.race.fleet for square in ship.squares]
    assert race.hits == sum(square in mine for square in race.shots)
    assert size == race.volley <= max(race.afloat, size * (not race.afloat))
    assert view.history or race.began == (not race.shots)
    assert all(set(ship.squares) <= {shot[:2] for shot in view.history} for ship in view.wrecks.values())
    return view.built_in("density").choose_volley(size)
"""
    write_own("strategy", "racer", source, "sees_race: true")
    write_own("strategy", "unasked", source)
    keys = "rules.size=6", "rules.fleet=[3,2,2]", "rules.feedback=shown", "salvo=blind"
    assert abs(duel("a=racer", "b=density", *keys, games=300)["a_wins"] - 0.5) < 0.12
    assert duel("a=racer", "b=racer", "paired=true", *keys, games=20)["a_wins"] == 0.5
    assert "Add `sees_race: true`" in command("duel", "a=unasked", *keys, *QUICK).err


@slow
def test_a_user_s_single_shots_play_blind_and_are_shown_only_misses_meanwhile():
    source = """
import random
def choose(view):
    assert all(shot.answer == 0 for shot in view.history[len(view.history) - view.supposed :])
    assert sum(shot.answer > 0 for shot in view.history) == (view.board > 0).sum()
    return random.choice([square for square in view.rules.squares() if view.open[square]])
"""
    write_own(
        "strategy",
        "mine",
        source.replace(
            "def choose(view):",
            "def choose(view):\n    try:\n        return inner(view)\n    except AssertionError:\n        raise "
            "SystemExit\ndef inner(view):",
        ),
    )
    row = duel("a=mine", "b=random", "rules.size=3", "rules.fleet=[2,1]", "salvo=blind", games=600)
    assert abs(row["a_mean"] - 3 * 10 / 4) < 0.25


def test_paired_players_swap_boards_and_luck():
    row = duel("a=density", "b=density", "paired=true", "salvo=true", games=501)
    assert (row["a_wins"], row["games"], row["a_mean"], row["unit"]) == (0.5, 502, row["b_mean"], "pair")
    keys = "a=density", "b=weighted", "b.exponent=3"
    paired, apart = (duel(*keys, games=40_000, paired=each) for each in (True, False))
    assert abs(paired["a_wins"] - apart["a_wins"]) < 0.014
    assert paired["high"] - paired["low"] < apart["high"] - apart["low"]


def test_duels_play_to_a_precision_or_until_they_are_decided():
    assert 9_900 < duel("a=density", "b=density", precision=0.005)["games"] < 12_000
    assert duel("a=density", "b=random", until="decided")["games"] == 400
    level = pipeline.duel(
        "a=weighted", "b=weighted", "a.exponent=40", "b.exponent=41", *QUICK, until="decided", margin=0.02
    )
    assert "are level, to within 2.0%" in level.findings[0]


def test_shots_a_turn():
    """Against one ship of two squares on three, a turn ends with each miss, and with the last hit."""
    keys = "a=random", "b=random", "rules.rows=1", "rules.columns=3", "rules.fleet=[2]"
    table = pipeline.duel(*keys, *QUICK, again=[False, True], salvo=[False, "blind"], games=1000).tables["duel"]
    assert table["a_shots_a_turn"][::2].to_list() == [1, 1]
    assert all(1.3 < each < 1.8 for each in table["a_shots_a_turn"][1::2])


def test_a_size_is_a_square_board():
    summary = pipeline.sweep("strategy=random", "placement=random", "rules.size=8..9", *QUICK, games=3000).summary
    assert summary["mean"].to_list() == pytest.approx([17 * 65 / 18, 17 * 82 / 18], abs=0.4)
    assert "Playing" not in str(
        pipeline.analyze(
            "strategy=random",
            "placement=random",
            "rules.rows=8",
            "rules.columns=8",
            "tracking.enabled=false",
            games=3000,
        )
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sweep rules.size=8 rules.rows=9", "Give either it or them"),
        ("sweep rules.size=27", "from 1 to 26"),
        ("sweep rules.shot_limit=0", "from 1 to 2,000"),
        ("sweep rules.shot_limit=2.5", "whole number"),
        ("sweep rules.bad_shots=free", "wasted"),
        ("sweep salvo=blind", "which is for: duel"),
        ("duel salvo=deaf", "or blind"),
        ("duel paired=true series=2", "can't be done in a series"),
        ("duel precision=0.5", "shares of the duels won"),
    ],
)
def test_bad_keys(command, line, message):
    done = command(*line.split())
    assert (done.status, message in done.err) == (2, True), done.err
