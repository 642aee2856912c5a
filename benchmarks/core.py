"""The core against yardstick.c, on one core: `python -m benchmarks.core`. It needs a C compiler and x86-64.

The two take turns, and each figure is the median of its rounds' ratios. Times include drawing the layouts.
"""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from pipeline.cells import Cell, show
from pipeline.config.request import read_request
from pipeline.run import worker
from pipeline.run.fingerprint import fingerprint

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
    "rules.rows=16 rules.columns=16",
    "rules.rows=17 rules.columns=17",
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


def main() -> None:
    usual = cell_of("exponent=23")
    with tempfile.TemporaryDirectory() as folder:
        yardstick, source = f"{folder}/yardstick", Path(__file__).with_name("yardstick.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", yardstick, "-lm"], check=True)
        print("| Keys | Games a second | Times the yardstick | Time per shot, against the default |\n|---|--:|--:|--:|")
        for keys in CASES:
            cell, rounds = cell_of(keys), []
            games = round(ROUND_SECONDS * 500 / play(cell, 500)[0])
            for _ in range(ROUNDS):
                output = subprocess.check_output([yardstick, show(cell.exponent or 23.0), "100000"])
                (seconds, shots), (usual_seconds, usual_shots) = play(cell, games), play(usual, 50_000)
                rate = games / seconds
                rounds.append(
                    (rate, rate / json.loads(output)["games_per_s"], seconds / shots * usual_shots / usual_seconds)
                )
            rate, ratio, per_shot = map(median, zip(*rounds, strict=True))
            print(f"| `{keys}` | {float(f'{rate:.3g}'):,.0f} | {ratio:.3g} | {per_shot:.2f} |", flush=True)


if __name__ == "__main__":
    main()
