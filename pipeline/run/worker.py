"""The tasks that a worker runs. Each proves first that the worker plays as the driver does."""

import socket
import time
from dataclasses import dataclass
from typing import Any

from pipeline.cells import Cell, Columns, Decisions, Job
from pipeline.errors import RunFailed
from pipeline.run.fingerprint import fingerprint
from pipeline.run.players import layouts_of, module_of, needs_study, shot_stream, strategy_of, study_stream
from sim.engine.rng import stream


@dataclass(frozen=True)
class Played:
    columns: Columns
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
    key = stream(study_stream(cell), "lead", restart)
    return module_of(cell.placement).lead(strategy_of(cell.strategy, cell.rules), key, **cell.placement.options)


def study(job: Job, code: str, leads: list[list[Any]]) -> Decisions:
    _verify(job, code)

    def one(cell: Cell, own_leads: list[Any]) -> dict[str, Any]:
        module, strategy = module_of(cell.placement), strategy_of(cell.strategy, cell.rules)
        return {module.STUDIED: module.study(strategy, study_stream(cell), own_leads, **cell.placement.options)}

    return tuple(one(cell, own) if needs_study(cell) else {} for cell, own in zip(job.sides, leads, strict=True))


def play(job: Job, code: str, decisions: Decisions, first: int, games: int) -> Played:
    _verify(job, code)
    began = time.perf_counter()
    results = [
        strategy_of(cell.strategy, cell.rules).play(
            layouts_of(cell, studied, first, games), shot_stream(cell), first, sinkings=job.needs_sinkings
        )
        for cell, studied in zip(job.sides, decisions, strict=True)
    ]
    return Played(job.columns(*results), time.perf_counter() - began)
