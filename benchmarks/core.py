"""The core against yardstick.c, on one core: `python -m benchmarks.core ['KEYS' ...]`. It needs `cc` and x86-64.

The two take turns, and each figure is the median of its rounds' ratios. Times include drawing the layouts.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from pipeline.cells import Cell
from pipeline.config.request import read_request
from pipeline.run import worker
from pipeline.run.fingerprint import fingerprint
from pipeline.support.spelling import show

ROUNDS = 9
ROUND_SECONDS = 0.25
CASES = [
    "exponent=1",
    "exponent=23",
    "exponent=inf",
    "strategy=checkerboard",
    "strategy=quadrants",
    "strategy=double_spiral",
    "strategy=scorpion",
    "strategy=density",
    "strategy=density rules=house",
    "rules.rows=12 rules.columns=12",
    "rules.touching=never",
    "rules.feedback=sunk",
    "rules.rows=12 rules.columns=12 rules.touching=never rules.feedback=sunk",
    *(f"rules.rows={side} rules.columns={side}" for side in (16, 17, 26)),
    "rules=sea_battle",
    *(f"strategy=density rules.rows={side} rules.columns={side}" for side in (16, 17, 26)),
    "strategy=density rules=sea_battle",
    "strategy=posterior placement=uniform",
    "strategy=posterior placement=uniform rules=house",
    "strategy=lookahead placement=uniform",
    "strategy=lookahead placement=uniform rules=house",
    "strategy=robust placement=uniform",
]


def cell_of(keys: str) -> Cell:
    return read_request("replay", keys.split()).cell()


def play(cell: Cell, games: int) -> tuple[float, int]:
    """The processor time, and the shots fired."""
    code = fingerprint(cell)
    began = time.process_time()
    shots = worker.play(cell, code, ({},), 0, games).columns["shots"]
    return time.process_time() - began, int(shots.sum())


@contextmanager
def built_yardstick() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        program, source = f"{folder}/yardstick", Path(__file__).with_name("yardstick.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program, "-lm"], check=True)
        yield program


def main() -> None:
    with built_yardstick() as yardstick:
        print(
            "| Keys | Games a second | Times the yardstick | Time per shot, against the defaults |\n|---|--:|--:|--:|"
        )
        for keys in sys.argv[1:] or CASES:
            cell, rounds = cell_of(keys), []
            usual = cell_of(f"strategy={cell.strategy.name}" if cell.strategy.name != "weighted" else "exponent=23")
            games, usual_games = (round(ROUND_SECONDS * 500 / play(each, 500)[0]) for each in (cell, usual))
            for _ in range(ROUNDS):
                output = subprocess.check_output([yardstick, show(cell.exponent or 23.0), "100000"])
                (seconds, shots), (usual_seconds, usual_shots) = play(cell, games), play(usual, usual_games)
                rate = games / seconds
                rounds.append(
                    (rate, rate / json.loads(output)["games_per_s"], seconds / shots * usual_shots / usual_seconds)
                )
            rate, ratio, per_shot = map(median, zip(*rounds, strict=True))
            print(f"| `{keys}` | {float(f'{rate:.3g}'):,.0f} | {ratio:.3g} | {per_shot:.2f} |", flush=True)


if __name__ == "__main__":
    main()
