"""The real scheduler, in real time, against a simulated cluster: `python -m benchmarks.simulation [CORES]`.

What a game, a scouting, a shard's encoding and Ray's handling of a task cost is measured first, on this machine. The
simulated pool then burns Ray's share of the driver's time, and answers each task when a real worker would have.
"""

import heapq
import random
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from statistics import median
from typing import Any, cast

import numpy as np

from pipeline.cells import Cell
from pipeline.config.request import read_request
from pipeline.run import tallying, worker
from pipeline.run.cluster.ray_session import ray_pool
from pipeline.run.fingerprint import fingerprint
from pipeline.run.pool import AT_ONCE, Task, run_all
from pipeline.run.progress import Progress
from pipeline.run.scheduler import Scheduler
from pipeline.store import shards
from pipeline.store.store import Access, Encoded, Store
from pipeline.store.surveying import Survey
from pipeline.store.tallies import Span, Tallies

LATENCY = 0.05
"""Of each request to the store."""
DISPATCH = 0.005
"""Between one task and the next, on a core."""
CORES_IN_A_NODE = 16
SLOW_NODES, SLOWNESS = 0.04, 5
TASKS_THAT_HANG = 0.001
"""Such a task never ends, and its core is lost for good."""
LOSS_EVERY, NOTICED_AFTER, REPLACED_AFTER = 20, 15, 45

GRIDS = {
    "The headline's 200 cells, of a billion games": ("exponent=1..100", 10**9),
    "10,000 cells of twenty million games": ("exponent=1..5000", 2 * 10**7),
    "200 cells of a hundred million games": ("exponent=1..100", 10**8),
}


@dataclass(frozen=True)
class Costs:
    game: float
    study: float
    encoding: float
    """Of a game, its tallying included."""
    task: float
    """To the driver, of sending a task and fetching its result."""
    watching: float
    """To the driver, for each task in flight, whenever it looks for results."""
    tallies: Tallies = field(repr=False)


def _answer(*arguments: Any) -> Any:
    return arguments[-1]


def _timed(action: Callable[[], Any]) -> tuple[Any, float]:
    """Its result, and the median of its processor times."""
    seconds = []
    for _ in range(3):
        began, result = time.process_time(), action()
        seconds.append(time.process_time() - began)
    return result, median(seconds)


def measure_costs() -> Costs:
    request = read_request("sweep", ["placement=avoid"])
    (cell,), games = request.cells().jobs, shards.SHARD_GAMES
    code, scoutings = fingerprint(cell), range(cell.units.at_once)
    studied, studying = _timed(lambda: worker.study(cell, code, cell, scoutings, []))
    decisions = ({"banned": studied.found},)
    played, playing = _timed(lambda: worker.play(cell, code, decisions, 0, games))
    _, encoding = _timed(lambda: Encoded.of("a=b", 0, played.columns, partial(tallying.tally, cell)))
    tallies = Tallies.total(tallying.tally(cell, k * games, played.columns) for k in range(10))
    arguments = (cell, code, decisions, worker.Receipt(spans=[Span(0, 1, 0, 0, tallies)]))
    with ray_pool(request.settings.cluster) as pool:
        task = _timed(lambda: run_all(pool, _answer, [arguments] * 500))[1] / 500
        for _ in range(2000):
            pool.submit(Task(time.sleep, (60,), print))
        began = time.thread_time()
        for _ in range(20):
            list(pool.collect(0))
        watching = 2 * (time.thread_time() - began) / 20 / 2000  # A look that waits asks twice.
    return Costs(playing / games, studying / len(scoutings), encoding / games, task, watching, tallies)


@dataclass(eq=False)
class Core:
    node: int
    slowness: float
    task: Task | None = None
    life: int = 0
    """Changes when the core is lost, which voids what it was doing."""


def _burn(seconds: float) -> None:
    deadline = time.perf_counter() + seconds
    while time.perf_counter() < deadline:
        pass


class SimulatedPool:
    def __init__(self, cores: int, costs: Costs) -> None:
        self.cores, self._costs, self._draws = cores, costs, random.Random(0)
        nodes = cores // CORES_IN_A_NODE
        self._all = [
            Core(node, SLOWNESS if node < SLOW_NODES * nodes else 1)
            for node in range(nodes)
            for _ in range(CORES_IN_A_NODE)
        ]
        self._idle = deque(self._draws.sample(self._all, cores))
        self._waiting: deque[Task] = deque()
        self._flying: dict[Task, int] = {}
        self._copies = 0
        self._ready: list[tuple[Task, Any, float]] = []
        self._events: list[tuple[float, int, Any]] = []
        self._order, self._losses = count(), iter(self._draws.sample(range(nodes), nodes))
        self.useful = self.driver_idle = 0.0
        self.counts = dict.fromkeys(("tasks", "sent again", "hung", "nodes lost"), 0)
        self._at(time.monotonic() + LOSS_EVERY / 2, self._lose_a_node)

    @property
    def room(self) -> int:
        return 2 * self.cores + 2 - self._copies

    @property
    def busy(self) -> bool:
        return bool(self._flying)

    def submit(self, task: Task) -> None:
        _burn(self._costs.task / 2)
        self.counts["sent again" if task in self._flying else "tasks"] += 1
        self._flying[task] = self._flying.get(task, 0) + 1
        self._copies += 1
        self._catch_up()
        self._enqueue(task, time.monotonic())

    def withdraw(self, task: Task) -> None:
        self._copies -= self._flying.pop(task, 0)

    def collect(self, seconds: float) -> Iterator[tuple[Task, Any]]:
        _burn(self._costs.watching * self._copies)
        deadline = (began := time.monotonic()) + seconds
        while not self._catch_up() and time.monotonic() < deadline:
            time.sleep(0.001)
        self.driver_idle += time.monotonic() - began
        ready, self._ready = self._ready[:AT_ONCE], self._ready[AT_ONCE:]
        for task, result, useful in ready:
            if task in self._flying:
                _burn(self._costs.task / 2)
                self.useful += useful
                self._copies -= 1
                self._flying[task] -= 1
                if not self._flying[task]:
                    del self._flying[task]
                yield task, result

    def describe(self) -> str:
        return ", ".join(f"{number:,} {what}" for what, number in self.counts.items())

    def _at(self, when: float, event: Any) -> None:
        heapq.heappush(self._events, (when, next(self._order), event))

    def _catch_up(self) -> bool:
        while self._events[0][0] <= time.monotonic():
            when, _, event = heapq.heappop(self._events)
            event(when)
        return bool(self._ready)

    def _enqueue(self, task: Task, now: float) -> None:
        self._waiting.append(task)
        if self._idle:
            self._start(self._idle.popleft(), now)

    def _start(self, core: Core, now: float) -> None:
        while self._waiting and self._waiting[0] not in self._flying:
            self._waiting.popleft()
        core.task = self._waiting.popleft() if self._waiting else None
        if not core.task:
            self._idle.append(core)
        elif self._draws.random() < TASKS_THAT_HANG:
            self.counts["hung"] += 1
        else:
            result, work, waiting = self._outcome(core.task, core.slowness * self._draws.lognormvariate(0, 0.1))
            self._at(now + DISPATCH + work + waiting, partial(self._finish, core, core.life, (core.task, result, work)))

    def _finish(self, core: Core, life: int, outcome: tuple[Task, Any, float], now: float) -> None:
        if core.life == life:
            self._ready.append(outcome)
            self._start(core, now)

    def _lose_a_node(self, now: float) -> None:
        self.counts["nodes lost"] += 1
        first = next(self._losses) * CORES_IN_A_NODE
        for core in self._all[first : first + CORES_IN_A_NODE]:
            core.life += 1
            self._at(now + NOTICED_AFTER, partial(self._enqueue, core.task)) if core.task else self._idle.remove(core)
            self._at(now + REPLACED_AFTER, partial(self._start, core))
        self._at(now + LOSS_EVERY, self._lose_a_node)

    def _outcome(self, task: Task, slowness: float) -> tuple[Any, float, float]:
        """A task's result, with its seconds of work and of waiting for the store."""
        costs, arguments = self._costs, task.arguments
        if task.function is worker.study:
            work = len(arguments[3]) * costs.study * slowness
            return worker.Studied(["A1"] * len(arguments[3]), work), work, 0
        if task.function is worker.play:
            work = arguments[4] * costs.game * slowness
            return worker.Played({"shots": np.zeros(arguments[4], np.uint16)}, work), work, 0
        if task.function is worker.play_shards:
            return self._shards(arguments[0], *arguments[3:6], slowness=slowness)
        if arguments[1] is Store.extend:
            first, games = arguments[3], shards.rows(arguments[4])
            return Span(first, first + games, 0, 0, costs.tallies), games * costs.encoding * slowness, 2 * LATENCY
        return None, 0, (4 if len(arguments) > 4 else 1) * LATENCY  # A record, with its tallies or new.

    def _shards(self, cell: Cell, *limits: Any, slowness: float) -> tuple[Any, float, float]:
        costs, (first, stop, seconds), receipt, work = self._costs, limits, worker.Receipt(), 0.0
        for done in range(len(shards.holding(first, stop))):
            if done and work / done * (done + 1) > seconds:
                break
            games = min(shards.SHARD_GAMES, stop - first - receipt.games)
            studies = cell.units.at_once * (not cell.units.are_games and first + receipt.games > 0)
            receipt.games, receipt.seconds = receipt.games + games, receipt.seconds + games * costs.game * slowness
            work += (games * (costs.game + costs.encoding) + studies * costs.study) * slowness
        receipt.spans = [Span(first, first + receipt.games, 0, 0, costs.tallies)]
        return receipt, work, LATENCY  # Every write but the last is hidden behind the next shard's games.


class _NoStore:
    """Workers write everything, so the driver's own store is never touched."""

    threads = 1


def simulate(cores: int, costs: Costs, name: str, grid: str, games: int) -> None:
    cells = read_request("sweep", [grid]).cells().jobs
    pool, began = SimulatedPool(cores, costs), time.monotonic()
    progress = Progress(games * len(cells))
    scheduler = Scheduler(cast(Store, _NoStore()), dict.fromkeys(cells, "f0"), progress, access=Access("", "", {}))
    scheduler.run(pool, {cell: Survey([(0, games)]) for cell in cells})
    seconds = time.monotonic() - began
    assert progress.done == games * len(cells)
    print(
        f"{name}, on {cores:,} cores: {seconds:.0f} s, {pool.useful / seconds / cores:.1%} busy to some purpose. "
        f"The driver was {1 - pool.driver_idle / seconds:.0%} busy. {pool.describe()}.",
        flush=True,
    )


if __name__ == "__main__":
    print(measured := measure_costs())
    for title, (keys, count_of_games) in GRIDS.items():
        simulate(int(sys.argv[1]) if sys.argv[1:] else 2000, measured, title, keys, count_of_games)
