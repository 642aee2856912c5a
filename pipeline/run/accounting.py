"""Plays stored games again on the workers, and adds up what became of their shots."""

import time
from collections.abc import Iterator, Mapping
from typing import Any

from analysis.histogram import Histogram
from analysis.units import MOST_GROUPS
from pipeline.cells import Cell, files_of
from pipeline.errors import RunFailed
from pipeline.run import adversaries, worker
from pipeline.run.games import play_games
from pipeline.run.pace import task_seconds
from pipeline.run.pool import Task, TaskQueue, drain
from pipeline.run.preview import seconds_per_game
from pipeline.run.progress import Progress
from pipeline.run.session import Session
from pipeline.store import shards
from pipeline.support.messages import counted, duration, note
from sim.engine.account import Account

_AT_ONCE = 5_000  # Their calls then stay in the processor's cache.
_LONGEST_TASK_SECONDS = 5.0


def account_of(cell: Cell, code: str, first_round: Mapping[str, Any], first: int, stop: int) -> Account:
    """A worker's task, for games within one shard."""
    worker.verify(cell, code)
    account, rules = Account.empty(cell.rules, MOST_GROUPS), cell.rules
    decisions = (adversaries.decision_for(cell, first, first_round),)
    for start in range(first, stop, _AT_ONCE):
        ((layouts, games),) = play_games(cell, decisions, start, min(_AT_ONCE, stop - start), in_full=True)
        account.add_games(rules, layouts, games.calls, games.shots, cell.units.of(games.numbers) % MOST_GROUPS)
    return account


def accounts(session: Session, stored: Mapping[Cell, Histogram]) -> dict[Cell, Account]:
    """Accounts for the very games that these histograms count."""
    totals = {cell: Account.empty(cell.rules, MOST_GROUPS) for cell in stored}
    costs = {cell.kind: cell for cell in stored}
    seconds = {kind: seconds_per_game(cell, session.code(cell)) for kind, cell in costs.items()}
    games, pool, began = sum(each.games for each in stored.values()), session.pool, time.monotonic()
    in_all = sum(each.games * seconds[cell.kind] for cell, each in stored.items())

    def tasks(cell: Cell) -> Iterator[Task]:
        def done(account: Account) -> None:
            totals[cell].add(account)
            progress.advance(int(account.lengths.sum()))

        first, cost = 0, seconds[cell.kind]
        while first < stored[cell].games:
            target = min(task_seconds(pool.cores, in_all, stores_as_it_goes=False), _LONGEST_TASK_SECONDS)
            # A later round's scoutings are worked out by each task that has a part of it.
            size = shards.SHARD_GAMES if adversaries.is_renewed(cell, first) else max(round(target / cost), cell.series)
            stop = min(first + (session.settings.cluster.task_games or size), shards.end_of(first), stored[cell].games)
            arguments = (cell, session.code(cell), session.decisions(cell)[0], first, stop)
            yield Task(account_of, arguments, done, (stop - first) * cost, files=files_of(cell))
            first = stop

    note(f"Going through {counted(games, 'stored game')}.")
    with Progress(games) as progress:
        queue = TaskQueue()
        queue.put_first(map(tasks, stored))
        drain(pool, queue)
    note(f"Went through them in {duration(time.monotonic() - began)}.")
    compared = (cell for cell in stored if not cell.rules.wastes)  # An account leaves out wasted shots.
    for cell in (cell for cell in compared if Histogram(totals[cell].lengths) != Histogram(stored[cell].counts)):
        raise RunFailed(
            f"The running code plays the stored games of {cell.strategy.name} against {cell.placement.name} "
            "differently, so it can't explain them. Delete those cells with `store`, or use another store."
        )
    return totals
