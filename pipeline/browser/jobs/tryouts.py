"""What one layout costs a strategy, beside what random layouts do."""

import time
from functools import lru_cache
from typing import Any

import numpy as np

from analysis.estimates import Mean
from analysis.standing import standing
from pipeline.cells import Cell
from pipeline.errors import BadInput
from pipeline.run import players
from pipeline.run.trial import vet
from sim.engine.layouts import dealt, encode
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.rules import Layout

MOST_GAMES, FEWEST_GAMES = 4_000, 20
MOST_LAYOUTS, FEWEST_LAYOUTS = 200, 20
_MOST_ON_EACH, _FEWEST_ON_EACH = 400, 20
_SECONDS_ON_YOURS, _SECONDS_ON_OTHERS, _LONGEST_SECONDS = 1.0, 4.0, 60.0


def _shots(cell: Cell, layouts: np.ndarray, purpose: str) -> np.ndarray:
    return players.strategy_of(cell.strategy, cell.rules).play(layouts, stream("tryout", purpose)).shots


@lru_cache(maxsize=64)
def _seconds_per_game(cell: Cell) -> float:
    vet([cell])
    sample, games = dealt(cell.rules), 1
    _shots(cell, sample(stream("tryout"), 0, 1), "compiling")
    while True:
        layouts, began = sample(stream("tryout"), 0, games), time.perf_counter()
        _shots(cell, layouts, "timing")
        if (seconds := time.perf_counter() - began) > 0.03:
            return seconds / games
        games *= 4


@lru_cache(maxsize=64)
def _on_others(cell: Cell) -> tuple[list[Mean], str | None]:
    """Returns its mean on each of some random layouts, or else the reason why there are none."""
    games = int(_SECONDS_ON_OTHERS / _seconds_per_game(cell))
    if (count := min(games // _FEWEST_ON_EACH, MOST_LAYOUTS)) < FEWEST_LAYOUTS:
        return [], "It plays too slowly to be tried on random layouts here."
    try:
        layouts = dealt(cell.rules, uniform=True)(stream("tryout", "layouts"), 0, count)
    except SettingError:
        return [], "The fleet is too crowded to draw random layouts of it evenly."
    shots = _shots(cell, np.repeat(layouts, min(games // count, _MOST_ON_EACH), axis=0), "others")
    return list(map(Mean.of, shots.reshape(count, -1))), None


def tried(cell: Cell, layout: Layout) -> dict[str, Any]:
    if cell.rules.may_stop_short:
        raise BadInput("Games under these rules may end with ships afloat, and so have no mean. Choose other rules.")
    if FEWEST_GAMES * (seconds := _seconds_per_game(cell)) > _LONGEST_SECONDS:
        raise BadInput(f"It takes about {seconds:.0f} seconds a game, too long for this page. Use the command below.")
    games = min(max(int(_SECONDS_ON_YOURS / seconds), FEWEST_GAMES), MOST_GAMES)
    own, (others, why_not) = (
        Mean.of(_shots(cell, np.repeat(encode([layout]), games, axis=0), "yours")),
        _on_others(cell),
    )
    found = {"mean": own.mean, "margin": own.margin(), "games": games, "unranked": why_not}
    if not others:
        return found
    usual, rank = Mean.of([each.mean for each in others]), standing(own, others)
    return found | {
        "usual": usual.mean,
        "usual_margin": usual.margin(),
        "gain": Mean.difference(own, usual).interval,
        "easier": rank.at_least,
        "too_close": rank.at_most - rank.at_least,
        "harder": len(others) - rank.at_most,
    }
