"""What a user's code can rely on in its host, and what it can't find there."""

import mmap

import numpy as np
import psutil
import pytest

import pipeline
from pipeline.config.request import read_request
from pipeline.run import own_players, players
from pipeline.run.games import play_games
from sim.engine.layouts import dealt
from sim.engine.rng import stream
from sim.rules import layout_text
from tests.series.tools import SMALL, cell_of, played, shots_at
from tests.support import QUICK, stored_games

slow = pytest.mark.slow
OPEN = "[square for square in view.rules.squares() if view.open[square]]"
LOOKS_AT_ITS_CALLERS = """
import sys

def choose(view):
    frame = sys._getframe()
    while frame := frame.f_back:
        assert not [name for name in frame.f_locals if "layout" in name or "board" in name or "fleet" in name]
    return divmod(len(view.history), view.rules.columns)
"""
OWN_PLACEMENT = """
from sim.api import Position

def place(rules, rng):
    rows = [2 * ship + rng.integers(2) for ship in range(len(rules.fleet))]
    return [Position(row, rng.integers(4), length) for row, length in zip(rows, rules.fleet)]
"""


def memory_of(pid):
    """Yields each stretch of a process's memory that it can write to, less the blank pages among other blank ones."""
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        for region in psutil.Process(pid).memory_maps(grouped=False):
            if "w" in region.perms and region.rss:
                start, stop = (int(end, 16) for end in region.addr.split("-"))
                memory.seek(start)
                pages = np.frombuffer(memory.read(stop - start), np.uint64).reshape(-1, mmap.PAGESIZE // 8)
                is_near_data = np.convolve(pages.any(axis=1), [1, 1, 1])[1:-1] > 0
                yield pages[is_near_data].tobytes()


def layouts_found(group, layouts, rules):
    """Counts the layouts that are in a host's memory: as codes of any width, or as text."""
    spellings = [
        [*(codes.astype(kind).tobytes() for kind in ("i2", "i4", "i8")), layout_text(rules.decode(codes)).encode()]
        for codes in layouts
    ]
    found = set()
    for stretch in memory_of(own_players.SUPERVISORS[group]._host._process.pid):
        found |= {game for game, forms in enumerate(spellings) if any(form in stretch for form in forms)}
    return len(found)


@pytest.mark.parametrize("placement", [pytest.param("random", marks=slow), "mine"])
def test_no_layout_is_anywhere_in_a_strategy_s_process(write, placement):
    write(LOOKS_AT_ITS_CALLERS)
    write(OWN_PLACEMENT, group="placement")
    cell = cell_of("strategy=mine", f"placement={placement}")
    ((layouts, games),) = play_games(cell, ({},), 0, 6, in_full=True)
    shooter = players.strategy_of(cell.strategy, cell.rules).shooter(players.shot_stream(cell), 5)
    assert list(shots_at(shooter, cell.rules, cell.rules.decode(layouts[5]))) == games.squares(5)
    assert layouts_found("strategy", layouts, cell.rules) == 0
    if placement == "mine":  # The same search does find them where they are.
        assert layouts_found("placement", layouts, cell.rules) > 0


FAKE_TORCH = """
import random
_generator = random.Random()
manual_seed = _generator.seed

class rand(float):
    def __new__(cls, size):
        return float.__new__(cls, _generator.random())
    item = float.__float__
"""
DRAWS = {
    "random": f"import random\ndef choose(view):\n    return random.choice({OPEN})",
    "numpy": f"import numpy as np\ndef choose(view):\n    return np.random.permutation({OPEN})[0]",
    "a stand-in for torch": f"""
import torch

def choose(view):
    squares = {OPEN}
    return squares[int(torch.rand(1).item() * len(squares))]
""",
    "as it loads": """
import random
SALT = random.getrandbits(64)

def choose(view):
    return min(SQUARES(view), key=lambda square: hash((SALT, square, view.random_below(2**40))))
""".replace("SQUARES(view)", OPEN),
    "compiled": """
import random
import numpy as np
from sim.api import *

def choose(view, state, params):
    while True:
        row, column = random.randrange(view.rows), np.random.randint(view.columns)
        if is_open(view, row, column):
            return cell_at(row, column)
""",
}


@pytest.mark.parametrize("case", [case if case == "random" else pytest.param(case, marks=slow) for case in DRAWS])
def test_a_shooter_that_draws_on_a_global_generator_plays_and_replays(write, command, folder, case):
    write(DRAWS[case])
    (folder / "torch.py").write_text(FAKE_TORCH)
    keys = ("strategy=mine", "placement=random", "rules.rows=4", "rules.columns=4", "rules.fleet=[3,2]")
    summary = pipeline.sweep(*keys, "games=400", *QUICK).summary
    assert summary["mean"].item() == pytest.approx(5 * 17 / 6, abs=4 * summary["se"].item())
    own_players.SUPERVISORS["strategy"].close()
    pipeline.sweep(*keys, "games=400", "store=again", "cluster.task_games=37", *QUICK)
    assert stored_games("again") == stored_games("results/games")
    (stored,) = stored_games("again").values()
    assert command("replay", *keys, "game=399", "shot=2").out.count(f": {stored[399]} shots") == 1
    cell = cell_of(*keys)
    (game,) = played(cell, 399, 1)[0]
    shooter = players.strategy_of(cell.strategy, cell.rules).shooter(players.shot_stream(cell), 399)
    assert shots_at(shooter, cell.rules, game.layout) == game.shots


def test_a_placement_may_draw_on_a_global_generator(write):
    write("import random\n" + OWN_PLACEMENT.replace("rng.integers", "random.randrange"), group="placement")
    cell = cell_of("placement=mine")
    layouts = players.layouts_of(cell, {}, 0, 50)
    assert len(np.unique(layouts, axis=0)) > 45
    assert np.array_equal(players.layouts_of(cell, {}, 20, 5), layouts[20:25])


IN_ITS_INSTANCE = f"""
class Mine:
    def choose(self, view):
        if not view.history:
            self.skip = 0
        elif view.history[-1].answer and not view.random_below(RARITY):
            self.skip += 1
        squares = {OPEN}
        return squares[self.skip % len(squares)]
"""


@pytest.mark.parametrize("rarity", [1, 200])
def test_a_game_may_keep_its_state_in_a_global(write, rarity):
    """Such games can't be played side by side, which must show however seldom it matters."""
    source = IN_ITS_INSTANCE.replace("RARITY", str(rarity))
    write(source, name="tidy")
    write(source.replace("self.skip", "Mine.skip"), name="untidy")
    tidy, untidy = (
        cell_of(f"strategy={name}", "placement=random", "paired=true", *SMALL) for name in ("tidy", "untidy")
    )
    assert played(tidy, 0, 300) == played(untidy, 0, 300)
    assert [players.strategy_of(cell.strategy, cell.rules)._plays_alone for cell in (tidy, untidy)] == [False, True]


@pytest.mark.parametrize(
    ("name", "settings"),
    [("weighted", {"exponent": 2}), ("hunt_target", {}), pytest.param("robust", {}, marks=slow)],
)
def test_code_that_always_follows_a_built_in_plays_its_games(write, name, settings):
    write(f"def choose(view):\n    return view.built_in({name!r}, **{settings}).choose()")
    words = [f"strategy=mine,{name}", *(f"strategy.{key}={value}" for key, value in settings.items())]
    mine, ours = read_request("sweep", [*words, "placement=random", "paired=true"]).cells().jobs
    assert played(mine, 0, 12) == played(ours, 0, 12)


MIXES = """
def choose(view):
    helper = view.built_in("density")
    if view.random_below(3) == 0:
        helper.choose()
        return divmod(int(view.action_mask.argmax()), view.rules.columns)
    square = helper.choose()
    if len(view.history) == 3 and not view.random_below(20):
        heat = helper.heat()
        assert heat[square] == heat.max()
    return square
"""


@slow
def test_code_may_follow_a_built_in_on_some_turns_only(write, command):
    write(MIXES)
    keys = ("strategy=density,mine,random", "placement=random", "games=200", *SMALL, *QUICK)
    best, mixed, worst = pipeline.sweep(*keys).summary["mean"]
    assert best + 1 < mixed < worst - 5
    assert "Checking" in command("sweep", *keys).err  # A new release may change how the built-in plays.


def test_a_built_in_never_gets_the_numbers_that_its_caller_drew(write):
    """With the same number, a coin that came up low would always be followed by a square early in the list."""
    write(
        "def choose(view):\n    return (5, 5) if not view.history and view.random_below(2) else HELP".replace(
            "HELP", "view.built_in('random').choose()"
        )
    )
    cell = cell_of("strategy=mine", *SMALL, "placement=random")
    layouts = dealt(cell.rules)(stream(1), 0, 300)
    openings = players.strategy_of(cell.strategy, cell.rules).play(layouts, stream(2), calls=1).calls
    assert len(np.unique(openings)) > 30


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("'densty'", "Did you mean 'density'?"),
        ("'weighted', exponent=-1", "exponent is '-1'. Give a number from 0 up"),
        ("'density', depth=2", "density has no setting"),
        ("'mine'", "Unknown strategy 'mine'"),
    ],
)
def test_asking_for_a_built_in_wrongly(write, command, call, message):
    write(f"def choose(view):\n    return view.built_in({call}).choose()")
    status, _, err = command("sweep", "strategy=mine", "placement=random", "games=9", *QUICK)
    assert (status, message in err, "mine.py" in err) == (2, True, True), err


LEAVES_CYCLES = f"""
import weakref

class Node:
    def __init__(self):
        self.parent = self

def choose(view):
    first = weakref.ref(Node())
    for _ in range(20_000):
        Node()
    if first() is not None:
        raise MemoryError("Nodes that nothing refers to are piling up.")
    return {OPEN}[0]
"""


def test_what_a_search_leaves_behind_is_soon_freed(write):
    """The nodes of a search tree refer to each other, and may each hold a large array."""
    write(LEAVES_CYCLES)
    cell = cell_of("strategy=mine", "placement=random", "rules.rows=2", "rules.columns=2", "rules.fleet=[2]")
    (game,) = played(cell, 0, 1)[0]
    assert 2 <= len(game.shots) <= 4
