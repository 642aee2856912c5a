"""Hunting by placement counts: draw a cell with probability proportional to `count ** exponent`.

A cell's *count* is the number of positions that cover it and lie wholly on open cells, summed over the ships afloat.
`plain` does this with loops, on any board. Where `vector` or `wide` can keep the counts, `blocks` draws the very same
shots from them, much faster.
"""

from types import ModuleType
from typing import Any

import numpy as np

from sim.compiling.jit import chosen_by_types
from sim.engine.view import View
from sim.rules import Rules, SquareCode
from sim.strategies.hunt import blocks, plain, vector, wide
from sim.strategies.hunt.tables import Hunter, Tables, build_tables


def _kernel_for(rules: Rules) -> ModuleType:
    return vector if vector.applies(rules) else wide if wide.applies(rules) else plain


def hunter_type(rules: Rules) -> np.dtype:
    """The record in which a game's counts are kept. Its fields decide which kernel is compiled."""
    return _kernel_for(rules).hunter_type(rules)


def prepare_hunt(rules: Rules, exponent: float, parity: str) -> Tables:
    return build_tables(rules, exponent, parity, _kernel_for(rules).line_tables(rules))


def hunting_shot(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
    """A drawn cell. Call it from compiled code, and set `hunter.seen` to -1 before each game."""
    raise TypeError("hunting_shot runs in compiled code only")


@chosen_by_types(hunting_shot)
def _select_kernel(view: Any, hunter: Any, tables: Any) -> Any:
    if "weights" not in hunter.fields:
        return lambda view, hunter, tables: plain.draw(view, hunter, tables)
    update_counts = wide.update_counts if "reach" in hunter.fields else vector.update_counts

    def count_and_draw(view: View, hunter: Hunter, tables: Tables) -> SquareCode:
        update_counts(view, hunter, tables.lines)
        return blocks.draw(view, hunter, tables)

    return count_and_draw
