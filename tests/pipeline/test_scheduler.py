"""The scheduler alone, on a pool that finishes tasks out of order, late and twice."""

import random
from dataclasses import replace

import numpy as np
import pytest

import sim.placements.avoid  # noqa: F401  Before its units are shrunk, or its probe would see that.
from pipeline.config.request import read_request
from pipeline.errors import RunFailed
from pipeline.run import worker
from pipeline.run.filing import Writers
from pipeline.run.fingerprint import fingerprint
from pipeline.run.pace import Pace
from pipeline.run.pool import InlinePool, Task, TaskQueue, drain
from pipeline.run.progress import Progress
from pipeline.run.scheduler import Scheduler
from pipeline.run.stragglers import Stragglers
from pipeline.store.paths import code_folder
from pipeline.store.store import Store
from sim.units import Units

pytestmark = pytest.mark.usefixtures("folder", "small_shards")

GAMES = 250
GRID = ("exponent=1,23", "placement=random,avoid,hardest", "placement.scout_games=20", "placement.effort=0.001")


class UnrulyPool:
    """Finishes tasks in a random order, holds some back until nothing else is left, and reports some twice."""

    cores = 3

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

    def withdraw(self, task):
        pass

    def collect(self, seconds):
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
    monkeypatch.setattr("pipeline.store.shards.SHARD_GAMES", 100)
    monkeypatch.setattr("sim.placements.avoid_settings.UNLIMITED", Units("scouting", 5, 100))
    monkeypatch.setattr("pipeline.run.filing._SAVE_SECONDS", 0)


def fill(location, pool, task_games=17, workers="write"):
    """The progress that was reported, and each cell's decisions, games and tallies."""
    codes = {cell: fingerprint(cell) for cell in read_request("sweep", GRID).cells().jobs}
    store, folders = Store(location), {cell: code_folder(cell, code) for cell, code in codes.items()}
    access = {"write": store.invite(), "are elsewhere": replace(store.invite(), token="0"), "may not": None}[workers]
    progress = Progress(len(codes) * GAMES)
    surveys = {cell: store.survey(folder, GAMES) for cell, folder in folders.items()}
    Scheduler(store, codes, progress, task_games, access).run(pool, surveys)
    assert all(store.record(folder).completed == [(0, GAMES)] for folder in folders.values())
    return progress.done, [
        (
            store.record(folder).decisions,
            np.concatenate([shard["shots"] for shard in store.read(folder, GAMES)]).tolist(),
            store.tallies(folder, GAMES, tally=None).unpack()["shots"].tolist(),  # With no way to tally afresh.
        )
        for folder in folders.values()
    ]


def games_sent(pool):
    pieces = [task.arguments[4] for task in set(pool.submitted) if task.function is worker.play]
    whole = [
        task.arguments[4] - task.arguments[3] for task in set(pool.submitted) if task.function is worker.play_shards
    ]
    return sum(pieces), sum(whole)


@pytest.mark.parametrize("workers", ["write", "are elsewhere", "may not"])
@pytest.mark.parametrize("task_games", [17, 200, None])
def test_the_order_of_results_changes_nothing_and_no_game_counts_twice(task_games, workers, capsys):
    pool = UnrulyPool(f"{task_games} {workers}")
    assert fill("unruly", pool, task_games, workers) == fill("calm", InlinePool(), GAMES, "may not")
    assert pool.repeats > 5
    assert sum(games_sent(pool)) == 6 * GAMES
    assert capsys.readouterr().err.count("so the driver writes for it") == (workers == "are elsewhere")


@pytest.mark.parametrize("workers", ["write", "may not"])
@pytest.mark.parametrize("seed", range(2))
def test_a_run_that_fails_keeps_unbroken_games_and_the_next_plays_only_the_rest(seed, workers):
    with pytest.raises(RunFailed, match="has gone"):
        fill("unruly", UnrulyPool(seed, fails_after=90), workers=workers)
    played, games = fill("unruly", UnrulyPool(seed + 10))
    assert 0 < played < 6 * GAMES
    assert games == fill("calm", InlinePool())[1]


def test_where_workers_write_the_driver_writes_nothing_and_sees_no_games(monkeypatch):
    monkeypatch.setattr(Writers, "write_here", None)
    pool = UnrulyPool(0)
    fill("games", pool, task_games=200)
    assert games_sent(pool) == (0, 6 * GAMES)


def test_a_worker_that_overruns_hands_back_the_rest(monkeypatch):
    calm = fill("calm", InlinePool())
    monkeypatch.setattr("pipeline.run.scheduler._OVERRUN", 0)
    monkeypatch.setattr("pipeline.run.scheduler.task_seconds", lambda *_, **__: 1000)
    monkeypatch.setattr("pipeline.run.pace.Pace.cost", lambda *_: 0.001)
    pool = UnrulyPool(0)
    assert fill("slow", pool, task_games=None) == calm
    assert games_sent(pool) == (0, 6 * (250 + 150 + 50))


class StuckPool:
    """Runs by its own clock. Each task takes a second, but the first sending of those in `stuck` never ends."""

    def __init__(self, cores, stuck):
        self.cores, self.now, self._stuck = cores, 0.0, set(stuck)
        self.waiting, self.hanging, self.sent = [], [], []

    room = property(lambda self: 2 * self.cores - len(self.waiting) - len(self.hanging))

    def submit(self, task):
        self.sent.append((task.arguments[0], self.now))
        (self.hanging if task.arguments[0] in self._stuck else self.waiting).append(task)
        self._stuck.discard(task.arguments[0])

    def withdraw(self, task):
        self.hanging.remove(task)

    def collect(self, seconds):
        self.now += 1
        assert self.now < 1000, "it is waiting for a task that will never end"
        free = self.cores - len(self.hanging)
        running, self.waiting = self.waiting[:free], self.waiting[free:]
        return [(task, None) for task in running]


@pytest.mark.parametrize("stuck", [(), (3,), (199,), (0, 100, 199)])
def test_a_stuck_task_is_sent_again_soon_and_no_other_is(stuck):
    pool, done = StuckPool(4, stuck), []
    drain(pool, TaskQueue(Task(int, (k,), lambda _, k=k: done.append(k), 1.0) for k in range(200)), lambda: pool.now)
    assert sorted(done) == list(range(200))
    assert sorted(k for k, _ in pool.sent) == sorted([*range(200), *stuck])
    for task in stuck:
        first, again = (when for k, when in pool.sent if k == task)
        assert again - first <= 8
    assert not pool.hanging


def test_the_pace_is_not_swayed_by_slow_workers_or_by_compiling():
    pace = Pace(lambda: 1000)
    for _ in range(1000):
        pace.note("kind", 200, 5.0)
    pace.note("kind", 200, 0.002)
    assert pace.cost("kind") == pytest.approx(1e-5)
    for done in [800_000] * 1000 + [160_000] * 50:
        pace.note("kind", done, 8.0)
    assert pace.cost("kind") == pytest.approx(1e-5, rel=0.1)


def test_a_task_is_sent_again_however_many_copies_are_stuck_but_ever_less_often():
    now = 0
    stragglers, sent_at = Stragglers(lambda: now), []
    for task in ("done", "stuck"):
        stragglers.sent(task, 1.0)
    stragglers.finished("done")
    for now in range(300):
        sent_at += [now for _ in stragglers.overdue(cores=1)]
    assert sent_at == [5, 14, 31, 64, 129, 258]
    now = 10_000
    assert stragglers.overdue(cores=0) == []
