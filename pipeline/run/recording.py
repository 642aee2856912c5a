"""Plays the games of recorded players, each of them once.

The first games are played on the driver, to see whether the players compute or wait. Those that wait go on there, with
many games at once. Those that compute go to the cluster, a core for each game.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import polars as pl
import psutil

from pipeline.cells import Job, files_of, recorded_parts
from pipeline.config.keys.settings import Settings
from pipeline.parts import Part
from pipeline.run import worker
from pipeline.run.lanes import Lanes
from pipeline.run.pace import Pace
from pipeline.run.pool import InlinePool, Pool, Task, TaskQueue, drain
from pipeline.run.progress import Progress, pace
from pipeline.run.taping import OpenTape
from pipeline.store import ranges
from pipeline.support.messages import counted, duration, note, warn
from pipeline.support.processes import cpu_seconds, is_at_work
from pipeline.support.waiting import unbroken

_GLANCE_SECONDS, _GLANCES, _LOOKS = 0.02, 12, 6
"""The players are watched for up to so many looks, each of so many glances."""
_IDLE_SHARE, _MOST_CALLS = 0.3, 120
"""Players are waiting if they are at work for less than this share of a look, and give at most so many replies."""
_TASK_SECONDS = 1.0


class _Tally(Progress):
    """Counts calls too. A call is a request for one shot or one layout."""

    def __init__(self, total: int) -> None:
        super().__init__(total)
        self.calls, self.calls_of_stored, self.in_play = 0, 0, 0
        self._began = time.monotonic()

    def _status(self) -> str:
        status = f"{self.done:,} of {counted(self.total, 'game')} stored"
        status += f", {self.in_play:,} in play" if self.in_play > 1 else ""
        status += f"; {counted(self.calls, 'call')}"
        if not self.calls:
            return status
        rate = self.calls / (time.monotonic() - self._began)
        if self.done < max(self.in_play, 1):  # The first games to end are the short ones.
            return f"{status}, {pace(rate)}"
        expected = max(round(self.calls_of_stored / self.done * self.total), self.calls)
        return f"{status} of about {expected:,}, {pace(rate)}, {duration((expected - self.calls) / rate)} left"


class Recorder:
    def __init__(self, settings: Settings, pool: Callable[[], Pool]) -> None:
        """`pool` starts the cluster, which players that wait have no need of."""
        self._settings, self._pool = settings, pool
        self.waiting: set[Part] = set()
        """The players that have been seen to wait."""

    def record(self, tapes: Sequence[OpenTape]) -> None:
        by_players: dict[tuple[Part, ...], list[OpenTape]] = {}
        for tape in tapes:
            by_players.setdefault(tuple(recorded_parts(tape.job)), []).append(tape)
        games, began = _missing(tapes), time.monotonic()
        note(f"Recording {counted(games, 'game')} in {counted(len(tapes), 'cell')}.")
        with _Tally(games) as tally:
            try:
                for own in by_players.values() if not self._settings.debug else ():
                    self._in_lanes(own, tally)
                if _missing(tapes):
                    self._on_cluster(tapes, tally)
            except BaseException:
                note(f"The tape has {tally.done:,} of these games, after {counted(tally.calls, 'call')}.")
                raise
        calls = counted(tally.calls, "call")
        note(f"Recorded {counted(games, 'game')} with {calls} in {duration(time.monotonic() - began)}.")

    def _in_lanes(self, tapes: Sequence[OpenTape], tally: _Tally) -> None:
        """Plays all these games if their players wait, and otherwise only the first few."""

        def play(tape: OpenTape, first: int, games: int) -> tuple[OpenTape, pl.DataFrame]:
            return tape, worker.record(tape.job, None, tape.decisions, first, games)

        @unbroken()
        def store(seconds: float) -> None:
            finished: dict[OpenTape, list[pl.DataFrame]] = {}
            for tape, rows in lanes.finished(seconds):
                finished.setdefault(tape, []).append(rows)
            tally.calls, tally.in_play = earlier_calls + lanes.calls, lanes.running
            for tape, pieces in finished.items():
                _store(tape, pl.concat(pieces), tally)
            tally.advance()

        earlier_calls, others = tally.calls, set(psutil.Process().children(recursive=True))
        pieces = sum(ranges.size(tape.missing) // tape.job.sides[0].series for tape in tapes)
        work = (partial(play, tape, *piece) for tape in tapes for piece in tape.pieces())
        with Lanes(work, min(self._settings.at_once, pieces)) as lanes:
            lanes.widen(1)
            try:
                while lanes.running and not lanes.calls:
                    store(_GLANCE_SECONDS)
                if any(lanes.running and _are_waiting(lanes, others, store) for _ in range(_LOOKS)):
                    self.waiting.update(recorded_parts(tapes[0].job))
                    lanes.widen(self._settings.at_once)
                else:
                    lanes.stop()
                while lanes.running and not lanes.fault:
                    store(10 * _GLANCE_SECONDS)
            except KeyboardInterrupt as interrupt:
                if lanes.running < 2:
                    raise
                lanes.stop(interrupt)
            if lanes.running > 1:
                cause = f"A game has failed. {lanes.fault}\n" if isinstance(lanes.fault, Exception) else ""
                warn(
                    f"{cause}The {lanes.running} games in play are being finished, since their calls have been made. "
                    "Ctrl-C gives them up."
                )
            while lanes.running:
                store(10 * _GLANCE_SECONDS)
            if lanes.fault:
                raise lanes.fault

    def _on_cluster(self, tapes: Sequence[OpenTape], tally: _Tally) -> None:
        def done(tape: OpenTape, rows: pl.DataFrame) -> None:
            costs.note(tape.job.kind, rows["game"].n_unique(), float(rows["seconds"].sum()))
            tally.calls += _calls(tape.job, rows)
            _store(tape, rows, tally)

        def tasks(tape: OpenTape) -> Iterator[Task]:
            job, unsent = tape.job, list(tape.missing)
            while unsent:
                cost, (first, stop), series = costs.cost(job.kind), unsent[0], job.sides[0].series
                size = self._settings.cluster.task_games or (round(_TASK_SECONDS / cost) if cost else 1)
                games = min(max(size // series, 1) * series, stop - first)
                unsent = ranges.without(unsent, [(first, first + games)])
                arguments = job, tape.record.code, tape.decisions, first, games
                yield Task(worker.record, arguments, partial(done, tape), files=files_of(job), is_once=True)

        pool, queue = InlinePool() if self._settings.debug else self._pool(), TaskQueue()
        costs = Pace(lambda: pool.cores)
        queue.put_first(map(tasks, tapes))
        drain(pool, queue)


def _are_waiting(
    lanes: Lanes[tuple[OpenTape, pl.DataFrame]], others: set[psutil.Process], store: Callable[[float], None]
) -> bool:
    """Takes one look at the players. `others` are the processes that were there before them.

    A glance counts only if it comes during a call. Between calls the driver may be compiling, or the games may be over.
    One long call of hard work uses up only one look, since the player too may be compiling.
    """

    def players() -> set[psutil.Process]:
        return set(psutil.Process().children(recursive=True)) - others

    calls, used, began = lanes.calls, cpu_seconds(players()), time.monotonic()
    glances = at_work = 0
    while glances < _GLANCES or (lanes.calls == calls and at_work > _IDLE_SHARE * glances):
        time.sleep(_GLANCE_SECONDS)
        processes = players()
        if lanes.awaits_a_reply:
            glances += 1
            at_work += is_at_work(processes)
        store(0)
        if not lanes.running or lanes.calls - calls > _MOST_CALLS:
            return False
    seconds, used = time.monotonic() - began, cpu_seconds(players()) - used
    return max(at_work / glances, used / seconds) < _IDLE_SHARE


def _missing(tapes: Sequence[OpenTape]) -> int:
    return sum(ranges.size(tape.missing) for tape in tapes)


@unbroken()
def _store(tape: OpenTape, rows: pl.DataFrame, tally: _Tally) -> None:
    tape.add(rows)
    tally.calls_of_stored += _calls(tape.job, rows)
    tally.advance(rows["game"].n_unique())


def _calls(job: Job, rows: pl.DataFrame) -> int:
    """Counts the shots and the layouts that the recorded players gave in these games."""
    calls = 0
    for number, cell in enumerate(job.sides):
        own = rows.filter(side=number)
        calls += int(own["shots"].sum()) if cell.strategy.is_recorded else 0
        drawn = own.filter(pl.col("game") % cell.series % cell.placement.keep == 0)
        calls += drawn.height if cell.placement.is_recorded else 0
    return calls
