"""The steps of a draw that the hunting kernels share."""

import numpy as np

from sim.compiling.jit import kernel
from sim.engine.view import MISS, View
from sim.strategies.hunt.tables import ACCEPT_BITS, ONLY, PREFER, Hunter, Tables


@kernel
def follows_one_miss(view: View, hunter: Hunter) -> bool:
    """Whether that is all that has happened since the counts were made."""
    return (view.last_answer == MISS) & (view.shots == hunter.seen + 1) & (view.shots > 0)


@kernel
def odd_floor(parity: int, even_top: int, odd_top: int) -> int:
    """The count that an odd cell must exceed to be a candidate."""
    if parity == PREFER:
        return even_top
    return odd_top if parity == ONLY and even_top > 0 else 0


@kernel
def top_count(parity: int, even_top: int, odd_top: int) -> int:
    return even_top if (parity == ONLY) & (even_top > 0) else max(even_top, odd_top)


@kernel
def accepts(tables: Tables, top: int, count: int, bits: np.uint64, total: int) -> bool:
    """`bits * total` picked the cell with its high word. Its low word is uniform whatever the pick."""
    return bits * np.uint64(total) >> np.uint64(64 - ACCEPT_BITS) < tables.accept[np.uint64(top), np.uint64(count)]
