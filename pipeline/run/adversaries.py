"""Placements that study the shooter before they hide. What one study settles on is a *decision*."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pipeline.cells import Cell
from pipeline.run.players import module_of, strategy_of
from sim.engine.rng import stream


def needs_study(cell: Cell) -> bool:
    setting = cell.placement.traits.studied
    return setting is not None and cell.placement.options.get(setting) is None


def given_decision(cell: Cell) -> str | None:
    """The setting with which the user took the place of the study, if they did."""
    return None if needs_study(cell) else cell.placement.traits.studied


def single_study(cell: Cell) -> str | None:
    """If all of a cell's games rest on one study, what that is called. Its luck is then not in the cell's error."""
    is_single = needs_study(cell) and cell.placement.units.are_games
    return cell.placement.traits.study_name if is_single else None


def leads_needed(cell: Cell) -> int:
    return cell.placement.options["restarts"] if needs_study(cell) and hasattr(module_of(cell.placement), "lead") else 0


def studies_for(cell: Cell, game: int) -> range:
    """The numbers of the studies that this game's round needs."""
    if cell.placement.units.are_games:
        return range(needs_study(cell))
    first = cell.placement.units.round_of(game) * cell.placement.units.at_once
    return range(first, first + cell.placement.units.at_once)


def study_games(cell: Cell) -> int:
    """What one study costs, in whole games."""
    return module_of(cell.placement).study_games(**cell.placement.options) if needs_study(cell) else 0


def find_lead(cell: Cell, restart: int) -> Any:
    key = stream(_stream(cell, 0), "lead", restart)
    return module_of(cell.placement).lead(strategy_of(cell.strategy, cell.rules), key, **cell.placement.options)


def study(cell: Cell, numbers: range, leads: Sequence[Any] = ()) -> list[Any]:
    module, strategy = module_of(cell.placement), strategy_of(cell.strategy, cell.rules)
    return [module.study(strategy, _stream(cell, number), list(leads), **cell.placement.options) for number in numbers]


def as_decision(cell: Cell, found: Sequence[Any]) -> Mapping[str, Any]:
    """A round's studies, in the form that is stored."""
    return {str(cell.placement.traits.studied): found[0] if cell.placement.units.are_games else list(found)}


def decision_for(cell: Cell, game: int, first_round: Mapping[str, Any]) -> Mapping[str, Any]:
    """The decision that a game was played against, worked out here if it is not the stored one."""
    return as_decision(cell, study(cell, studies_for(cell, game))) if is_renewed(cell, game) else first_round


def is_renewed(cell: Cell, game: int) -> bool:
    return not cell.placement.units.are_games and cell.placement.units.round_of(game) > 0


def _stream(cell: Cell, number: int) -> np.uint64:
    """Never shared between cells, even paired ones: errors and fits count on studies being independent."""
    return stream(cell.id, "study") if cell.placement.units.are_games else stream(cell.id, "study", number)
