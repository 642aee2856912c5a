"""Builds a cell's shooter and its hider, and names the random streams that they draw on."""

import importlib
from collections.abc import Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from pipeline.cells import Cell
from pipeline.parts import Part
from sim.engine.layouts import Sampler
from sim.engine.past import Past
from sim.engine.rng import stream
from sim.engine.series import Hider
from sim.players.built_in import BuiltInStrategy
from sim.players.hiding import build_sampler
from sim.players.live import StrategyShooter
from sim.players.strategy import Strategy
from sim.rules import Rules
from sim.strategies.mix import Mix


def module_of(part: Part) -> ModuleType:
    """Imports the module of one of ours. Users' code is never loaded here."""
    return importlib.import_module(part.module)


def strategy_of(part: Part, rules: Rules, host: str = "strategy") -> Strategy:
    """A user's code runs in the `host` of that name. The second side of a plain duel with another has "rival"."""
    part.check_suits(rules)
    if part.members:
        return Mix(part.name, [strategy_of(each, rules, host) for each in part.members], part.options["shares"])
    if part.own:
        from pipeline.run import own_players

        return own_players.strategy_of(part, rules, host)
    return built_in_strategy(part, rules)


@lru_cache(maxsize=32)
def built_in_strategy(part: Part, rules: Rules) -> BuiltInStrategy:
    return BuiltInStrategy(module_of(part), rules, part.options)


def sampler_of(part: Part, rules: Rules) -> Sampler:
    part.check_suits(rules)
    if part.own:
        from pipeline.run import own_players

        return own_players.placement_of(part, rules)
    return _built_in_sampler(part, rules)


@lru_cache(maxsize=32)
def _built_in_sampler(part: Part, rules: Rules) -> Sampler:
    return build_sampler(module_of(part), rules, part.options)


def layout_stream(cell: Cell) -> np.uint64:
    return stream(cell.stream_name, "layouts")


def shot_stream(cell: Cell) -> np.uint64:
    return stream(cell.stream_name, "shots")


def shooter_for(cell: Cell, strategy: Strategy, game: int, past: Past) -> StrategyShooter:
    """Returns the player of one of the cell's games. A game that stands alone has no past, not even an empty one."""
    return strategy.shooter(shot_stream(cell), game, past if cell.series > 1 or past.games else None)


def decided_sampler(cell: Cell, decision: Mapping[str, Any]) -> Sampler:
    """Returns the sampler for the games of one round, given what the adversary decided for that round."""
    if cell.placement.units.are_games or not decision:
        return sampler_of(cell.placement.with_options(decision), cell.rules)
    return module_of(cell.placement).sampler_in_turn(cell.rules, *decision.values())


def layouts_of(cell: Cell, decision: Mapping[str, Any], first: int, games: int) -> np.ndarray:
    """Draws the layouts of some games. It is not for a placement that `watches`."""
    sample, key = decided_sampler(cell, decision), layout_stream(cell)
    if cell.placement.keep == 1:
        return sample(key, first, games)
    drawn_in = drawing_games(cell, first, games)
    start = int(drawn_in[0])
    return sample(key, start, first + games - start)[drawn_in - start]


def drawing_games(cell: Cell, first: int, games: int) -> np.ndarray:
    """Returns, for each game, the number of the game for which its fleet was drawn."""
    numbers = np.arange(first, first + games)
    return numbers - numbers % cell.series % cell.placement.keep


def watches(cell: Cell) -> bool:
    """Whether the placement looks at the earlier games of its series."""
    if cell.series == 1:
        return False
    if cell.placement.own:
        from pipeline.run import own_players

        return own_players.placement_of(cell.placement, cell.rules).remembers
    return hasattr(module_of(cell.placement), "hider")


def hider_of(cell: Cell) -> Hider:
    """Returns the hider of a placement that `watches`."""
    if cell.placement.own:
        from pipeline.run import own_players

        return own_players.placement_of(cell.placement, cell.rules).hide
    return module_of(cell.placement).hider(cell.rules, **cell.placement.options)
