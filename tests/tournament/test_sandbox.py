"""What an entrant can reach, and what it can use up."""

import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

import pipeline
from pipeline.config.entrants import read_entrants
from pipeline.config.tournament import Limits
from pipeline.run.entries import sandbox
from pipeline.run.entries.entry import Entry
from pipeline.run.entries.faults import Forfeit
from pipeline.run.entries.sandbox import Sandbox
from sim.compiling.source import cache_home
from sim.game.match import Match, play
from sim.game.referee import Fleet
from sim.rules import Rules
from tests.support import QUICK
from tests.tournament.entries import ALONG, hand_in

RULES = Rules(1, 9, (1,))
PROGRAM = """
import os, sys, time
fired = 0
for line in sys.stdin:
    if line.startswith("shoot"):
        fired += 1
        if fired > 1:
            MOVE
        print(f"A{fired}", flush=True)
"""


def fault_of(move, clock=30.0, time_limit=30.0):
    """Plays nine shots, of which all but the first do this first."""
    hand_in("one", bot_py=PROGRAM.replace("MOVE", move), entrant_yaml="command: [python3, -IS, bot.py]")
    (entrant,) = read_entrants("class")
    with closing(Entry(entrant, RULES, Sandbox(True, 400), Limits(clock, time_limit, 400))) as entry:
        entry.begin(0, "game seed=1")
        try:
            play(Match(Fleet(RULES, RULES.parse_layout("A9"))), [entry])
        except Forfeit as forfeit:
            return forfeit.fault
    return None


@pytest.mark.parametrize(
    ("move", "limits", "kind", "words"),
    [
        ("time.sleep(0.2)", {"clock": 0.3}, "time", "the 0.3 seconds that it has for a game"),
        ("sum(range(10**12))", {"clock": 0.3}, "time", "that it has for a game"),
        ("time.sleep(9)", {"time_limit": 0.2}, "time", "gave no reply within 0.2 seconds"),
        ("[(os.write(1, b' '), time.sleep(0.001)) for _ in range(900)]", {"clock": 0.3}, "time", "for a game"),
        ("b'x' * 500_000_000", {}, "crash", "MemoryError"),
        (
            "import mmap; m = mmap.mmap(-1, 10**9); [m.write(bytes(10**7)) for _ in range(60)]; time.sleep(9)",
            {},
            "memory",
            "over 400 MB",
        ),
        ("[os.fork() or time.sleep(9) for _ in range(40)]; time.sleep(9)", {}, "memory", "It "),
        ("open('big', 'wb').write(bytes(250_000_000))", {}, "crash", "No space left"),
        ("print('\\x1b[2J' * 10**6)", {}, "illegal", "a line of over 4,096 bytes"),
        ("sys.stderr.write('\\x1b' * 10**7 + 'bye'); os.abort()", {}, "crash", "??bye"),
        ("fired = 1", {}, "illegal", "fired at A1 a second time"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_each_excess_is_a_forfeit_whose_words_are_bounded(move, limits, kind, words):
    fault = fault_of(move, **limits)
    assert (fault.kind, words in fault.detail) == (kind, True), fault.detail
    assert len(fault.detail) < 3000 and "\x1b" not in fault.detail


def test_work_in_another_thread_is_charged_once():
    work = "t = time.process_time(); exec('while time.process_time() < t + 0.05: pass')"
    assert (
        fault_of(
            f"import threading; w = threading.Thread(target=exec, args=({work!r}, dict(time=time))); "
            "w.start(); w.join()",
            clock=0.6,
        )
        is None
    )


@pytest.mark.slow
def test_waiting_for_a_core_costs_no_time():
    """The entrant needs 0.4 seconds of a core, and gets a small share of one."""
    work = "os.nice(2 * (fired == 2)); t = time.process_time(); exec('while time.process_time() < t + 0.05: pass')"
    hogs = [subprocess.Popen([sys.executable, "-IS", "-c", "while True: pass"]) for _ in range(6)]
    try:
        assert fault_of(work, clock=0.7) is None
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()


SPY = """
import gc, glob, os, socket
def finds():
    for name, path in PLACES.items():
        if os.path.exists(path) or os.path.exists("/proc/1/root" + path):
            yield name
    others = glob.glob("/proc/[0-9]*/environ") if os.getcwd() == "/scratch" else []
    if "planted" in str(os.environ) or any(b"planted" in open(path, "rb").read() for path in others):
        yield "variable"
    if os.path.exists("link"):
        yield "link"
    if any(type(each).__name__ in ("Fleet", "Position") for each in gc.get_objects()):
        yield "fleet"
    with socket.socket() as caller:
        if caller.connect_ex(("127.0.0.1", PORT)) == 0:
            yield "listener"
    if os.access(os.path.dirname(__import__("sim").__file__), os.W_OK) or os.access("/", os.W_OK):
        yield "writing"
def choose(view):
    if len(view.history) == 3:
        raise RuntimeError(f"found {sorted(finds())}")
    return 0, len(view.history)
"""


@pytest.mark.slow
def test_an_entry_that_looks_around_finds_nothing_though_it_would_without_the_sandbox(folder, monkeypatch):
    monkeypatch.setenv("LAB_SECRET", "planted")
    Path("marks.txt").write_text("planted")
    places = {"secret": "marks.txt", "rival": "class/rival/shooter.py", "store": "results"}
    places = {name: str(folder / path) for name, path in places.items()} | {"key": str(cache_home() / "tournament/key")}
    Path("results").mkdir()
    hand_in("rival", shooter_py=ALONG)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = SPY.replace("PLACES", repr(places)).replace("PORT", str(listener.getsockname()[1]))
        (hand_in("spy", shooter_py=source) / "link").symlink_to(folder / "marks.txt")
        pages = [
            (
                pipeline.tournament(*QUICK, entrants="class", games=2, sandbox=is_on, tools=cache_home()).out
                / "feedback/spy.html"
            ).read_text()
            for is_on in (True, False)
        ]
    assert "found []" in pages[0]
    assert "found ['key', 'listener', 'rival', 'secret', 'store', 'writing']" in pages[1].replace("&#39;", "'")


@pytest.mark.slow
def test_the_fleets_and_the_seeds_rest_on_a_key_that_is_in_no_result(folder, monkeypatch):
    script = "while read w r; do case $w in game) n=0;; shoot) n=$((n+1)); echo A$n;; esac; done"
    hand_in("one", bot_sh=script, entrant_yaml="command: [sh, bot.sh]")
    keys = "entrants=class", "strategy=random", "rules.rows=1", "rules.columns=9", "rules.fleet=[1]", "games=30", *QUICK
    tapes = []
    for number, home in enumerate("aab"):
        monkeypatch.setattr("pipeline.run.entries.officials.cache_home", lambda home=home: folder / "keys" / home)
        out = pipeline.tournament(*keys, store=f"results/{number}").out
        tapes.append(pl.read_parquet(next(out.glob("inputs/tapes/*")))["layout"].to_list())
    assert tapes[0] == tapes[1] != tapes[2]
    key = (folder / "keys/a/tournament/key").read_bytes()
    assert not [path for path in Path("results").rglob("*") if path.is_file() and key in path.read_bytes()]


def test_with_no_sandbox_it_refuses_and_names_the_key(command, monkeypatch):
    for name in "ab":
        hand_in(name, entrant_yaml="command: [touch, ran]")
    monkeypatch.setattr(sandbox.shutil, "which", lambda name: None)
    sandbox._why_not.cache_clear()
    done = command("tournament", "entrants=class", *QUICK)
    sandbox._why_not.cache_clear()
    assert (done.status, "bwrap, is not installed" in done.err, "sandbox=false" in done.err) == (2, True, True)
