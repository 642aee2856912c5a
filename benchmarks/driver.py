"""What a shard costs the driver, on real Ray: `python -m benchmarks.driver [s3://bucket/prefix]`.

The driver's time is that of its whole process. A further shard's is taken from the steady middle of a sweep, since a
start and an end cost the same however long it is. Ray's threads also tick while nothing happens, at a cost for each
second and not for each shard. That drifts, so it is taken from the run itself: most seconds bring no result, and their
median is the ticking.
"""

import secrets
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import numpy as np

from benchmarks.core import play
from pipeline.config.request import read_request
from pipeline.run.cores import usable_cores
from pipeline.run.session import Session
from pipeline.store.shards import SHARD_GAMES

CORES = usable_cores()
SHARDS = {"auto": 300 * CORES, "driver": 30 * CORES}


def _each_second(action: Callable[[], object]) -> np.ndarray:
    """The driver's processor time in each second that this takes."""
    readings, ended = [time.process_time()], threading.Event()

    def read() -> None:
        while not ended.wait(1):
            readings.append(time.process_time())

    threading.Thread(target=read, daemon=True).start()
    action()
    ended.set()
    return np.diff([*readings, time.process_time()])


def measure(store: str, writers: str) -> None:
    request = read_request("sweep", ["placement=random", f"store={store}", f"cluster.writers={writers}"])
    (cell,), shards = (grid := request.cells()).jobs, SHARDS[writers]

    def sweep(seed: int, shards: int) -> None:
        session.fill(games := {replace(cell, seed=seed): shards * SHARD_GAMES}, grid.label)
        session.histograms(games)

    with Session(request.settings) as session:
        sweep(0, 2 * CORES)
        used = _each_second(lambda: sweep(1, shards))
    core, steady = median(play(cell, SHARD_GAMES)[0] for _ in range(5)), used[len(used) // 10 : len(used) * 7 // 10]
    costs = {"over the whole sweep": used.mean(), "in its middle": steady.mean()}
    if writers == "auto":  # Through the driver, every second brings results.
        ticking = np.median(steady)
        costs[f"in its middle, less {ticking * 1000:.1f} ms a second of ticking"] = steady.mean() - ticking
    print(f"{'S3' if '://' in store else 'A folder'}, cluster.writers={writers}; a core takes {core * 1000:.0f} ms:")
    for when, each_second in costs.items():
        cost = each_second * len(used) / shards
        print(f"  {when}, a shard costs the driver {cost * 1000:.2f} ms, or 1/{core / cost:,.0f}")
    sys.stdout.flush()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for writers in ("auto", "driver"):
            for root in (folder, *sys.argv[1:]):
                measure(f"{root}/{secrets.token_hex(4)}", writers)
