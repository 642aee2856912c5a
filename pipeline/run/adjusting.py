"""Gives each cell's mean with the luck taken out. Games that were stored without their luck are played again for it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from analysis.histogram import Histogram
from analysis.luck import FEWEST_GAMES, adjust
from analysis.results import Result
from pipeline.cells import Cell, files_of, in_whole_series, recorded_parts
from pipeline.errors import BadInput, RunFailed
from pipeline.run import adversaries, worker
from pipeline.run.luck import why_unknown
from pipeline.run.pool import InlinePool, Task, TaskQueue, drain
from pipeline.run.progress import Progress
from pipeline.run.session import SECONDS_WITHOUT_RAY, Session
from pipeline.store import luck, ranges, shards
from pipeline.store.luck import Piece
from pipeline.store.ranges import Ranges
from pipeline.store.tallies import Tallies
from pipeline.support.messages import counted, note

_TASK_SECONDS = 5.0
_LEAST_SECONDS_FOR_A_MOVE = 3e-8
_UNTIMED_SECONDS_FOR_A_MOVE = 1e-6


def results_of(session: Session, played: Mapping[Cell, Histogram]) -> dict[Cell, Result]:
    """Takes the histograms of games that the session has filled in."""
    if not session.adjusts:
        return {cell: Result.as_played(each) for cell, each in played.items()}
    why_plain: dict[Cell, str] = {}
    pieces: dict[Cell, list[Piece]] = {}
    gaps: dict[Cell, Ranges] = {}
    stored = session.for_each(lambda cell: session.store.luck(session.folder(cell)), played, "Reading the cells' luck")
    borrowed = session.borrowed
    for cell, results in played.items():
        pieces[cell], missing = luck.covering(stored[cell], results.games)
        if missing and cell in borrowed:
            why_plain[cell] = "the games' luck was not stored, and other code may have played them"
        elif missing and (why := why_unknown(cell, session.decisions(cell)[0])):
            why_plain[cell] = why
        elif results.games < FEWEST_GAMES:
            why_plain[cell] = f"taking out the luck needs {FEWEST_GAMES} games"
        elif missing:
            gaps[cell] = missing
    if gaps and not _measured_again(session, played, gaps, pieces):
        why = "the games' luck was not stored, and only `sweep` plays so many games again for it"
        why_plain |= dict.fromkeys(gaps, why)

    def result(cell: Cell) -> Result:
        if cell in why_plain:
            return Result.as_played(played[cell], why_plain[cell])
        return adjust(played[cell], **Tallies.total(piece.tallies for piece in pieces[cell]).unpack())

    return {cell: result(cell) for cell in played}


def _measured_again(
    session: Session, played: Mapping[Cell, Histogram], gaps: Mapping[Cell, Ranges], pieces: Mapping[Cell, list[Piece]]
) -> bool:
    """Adds the missing pieces, and says whether it did. A session that may not play does only what is quick."""
    timings = {each.job: () if recorded_parts(each.job) else each.timings for each in session.used}
    costs = {cell: played[cell].mean * _seconds_for_a_move(*timings[cell]) for cell in gaps}
    is_quick = sum(ranges.size(gaps[cell]) * costs[cell] for cell in gaps) < SECONDS_WITHOUT_RAY
    if not (is_quick or session.may_play):
        return False

    def done(cell: Cell, piece: Piece) -> None:
        pieces[cell].append(piece)
        progress.advance(piece.stop - piece.first)
        if session.may_play:
            with suppress(BadInput, RunFailed):  # A store that holds every game may be read-only.
                is_end = piece.stop == played[cell].games
                session.store.keep_luck(session.folder(cell), [replace(piece, is_end=is_end)])

    def tasks(cell: Cell) -> Iterator[Task]:
        for first, stop in _in_tasks(cell, gaps[cell], costs[cell]):
            arguments = cell, session.code(cell), session.decisions(cell)[0], first, stop
            yield Task(worker.measure_luck, arguments, partial(done, cell), files=files_of(cell))

    games = sum(map(ranges.size, gaps.values()))
    if not all(map(recorded_parts, gaps)):  # Tapes are only read.
        note(f"Going through {counted(games, 'stored game')} again, to measure their luck. adjust=false skips this.")
    pool, queue = InlinePool() if is_quick else session.pool, TaskQueue()
    queue.put_first(map(tasks, gaps))
    with Progress(games) as progress:
        drain(pool, queue)
    return True


def _seconds_for_a_move(timing: tuple[float, int] = (_UNTIMED_SECONDS_FOR_A_MOVE, 1)) -> float:
    seconds, moves = timing
    return max(seconds / moves, _LEAST_SECONDS_FOR_A_MOVE)


def _in_tasks(cell: Cell, gaps: Ranges, cost: float) -> Iterator[tuple[int, int]]:
    for first, stop in gaps:
        while first < stop:
            # A later round's scoutings are worked out by each task that has a part of it.
            size = shards.SHARD_GAMES if adversaries.is_renewed(cell, first) else max(round(_TASK_SECONDS / cost), 1)
            until = min(in_whole_series(cell, first + size), shards.end_of(first), stop)
            yield first, until
            first = until
