"""A strategy's functions, with its settings prepared.

A strategy is a module with `choose(view, state, params)`, which returns the cell to fire at. It may also have:

- `prepare(rules, **settings)`, plain Python, which returns `params`. Without it, `params` is a record of the settings.
- `state_fields(rules)`, the NumPy fields of `state`, a record that lasts for a game.
- `start(view, state, params)`, called before each game.
- `heat(view, state, params)`, plain Python, which returns what the last `choose` thought of each cell.
- `volley(view, state, params, size, cells)`, which writes the cells of a blind volley. See `sim.engine.volleys`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Any

import numpy as np

from sim.compiling.records import first_of, new_record
from sim.errors import PlayerError
from sim.players.settings import check_settings, settings_record
from sim.rules import STRIDE, Rules, SquareCode, square_name


@dataclass(frozen=True)
class Steps:
    name: str
    """What messages call it."""
    rules: Rules
    start: Callable[..., None]
    choose: Callable[..., SquareCode]
    heat: Callable[..., Any] | None
    params: Any
    new_state: Callable[[], Any]
    """A state must have `copy()`."""
    shown: Callable[[np.ndarray], Any] = first_of
    """Takes an array of one view, and returns the `view` that the functions are handed."""
    volley: Callable[..., None] | None = None
    is_ours: bool = False
    sees_race: bool = False

    @classmethod
    def of_ours(cls, name: str, module: ModuleType, rules: Rules, settings: Mapping[str, Any]) -> "Steps":
        return replace(cls.of(name, module, rules, settings, module.start, module.choose), is_ours=True)

    @classmethod
    def of(cls, name: str, module: ModuleType, rules: Rules, settings: Mapping[str, Any], *functions: Any) -> "Steps":
        """`functions` are `start` and `choose`."""
        if prepare := getattr(module, "prepare", None):
            check_settings(prepare, 1, settings, name)
        params = prepare(rules, **settings) if prepare else settings_record(settings)
        fields = module.state_fields(rules) if hasattr(module, "state_fields") else []
        state_type = np.dtype(fields or [("unused", np.int64)], align=True)
        if state_type.hasobject:
            raise PlayerError(
                f"{name} has a Python object in `state_fields`, where only NumPy's numbers and arrays fit. "
                "To keep lists or sets, write a class with `choose(self, view)`."
            )
        start, choose = functions
        heat, volley = getattr(module, "heat", None), getattr(module, "volley", None)
        return cls(name, rules, start, choose, heat, params, lambda: new_record(state_type), volley=volley)


def illegal_shot(name: str, rules: Rules, cell: SquareCode, game: int | None) -> PlayerError:
    row, column = divmod(cell, STRIDE)
    if 0 <= row < rules.rows and column < rules.columns:
        fault = f"fired at {square_name((row, column))} a second time. Choose a square that has not been fired at"
    else:
        fault = f"returned {cell}, which is not a square of the {rules.size} board. Return cell_at(row, column)"
    return PlayerError(f"{name} made an illegal shot{'' if game is None else f' in game {game}'}: it {fault}.")
