"""A strategy that starts from people's layouts is scored only on people whom it has not seen.

Where the placement plays some of the same layouts, they are dealt into folds, and a game on one of them is played by
the strategy as it would be had it never been given that fold.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from pipeline.cells import Cell
from pipeline.parts import Part
from pipeline.run import players
from sim.engine.games import Games
from sim.engine.layouts import encode
from sim.engine.past import Past
from sim.engine.series import Hunter
from sim.players.strategy import Strategy
from sim.rules import Rules

FOLDS = 10
_UNSEEN = -1


def applies(cell: Cell) -> bool:
    return bool(cell.shared_layouts)


@lru_cache(maxsize=32)
def _folds(layouts: tuple[tuple[str, ...], ...], rules: Rules) -> dict[bytes, int]:
    return {
        encode([rules.parse_layout(text)]).tobytes(): number % FOLDS
        for number, alike in enumerate(layouts)
        for text in alike
    }


@lru_cache(maxsize=8 * FOLDS)
def _without(part: Part, layouts: tuple[tuple[str, ...], ...], fold: int) -> Part:
    if part.members:
        return replace(
            part, members=tuple(_without(each, layouts, fold) if each.layouts else each for each in part.members)
        )
    left_out = {text for alike in layouts[fold::FOLDS] for text in alike}
    return part.with_options({"layouts": "\n".join(text for text in part.layouts if text not in left_out)})


def _folds_of(cell: Cell, layouts: np.ndarray) -> np.ndarray:
    folds = _folds(cell.shared_layouts, cell.rules)
    return np.array([folds.get(layout.tobytes(), _UNSEEN) for layout in layouts])


def _strategy(cell: Cell, fold: int) -> Strategy:
    part = cell.strategy if fold == _UNSEEN else _without(cell.strategy, cell.shared_layouts, int(fold))
    return players.strategy_of(part, cell.rules)


def strategy_for(cell: Cell, layout: np.ndarray) -> Strategy:
    return _strategy(cell, _folds_of(cell, layout[None])[0])


def hunter(cell: Cell, first_layouts: np.ndarray) -> Hunter:
    """Returns the hunter for series that start with these layouts. If any are held out, a series keeps its layout."""
    if not applies(cell):
        return _strategy(cell, _UNSEEN).hunter(len(first_layouts))
    folds = _folds_of(cell, first_layouts)
    members = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
    hunters = [_strategy(cell, folds[own[0]]).hunter(len(own)) for own in members]

    def hunt(layouts: np.ndarray, key: np.uint64, numbers: np.ndarray, past: Past) -> Games:
        parts = [each(layouts[own], key, numbers[own], past[own]) for each, own in zip(hunters, members, strict=True)]
        return Games.interleaved(parts, members, int(numbers[0]))

    return hunt
