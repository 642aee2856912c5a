"""Entries of all kinds, as a class might hand them in."""

import shutil
from pathlib import Path

from tests.support import ROOT

ALONG = "def choose(view):\n    return divmod(len(view.history), view.rules.columns)\n"
AT_RANDOM = """
import numpy as np
def choose(view):
    FIRST
    rows, columns = np.nonzero(view.open)
    pick = view.random_below(len(rows))
    return rows[pick], columns[pick]
"""
BORROWING = "def choose(view):\n    FIRST\n    return view.built_in('density').choose()\n"
TOP_ROWS = """
from sim.api import Position
def place(rules, rng):
    return [Position(row, 0, length) for row, length in enumerate(rules.fleet)]
"""


def at_random(first="pass", top=""):
    return top + "\n" + AT_RANDOM.replace("FIRST", first)


def hand_in(name, folder="class", **files):
    """Each keyword is a file, with `_` for the dot before its suffix."""
    (place := Path(folder, name)).mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        (place / ".".join(file.rsplit("_", 1))).write_text(text)
    return place


def class_of_twelve():
    hand_in("best", shooter_py=BORROWING.replace("FIRST", "pass"))
    hand_in("rare crash", shooter_py=BORROWING.replace("FIRST", "1 / bool(view.history or view.random_below(8))"))
    hand_in(
        "helped", shooter_py="from tricks.aim import choose", placer_py=TOP_ROWS.replace("row, 0", "9 - 2 * row, 5")
    )
    hand_in("helped/tricks", aim_py="def choose(view):\n    return view.built_in('checkerboard').choose()\n")
    in_c = hand_in("in c", entrant_yaml="build: [cc, -O2, in_c.c, -o, bot]\ncommand: [./bot]")
    shutil.copy(ROOT / "docs/programs/strategy/in_c.c", in_c)
    hand_in("flood", shooter_py=at_random("print('<b>\\x1b[2J' * 5000)"))
    hand_in("plain", shooter_py=at_random())
    hand_in("along", shooter_py=ALONG)
    hand_in("hider", placer_py=TOP_ROWS)
    hand_in("slow", shooter_py=at_random("time.sleep(0.1)", "import time"))
    hand_in("repeats", shooter_py="def choose(view):\n    return 0, 0\n")
    hand_in("no compile", shooter_py="def choose(view)\n    return 0, 0\n")
    # It never writes to its memory. On some virtual machines, that would use up its clock first.
    hand_in("greedy", shooter_py=at_random("kept.append(bytes(100_000_000))", "kept = []"))
