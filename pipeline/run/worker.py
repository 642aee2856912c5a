"""The tasks that a worker runs. Each proves first that the worker plays as the driver does."""

import socket
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from pipeline.cells import Cell, Columns, Decisions, Job, tape_of
from pipeline.errors import RunFailed
from pipeline.run import adversaries, tallying, taped
from pipeline.run.fingerprint import fingerprint
from pipeline.run.games import play_games, play_live
from pipeline.run.luck import play_with_luck, why_unknown
from pipeline.run.writing import Unwritten, write
from pipeline.store import luck, shards, tallies
from pipeline.store.luck import Piece
from pipeline.store.paths import code_folder
from pipeline.store.store import Access, Encoded, Store
from pipeline.store.tallies import Span
from pipeline.store.timings import Timing, Timings, added
from pipeline.support.waiting import aside, finishes


@dataclass(frozen=True)
class Played:
    columns: Columns
    seconds: float
    timings: Timings = ()
    luck: tuple[Piece, ...] = ()


@dataclass(frozen=True)
class Studied:
    found: list[Any]
    seconds: float


@dataclass
class Receipt:
    games: int = 0
    seconds: float = 0.0
    """Of playing alone."""
    timings: Timings = ()
    spans: list[Span] = field(default_factory=list)
    luck: list[Piece] = field(default_factory=list)
    unwritten: list[Encoded] = field(default_factory=list)
    why_unwritten: Unwritten | None = None


def verify(job: Job, code: str) -> None:
    """A tape is the same wherever it is read, so its players are not even loaded."""
    if not tape_of(job):
        check_fingerprint(job, code)


def check_fingerprint(job: Job, code: str) -> None:
    if fingerprint(job) != code:
        raise RunFailed(
            f"A worker on {socket.gethostname()} plays {job.sides[0].strategy.name} differently from the driver "
            f"(fingerprint {fingerprint(job)}, not {code}), so its games were refused. Give every node the same "
            "Python and packages, and make sure that strategies and placements use only the random numbers given them, "
            "and only the files that are listed under `files:`."
        )


def find_lead(job: Job, code: str, cell: Cell, restart: int) -> Any:
    verify(job, code)
    return adversaries.find_lead(cell, restart)


def study(job: Job, code: str, cell: Cell, numbers: range, leads: list[Any]) -> Studied:
    verify(job, code)
    began = time.perf_counter()
    return Studied(adversaries.study(cell, numbers, leads), time.perf_counter() - began)


def play(job: Job, code: str, decisions: Decisions, first: int, games: int, adjusts: bool = False) -> Played:
    """With `adjusts`, the games' luck is tallied too, if it can be."""
    verify(job, code)
    began = time.perf_counter()
    if adjusts and isinstance(job, Cell) and not why_unknown(job, decisions[0]):
        played, piece = play_with_luck(job, decisions[0], first, games)
        results, pieces = [played], [piece]
    else:
        results, pieces = [each for _, each in play_games(job, decisions, first, games)], []
    timings = tuple(Timing(each.seconds, int(each.shots.sum(dtype=np.int64))) for each in results)
    return Played(job.columns(*results), time.perf_counter() - began, timings, tuple(pieces))


def record(job: Job, code: str | None, decisions: Decisions, first: int, games: int) -> pl.DataFrame:
    """Plays games of a recorded job, and returns their rows for its tape. The driver has no `code` to prove."""
    if code:
        check_fingerprint(job, code)
    return taped.as_rows(play_live(job, decisions, first, games, in_full=True))


def measure_luck(cell: Cell, code: str, first_round: Mapping[str, Any], first: int, stop: int) -> Piece:
    """Plays stored games again for their luck. They lie within one shard."""
    verify(cell, code)
    return play_with_luck(cell, adversaries.decision_for(cell, first, first_round), first, stop - first)[1]


def play_shards(
    job: Job,
    code: str,
    first_round: Decisions,
    first: int,
    stop: int,
    seconds: float,
    access: Access | None,
    adjusts: bool = False,
) -> Receipt:
    """Plays, encodes, tallies and stores whole shards. It starts no further one that would end after `seconds`."""
    verify(job, code)
    folder, tally, receipt = code_folder(job, code), tallying.tally_for(job), Receipt()

    def keep(shard: Encoded) -> None:
        result: Span | Unwritten | None = receipt.why_unwritten
        if access and not result:
            result = write(access, Store.put, folder, shard, tally)
        if isinstance(result, Span):
            receipt.spans.append(result)
        else:
            receipt.unwritten.append(shard)
            receipt.why_unwritten = result

    began, keeping = time.monotonic(), None
    for count, start in enumerate(range(first, stop, shards.SHARD_GAMES), 1):
        decisions = tuple(
            adversaries.decision_for(cell, start, own) for cell, own in zip(job.sides, first_round, strict=True)
        )
        played = play(job, code, decisions, start, min(shards.SHARD_GAMES, stop - start), adjusts)
        receipt.games += shards.rows(played.columns)
        receipt.seconds += played.seconds
        receipt.timings = added(receipt.timings, played.timings)
        receipt.luck += played.luck
        shard = Encoded.of(folder, start, played.columns, tally)
        _await(keeping)
        keeping = aside(partial(keep, shard))  # The next shard is played while the store takes its time.
        if (time.monotonic() - began) / count * (count + 1) > seconds:
            break
    _await(keeping)
    receipt.spans, receipt.luck = tallies.merged(receipt.spans), luck.merged(receipt.luck)
    return receipt


def _await(future: Future[None] | None) -> None:
    if future and finishes(future):
        future.result()
