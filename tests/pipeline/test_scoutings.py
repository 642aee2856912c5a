"""Against `avoid` the unit is the scouting, and against `file` a claim about people has the layout as its unit."""

import json
import math
import re
import shutil
import subprocess

import numpy as np
import polars as pl
import pytest
from scipy import stats

import pipeline
from benchmarks.calibration import classes, equal_cells
from pipeline.config.request import read_request
from pipeline.run import adversaries, players
from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.players.built_in import BuiltInStrategy
from sim.rules import Rules
from sim.strategies import density
from sim.units import Units
from tests.series.tools import cell_of
from tests.support import PIPELINE, QUICK, ROOT, stored_games

pytestmark = pytest.mark.usefixtures("folder", "no_figures")

# So few scouting games make scoutings differ widely, and take no time.
ROUGH = ("placement=avoid", "placement.scout_games=10", "exponent=inf")
TINY = ("rules.rows=4", "rules.columns=4", "rules.fleet=[2]", "placement.bans=5", "placement.scout_shots=3")


def shots():
    return [np.array(games) for games in stored_games("results/games").values()]


def test_each_game_keeps_off_the_bans_of_its_own_scouting():
    cell = read_request("sweep", ROUGH).cell()
    for game in (0, 26, 249_999, 250_000, 10**9 + 7):
        (banned,) = adversaries.study(cell, range(unit := cell.units.of(game), unit + 1))
        squares = {cell.rules.parse_square(name) for name in banned.split()}
        plain = dealt(cell.rules, lambda position, squares=squares: squares.isdisjoint(position.squares))
        decision = adversaries.as_decision(cell, adversaries.study(cell, adversaries.studies_for(cell, game)))
        assert (
            players.layouts_of(cell, decision, game, 1).tolist() == plain(players.layout_stream(cell), game, 1).tolist()
        )
        assert len(set(decision["banned"])) > 20


def test_the_error_is_that_of_the_scoutings_means():
    results = pipeline.sweep(*ROUGH, "seed=0,1", "compare=all", "games=20000", *QUICK)
    means = [games.reshape(-1, 25).mean(axis=0) for games in shots()]
    assert results.summary["se"].to_list() == pytest.approx(list(map(stats.sem, means)))
    assert results.summary["se"][0] > 1.5 * results.summary["sd"][0] / math.sqrt(20_000)
    assert results.summary["unit", "units"].row(0) == ("scouting", 25)
    test, welch = results.comparisons.row(0, named=True), stats.ttest_ind(*means[::-1], equal_var=False)
    assert (test["low"], test["high"]) == pytest.approx(tuple(welch.confidence_interval()))
    assert test["randomization_p"] == pytest.approx(welch.pvalue, abs=0.03)
    assert "at least 25 scoutings in a" in str(results)


def test_paired_cells_are_tested_on_pairs_of_scoutings():
    results = pipeline.sweep(*ROUGH[:2], "exponent=20,21,22", "paired=true", "games=5000", *QUICK)
    means = [games.reshape(-1, 25).mean(axis=0) for games in shots()]
    test, paired = results.comparisons.row(0, named=True), stats.ttest_rel(means[1], means[0])
    assert (test["low"], test["high"]) == pytest.approx(tuple(paired.confidence_interval()))
    assert test["randomization_p"] == pytest.approx(paired.pvalue, abs=0.03)


def test_later_games_get_new_scoutings_however_they_are_played(command):
    keys = (*ROUGH, *TINY, *QUICK)
    summary = pipeline.sweep(*keys, "games=600000").summary
    for games in (7, 250_100, 600_000):
        pipeline.sweep(*keys, f"games={games}", "store=topped", "cluster.task_games=99991")
    assert stored_games("topped") == stored_games("results/games")
    assert summary["units"].item() == 75
    assert f"{shots()[0][500_003]} shots." in command("replay", *ROUGH, *TINY, "game=500003", "shot=1").out


def test_precision_counts_scoutings_and_knows_when_it_cannot_be_had(command):
    summary = pipeline.sweep(*ROUGH, *TINY, "precision=0.03", *QUICK).summary
    assert summary["se"].item() <= 0.03
    assert summary["units"].item() > 25
    _, _, err = command("sweep", *ROUGH, *TINY, "placement.scoutings=5", "precision=0.01", *QUICK)
    assert "can't reach precision=0.01 with so few scoutings" in err


def test_a_duel_counts_scoutings():
    keys = ("a.exponent=inf", "b.placement=avoid", "b.placement.scout_games=10", "games=50000")
    results = pipeline.duel(*keys, *QUICK)
    wins = pl.read_parquet("results/games/duels/**/*.parq")["a_wins"].to_numpy().reshape(-1, 25).mean(axis=0)
    (duel,) = results.tables["duel"].to_dicts()
    assert (duel["low"], duel["high"]) == pytest.approx(
        stats.t.interval(0.95, 24, wins.mean(), stats.sem(wins)), abs=2e-4
    )
    assert "at least 25 scoutings in a" in str(results)


def test_units_of_two_kinds_join_into_ones_that_split_neither():
    kinds = [Units(), Units("s", 25, 250), Units("s", 10, None), Units("s", 7, None), Units("s", 1, 20)]
    games = np.arange(3000)
    for a in kinds:
        for b in kinds:
            joined = a.joined(b).of(games)
            assert len(set(joined)) == a.joined(b).count(3000)
            for own in (a.of(games), b.of(games)):
                assert len(set(zip(own, joined, strict=True))) == len(set(own))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("exponent=1,30 placement.scoutings=1", "(one scouting each), weighted (exponent 30) is best"),
        ("exponent=1..9 placement.scoutings=1", "each result rests on one scouting"),
        ("exponent=1,30 placement.scoutings=3", "too little to name a winner, which takes 10 scoutings"),
        ("exponent=1..9 placement.scoutings=4", "had too little to judge by"),
        ("exponent=1,30 placement.banned=[E5]", "the avoid placement (with placement.banned as given),"),
        ("exponent=1,30 placement=hardest placement.effort=0.001", "the hardest placement (one searched layout each)"),
        ("exponent=1,30 placement=file placement.path=example.csv", "these layouts count as 2"),
    ],
)
def test_a_finding_says_in_place_what_it_rests_on(keys, words):
    avoid = () if "placement=" in keys else ROUGH[:2]
    assert words in str(pipeline.sweep(*keys.split(), *avoid, "games=2000", *QUICK))


def test_a_verdict_on_a_file_is_given_for_the_layouts_and_for_the_people(folder):
    classes("weighted,checkerboard", "uniform", count=1, games=10, truth_games=10)
    keys = ("placement=file", "placement.path=class-0.csv")
    results = pipeline.sweep("strategy=weighted,density", *keys, "games=30000", *QUICK)
    table = results.tables["layouts"].sort("layout", maintain_order=True)
    paired = stats.ttest_rel(table["mean"][1::2], table["mean"][::2])
    test = results.comparisons.row(0, named=True)
    assert (test["layouts_low"], test["layouts_high"]) == pytest.approx(tuple(paired.confidence_interval()))
    assert test["layouts_p"] == pytest.approx(paired.pvalue)
    assert results.findings[0].startswith("Against the 30 layouts of the file placement,")
    (about_people,) = (each for each in results.findings if "who drew the layouts" in each and "fewer shots" in each)
    printed = sorted(map(float, re.findall(r"\d+\.\d+", about_people)[-2:]))
    assert printed == pytest.approx(sorted([abs(test["layouts_low"]), abs(test["layouts_high"])]), abs=0.05)
    duel = pipeline.duel(*(f"b.{key}" for key in keys), "games=30000", *QUICK)
    row = duel.tables["duel"].row(0, named=True)
    assert row["layouts_high"] - row["layouts_low"] > 5 * (row["high"] - row["low"])
    assert "on these layouts" in duel.findings[0]


def test_what_is_said_of_people_counts_a_draw_as_half_a_win(folder):
    """Firing at random sinks no fleet in time, so a's share is a half, and half of the fleets that it sinks."""
    classes("weighted,checkerboard", "uniform", count=1, games=10, truth_games=10)
    keys, limit = ("placement=file", "placement.path=class-0.csv"), ("rules.shot_limit=45", "games=6000", *QUICK)
    row = pipeline.duel("a=density", "b=random", *(f"b.{key}" for key in keys), *limit).tables["duel"].to_dicts()[0]
    rules, shooter = Rules(), BuiltInStrategy(density, Rules(), {})
    layouts = [encode([rules.parse_layout(text)] * 200) for text in cell_of(*keys).placement.layouts]
    shares = [0.5 + (shooter.play(each, stream(1)).shots <= 45).mean() / 2 for each in layouts]
    expected = stats.ttest_1samp(shares, 0).confidence_interval()
    assert (row["layouts_low"], row["layouts_high"]) == pytest.approx(tuple(expected), abs=0.02)


def test_errors_and_tests_hold_on_real_games():
    (rates,) = equal_cells(ROUGH, [5_000], trials=60)
    assert rates.stated == pytest.approx(rates.spread, rel=0.15)
    assert rates.by_games < 0.7 * rates.spread
    assert max(rates.ks, rates.randomization, rates.interval) <= 0.05 + 3 * math.sqrt(0.05 * 0.95 / 60)


@pytest.mark.slow
@pytest.mark.parametrize("exponent", [23, 46])
def test_errors_and_tests_hold_with_the_papers_adversary(exponent):
    (rates,) = equal_cells([f"exponent={exponent}", "placement=avoid"], [20_000], trials=80)
    assert rates.stated == pytest.approx(rates.spread, rel=0.15)
    assert max(rates.ks, rates.randomization, rates.interval) <= 0.05 + 3 * math.sqrt(0.05 * 0.95 / 80)


@pytest.mark.slow
def test_classes_of_30_layouts_cover_their_population():
    by_layouts, by_games = classes("weighted,checkerboard", "uniform", count=300, games=6_000, truth_games=500_000)
    assert by_layouts == pytest.approx(0.95, abs=3 * math.sqrt(0.05 * 0.95 / 300))
    assert by_games < 0.6


def test_the_order_and_case_of_banned_squares_make_no_other_cell():
    spellings = ["[E5,F6]", "[f6,e5]", "'F6 E5'", "[E5,F6,e-5]"]
    assert (
        len({read_request("replay", ["placement=avoid", f"placement.banned={each}"]).cell().id for each in spellings})
        == 1
    )


@pytest.mark.parametrize("setting", ["scoutings=0", "scoutings=2.5", "scoutings=1001", "banned=5", "banned=true"])
def test_a_bad_setting_is_refused(command, setting):
    status, _, err = command("sweep", "placement=avoid", f"placement.{setting}")
    assert (status, f"placement.{setting.replace('=', ' is ')}".lower() in err.replace("'", "").lower()) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "placement"),
    [
        ("placements/avoid.py", "calls[calls >= 0]", "calls[:, 1:].ravel() % CELL_SLOTS", "avoid"),
        ("search/adversary.py", "_BREEDING_SHARE = 0.45", "_BREEDING_SHARE = 0.5", "hardest"),
    ],
)
def test_a_change_to_how_an_adversary_studies_fails_the_night(tmp_path, file, old, new, placement):
    for package in ("analysis", "conf", "pipeline", "sim"):
        shutil.copytree(ROOT / package, tmp_path / package)
    source = tmp_path / "sim" / file
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    (tmp_path / "conf/experiment/small.yaml").write_text(f"command: regress\ngrids: [['placement=random,{placement}']]")
    arguments = ["regress", "experiment=small", "games=100", "seed=1", "out=night", *QUICK]
    assert subprocess.run([*PIPELINE, *arguments], cwd=tmp_path, capture_output=True).returncode == 1
    assert pl.read_csv(tmp_path / "night/regress.csv")["fingerprint_changed"].to_list() == [False, True]


def test_the_record_names_the_unit_and_the_first_scoutings(folder):
    pipeline.sweep(*ROUGH, "games=100", *QUICK)
    record = json.loads(next(folder.rglob("cell.json")).read_text())
    assert record["unit"] == {"name": "scouting", "at_once": 25, "round_games": 250_000}
    assert [len(banned.split()) for banned in record["studies"][0]["banned"]] == [10] * 25
