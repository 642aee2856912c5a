"""The scheduler alone, on a pool that finishes tasks out of order, late and twice."""

import random

import numpy as np
import pytest

import sim.placements.avoid  # noqa: F401  Before its units are shrunk, or its probe would see that.
from pipeline.config.request import read_request
from pipeline.errors import RunFailed
from pipeline.run import worker
from pipeline.run.fingerprint import fingerprint
from pipeline.run.pool import InlinePool
from pipeline.run.progress import Progress
from pipeline.run.scheduler import Scheduler
from pipeline.store.store import Store, code_folder
from sim.units import Units

pytestmark = pytest.mark.usefixtures("folder", "small_shards")

GAMES = 250
GRID = ("exponent=1,23", "placement=random,avoid,hardest", "placement.scout_games=20", "placement.effort=0.001")


class UnrulyPool:
    """Finishes tasks in a random order, holds some back until nothing else is left, and reports some twice."""

    def __init__(self, seed, fails_after=None):
        self._draws, self._fails_after = random.Random(seed), fails_after
        self._flying, self._late = [], []
        self.submitted, self.repeats = [], 0

    @property
    def room(self):
        return 7 - len(self._flying)

    @property
    def busy(self):
        return bool(self._flying or self._late)

    def submit(self, task):
        self.submitted.append(task)
        (self._late if self._draws.random() < 0.1 else self._flying).append(task)

    def collect(self):
        if self._fails_after is not None and len(self.submitted) > self._fails_after:
            raise RunFailed("The cluster has gone.")
        waiting = self._flying or self._late
        task = waiting.pop(self._draws.randrange(len(waiting)))
        if self._draws.random() < 0.3:
            self.repeats += 1
            self._draws.choice([self._flying, self._late]).append(task)
        yield task, task.function(*task.arguments)


@pytest.fixture
def small_shards(monkeypatch):
    """Several shards a cell, each saved whenever it grows."""
    for module in ("pipeline.store.store", "pipeline.run.scheduler"):
        monkeypatch.setattr(f"{module}.SHARD_GAMES", 100)
    monkeypatch.setattr("sim.placements.avoid_settings.UNLIMITED", Units("scouting", 5, 100))
    monkeypatch.setattr("pipeline.run.scheduler._SAVE_SECONDS", 0)


def fill(location, pool, task_games=17):
    """The progress that was reported, and each cell's decisions and games."""
    codes = {cell: fingerprint(cell) for cell in read_request("sweep", GRID).cells().jobs}
    store, folders = Store(location), {cell: code_folder(cell, code) for cell, code in codes.items()}
    progress = Progress(len(codes) * GAMES)
    surveys = {cell: store.survey(folder, GAMES) for cell, folder in folders.items()}
    Scheduler(store, codes, progress, task_games).run(pool, surveys)
    assert all(store.record(folder).completed == [(0, GAMES)] for folder in folders.values())
    return progress.done, [
        (store.record(folder).decisions, np.concatenate([s["shots"] for s in store.read(folder, GAMES)]).tolist())
        for folder in folders.values()
    ]


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_results_changes_nothing_and_no_game_counts_twice(seed):
    pool = UnrulyPool(seed)
    assert fill("unruly", pool) == fill("calm", InlinePool(), task_games=GAMES)
    assert pool.repeats > 20
    assert sum(task.arguments[-1] for task in pool.submitted if task.function is worker.play) == 6 * GAMES


@pytest.mark.parametrize("seed", range(3))
def test_a_run_that_fails_keeps_unbroken_games_and_the_next_plays_only_the_rest(seed):
    with pytest.raises(RunFailed, match="has gone"):
        fill("unruly", UnrulyPool(seed, fails_after=60))
    played, games = fill("unruly", UnrulyPool(seed + 10))
    assert 0 < played < 6 * GAMES
    assert games == fill("calm", InlinePool())[1]
