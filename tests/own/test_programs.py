"""Outside programs, as strategies and as placements."""

import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import psutil
import pytest

import pipeline
from pipeline.config.request import read_request
from pipeline.run import players
from pipeline.run.games import play_games, play_live
from sim.engine.layouts import encode
from sim.engine.past import Past
from sim.game.match import Match, play
from sim.game.player import Recorded
from sim.game.referee import Fleet
from sim.players import matches
from sim.rules import Rules, Turns, square_name
from tests.support import PIPELINE, QUICK, install_examples, run_process, stored_games

SMALL = ("rules.rows=3", "rules.columns=3", "rules.fleet=[2]")
TEMPLATE = """
import os, random, subprocess, sys, time
games = watched = in_series = 0
for line in sys.stdin:
    word, *rest = line.split()
    if os.environ.get("LOG"):
        with open(f"{os.environ['LOG']}/{time.monotonic_ns() if word == 'rules' else began}", "a") as log:
            began = os.path.basename(log.name)
            log.write(line)
    if word == "rules":
        rules = dict(each.split("=") for each in rest)
    elif word == "game":
        games, rng = games + 1, random.Random(rest[0])
        left = [f"{chr(65 + r)}{c + 1}" for r in range(int(rules["rows"])) for c in range(int(rules["columns"]))]
    elif word == "answer":
        left.remove(rest[0])
    elif word == "series":
        in_series = True
    elif word == "watch":
        watched += 1
    elif word in ("shoot", "place"):
        print(REPLY, flush=True)
"""


@pytest.fixture
def program(write):
    def program(reply="rng.choice(left)", settings="recorded: false", group="strategy", name="mine"):
        write(TEMPLATE.replace("REPLY", reply), f"command: [{sys.executable}, -IS, {name}.py]\n{settings}", group, name)

    return program


@pytest.fixture
def logs(folder, monkeypatch):
    """Returns what each process has been sent, in the order in which they were started."""
    (folder / "logs").mkdir()
    monkeypatch.setenv("LOG", str(folder / "logs"))
    return lambda: [path.read_text().splitlines() for path in sorted((folder / "logs").iterdir())]


@pytest.fixture
def examples(folder):
    install_examples(folder)


def cell_of(*keys):
    return read_request("replay", keys).cell()


def assert_ends(pid):
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.1)


def finish(cell):
    for part, build in ((cell.strategy, players.strategy_of), (cell.placement, players.sampler_of)):
        if part.is_program:
            build(part, cell.rules).start_afresh()


@pytest.mark.parametrize("rules", [(), ("rules.rows=7", "rules.columns=12", "rules.feedback=silent")])
def test_the_examples_in_c_and_in_python_fire_the_same_shots(examples, rules):
    cells = [cell_of(f"strategy={name}", "paired=true", *rules) for name in ("in_c", "in_python")]
    in_c, in_python = (play_live(cell, ({},), 0, 70, in_full=True)[0][1] for cell in cells)
    assert in_c.calls.tolist() == in_python.calls.tolist()
    assert len(set(in_c.calls[:, 0].tolist())) > 20


def test_a_program_s_mean_is_the_exact_one_and_its_games_are_replayed_and_rerun(program, command):
    """Two ships' squares among nine, at random: the last is found after 2 * 10 / 3 shots."""
    program()
    keys = "strategy=mine", "placement=uniform", *SMALL
    summary = pipeline.sweep(*keys, *QUICK, games=1500, out="out").summary
    assert abs(summary["adjusted_mean"].item() - 20 / 3) < 4 * summary["adjusted_se"].item() < 0.25
    assert command("replay", *keys, "game=longest").out.count("\nShot ") == 9
    shutil.rmtree("conf")
    again = command("rerun", "from=out", *QUICK)
    assert (again.status, "The results are the same" in again.out) == (0, True), again.err
    assert "Running the program" in again.err


@pytest.mark.parametrize(
    ("feedback", "answers"),
    [
        ("named", ["hit ship=2", "sunk ship=2", "sunk ship=1"]),
        ("sunk", ["hit", "sunk ship=2", "sunk ship=1"]),
        ("silent", ["hit", "hit", "hit"]),
    ],
)
def test_it_is_sent_the_lines_of_the_manual_and_no_more(program, logs, feedback, answers):
    program("left[0]", "depth: 3\ntitle: two words")
    board = "rules.rows=1", "rules.columns=4", "rules.fleet=[1,2]", f"rules.feedback={feedback}"
    cell = cell_of("strategy=mine", "strategy.depth=5", *board)
    shooter = players.strategy_of(cell.strategy, cell.rules).shooter(players.shot_stream(cell))
    play(Match(Fleet(cell.rules, cell.rules.parse_layout("A4 A1-A2"))), [shooter])
    finish(cell)
    ((rules, *settings, game, _, first, _, second, _, third, _, fourth, end),) = logs()
    assert rules == f"rules rows=1 columns=4 fleet=1,2 touching=allowed feedback={feedback}"
    assert (settings, end) == (["setting depth 5", "setting title two words"], "end")
    assert 0 <= int(game.removeprefix("game seed=")) < 2**31
    said = [*answers[:2], "miss", answers[2]]
    assert [first, second, third, fourth] == [f"answer A{number} {each}" for number, each in enumerate(said, 1)]


def test_in_a_duel_it_watches_each_shot_of_the_other_side_in_its_turn(program, logs):
    program()
    (duel,) = read_request("duel", ["a=mine", "b=random", *SMALL]).duels().jobs
    (_, mine), (_, theirs) = play_games(duel, ({}, {}), 1, 1, in_full=True)
    finish(duel.a)
    (log,) = logs()
    said = [line.split()[:2] for line in log[: log.index("end")] if line.startswith(("watch", "answer"))]
    assert [square for word, square in said if word == "watch"] == list(map(square_name, theirs.squares(0)))[
        : theirs.fired[0]
    ]
    assert [word for word, _ in said[:3]] == ["watch", "answer", "watch"]  # The other side opens duel 1.
    assert [square for word, square in said if word == "answer"] == list(map(square_name, mine.squares(0)))


def test_each_side_of_such_a_duel_is_charged_its_own_time(monkeypatch):
    class Slow(Recorded):
        def shoot(self, turn):
            clock.now += 1
            return super().shoot(turn)

    clock, rules = SimpleNamespace(now=0, perf_counter=lambda: clock.now), Rules(1, 3, (1,))
    monkeypatch.setattr(matches, "time", clock)
    layouts = [encode([rules.parse_layout(text)]) for text in ("A3", "A1")]
    pair = Slow(rules.squares()), Recorded(rules.squares())
    sides = matches.duels(rules, layouts, np.arange(1), [pair], np.array([True]), Turns())
    assert [each.seconds for each in sides] == [3, 0]


def test_it_duels_itself(program):
    program()
    duel = pipeline.duel("a=mine", "b=mine", "salvo=true", *SMALL, *QUICK, games=400).tables["duel"]
    assert abs(duel["a_wins"].item() - 0.5) < 0.1


def test_it_remembers_within_a_series_and_no_longer_however_the_games_are_split(program):
    program("left[(games - 1) % len(left)]")
    cell = cell_of("strategy=mine", "series=3", *SMALL)
    ((layouts, games),) = play_games(cell, ({},), 0, 9, in_full=True)
    assert [square_name(games.squares(row)[0]) for row in range(9)] == ["A1", "A2", "A3"] * 3
    assert play_games(cell, ({},), 4, 4, in_full=True)[0][1].calls.tolist() == games.calls[4:8].tolist()
    past = Past(layouts[None, 3:5], games.calls[None, 3:5])
    assert players.strategy_of(cell.strategy, cell.rules).shooter(players.shot_stream(cell), 5, past).shoot() == (0, 2)
    assert pipeline.sweep("strategy=mine", "series=3", *SMALL, *QUICK, games=6).summary.height == 2


@pytest.mark.parametrize("keep", [1, 2])
def test_a_placement_watches_the_shots_of_its_series(program, logs, keep):
    program("rng.choice(['A1-A2', 'C2-C3', 'B1-C1'])", group="placement")
    cell = cell_of("strategy=random", "placement=mine", f"placement.keep={keep}", "series=5", *SMALL)
    ((_, games),) = play_games(cell, ({},), 0, 10, in_full=True)
    finish(cell)
    for first, log in zip((0, 5), logs(), strict=True):
        shots = [square_name(square) for row in range(first, first + 4) for square in games.squares(row)]
        assert [line.split()[1] for line in log if line.startswith("watch")] == shots
        assert (log.count("series"), log.count("place"), log.count("end")) == (1, 5 if keep == 1 else 3, 5)


def test_a_placement_s_layouts_are_played(program, write):
    program("rng.choice(['a1-a2', 'C3-C2']) + '\\r'", group="placement")
    write("def choose(view):\n    return divmod(len(view.history), 3)\n", name="rows")
    pipeline.sweep("strategy=rows", "placement=mine", *SMALL, *QUICK, games=100)
    (shots,) = stored_games("results/games").values()
    assert set(shots) == {2, 9}


@pytest.mark.parametrize(
    ("reply", "cause", "last"),
    [
        ("'A1'", "fired at A1 a second time", "< A1"),
        ("'Z99'", "no square of the board", "< Z99"),
        ("'\\x1b[2Jthinking'", "Print all else to standard error", "< ?[2Jthinking"),
        ("sys.exit(3)", "stopped with status 3", "> shoot 1"),
        ("os.abort()", "crashed (Aborted)", "> shoot 1"),
        ("time.sleep(60)", "gave no reply within 0.3 seconds", "> shoot 1"),
        ("'x' * 10**7", "a line of over 4,096 bytes", "< " + "x" * 98),
    ],
    ids=lambda value: value[:12],
)
def test_check_shows_the_exchange_that_went_wrong(program, command, reply, cause, last):
    program(reply, "api_key: hunter2-hunter2")
    done = command("check", "strategy=mine", f"time_limit={0.3 if 'sleep' in reply else 30}")
    assert (done.status, cause in done.out) == (1, True), done.out
    assert "\n  > rules rows=10 columns=10 fleet=5,4,3,3,2" in done.out
    assert done.out.splitlines()[-1] == f"  {last}"
    assert "hunter2" not in done.out + done.err


@pytest.mark.parametrize("group", ["strategy", "placement"])
def test_no_piece_of_a_long_secret_is_shown_when_a_program_echoes_it(write, command, group):
    secret = "".join(map(chr, np.random.default_rng(0).integers(97, 123, 300)))
    echo = "import sys\nfor line in sys.stdin:\n    if 'key' in line: print(line.split()[-1], flush=True)"
    write(echo, f"command: [{sys.executable}, mine.py]\napi_key: {secret}", group)
    done = command("sweep", f"{group}=mine", *QUICK)
    assert (done.status, "< ***" in done.err, secret[:12] in done.err) == (2, True, False)


def test_a_placement_that_remembers_gets_no_shooter_refused(program):
    program()
    program("['A1-A2', 'C2-C3', 'B1-C1'][games % 3]", group="placement")
    assert pipeline.sweep("strategy=mine", "placement=mine", "series=3", *SMALL, *QUICK, games=6).summary.height == 1


def test_what_a_crashed_program_has_started_is_ended(program, command):
    program("open('pid', 'w').write(str(subprocess.Popen(['sleep', '600']).pid)) and sys.exit(1)")
    assert "stopped with status 1" in command("sweep", "strategy=mine", *QUICK).err
    assert_ends(int(Path("conf/strategy/pid").read_text()))


def test_an_illegal_layout_is_shown_too(program, command):
    program("'A1-A5 A1-D1 D4-D6 H8-J8 J1-J2'", group="placement")
    done = command("sweep", "placement=mine", *QUICK)
    assert (done.status, "Battleship at A1-D1 overlaps Carrier" in done.err) == (2, True)
    assert "> place\n  < A1-A5 A1-D1" in done.err


@pytest.mark.parametrize(
    ("reply", "line", "message"),
    [
        ("random.choice(left)", "sweep strategy=mine", "plays the same game in two ways"),
        ("random.choice(left)", "sweep strategy=mine series=2", "plays the same game in two ways"),
        ("(random if in_series else rng).choice(left)", "sweep strategy=mine series=2", "the same series in two ways"),
        ("(random if watched else rng).choice(left)", "duel a=mine b=random series=2", "the same series in two ways"),
        ("left[games % len(left)]", "sweep strategy=mine", "as with series=20"),
        ("left[watched % len(left)]", "duel a=mine b=random", "remembers earlier duels"),
    ],
)
def test_games_that_can_t_be_played_again_are_refused(program, command, reply, line, message):
    program(reply)
    done = command(*line.split(), "games=20", *QUICK)
    assert (done.status, message in done.err) == (2, True), done.err
    assert not stored_games("results/games")


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("command: [./bot]", "neither in that file's folder nor installed"),
        ("command: [bash bot.sh]", "Each word of a command is an item"),
        ("command: bash bot.sh", "To run a program, give a list"),
        ("command: [bot.sh]", "name what runs it too"),
        ("command: [bash, bot.sh, '${strategy.depth}']\ndepth: 1", "read its `setting` lines"),
        ('command: [bash, bot.sh]\ngrid: "1\\nshoot 1"', "each setting on one line"),
    ],
)
def test_a_faulty_command_is_explained(folder, command, yaml, message):
    (folder / "conf/strategy").mkdir(parents=True)
    Path("conf/strategy/mine.yaml").write_text(yaml)
    Path("conf/strategy/bot.sh").write_text("exit 0\n")
    done = command("sweep", "strategy=mine", *QUICK)
    assert (done.status, message in done.err) == (2, True), done.err


def test_python_that_has_a_setting_called_command_still_gets_it(write):
    write("def choose(view, command):\n    return divmod(len(view.history), len(command))\n", "command: [a, b, c]")
    assert pipeline.sweep("strategy=mine", "placement=random", *SMALL, *QUICK, games=50).summary["max"].item() == 9


def test_its_record_is_rerun_as_python_even_from_another_folder(write, folder, monkeypatch):
    write("", "command: [a, b, c]")
    Path("conf/strategy/mine.py").unlink()
    Path("mine.py").write_text("def choose(view, command):\n    return divmod(len(view.history), len(command))\n")
    first = pipeline.sweep("strategy=mine", "placement=random", *SMALL, *QUICK, games=20).out.resolve()
    (folder / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert pipeline.rerun(first, *QUICK).same


def test_an_edit_gives_new_games_and_stored_ones_are_checked(program, command):
    keys = "sweep", "strategy=mine", "placement=random", "games=30", *SMALL, *QUICK
    for reply in ("left[0]", "left[0]  + ''"):
        program(reply)
        assert "Playing 30 games" in command(*keys).err
    assert "Checking 30 stored games" in command(*keys).err
    assert len(stored_games("results/games")) == 2


def test_where_its_folder_is_gone_it_runs_from_copies_with_its_listed_files(folder):
    (folder / "conf/strategy/data").mkdir(parents=True)
    Path("conf/strategy/data/order.txt").write_text("C3 C2 C1 B3 B2 B1 A3 A2 A1")
    script = (
        "#!/bin/sh\nwhile read w r; do case $w in game) set -- $(cat data/order.txt);; shoot) echo $1; "
        "shift;; esac; done"
    )
    Path("conf/strategy/bot").write_text(script)
    Path("conf/strategy/mine.yaml").write_text("command: [bot]\norder: data/order.txt\nfiles: [order]")
    cell = cell_of("strategy=mine", *SMALL)
    shutil.rmtree("conf")
    assert play_live(cell, ({},), 0, 3, in_full=True)[0][1].squares(2)[:2] == [(2, 2), (2, 1)]


def test_advice_goes_by_the_shots_that_were_really_fired(program):
    program("left[0]")
    Path("game.csv").write_text("A2 miss\nA1 miss")
    advice = pipeline.advise("position=game.csv", "strategy=mine", *SMALL, "tracking.enabled=false")
    assert advice.tables["next_shots"]["square"].item() == "A3"


@pytest.mark.slow
def test_the_examples_pass_the_check_and_play_in_every_command(examples, command, monkeypatch):
    assert command("check", "strategy=in_c,in_python").out.count("passes under") == 2
    for line in (
        "sweep strategy=in_c placement.scout_games=20 placement.scoutings=2",
        "explain strategy=in_c,density placement=random",
        "duel a=in_c b=in_python,density series=2",
        "exploit strategy=in_c effort=0.001",
        f"solve strategy=in_c {' '.join(SMALL)}",
    ):
        assert command(*line.split(), "games=100", *QUICK).status == 0, line
    assert command("replay", "a=in_c", "b=density", "series=2", "game=3").status == 0
    replies = iter(["r", *(row + column for row in "ABC" for column in "123")])
    monkeypatch.setattr("builtins.input", lambda prompt: next(replies))
    assert "in_c calls" in command("play", "strategy=in_c", *SMALL).out


@pytest.mark.slow
def test_ray_gives_the_games_that_one_process_does(examples, program, folder):
    program("rng.choice(['A1-A5 C1-F1 D4-D6 H8-J8 J1-J2', 'J1-J5 A1-A4 C1-C3 E1-E3 G1-G2'])", group="placement")
    with open("conf/strategy/in_c.yaml", "a") as settings:
        settings.write("recorded: false\n")  # The driver would record so few games before it turned to Ray.
    keys = "sweep", "strategy=in_c", "placement=mine,random", "series=1,4", "games=200", "tracking.enabled=false"
    for place, more in (("inline", ["cluster=inline"]), ("ray", ["cluster.workers=2", "cluster.task_games=30"])):
        done = run_process(*keys, *more, f"store={place}", f"out=out-{place}", cwd=folder)
        assert done.status == 0, done.err
    assert stored_games("ray") == stored_games("inline")
    assert pl.read_csv("out-ray/summary.csv").height == 4


@pytest.mark.slow
def test_a_program_that_is_stuck_ends_when_the_command_is_killed(program, folder):
    program("open('pid', 'w').write(str(os.getpid())) and time.sleep(600)")
    with subprocess.Popen([*PIPELINE, "check", "strategy=mine", "time_limit=600"]) as running:
        while not ((written := Path("conf/strategy/pid")).exists() and written.read_text()):
            assert running.poll() is None
            time.sleep(0.1)
        stuck = int(written.read_text())
        assert psutil.pid_exists(stuck)
        running.kill()
    assert_ends(stuck)
