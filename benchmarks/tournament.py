"""A tournament of thirty quick entrants, with 1,000 duels a pairing. A smaller number of entrants may be given."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import polars as pl

from benchmarks.programs import EXAMPLES, seconds_a_trip

SHOOTER = """
import random
from sim.api import HIT

class Shooter:
    def start(self, view):
        squares = view.rules.squares()
        random.shuffle(squares)
        self.todo = sorted(squares, key=lambda square: sum(square) % 2)
        self.left = set(squares)

    def choose(self, view):
        if view.history and (last := view.history[-1]).answer == HIT:
            row, column = last.row, last.column
            self.todo += [(row - 1, column), (row, column - 1), (row + 1, column), (row, column + 1)]
        while (square := self.todo.pop()) not in self.left:
            pass
        self.left.remove(square)
        return square
"""
PLACER = """
from sim.api import Position

def place(rules, rng):
    rows, starts = rng.permutation(rules.rows), rng.random(len(rules.fleet))
    return [Position(rows[k], int(starts[k] * (rules.columns - n + 1)), n) for k, n in enumerate(rules.fleet)]
"""


def hand_in(folder: Path, entrants: int) -> None:
    """Every third shoots in C, and the rest in plain Python. All hide in Python."""
    for number in range(entrants):
        (own := folder / f"entrant {number:02}").mkdir(parents=True)
        (own / "placer.py").write_text(PLACER)
        if number % 3 == 2:
            shutil.copy(EXAMPLES / "strategy/in_c.c", own)
            (own / "entrant.yaml").write_text("build: [cc, -O2, in_c.c, -o, bot]\ncommand: [./bot]")
        else:
            (own / "shooter.py").write_text(SHOOTER)


def main(entrants: int = 30) -> None:
    with tempfile.TemporaryDirectory() as name:
        hand_in(Path(name, "class"), entrants)
        began, keys = time.perf_counter(), ["entrants=class", "games=1000", "out=out"]
        subprocess.run([sys.executable, "-m", "pipeline", "tournament", *keys], cwd=name, check=True)
        seconds, standings = time.perf_counter() - began, pl.read_csv(Path(name, "out/standings.csv"))
        shots = int(pl.read_json(Path(name, "out/timing.json"))["moves"].sum())
    print(f"\n{standings['duels'].sum() // 2:,} duels with {standings['forfeits'].sum()} forfeits: {seconds:.0f} s.")
    print(
        f"That is {seconds / shots * 1e6:.1f} µs a shot, or {seconds / shots / seconds_a_trip():.2f} bare round trips."
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
