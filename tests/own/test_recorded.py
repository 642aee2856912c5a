"""Players that can't be replayed: each of their games is played once, and all else is read from its tape."""

import hashlib
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.run import recording, taped
from pipeline.run.lanes import Lanes, _Floor
from pipeline.run.taping import OpenTape
from pipeline.store.tape import Tape
from pipeline.support.processes import is_thread_at_work
from tests.support import PIPELINE, QUICK, run_process, stored_games

SMALL = ("rules.rows=3", "rules.columns=3", "rules.fleet=[2]")
KEYS = ("strategy=mine", "placement=uniform", *SMALL)
AGENT = """
import os, secrets, time
left = []  # Each game resets it, so games that shared it would fire twice at a square.
def choose(view, wait=0):
    if not view.history:
        left[:] = view.rules.squares()
    time.sleep(wait)
    if os.path.exists("broken") and secrets.randbelow(100) == 0:
        raise RuntimeError("The server is down")
    with open(os.environ["CALLS"], "a") as calls:
        calls.write(".")
    return left.pop(secrets.randbelow(len(left)))
"""
WORKS_ONCE = """
    end = time.monotonic() + 2.5 * (os.path.getsize(os.environ["CALLS"]) == 1)
    while time.monotonic() < end: pass
    time.sleep(wait)
"""
PROGRAM = """
import os, random, sys, time
for line in sys.stdin:
    word, *rest = line.split()
    if word == "game":
        left = [row + column for row in "ABC" for column in "123"]
    elif word in ("shoot", "place"):
        time.sleep(WAIT)
        with open(os.environ["CALLS"], "a") as calls:
            calls.write(".")
        replies = left if word == "shoot" else ["A1-A2", "B2-C2"]
        print(replies.pop(random.randrange(len(replies))), flush=True)
"""


@pytest.fixture
def calls(folder, monkeypatch):
    """Counts the calls that the players themselves have seen."""
    (path := folder / "calls").touch()
    monkeypatch.setenv("CALLS", str(path))
    return lambda: path.stat().st_size


@pytest.fixture
def player(write, calls):
    def player(kind="python", wait=0, group="strategy"):
        if kind == "python":
            write(AGENT, f"recorded: true\nwait: {float(wait)}")
        else:
            write(PROGRAM.replace("WAIT", str(wait)), f"command: [{sys.executable}, -IS, mine.py]", group)

    return player


@pytest.fixture
def widths(monkeypatch):
    """How many games the driver has been told to play at once."""
    widths, widen = [], Lanes.widen
    monkeypatch.setattr(Lanes, "widen", lambda self, lanes: (widths.append(lanes), widen(self, lanes)))
    return widths


def shots_stored():
    return sum(map(sum, stored_games("results/games").values()))


def on_tape():
    return pl.concat([pl.read_parquet(path) for path in Path("results/games").rglob("tape-*.parq")])


@pytest.mark.parametrize("kind", [pytest.param("python", marks=pytest.mark.slow), "program"])
def test_each_game_is_played_once_and_everything_else_comes_from_the_tape(player, calls, command, kind):
    """Two ships' squares among nine, at random: the last is found after 2 * 10 / 3 shots."""
    player(kind)
    first = command("sweep", *KEYS, *QUICK, "games=300")
    assert f"Recorded 300 games with {calls():,} calls" in first.err, first.err
    summary = pipeline.sweep(*KEYS, *QUICK, games=1000, out="out").summary
    assert abs(summary["adjusted_mean"].item() - 20 / 3) < 4.5 * summary["adjusted_se"].item() < 0.3
    assert pipeline.analyze(*KEYS, "tracking.enabled=false", games=1000).summary.equals(summary)
    assert pipeline.explain(*KEYS, *QUICK, games=1000).tables["explain"]["mean"].item() == summary["mean"].item()
    assert command("replay", *KEYS, "game=longest").out.count("\nShot ") == 9
    assert pipeline.shots(*KEYS, games=1000).height == shots_stored()
    assert "10 would be recorded, with at most 90 calls" in command("sweep", *KEYS, "games=1010", "preview=true").out
    for name in ("conf", "results"):
        Path(name).rename(f"old-{name}")
    again = command("rerun", "from=out", *QUICK)
    assert ("The results are the same" in again.out, "Running the" in again.err) == (True, False), again.err
    assert calls() == sum(map(sum, stored_games("old-results/games").values()))


@pytest.mark.parametrize("kind", ["python", "program"])
def test_players_that_wait_play_many_games_at_once_with_no_cluster(player, calls, command, monkeypatch, kind):
    most, advance = [0], recording._Tally.advance
    monkeypatch.setattr(recording._Tally, "advance", lambda self, *a: (most.append(self.in_play), advance(self, *a)))
    monkeypatch.setattr("pipeline.run.session.ray_pool", None)
    player(kind, wait=0.05)
    done = command("sweep", *KEYS, "games=60", "at_once=20", "tracking.enabled=false")
    assert (done.status, max(most), calls()) == (0, 20, shots_stored()), done.err


def test_a_quick_player_is_not_thought_to_wait_when_the_driver_is_held_up(player, command, monkeypatch, widths):
    as_rows = taped.as_rows
    monkeypatch.setattr(taped, "as_rows", lambda games: (time.sleep(0.3), as_rows(games))[1])
    player("program")
    assert (command("sweep", *KEYS, *QUICK, "games=10").status, widths) == (0, [1])


@pytest.mark.parametrize("who", ["driver", "player"])
def test_a_player_is_seen_to_wait_although_compiling_comes_first(write, calls, command, monkeypatch, widths, who):
    end_call, delays = _Floor.__exit__, iter([2] if who == "driver" else [])
    monkeypatch.setattr(_Floor, "__exit__", lambda *arguments: end_call(*arguments) or time.sleep(next(delays, 0)))
    source = AGENT.replace("time.sleep(wait)", WORKS_ONCE.strip()) if who == "player" else AGENT
    write(source, "recorded: true\nwait: 0.05")
    assert (command("sweep", *KEYS, *QUICK, "games=15", "at_once=15").status, widths) == (0, [1, 15])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux says what a thread is doing.")
def test_a_thread_is_at_work_while_it_computes_and_not_while_it_waits():
    def work():
        while not computed.is_set():
            hashlib.sha256(bytes(10**7))  # This lets other threads run.
        waited.wait()

    def comes_to_be(state):
        return any(time.sleep(0.01) or is_thread_at_work(thread) == state for _ in range(1000))

    computed, waited = threading.Event(), threading.Event()
    (thread := threading.Thread(target=work, daemon=True)).start()
    while_computing = comes_to_be(True)
    computed.set()
    assert (while_computing, comes_to_be(False)) == (True, True)
    waited.set()


@pytest.mark.slow
def test_games_at_once_share_no_helper_and_a_fault_in_one_is_placed(write, calls, command):
    write("from brain import choose", "recorded: true\nwait: 0.05")
    Path("conf/strategy/brain.py").write_text(AGENT)
    assert command("sweep", *KEYS, *QUICK, "games=40").status == 0
    Path("conf/strategy/brain.py").write_text("def choose(view, wait):\n    1 / 0")
    done = command("sweep", *KEYS, *QUICK, "games=40")
    assert "conf/strategy/brain.py, line 2, raised ZeroDivisionError" in done.err
    assert "is being recorded anew, though 40 games were played" in done.err


@pytest.mark.slow
def test_ctrl_c_wastes_no_call(player, calls):
    player(wait=0.3)
    with subprocess.Popen([*PIPELINE, "sweep", *KEYS, *QUICK, "games=200", "at_once=20"]) as running:
        while calls() < 50:
            assert running.poll() is None
            time.sleep(0.02)
        running.send_signal(signal.SIGINT)
    assert (running.returncode != 0, on_tape().height < 200, on_tape()["shots"].sum()) == (True, True, calls())


def test_ctrl_c_just_as_a_game_is_being_stored_loses_none(player, calls, command, monkeypatch):
    def add_after_ctrl_c(tape, rows):
        if calls() > 40 and not pressed:
            pressed.append(True)
            signal.raise_signal(signal.SIGINT)
        add(tape, rows)

    add, pressed = OpenTape.add, []
    monkeypatch.setattr(OpenTape, "add", add_after_ctrl_c)
    player(wait=0.05)
    done = command("sweep", *KEYS, *QUICK, "games=200", "at_once=10")
    assert (done.status, on_tape()["shots"].sum()) == (130, calls()), done.err


def test_duels_series_and_placements_are_recorded_too(player, calls):
    player("program"), player("program", group="placement")
    keys = "a=mine", "b=density", "b.placement=mine", "series=3", "salvo=true", *SMALL
    first = pipeline.duel(*keys, *QUICK, games=30)
    made = calls()
    assert made == 30 + round(30 * first.tables["duel"]["a_mean"].item())
    assert pipeline.rerun(first.out, *QUICK).same
    assert pipeline.shots(*keys, game=4)["player"].n_unique() == 2
    assert calls() == made


def test_an_adversary_s_decision_is_on_the_tape(player, calls):
    player("program")
    keys = "strategy=mine", "placement=avoid", "placement.bans=2", "placement.scout_games=5", "placement.scoutings=2"
    first = pipeline.sweep(*keys, *SMALL, *QUICK, games=400)
    made = calls()
    assert (pipeline.rerun(first.out, *QUICK).same, calls()) == (True, made)


@pytest.mark.slow
def test_after_a_fault_the_games_in_play_are_finished_and_none_is_played_again(player, calls, command):
    player(wait=0.03)
    Path("broken").touch()
    done = command("sweep", *KEYS, *QUICK, "games=500", "at_once=10")
    assert (done.status, "raised RuntimeError" in done.err) == (2, True), done.err
    before, made = (on_tape(), calls()) if "has 0 of" not in done.err else (None, calls())
    Path("broken").unlink()
    assert command("sweep", *KEYS, *QUICK, "games=500").status == 0
    assert calls() - made == shots_stored() - (0 if before is None else before["shots"].sum())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ((), "Say how many games"),
        (("games=1e6",), "holds up to 200,000 games"),
        (("games=5", "placement=avoid"), "Give placement.banned in place of that"),
        (("games=5", "preview=true", "precision=1"), "no games are sampled"),
    ],
)
def test_what_would_cost_too_much_is_refused_before_any_call(player, calls, command, keys, message):
    player()
    done = command("sweep", "strategy=mine", *keys, *QUICK)
    assert (done.status, message in done.err, calls()) == (2, True, 0), done.err


def test_by_default_nobody_scouts_it_and_check_plays_one_game(player, calls, command):
    player()
    assert pipeline.sweep("strategy=mine", *SMALL, *QUICK, games=2).summary["placement"].to_list() == ["random"]
    assert "passes under 1 rule set" in command("check", "strategy=mine", *SMALL).out
    assert calls() <= 3 * 9


def test_a_program_that_is_seen_to_wait_is_not_scouted_either(player, command):
    player("program", wait=0.05)
    done = command("sweep", "strategy=mine", "placement.bans=1", *SMALL, *QUICK, "games=10")
    assert (done.status, "Give placement.banned" in done.err, on_tape().height) == (2, True, 10), done.err


def test_a_quick_program_is_scouted_even_if_its_games_end_while_it_is_watched(player, command):
    player("program")
    scouting = "placement.bans=1", "placement.scout_games=2", "placement.scoutings=1"
    done = command("sweep", "strategy=mine", *scouting, *SMALL, *QUICK, "games=3")
    assert done.status == 0, done.err


def test_a_lost_shard_is_made_from_the_tape_and_a_damaged_tape_is_never_played_over(player, calls, command):
    player("program")
    keys = "sweep", *KEYS, *QUICK, "games=20"
    command(*keys)
    games, made = stored_games("results/games"), calls()
    next(Path("results/games").rglob("games-*.parquet")).unlink()
    assert (command(*keys).status, stored_games("results/games")) == (0, games)
    tape = next(Path("results/games").rglob("tape-*.parq"))
    pl.read_parquet(tape).reverse().write_parquet(tape, metadata=pl.read_parquet_metadata(tape))
    assert "is damaged, and recorded games can't be made again" in command(*keys).err
    tape.unlink()
    assert "lacks some of its games" in command("replay", *KEYS).err
    assert calls() == made


def test_deleting_a_cell_takes_its_tape(player, command):
    player("program")
    command("sweep", *KEYS, *QUICK, "games=5")
    assert command("store", "strategy=mine", "delete=true", "yes=true").status == 0
    assert not list(Path("results/games").rglob("*.parq"))


def test_where_two_runs_record_one_game_the_first_stays_and_no_series_is_split():
    def tape(games, shots):
        return Tape("f0", ({},), pl.DataFrame({"game": games, "side": 0, "shots": shots}))

    joined = Tape.joined([tape([999, 1000, 1001], 5), tape([3, 1001, 1002], 6)])
    assert (joined.rows["shots"].to_list(), joined.held) == ([6, 5, 5, 5, 6], [(3, 4), (999, 1003)])
    assert {block: each.held for block, each in joined.blocks(3).items()} == {
        0: [(3, 4), (999, 1002)],
        1: [(1002, 1003)],
    }


def test_progress_is_true_at_one_game_a_minute(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    tally = recording._Tally(100)
    now[0], tally.calls, tally.in_play = 30, 25, 1
    assert tally._status() == "0 of 100 games stored; 25 calls, 50 a minute"
    now[0], tally.calls, tally.calls_of_stored, tally.done = 600, 500, 500, 10
    assert tally._status() == "10 of 100 games stored; 500 calls of about 5,000, 50 a minute, 1:30:00 left"


@pytest.mark.slow
def test_a_notebook_s_object_can_be_recorded():
    class Whim:
        recorded = True

        def choose(self, view):
            import secrets

            return secrets.choice([square for square in view.rules.squares() if view.open[square]])

    assert pipeline.rerun(pipeline.sweep(*SMALL, *QUICK, strategy=Whim, games=20).out, *QUICK).same


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["python", "program"])
def test_killed_halfway_it_resumes_with_no_stored_game_played_again(player, calls, folder, kind):
    player(kind, wait=0.05)
    keys = "sweep", *KEYS, "games=100", "at_once=8", "tracking.enabled=false", "out=out"
    with subprocess.Popen([*PIPELINE, *keys]) as running:
        while calls() < 330:
            assert running.poll() is None
            time.sleep(0.02)
        running.kill()
    time.sleep(1)
    before, made = on_tape(), calls()
    assert 20 < before.height < 100
    assert run_process(*keys, cwd=folder).status == 0
    assert calls() - made == shots_stored() - before["shots"].sum()
    assert on_tape().filter(pl.col("game").is_in(before["game"].to_list())).equals(before)
    made = calls()
    assert (run_process("rerun", "from=out", "tracking.enabled=false", cwd=folder).status, calls()) == (0, made)


@pytest.mark.slow
def test_players_that_compute_are_recorded_on_ray(write, calls, folder):
    busy = "end = time.monotonic() + wait\n    while time.monotonic() < end: pass"
    write(AGENT.replace("time.sleep(wait)", busy), "recorded: true\nwait: 0.005")
    keys = "strategy=mine,density", "placement=uniform", *SMALL, "games=200", "tracking.enabled=false"
    done = run_process("explain", *keys, cwd=folder)
    assert (done.status, done.err.index("Starting Ray") < done.err.index("Recorded 200")) == (0, True), done.err
    assert f"with {calls():,} calls" in done.err
