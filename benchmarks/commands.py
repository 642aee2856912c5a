"""Whole commands, in an empty folder: `python -m benchmarks.commands NAME ...`, with names from BENCHMARKS."""

import os
import shutil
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

from benchmarks.core import built_yardstick
from pipeline.config.request import read_request
from pipeline.run import adversaries, worker
from pipeline.run.cores import usable_cores
from pipeline.run.fingerprint import fingerprint
from pipeline.support.environment import temporary_environment
from pipeline.support.provenance import PACKAGE_ROOT

HEADLINE = "sweep exponent=range(1,101)"
CORES = usable_cores()
ROUNDS = 3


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


def _start_afresh() -> None:
    """Compiled code stays, but no games or runs."""
    shutil.rmtree("results", ignore_errors=True)


def yardstick_seconds(program: str) -> float:
    """What one yardstick on each core would take over the headline's games, from a fifth of them."""
    began = time.perf_counter()
    for process in [
        subprocess.Popen([program, "23", str(8_000_000 // CORES)], stdout=subprocess.DEVNULL) for _ in range(CORES)
    ]:
        process.wait()
    return 5 * (time.perf_counter() - began)


def headline() -> None:
    """Each command stands between two runs of the yardsticks. The first of a round compiles, and the last repeats."""
    ratios: dict[str, list[float]] = {"cold": [], "warm": [], "repeated": []}
    with built_yardstick() as yardstick:
        run("sweep exponent=1,2 games=100 store=loading tracking.enabled=false")  # Reads the libraries from disk.
        after = yardstick_seconds(yardstick)
        for number in range(ROUNDS):
            with temporary_environment({"NUMBA_CACHE_DIR": os.path.abspath(f"compiled-{number}")}):
                for name, found in ratios.items():
                    if name != "repeated":
                        _start_afresh()
                    before, cost, after = after, run(HEADLINE), yardstick_seconds(yardstick)
                    found.append(2 * cost.seconds / (before + after))
                    print(
                        f"{name}: {found[-1]:.3f} of the yardsticks' {(before + after) / 2:.1f} s; {cost}", flush=True
                    )
    print("Medians:", ", ".join(f"{name} {median(found):.3f}" for name, found in ratios.items()))
    size = sum(path.stat().st_size for path in Path("results/games").rglob("*") if path.is_file())
    print(f"Store: {size / 40e6:.2f} bytes a game.")


def sharpness() -> None:
    """The headline's intervals on five seeds, turn about without adjusting, with it, and until decided."""
    run("sweep exponent=1,2 games=100 store=compiling tracking.enabled=false")
    for seed in range(5):
        for keys in ("adjust=false", "adjust=true", "until=decided"):
            _start_afresh()
            seconds = run(f"{HEADLINE} {keys} seed={seed} out=results/out").seconds
            games, found = pl.read_csv("results/out/summary.csv")["games"].sum(), pl.read_csv("results/out/optimum.csv")
            fits = found["placement", "exponent", "low", "high", "good_low", "good_high"].rows()
            print(f"seed={seed} {keys}: {seconds:.0f} s, {games:,} games; {fits}", flush=True)


def _seconds_for(cells: int) -> float:
    _start_afresh()
    return run(f"sweep exponent=1..{cells} placement=random games=1000").seconds


def cell() -> None:
    """What each further cell of 1,000 games adds. With EARLIER set to another checkout, that is measured turn about."""
    checkouts = [str(PACKAGE_ROOT), *filter(None, [os.environ.get("EARLIER")])]
    costs: dict[str, list[float]] = {checkout: [] for checkout in checkouts}
    for number in range(ROUNDS):
        for checkout, found in costs.items():
            with temporary_environment({"PYTHONPATH": checkout}):
                if not number:
                    _seconds_for(10)  # Compiles.
                few, many = _seconds_for(100), _seconds_for(600)
            found.append((many - few) / 500)
            print(f"{checkout}: 100 cells in {few:.1f} s, and 600 in {many:.1f} s", flush=True)
    for checkout, found in costs.items():
        print(f"{checkout}: {1000 * median(found):.1f} ms a cell")


def scoutings() -> None:
    """The processor time of the headline's games on one core, turn about with many scoutings and with one."""
    many, one = (read_request("sweep", ["exponent=1..100", f"placement.scoutings={n}"]).cells() for n in ("inf", 1))
    seconds = [0.0, 0.0]
    for cells in zip(many.jobs, one.jobs, strict=True):
        for which, cell in enumerate(cells):
            code, began = fingerprint(cell), time.process_time()
            studies = adversaries.study(cell, numbers) if (numbers := adversaries.studies_for(cell, 0)) else None
            worker.play(cell, code, (adversaries.as_decision(cell, studies) if studies else {},), 0, 200_000, True)
            seconds[which] += time.process_time() - began
    print(f"{seconds[0]:.1f} s against {seconds[1]:.1f} s: the scoutings add {seconds[0] / seconds[1] - 1:.0%}.")


def explain() -> None:
    """Over stored games, against the sweep that played them."""
    for keys, games in (("exponent=1,23", 5e6), ("strategy=density,posterior placement=uniform", 4e5)):
        run(f"explain {keys} games=100 store=compiling cluster=inline tracking.enabled=false")
        swept, explained = (run(f"{command} {keys} games={games}") for command in ("sweep adjust=false", "explain"))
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


BENCHMARKS: list[Callable[[], None]] = [
    start_up,
    headline,
    sharpness,
    cell,
    scoutings,
    explain,
    many_cells,
    preview,
    analysis,
    billion,
]

if __name__ == "__main__":
    for benchmark in BENCHMARKS:
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                print(f"== {benchmark.__name__}", flush=True)
                benchmark()
