"""Plays a cell's games and tallies their luck, where the chances of its layouts are known."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from analysis.luck import FOLDS
from analysis.units import MOST_GROUPS
from pipeline.cells import Cell, in_whole_series
from pipeline.run import players, tallying
from pipeline.run.games import play_games
from pipeline.store.luck import Piece
from pipeline.store.tallies import Tallies
from sim.engine.games import Games
from sim.engine.layouts import dealings_of
from sim.engine.rng import stream
from sim.luck.adding import WIDTH, add_up
from sim.luck.compiled import Luck

_CALLS_AT_ONCE = 4_000_000


def why_unknown(cell: Cell, decision: Mapping[str, Any]) -> str:
    """Returns a clause that says why the luck of this cell's games can't be measured. It is empty if it can be."""
    if cell.rules.may_stop_short:
        return "luck has not been worked out for limited or wasted shots"
    if players.watches(cell):
        return "the placement learns from earlier games"
    if cell.placement.keep > 1:
        return "a fleet is kept for several games"
    # Several scoutings are all of one kind with the placement's plain sampler, which is quicker to make.
    if dealings_of(players.decided_sampler(cell, decision if cell.placement.units.are_games else {})):
        return ""
    if cell.placement.layout_names or cell.placement.traits.is_worst_case:
        return "the placement plays only certain layouts"
    return "the chances of the placement's layouts are not known"


def play_with_luck(cell: Cell, decision: Mapping[str, Any], first: int, count: int) -> tuple[Games, Piece]:
    """The games come back without their calls, which would take much memory."""
    luck, key = Luck(dealings_of(players.decided_sampler(cell, decision))), stream(cell.stream_name, "rounding")
    sums, products = np.zeros((MOST_GROUPS, WIDTH), np.int64), np.zeros((FOLDS, WIDTH, WIDTH), np.int64)
    parts, step = [], in_whole_series(cell, _CALLS_AT_ONCE // cell.rules.cells)
    for start in range(first, first + count, step):
        ((layouts, games),) = play_games(cell, (decision,), start, min(step, first + count - start), in_full=True)
        groups = tallying.grouping(cell).of(games.numbers) % MOST_GROUPS
        add_up(games, luck.terms(layouts, games), key, groups, sums, products)
        parts.append(replace(games, calls=games.calls[:, :0].copy(), sunk_at=games.sunk_at[:, :0].copy()))
    return Games.joined(parts), Piece(first, first + count, Tallies.of({"sums": sums, "products": products}))
