"""What plain Python costs, beyond the user's own time: `python -m benchmarks.plain`.

Each strategy fires along the rows, and does no more than that and fetch a part of the view. Times are those of whole
tasks, with the layouts, the host, the referee and the replays. Each is the median of its rounds' ratios.
"""

import tempfile
import time
import timeit
from pathlib import Path
from statistics import median

from pipeline.cells import Cell
from pipeline.config.request import read_request
from pipeline.run import worker
from pipeline.run.fingerprint import fingerprint

ROUNDS, GAMES = 9, 1000
_CLASS = """
class Scan:
    def __init__(self):
        self.squares = iter(SQUARES)

    def choose(self, view):
        {asks}
        return next(self.squares)

SQUARES = [divmod(square, 10) for square in range(100)]
"""
_FUNCTIONS = """
from sim.api import cell_at, random_open_cell

def choose(view, state, params):
    return {cell}
"""
_SCAN = "view.shots // 10 * 32 + view.shots % 10"
CASES = {
    "A class": (_CLASS.format(asks="pass"), ""),
    **{
        f"A class that reads `view.{part}`": (_CLASS.format(asks=f"view.{part}"), "")
        for part in ("board", "history", "afloat", "rng")
    },
    "A class that draws on `random`": ("import random\n" + _CLASS.format(asks="random.random()"), ""),
    "Functions, with `compiled: false`": (_FUNCTIONS.format(cell=_SCAN), "compiled: false"),
    "The same, calling `random_open_cell`": (_FUNCTIONS.format(cell="random_open_cell(view)"), "compiled: false"),
    "Functions, compiled": (_FUNCTIONS.format(cell=_SCAN), ""),
}


def _empty() -> None:
    pass


def seconds_a_shot(cell: Cell) -> float:
    code, began = fingerprint(cell), time.perf_counter()
    shots = worker.play(cell, code, ({},), 0, GAMES).columns["shots"]
    return (time.perf_counter() - began) / int(shots.sum())


def main() -> None:
    print("| Strategy | Time for a shot | In empty Python calls |\n|---|--:|--:|")
    for title, (source, yaml) in CASES.items():
        with tempfile.TemporaryDirectory() as conf:
            (folder := Path(conf, "strategy")).mkdir()
            (folder / "scan.py").write_text(source)
            (folder / "scan.yaml").write_text(yaml)
            cell = read_request("replay", ["strategy=scan", f"conf={conf}"]).cell()
        rounds = [(seconds_a_shot(cell), timeit.timeit(_empty, number=10**6) / 10**6) for _ in range(ROUNDS)]
        shot, calls = median(shot for shot, _ in rounds), median(shot / call for shot, call in rounds)
        print(f"| {title} | {shot * 1e6:.2f} µs | {calls:.0f} |", flush=True)


if __name__ == "__main__":
    main()
