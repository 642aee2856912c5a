"""What a shard costs the driver, on real Ray: `python -m benchmarks.driver [s3://bucket/prefix]`.

Two sweeps differ only in their number of shards. The driver's time is that of its whole process, Ray's threads
included, from the survey to the histograms. Those threads also tick while nothing happens, which costs the same each
second however many shards there are. That is measured with every core at work on something else, and shown apart.
"""

import os
import secrets
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from statistics import median

from benchmarks.core import play
from pipeline.config.request import read_request
from pipeline.run.session import Session
from pipeline.store.shards import SHARD_GAMES

CORES = os.cpu_count() or 1
SHARDS = {"auto": (125 * CORES, 300 * CORES), "driver": (10 * CORES, 60 * CORES)}
QUIET_SECONDS = 15


def _cost(action: Callable[[], object]) -> tuple[float, float]:
    """Seconds of the driver's processor time, and by the clock."""
    used, began = time.process_time(), time.perf_counter()
    action()
    return time.process_time() - used, time.perf_counter() - began


def _spin(seconds: float) -> None:
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        pass


def measure(store: str, writers: str) -> None:
    request = read_request("sweep", ["placement=random", f"store={store}", f"cluster.writers={writers}"])
    (cell,) = (grid := request.cells()).jobs

    def sweep(seed: int, shards: int) -> None:
        session.fill(games := {replace(cell, seed=seed): shards * SHARD_GAMES}, grid.label)
        session.histograms(games)

    def tick() -> float:
        used, seconds = _cost(lambda: session.run(_spin, [(QUIET_SECONDS,)] * CORES))
        return used / seconds

    few, many = SHARDS[writers]
    with Session(request.settings) as session:
        sweep(0, 2 * CORES)
        short, before = _cost(lambda: sweep(1, few)), tick()
        long, after = _cost(lambda: sweep(2, many)), tick()
    core = median(play(cell, SHARD_GAMES)[0] for _ in range(5))
    used, seconds = ((more - less) / (many - few) for more, less in zip(long, short, strict=True))
    shard = used - seconds * (before + after) / 2
    print(
        f"{'S3' if '://' in store else 'A folder'}, cluster.writers={writers}: each further shard costs the driver "
        f"{shard * 1000:.2f} ms, or 1/{core / shard:,.0f} of a core's {core * 1000:.0f} ms.\n"
        f"  It ticks at {before * 1000:.1f} and {after * 1000:.1f} ms a second. With that, on {CORES} cores, "
        f"a shard costs {used * 1000:.2f} ms, or 1/{core / used:,.0f}.",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for writers in ("auto", "driver"):
            for root in (folder, *sys.argv[1:]):
                measure(f"{root}/{secrets.token_hex(4)}", writers)
