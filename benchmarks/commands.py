"""Whole commands, in an empty folder: `python -m benchmarks.commands NAME ...`, with names from BENCHMARKS."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir, suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import polars as pl
import psutil

from benchmarks.core import play
from pipeline.config.request import read_request
from pipeline.run import adversaries, worker
from pipeline.run.fingerprint import fingerprint

HEADLINE = "sweep exponent=range(1,101)"
CORES = os.cpu_count() or 1


class Cost(NamedTuple):
    seconds: float
    driver_seconds: float
    driver_megabytes: float
    silent_seconds: float

    def __str__(self) -> str:
        driver = f"driver {self.driver_seconds:.1f} s of processor, {self.driver_megabytes:.0f} MB"
        return f"{self.seconds:.1f} s; {driver}; silent for at most {self.silent_seconds:.1f} s"


def run(line: str, status: int = 0) -> Cost:
    began, memory, seconds = time.perf_counter(), 0, 0.0
    printed, spoke_at, silence = 0, began, 0.0
    with tempfile.TemporaryFile("w+") as log:
        driver = psutil.Popen([sys.executable, "-m", "pipeline", *line.split()], stdout=log, stderr=subprocess.STDOUT)
        while driver.poll() is None:
            with suppress(psutil.Error):
                memory, seconds = max(memory, driver.memory_info().rss), sum(driver.cpu_times()[:2])
            silence = max(silence, time.perf_counter() - spoke_at)
            if printed < (printed := os.fstat(log.fileno()).st_size):
                spoke_at = time.perf_counter()
            time.sleep(0.02)
        log.seek(0)
        if driver.returncode != status:
            sys.exit(log.read())
    return Cost(time.perf_counter() - began, seconds, memory / 1e6, silence)


def core_seconds(line: str) -> float:
    """What one core would need for a sweep's games, from a sample of each cell. Scouting is not counted."""
    request = read_request("sweep", line.split()[1:])
    cells = request.cells().jobs
    sample = cells[:: max(len(cells) // 100, 1)]
    return sum(play(cell, 30_000)[0] for cell in sample) / 30_000 * request.settings.games * len(cells) / len(sample)


def against_the_core(line: str) -> Cost:
    before, cost, after = core_seconds(line), run(line), core_seconds(line)
    ideal = (before + after) / 2 / CORES
    print(f"{line}: {cost}.")
    print(f"The core alone, over {CORES} cores: {ideal:.1f} s; 1.2 times that plus 20: {1.2 * ideal + 20:.1f} s.")
    return cost


def headline() -> None:
    against_the_core(HEADLINE)
    size = sum(path.stat().st_size for path in Path("results/games").rglob("*") if path.is_file())
    print(f"Store: {size / 40e6:.2f} bytes a game. Repeated: {run(HEADLINE)}")


def scoutings() -> None:
    """The processor time of the headline's games on one core, turn about with many scoutings and with one."""
    many, one = (read_request("sweep", ["exponent=1..100", f"placement.scoutings={n}"]).cells() for n in ("inf", 1))
    seconds = [0.0, 0.0]
    for cells in zip(many.jobs, one.jobs, strict=True):
        for which, cell in enumerate(cells):
            code, began = fingerprint(cell), time.process_time()
            studies = adversaries.study(cell, numbers) if (numbers := adversaries.studies_for(cell, 0)) else None
            worker.play(cell, code, (adversaries.as_decision(cell, studies) if studies else {},), 0, 200_000)
            seconds[which] += time.process_time() - began
    print(f"{seconds[0]:.1f} s against {seconds[1]:.1f} s: the scoutings add {seconds[0] / seconds[1] - 1:.0%}.")


def explain() -> None:
    """Over stored games, against the sweep that played them."""
    for keys, games in (("exponent=1,23", 5e6), ("strategy=density,posterior placement=uniform", 4e5)):
        run(f"explain {keys} games=100 store=compiling cluster=inline tracking.enabled=false")
        swept, explained = (run(f"{command} {keys} games={games}") for command in ("sweep", "explain"))
        print(f"{keys}: {swept.seconds:.1f} s and {explained.seconds:.1f} s, {swept.seconds / explained.seconds:.2f}")


def many_cells() -> None:
    print(run("sweep exponent=1..5000 games=2000 placement.scout_games=100"))


def preview() -> None:
    print(run("sweep exponent=1..5000 games=1e10 preview=true"))


def analysis() -> None:
    """Two cells against `random` and two against `avoid`, on a board so small that billions of games are quick."""
    keys = "exponent=1,23 rules.rows=2 rules.columns=3 rules.fleet=[2] placement.bans=1 placement.scout_games=20"
    for games in ("5e6", "5e7", "5e8"):
        run(f"sweep {keys} games={games} store={games} tracking.enabled=false")
        costs = [run(f"analyze {keys} games={games} store={games} tracking.enabled=false") for _ in range(3)]
        print(f"games={games}: {sorted(costs)[1]}", flush=True)


def billion() -> None:
    """One ship of length 1 among three cells, where the true mean is exactly 2 and the variance 2/3."""
    rules = "rules.rows=1 rules.columns=3 rules.fleet=[1]"
    cost = run(f"sweep strategy=random,hunt_target placement=random {rules} games=1.05e9 out=out")
    print(
        cost,
        pl.read_csv("out/summary.csv")["games", "mean", "sd", "se"],
        pl.read_csv("out/comparisons.csv").row(0, named=True),
    )
    shots = pl.scan_parquet("results/games/strategy=random/**/*.parquet")
    print(
        "Read without the package:",
        shots.select(pl.col("shots").cast(pl.Int64).sum()).collect(engine="streaming").item() / 1.05e9,
    )


def start_up() -> None:
    for line, status in (
        ("--help", 0),
        ("sweep exponent=-1", 2),
        ("sweep strategy=wieghted", 2),
        ("sweep store=/dev/null/x", 2),
    ):
        print(f"{line}: {median(run(line, status).seconds for _ in range(5)):.2f} s")


BENCHMARKS: list[Callable[[], None]] = [start_up, headline, scoutings, explain, many_cells, preview, analysis, billion]

if __name__ == "__main__":
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                print(f"== {benchmark.__name__}", flush=True)
                benchmark()
