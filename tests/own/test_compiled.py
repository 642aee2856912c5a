"""A user's own strategies, in the compiled form, and their placements."""

import polars as pl
import pytest

import pipeline
from tests.support import QUICK, stored_games

SCAN = """
from sim.api import cell_at

def state_fields(rules):
    return [("next", int)]

def choose(view, state, params):
    index = state.next * params.step % 100
    state.next += 1
    return cell_at(index // 10, index % 10)
"""
RANDOM_OPEN = (
    "from sim.api import *\n\n@compiled\ndef choose(view, state, params):\n    return random_open_cell(view)\n"
)
LINED_UP = """
from sim.api import Position

def place(rules, rng):
    return [Position(ship * STEP, int(rng.integers(5)), length) for ship, length in enumerate(rules.fleet)]
"""
ONE_CELL = ("strategy=mine", "placement=random", "games=300", *QUICK)


@pytest.mark.slow
def test_state_and_settings_work_compiled_and_uncompiled(write, command):
    write(SCAN, "step: 1\n")
    for store, debug in (("compiled", "false"), ("plain", "true")):
        pipeline.sweep(*ONE_CELL, "strategy.step=1,7", f"store={store}", f"debug={debug}", "cluster.task_games=70")
    assert len(stored_games("plain")) == 2
    assert stored_games("plain") == stored_games("compiled")
    assert "(yours)" in command("list").out
    assert "strategy=mine" in command("sweep", "strategy=glob(m*)", "preview=true").out
    assert "Shot 3: A3." in command("replay", "strategy=mine", "store=plain", "shot=3").out


@pytest.mark.slow
def test_editing_the_file_never_pools_old_games_with_new(write, command):
    write(RANDOM_OPEN)
    pipeline.sweep(*ONE_CELL, "debug=true")
    write(RANDOM_OPEN + "# A change that fixed games might not show.\n")
    assert command("replay", "strategy=mine", "debug=true").status == 2
    out = command("analyze", *ONE_CELL, "debug=true").out
    assert "mine.py as it was before the file changed." in out
    assert "Playing 300 games" in command("sweep", *ONE_CELL, "debug=true").err
    assert len(stored_games("results/games")) == 2


def test_it_passes_the_contract_and_duels(write, command):
    write(RANDOM_OPEN)
    assert "passes" in command("check", "strategy=mine").out
    assert pipeline.duel("a=mine", "b=density", "games=100", *QUICK).tables["duel"]["a_wins"].item() < 0.05


def test_the_contract_catches_random_numbers_from_elsewhere(write, command):
    write(
        "import random\ndef choose(view):\n"
        "    return random.SystemRandom().choice([square for square in view.rules.squares() if view.open[square]])\n"
    )
    status, out, _ = command("check", "strategy=mine")
    assert (status, "does not replay" in out) == (1, True)


@pytest.mark.parametrize(
    ("body", "debug", "message"),
    [
        ("return (", False, "mine.py, line 3: '(' was never closed"),
        ("return undefined_name", False, "mine.py, line 3, does not compile"),
        ("return view.layout", False, "mine.py, line 3, does not compile: the view, the state or the params"),
        ("import math", False, "mine.py, line 3, does not compile"),
        ("with open('x') as file: pass", False, "mine.py, line 3, does not compile"),
        ("return 1.5", False, "`choose` must return a square"),
        ("return (1, 2)", False, "`choose` must return a square"),
        ("return (1, 2)", True, "`choose` must return a square"),
        ("return 0", False, "mine.py made an illegal shot in game 0: it fired at A1 a second time"),
        ("return cell_at(0, 10)", False, "not a square of the 10x10 board"),
        ("return -1", True, "not a square of the 10x10 board"),
        ("return 0 // view.shots", False, "mine.py raised ZeroDivisionError in game 0"),
        ("return view.lengths[99]", False, "mine.py raised IndexError in game 0"),
        ("raise KeyError('oops')", True, "mine.py, line 3, raised KeyError in game 0"),
    ],
)
@pytest.mark.slow
def test_faults_name_the_file(write, command, body, debug, message):
    write(f"from sim.api import *\ndef choose(view, state, params):\n    {body}\n")
    status, _, err = command("sweep", *ONE_CELL, f"debug={str(debug).lower()}")
    assert status == 2
    assert message in err


@pytest.mark.slow
def test_a_rare_fault_names_its_game_and_the_command_that_repeats_it(write, command):
    write(RANDOM_OPEN.replace("    return", "    assert view.shots or random_below(view, 700)\n    return"))
    errors = [
        command("sweep", "strategy=mine", "placement=random", *QUICK, *more).err for more in ((), ("debug=true",))
    ]
    games = {error.split("in game ")[1].split(":")[0] for error in errors}
    assert len(games) == 1
    assert int(games.pop()) > 32


def test_own_placements(write, command):
    write(
        "def allows(rules, position, rows):\n    return position.squares[-1][0] < rows\n",
        "rows: 3\n",
        "placement",
        "top",
    )
    write(LINED_UP.replace("STEP", "1"), group="placement", name="lines")
    write(LINED_UP.replace("STEP", "0"), group="placement", name="piled")
    write(SCAN, "step: 1\n")
    summary = pipeline.sweep("strategy=mine", "placement=top,lines", "games=200", "debug=true", *QUICK).summary
    assert summary["max"].to_list() == [30, 46]
    status, _, err = command("sweep", "placement=piled", *QUICK)
    assert (status, "piled.py gave an illegal layout in game 0: Battleship" in err) == (2, True)


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("weighted", "exponent: 3", "name of a built-in"),
        ("mine", "a: [", "Can't read"),
        ("mine", "- 1", "mine.yaml"),
        ("mine", "file: other.py", "no file 'other.py'"),
        ("mine", "module: numpy", "not ours"),
        ("mine", "defaults: [weighted, _self_]\ngreed: 3", "greed"),
    ],
)
def test_bad_yaml(write, command, name, settings, message):
    write(RANDOM_OPEN, settings, name=name)
    status, _, err = command("sweep", f"strategy={name}", *QUICK)
    assert status == 2
    assert message in err


def test_a_yaml_can_build_on_one_of_ours(write):
    write("", "defaults: [weighted, _self_]\nexponent: 1\nparity: ignore\n")
    mean = (
        pipeline.sweep("strategy=mine", "placement=random", "games=20000", *QUICK).summary.select(pl.col("mean")).item()
    )
    assert mean == pytest.approx(51.36, abs=0.35)


def test_what_does_not_compile_names_its_line_and_then_runs_as_plain_python(write, command):
    source = RANDOM_OPEN.replace("    return", "    seen = {frozenset([view.shots]): object()}\n    return")
    write(source)
    status, _, err = command("sweep", *ONE_CELL)
    assert (status, "mine.py, line 5, does not compile" in err, "`compiled: false`" in err) == (2, True, True)
    write(source, "compiled: false")
    assert command("sweep", *ONE_CELL).status == 0


def test_released_settings_may_have_the_names_of_newer_keys(write):
    write(
        SCAN.replace("params.step", "(params.files + params.compiled + params.supports)"),
        "{files: 1, compiled: 2, supports: 4}",
    )
    assert pipeline.sweep(*ONE_CELL, "debug=true").summary["games"].item() == 300
