"""Builds a cell's shooter and its hider, and names the random streams that they draw on."""

from collections.abc import Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from pipeline.cells import Cell, Part
from sim.engine.layouts import Sampler
from sim.engine.rng import stream
from sim.plugins import loading
from sim.plugins.hiding import build_sampler
from sim.plugins.shooting import Strategy
from sim.rules import Rules


def module_of(part: Part) -> ModuleType:
    return loading.load(part.module, part.source, debug=part.debug)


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


def needs_study(cell: Cell) -> bool:
    setting = getattr(module_of(cell.placement), "STUDIED", None)
    return setting is not None and cell.placement.options.get(setting) is None


def leads_needed(cell: Cell) -> int:
    return cell.placement.options["restarts"] if needs_study(cell) and hasattr(module_of(cell.placement), "lead") else 0


def study_games(cell: Cell) -> int:
    return module_of(cell.placement).study_games(**cell.placement.options) if needs_study(cell) else 0
