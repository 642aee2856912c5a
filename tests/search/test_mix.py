"""A mix of any strategies is a strategy."""

import numpy as np
import pytest
from scipy.stats import binomtest

import pipeline
from pipeline.config.request import read_request
from pipeline.run.games import play_games
from tests.series.tools import SMALL, cell_of, hand_in, write_own
from tests.support import QUICK, install_examples, run_process, stored_games

ALONG = "def choose(view, step):\n    return divmod(len(view.history) * step % 36, 6)"


def calls(*keys, games=400):
    cell = cell_of(*SMALL, "placement=random", "paired=true", *keys)
    return play_games(cell, ({},), 0, games, in_full=True)[0][1].calls


def test_each_game_is_that_of_one_member_in_the_given_shares():
    mixed = calls("strategy=mix", "strategy.of=[random,'weighted exponent=2']", "strategy.shares=[1,3]", games=2000)
    first, second = ((mixed == calls(key, games=2000)).all(axis=1) for key in ("strategy=random", "exponent=2"))
    assert (first != second).all()
    assert binomtest(int(first.sum()), 2000, 0.25).pvalue > 0.001


def test_the_same_mix_is_the_same_cell_however_it_is_written(folder):
    write_own("strategy", "half", "", "defaults: [mix]\nof: [random, density]")
    (folder / "conf/strategy/half.py").unlink()
    spellings = [
        ("[random,density]", "[1,3]"),
        ("[random,density]", "[0.25,0.75]"),
        ("[half,density,x]", "[1,1,0]"),
        ("[random,density]", "[3,1]"),
    ]
    ids = [
        cell_of("strategy=mix", f"strategy.of={of}", f"strategy.shares={shares}", "placement=ring").id
        for of, shares in spellings
    ]
    assert ids[0] == ids[1] == ids[2] != ids[3]


@pytest.mark.slow
@pytest.mark.parametrize("turns", ["salvo=false", "salvo=blind", "series=3"])
def test_it_duels_as_its_member_would_however_the_games_are_split(turns):
    duel = read_request("duel", ["a=mix", "a.of=[random,density]", "b=density", turns, *SMALL]).duels().jobs[0]
    whole = play_games(duel, ({}, {}), 0, 60)[0][1]
    pieces = [play_games(duel, ({}, {}), first, 20)[0][1].won for first in (0, 20, 40)]
    assert np.array_equal(whole.won, np.concatenate(pieces))
    assert 0.05 < whole.won.mean() < 0.45


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("", "needs a value for of"),
        ("strategy.of=density", "Give a list in brackets"),
        ("strategy.of=[densty]", "Did you mean 'density'"),
        ("strategy.of=[density,x] strategy.shares=[1]", "a number for each of the 2"),
        ("strategy.of=[density,x] strategy.shares=[1,-1]", "from 0 up"),
        ("strategy.of=[density,x] strategy.shares=[0,0]", "not all zero"),
        ("strategy.of=[density,x] strategy.shares=[1,inf]", "finite numbers"),
        ("strategy.of=[loop]", "a member of itself"),
        ("strategy.of=[density,x] rules.size=8", "drawn for a 10x10 board"),
    ],
)
def test_a_faulty_mix_is_refused(command, folder, keys, words):
    (folder / "conf/strategy").mkdir(parents=True)
    (folder / "conf/strategy/loop.yaml").write_text("module: sim.strategies.mix\nof: [random, loop]")
    done = command("sweep", "strategy=mix", *keys.split(), *QUICK)
    assert (done.status, words in done.err) == (2, True), done.err


def test_a_secret_is_not_taken_where_it_would_be_shown(command):
    write_own("strategy", "mine", ALONG, "api_key: none\nsecrets: [api_key]")
    done = command("sweep", "strategy=mix", "strategy.of=['mine api_key=hunter2hunter2']", *QUICK)
    assert (done.status, "is a secret" in done.err, "hunter2" in done.err) == (2, True, False)


@pytest.mark.slow
def test_it_keeps_the_contract(command):
    assert "passes under" in command("check", "strategy=mix", "strategy.of=[random,density]").out


@pytest.mark.slow
def test_a_member_s_code_travels_counts_in_the_fingerprint_and_is_in_the_record(folder):
    write_own("strategy", "mine", ALONG, "step: 1")
    keys = "strategy=mix", "strategy.of=[mine,'mine step=5',density]", "placement=random", "games=300", *SMALL
    first = pipeline.sweep(*keys, *QUICK, store="inline")
    assert run_process("sweep", *keys, "store=ray", "tracking.enabled=false", cwd=folder).status == 0
    assert stored_games("ray") == stored_games("inline")
    write_own("strategy", "mine", f"{ALONG}  # Edited.", "step: 1")
    assert pipeline.sweep(*keys, *QUICK, store="inline").summary["code"].item() != first.summary["code"].item()
    assert pipeline.rerun(first.out, *QUICK).same
    wins = pipeline.duel("a=mix", "a.of=[mine,density]", "b=mine", "salvo=blind", "games=20", *SMALL, *QUICK)
    assert wins.tables["duel"]["a_wins"].item() > 0.4


@pytest.mark.slow
def test_a_mix_with_a_recorded_program_is_recorded(folder, command):
    install_examples(folder)
    keys = "strategy=mix", "strategy.of=[in_c,density]", "placement=random", "games=40"
    done = command("sweep", *keys, "out=out", *QUICK)
    assert "Recording 40 games" in done.err
    (folder / "conf/strategy/in_c").unlink()
    assert pipeline.rerun("out", *QUICK).same


@pytest.mark.slow
def test_a_member_learns_from_the_whole_series_and_is_never_scored_on_layouts_that_it_was_given():
    keys = "strategy=mix", "placement=uniform", "placement.keep=4", "series=4", "games=400", *SMALL, *QUICK
    learning, heedless = (pipeline.sweep(*keys, f"strategy.of=[{name},density]") for name in ("learner", "posterior"))
    assert learning.summary["mean"].item() < heedless.summary["mean"].item() - 2
    hand_in("one.csv", [cell_of(*SMALL, "placement=ring").rules.parse_layout("A1-A3 F5-F6")])
    keys = "strategy=mix", "strategy.of=['learner path=one.csv']", "placement=file", "placement.path=one.csv"
    assert pipeline.sweep(*keys, "games=50", *SMALL, *QUICK).summary["mean"].item() > 12
