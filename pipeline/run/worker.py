"""The tasks that a worker runs. Each proves first that the worker plays as the driver does."""

import socket
import time
from dataclasses import dataclass
from typing import Any

from pipeline.cells import Cell, Columns, Decisions, Job
from pipeline.errors import RunFailed
from pipeline.run import adversaries
from pipeline.run.fingerprint import fingerprint
from pipeline.run.players import layouts_of, shot_stream, strategy_of


@dataclass(frozen=True)
class Played:
    columns: Columns
    seconds: float


@dataclass(frozen=True)
class Studied:
    found: list[Any]
    seconds: float


def _verify(job: Job, code: str) -> None:
    if fingerprint(job) != code:
        raise RunFailed(
            f"A worker on {socket.gethostname()} plays {job.sides[0].strategy.name} differently from the driver "
            f"(fingerprint {fingerprint(job)}, not {code}), so its games were refused. Give every node the same "
            "Python and packages, and make sure that strategies and placements use only the random numbers given them."
        )


def find_lead(job: Job, code: str, cell: Cell, restart: int) -> Any:
    _verify(job, code)
    return adversaries.find_lead(cell, restart)


def study(job: Job, code: str, cell: Cell, numbers: range, leads: list[Any]) -> Studied:
    _verify(job, code)
    began = time.perf_counter()
    return Studied(adversaries.study(cell, numbers, leads), time.perf_counter() - began)


def play(job: Job, code: str, decisions: Decisions, first: int, games: int) -> Played:
    _verify(job, code)
    began = time.perf_counter()
    results = [
        strategy_of(cell.strategy, cell.rules).play(
            layouts_of(cell, decision, first, games), shot_stream(cell), first, sinkings=job.needs_sinkings
        )
        for cell, decision in zip(job.sides, decisions, strict=True)
    ]
    return Played(job.columns(*results), time.perf_counter() - began)
