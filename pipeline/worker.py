"""What a worker does: play games and scout, and prove first that it plays as the driver does."""

import hashlib
import socket
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from pipeline.cells import Cell, Duel, Job, Part, Studies, digest
from pipeline.errors import RunFailed
from sim import game, plugins
from sim.duel import a_wins
from sim.layouts import Sampler
from sim.placement import build_sampler
from sim.rng import stream
from sim.rules import Rules
from sim.strategy import Strategy

_FINGERPRINT_GAMES = 32

Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Played:
    columns: Columns
    seconds: float


def module_of(part: Part) -> ModuleType:
    return plugins.load(part.module, part.source, debug=part.debug)


@lru_cache(maxsize=32)
def strategy_of(part: Part, rules: Rules) -> Strategy:
    return Strategy(module_of(part), rules, part.options)


@lru_cache(maxsize=32)
def sampler_of(part: Part, rules: Rules) -> Sampler:
    return build_sampler(module_of(part), rules, part.options)


def layout_stream(cell: Cell) -> np.uint64:
    return stream(cell.stream_name, "layouts")


def shot_stream(cell: Cell) -> np.uint64:
    return stream(cell.stream_name, "shots")


def study_stream(cell: Cell) -> np.uint64:
    """Never shared between cells, even paired ones: the fit counts on scoutings being independent."""
    return stream(cell.id, "study")


def layouts_of(cell: Cell, study: Mapping[str, Any], first: int, games: int) -> np.ndarray:
    return sampler_of(cell.placement.with_options(study), cell.rules)(layout_stream(cell), first, games)


@lru_cache(maxsize=16_384)
def _fingerprint(strategy: Part, placement: Part, rules: Rules) -> str:
    layouts = sampler_of(placement, rules)(stream("fingerprint", "layouts"), 0, _FINGERPRINT_GAMES)
    games = strategy_of(strategy, rules).play(layouts, stream("fingerprint", "shots"), calls=rules.cells)
    played = hashlib.sha256(layouts.astype("<i2").tobytes() + games.calls.astype("<i2").tobytes()).hexdigest()
    # Fixed games miss rare branches. A version that developers raise, or a user's whole source, covers those.
    versions = [part.source or module_of(part).VERSION for part in (strategy, placement)]
    return digest([game.VERSION, versions, played])


def fingerprint(job: Job) -> str:
    """Tells apart code that plays this job differently. The leading letter keeps readers from seeing a number."""
    return "f" + digest([_fingerprint(side.strategy, side.placement, side.rules) for side in job.sides], 10)


def _verify(job: Job, code: str) -> None:
    if fingerprint(job) != code:
        raise RunFailed(
            f"A worker on {socket.gethostname()} plays {job.sides[0].strategy.name} differently from the driver "
            f"(fingerprint {fingerprint(job)}, not {code}), so its games were refused. Give every node the same "
            "Python and packages, and make sure that strategies and placements use only the random numbers given them."
        )


def needs_study(cell: Cell) -> bool:
    setting = getattr(module_of(cell.placement), "STUDIED", None)
    return setting is not None and cell.placement.options.get(setting) is None


def leads_needed(cell: Cell) -> int:
    return cell.placement.options["restarts"] if needs_study(cell) and hasattr(module_of(cell.placement), "lead") else 0


def study_games(cell: Cell) -> int:
    return module_of(cell.placement).study_games(**cell.placement.options) if needs_study(cell) else 0


def find_lead(job: Job, code: str, cell: Cell, restart: int) -> Any:
    _verify(job, code)
    key = stream(study_stream(cell), "lead", restart)
    return module_of(cell.placement).lead(strategy_of(cell.strategy, cell.rules), key, **cell.placement.options)


def study(job: Job, code: str, leads: list[list[Any]]) -> Studies:
    _verify(job, code)

    def one(cell: Cell, own_leads: list[Any]) -> dict[str, Any]:
        module, strategy = module_of(cell.placement), strategy_of(cell.strategy, cell.rules)
        return {module.STUDIED: module.study(strategy, study_stream(cell), own_leads, **cell.placement.options)}

    return tuple(one(cell, own) if needs_study(cell) else {} for cell, own in zip(job.sides, leads, strict=True))


def play(job: Job, code: str, studies: Studies, first: int, games: int) -> Played:
    _verify(job, code)
    began = time.perf_counter()
    salvo = isinstance(job, Duel) and job.salvo
    results = [
        strategy_of(cell.strategy, cell.rules).play(
            layouts_of(cell, studied, first, games), shot_stream(cell), first, sinkings=salvo
        )
        for cell, studied in zip(job.sides, studies, strict=True)
    ]
    if isinstance(job, Cell):
        columns = {"shots": results[0].shots}
    else:
        a, b = results
        a_starts = np.arange(first, first + games) % 2 == 0
        columns = {"a_shots": a.shots, "b_shots": b.shots, "a_starts": a_starts}
        columns["a_wins"] = a_wins(a, b, a_starts, salvo=salvo)
    return Played(columns, time.perf_counter() - began)
