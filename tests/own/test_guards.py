"""Users' code can't corrupt a result, hang a run or end it."""

import os
import re
import signal
from pathlib import Path

import numpy as np
import pytest

import pipeline
from sim.errors import PlayerError
from sim.own_code import OwnCode
from sim.players.own.replays import Replays
from tests.cluster.processes import Tree
from tests.support import PIPELINE, QUICK, run_process, stored_games

ONE_CELL = ("strategy=mine", "placement=edges", "games=5000", *QUICK)
PLAIN = "compiled: false"
slow = pytest.mark.slow


_IMPORTS = "import os, random, sys\nimport numpy as np\n"


def functions(body, more=""):
    head = "from sim.api import *\ndef choose(view, state, params):"
    return f"{_IMPORTS}{head}\n    {body}\n    return random_open_cell(view)\n{more}"


def a_class(body, more=""):
    head, end = "class Mine:\n    def choose(self, view):", "return divmod(np.argmax(view.action_mask), 10)"
    return f"{_IMPORTS}{head}\n        {body}\n        {end}\n{more}"


TALLY = """
import numpy as np
from sim.api import *

def prepare(rules):
    return np.zeros(100)

def choose(view, state, seen):
    if view.shots and view.last_answer == HIT:
        seen[row_of(view.last_cell) * 10 + column_of(view.last_cell)] += 1
    best = -1
    for square in range(100):
        if not is_fired(view, square // 10, square % 10) and (best < 0 or seen[square] > seen[best]):
            best = square
    return cell_at(best // 10, best % 10)
"""
WASTE = "random_fraction(view)"
LAST = "return divmod(np.flatnonzero(view.action_mask)[-1], 10)"
FLOOD = "@compiled\ndef flood(n):\n    return 0 if n < 0 else flood(n + 1) * flood(n + 2) + 1\n"
LATE_LOOP = """if view.shots == 0 and random_below(view, 500) == 0:
        while not is_fired(view, 0, 0):
            random_below(view, 2)"""
ENDS_THE_GAME = """
def end_the_game():
    frame = sys._getframe()
    while "views" not in frame.f_locals or not hasattr(frame.f_locals["views"], "in_play"):
        frame = frame.f_back
    views = frame.f_locals["views"]
    views.hear = lambda answers: [delattr(views, "hear"), setattr(views, "in_play", [])]
"""
REFUSED = {
    "shortens a ship, uncompiled": (functions("view.lengths[0] = 2"), PLAIN, "line 5, raised ValueError"),
    "sinks ships by decree": (functions("view.afloat = 0"), PLAIN, "`afloat` is read-only"),
    "declares its game over": (a_class("end_the_game()", ENDS_THE_GAME), "", "did not play game 0 by the rules"),
    "keeps a tally": (TALLY, "", "it remembers earlier games"),
    "keeps a tally, uncompiled": (TALLY, PLAIN, "it remembers earlier games"),
    "remembers the last game": (
        a_class(
            f"SEEN.append(len(view.history))\n        if len(SEEN) > 1 and SEEN[-1] == 0 and SEEN[-2] % 2: {LAST}",
            "SEEN = []",
        ),
        "",
        "it remembers earlier games",
    ),
    "changes after many games": (
        a_class(f"SEEN.extend([1] * (not view.history))\n        if len(SEEN) > 300: {LAST}", "SEEN = []"),
        "",
        "it remembers earlier games",
    ),
    "has a generator of its own": (
        a_class(f"if OWN.random() < 0.5: {LAST}", "OWN = np.random.default_rng(1)"),
        "",
        "random numbers of its own",
    ),
    "has a generator of its own as it loads": (
        a_class("return divmod(ORDER[len(view.history)], 10)", "ORDER = np.random.default_rng().permutation(100)"),
        "",
        "random numbers of its own",
    ),
    "has a generator of its own as it loads, compiled": (
        functions(f"if COINS[view.shots]: {WASTE}", "COINS = np.random.default_rng().integers(2, size=100)"),
        "",
        "random numbers of its own",
    ),
    "recurses without end": (functions("flood(view.shots) and random_fraction(view)", FLOOD), "", "crashed in game 0"),
    "crashes in a library": (a_class("import ctypes; ctypes.string_at(0)"), "", "line 5, crashed in game 0"),
    "asks of a hit far out of range": (functions("is_live(view, 10**12)"), "", "raised IndexError in game 0"),
    "exits as it loads": (functions("pass", "sys.exit()"), "", "line 7, called exit"),
    "exits in a game": (a_class("sys.exit(0)"), "", "line 5, called exit in game 0"),
    "ends its process": (a_class("os._exit(0)"), "", "ended its process in game 0, with status 0"),
    "is killed": (a_class("os.kill(os.getpid(), 9)"), "", "was killed in game 0, and again"),
    "keeps a list in its state": (
        functions("pass", "state_fields = lambda rules: [('todo', list)]"),
        "",
        "write a class",
    ),
    "never ends a move": (a_class("while True: pass"), "", "line 5, did not finish a move in game 0 within 1 second."),
    "never ends a rare move": (functions(LATE_LOOP), "", "did not finish a move in game"),
    "never ends loading": (
        a_class("pass", "import threading; threading.Event().wait()"),
        "",
        "line 7, did not finish getting ready",
    ),
}
_QUICK_ONES = ("uncompiled", "game over", "last game", "own", "exits", "list")


@pytest.mark.parametrize(
    "case", [case if any(map(case.endswith, _QUICK_ONES)) else pytest.param(case, marks=slow) for case in REFUSED]
)
def test_faulty_code_is_refused_and_nothing_of_it_is_stored(write, command, case):
    source, yaml, message = REFUSED[case]
    write(source, yaml)
    limit = ["time_limit=1"] * ("never" in case)
    status, out, err = command("sweep", *ONE_CELL, *limit)
    assert (status, out) == (2, "")
    assert re.search(rf"error: .*mine\.py.*{re.escape(message)}", err)
    assert not stored_games("results/games")


def test_a_change_between_two_checks_is_noticed():
    """Games that are played only to be thrown away may be the very ones in which the code changes."""
    replays, numbers, square = Replays(OwnCode("mine", "")), np.arange(100), 0

    def play(games):
        return np.full((games, 1), square)

    replays.check(play(100), play, numbers)
    square = 1
    with pytest.raises(PlayerError, match="does not replay game 0"):
        replays.check(play(100), play, numbers + 100)


@pytest.mark.parametrize(
    "source",
    [
        a_class(f"view.history or np.random.seed(view.random_below(2**31))\n        if np.random.rand() < 0.5: {LAST}"),
        a_class("return SQUARES.setdefault(len(view.history), divmod(len(view.history), 10))", "SQUARES = {}"),
        a_class("print('thinking') if not view.history and not view.random_below(50) else None"),
    ],
    ids=["seeds from the view", "has a cache", "prints"],
)
def test_harmless_code_plays(write, command, source):
    write(source)
    status, out, _ = command("sweep", *ONE_CELL[:2], "games=200", *QUICK)
    assert (status, "thinking" in out) == (0, False)


@slow
def test_writing_to_its_view_changes_no_result(write):
    for store, body in (("honest", "pass"), ("not", "view.lengths[0], view.afloat = 2, 0")):
        write(functions(body))
        pipeline.sweep(*ONE_CELL, f"store={store}")
    assert list(stored_games("honest").values()) == list(stored_games("not").values())


def _placing(row):
    head = "from sim.api import Position\ndef place(rules, rng):"
    return f"{_IMPORTS}{head}\n    return [Position({row}, 0, length) for ship, length in enumerate(rules.fleet)]\n"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (_placing("ship + 0.5"), "illegal layout in game 0: a ship's row, column and length must be whole numbers"),
        (_placing("2 * ship + random.SystemRandom().randrange(2)"), "random numbers of its own"),
        ("def place(rules, rng):\n    return [(0, 0, 5, False)]", "is not a Position"),
        (
            "import random\ndef allows(rules, position):\n    return random.SystemRandom().random() < 0.5",
            "does not replay game",
        ),
        (
            "import numpy\ndef sampler(rules):\n    return lambda key, first, games: numpy.zeros((games, 5))",
            "illegal layout",
        ),
        pytest.param(
            "def place(rules, rng):\n    while True: pass", "line 2, did not finish a move in game 0", marks=slow
        ),
    ],
)
def test_faulty_placements(write, command, source, message):
    write(source, group="placement")
    status, _, err = command("sweep", "strategy=random", "placement=mine", "games=100", "time_limit=2", *QUICK)
    assert (status, message in err, "mine.py" in err) == (2, True, True)


def test_narrow_and_whole_numbers_of_any_type_place_ships_as_ints_do(write):
    for store, row in (("int", "9 - ship"), ("narrow", "np.int8(9 - ship)"), ("float", "9.0 - ship")):
        write(_placing(row), group="placement")
        pipeline.sweep("strategy=density", "placement=mine", "games=100", f"store={store}", *QUICK)
    assert len({str(*stored_games(store).values()) for store in ("int", "narrow", "float")}) == 1


@slow
def test_check_names_an_endless_loop_and_a_longer_limit_lets_a_slow_move_through(write, command):
    write(functions("while random_below(view, 2) < 2: pass"))
    status, out, _ = command("check", "strategy=mine", "time_limit=1")
    assert (status, "mine.py did not finish a move in game 0" in out) == (1, True)
    write("import time\ndef choose(view):\n    time.sleep(0.6)\n    return 0, 0\n")
    tiny = (
        "sweep",
        "strategy=mine",
        "placement=random",
        "games=1",
        "rules.rows=1",
        "rules.columns=1",
        "rules.fleet=[1]",
    )
    assert [command(*tiny, f"time_limit={limit}", *QUICK).status for limit in (0.3, 20)] == [2, 0]


@slow
def test_only_a_player_s_own_time_counts_against_it(write, folder):
    """In a new process, with nothing compiled yet."""
    write(
        "def choose(view):\n    return divmod(np.argmax(view.open * (view.counts + 1)), 10)\nimport numpy as np",
        name="quick",
    )
    write("import time\ndef choose(view):\n    time.sleep(5)\n", name="slow")
    words = ("a=quick", "b=slow", "games=10", "time_limit=0.2", *QUICK)
    status, _, err = run_process("duel", *words, cwd=folder, env={"NUMBA_CACHE_DIR": str(folder / "cache")})
    assert (status, "quick.py" in err, "slow.py, line 3, did not finish a move" in err) == (2, False, True), err


@slow
def test_on_ray_a_crash_is_the_file_s_fault_and_not_the_cluster_s(write, folder):
    write(a_class("'RAY_RAYLET_PID' in os.environ and os.abort()"))
    status, _, err = run_process("sweep", *ONE_CELL[:3], "tracking.enabled=false", "cluster.workers=1", cwd=folder)
    assert (status, "mine.py, line 5, crashed in game 0" in err, "Ray says" in err) == (2, True, False)


@slow
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_signal_ends_an_endless_loop_and_leaves_no_process(write, folder, number, status):
    # The pattern takes for ever, and never lets go of the interpreter.
    write(a_class("open('stuck', 'w').close(); import re; re.match('(a*)*b', 'a' * 99)"))
    with Tree([*PIPELINE, "sweep", *ONE_CELL, "time_limit=600"], folder) as run:
        run.wait_for(Path("stuck").exists, "it was stuck")
        run.signal_group(number)
        assert run.finish(60).status == status


@slow
def test_a_notebook_carries_on_after_an_interrupt(folder):
    def stuck(view, caller=os.getpid()):  # noqa: B008
        os.kill(caller, signal.SIGINT)
        signal.pause()

    with pytest.raises(KeyboardInterrupt):
        pipeline.sweep(*ONE_CELL[1:], "time_limit=600", strategy=stuck)
    results = pipeline.sweep("placement=random", "games=9", *QUICK, strategy=lambda view: divmod(len(view.history), 10))
    assert results.summary["games"].item() == 9
