"""How near `tune` comes to a planted optimum, and how much of its time goes on games.

python -m benchmarks.tuning [optimum] [overhead]
"""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean

import polars as pl

from benchmarks.luck import cell_of
from benchmarks.shooters.strategy.planted import BEST, share_at_random
from pipeline.run import worker
from pipeline.run.cores import usable_cores
from pipeline.run.fingerprint import fingerprint

SPACE = {"a": (0, 1), "b": (0, 10), "c": (-3, 3), "d": (0, 40), "e": (0, 1)}
_MOST_LOST = 17 * 101 / 18 - 17
"""A game at random takes this many shots more, on average, than one without a miss."""


def tune(folder: str, *keys: str) -> tuple[dict[str, float], int]:
    """Runs the whole command, and returns the winner's settings and the number of games."""
    space = [f"strategy.{key}=interval({low},{high})" for key, (low, high) in SPACE.items()]
    words = ["tune", "strategy=planted", f"conf={Path(__file__).with_name('shooters')}", "out=out", *space, *keys]
    subprocess.run([sys.executable, "-m", "pipeline", *words], cwd=folder, check=True, capture_output=True)
    winner, record = (
        pl.read_csv(Path(folder, "out/winner.csv")),
        json.loads(Path(folder, "out/config.json").read_text()),
    )
    return {key: winner[f"strategy.{key}"].item() for key in BEST}, sum(cell["games"] for cell in record["cells"])


def _optimum() -> None:
    for seed in range(5):
        with tempfile.TemporaryDirectory() as folder:
            best, _ = tune(folder, f"seed={seed}", "games=4000", "tracking.enabled=false")
        print(f"Seed {seed}: the winner is at most {share_at_random(best) * _MOST_LOST:.3f} shots from the optimum.")


def _seconds_a_game(keys: str) -> float:
    cell, games = cell_of(f"{keys} placement=random"), 12_000
    worker.play(cell, fingerprint(cell), ({},), 0, games // 4, adjusts=True)
    return worker.play(cell, fingerprint(cell), ({},), 0, games, adjusts=True).seconds / games


def _overhead() -> None:
    """The shooter is made as dear as `posterior`. The yardstick is what its games alone would take, on all cores."""
    best, dear = (
        " ".join(f"strategy.{key}={value}" for key, value in BEST.items()),
        _seconds_a_game("strategy=posterior"),
    )
    few, many = (_seconds_a_game(f"strategy=planted {best} strategy.looks={looks}") for looks in (1, 21))
    looks = f"strategy.looks={max(round(1 + 20 * (dear - few) / (many - few)), 1)}"
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        _, games = tune(folder, looks)
        seconds = time.perf_counter() - began
        trials = pl.read_csv(Path(folder, "out/trials.csv")).gather_every(10).select(f"strategy.{key}" for key in BEST)
    # A trial's cost depends on its settings, so the yardstick plays a tenth of the trials again.
    again = (" ".join(f"{key}={value}" for key, value in row.items()) for row in trials.iter_rows(named=True))
    with ProcessPoolExecutor(usable_cores(), get_context("spawn")) as cores:  # Busy cores slow one another down.
        costs = cores.map(_seconds_a_game, [f"strategy=planted {keys} {looks}" for keys in again])
        playing = games * fmean(costs) / usable_cores()
    print(f"With {looks} it took {seconds:.0f} s, and its games alone would take {playing:.0f} s.")
    print(f"So {1 - playing / seconds:.1%} of its time went on other things.")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["optimum", "overhead"]:
        {"optimum": _optimum, "overhead": _overhead}[name]()
