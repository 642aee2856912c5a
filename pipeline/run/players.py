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


def layouts_of(cell: Cell, decision: Mapping[str, Any], first: int, games: int) -> np.ndarray:
    """For games of one round, given what the adversary decided for that round."""
    if cell.units.are_games or not decision:
        sample = sampler_of(cell.placement.with_options(decision), cell.rules)
    else:
        sample = module_of(cell.placement).sampler_in_turn(cell.rules, *decision.values())
    return sample(layout_stream(cell), first, games)
