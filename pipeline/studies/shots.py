"""A row for each shot of some stored games."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from pipeline.cells import Duel
from pipeline.config.request import Request
from pipeline.errors import BadInput
from pipeline.run.recalling import Recalled
from pipeline.run.session import Session
from sim.engine.account import WATER, ships_struck
from sim.engine.series import Side
from sim.rules import STRIDE, Rules, square_name

MAX_GAMES = 500_000
Wanted = int | str | Iterable[int] | None


def shots(request: Request, wanted: Wanted) -> pl.DataFrame:
    grid, session = request.stored_grid(), Session(request.settings)
    cells = {grid.label(job): Recalled.of(session, job, grid.label(job)) for job in grid.jobs}
    numbers = {label: _numbers(request, each, label, wanted) for label, each in cells.items()}
    if (total := sum(map(len, numbers.values()))) > MAX_GAMES:
        raise BadInput(
            f"That is {total:,} games, and the limit is {MAX_GAMES:,} for a call. Give games=... for the first so many "
            "of each cell, or take them in turn with game=range(...)."
        )
    frames = []
    for label, recalled in cells.items():
        for sides in recalled.again(numbers[label]):
            for player, side in zip("ab", sides, strict=False):
                who = {"player": pl.lit(player)} if isinstance(recalled.job, Duel) else {}
                frames.append(
                    _rows(recalled.job.sides[0].rules, side).select(
                        pl.lit(label).alias("cell"),
                        "game",
                        *(each.alias(name) for name, each in who.items()),
                        pl.exclude("game"),
                    )
                )
    return pl.concat(frames)


def _numbers(request: Request, recalled: Recalled, label: str, wanted: Wanted) -> Sequence[int]:
    stored = recalled.record.games
    if "games" in request.given and request.settings.games > stored:
        raise BadInput(f"The store has {stored:,} games of {label}. Ask for fewer, or play more first.")
    games = request.settings.games if "games" in request.given else stored
    if wanted is None and "game" not in request.given:
        return range(games)
    if wanted is None or isinstance(wanted, str) or not isinstance(wanted, Iterable):
        return [recalled.pick(request.settings.game if wanted is None else str(wanted), games)]
    try:
        numbers: Any = wanted if isinstance(wanted, range) else sorted(set(map(operator.index, wanted)))
    except TypeError:
        numbers = []
    if not numbers or min(numbers[0], numbers[-1]) < 0 or max(numbers[0], numbers[-1]) >= games:
        raise BadInput(f"Give game= one or more numbers from 0 to {games - 1:,}, for {label}.")
    return numbers


def _rows(rules: Rules, side: Side) -> pl.DataFrame:
    layouts, games = side
    struck = ships_struck(rules, layouts, games.calls)
    game, shot = np.nonzero(games.calls >= 0)
    ship, code = struck[game, shot], games.calls[game, shot]
    hit = ship != WATER
    sunk = hit & (games.sunk_at[game, ship] == shot + 1)
    rows = pl.DataFrame(
        {
            "game": game + games.first,
            "shot": shot + 1,
            "code": code.astype(np.int64),
            "ship": ship,
            "hit": hit,
            "sunk": sunk,
        }
    )
    found = (pl.col("hit") & pl.struct("game", "ship").is_first_distinct()).cast(pl.Int32)
    change = found - pl.col("sunk").cast(pl.Int32)
    squares = {row * STRIDE + column: square_name((row, column)) for row, column in rules.squares()}
    return rows.select(
        "game",
        "shot",
        square=pl.col("code").replace_strict(squares),
        row=pl.col("code") // STRIDE,
        column=pl.col("code") % STRIDE,
        hit="hit",
        sunk="sunk",
        ship=pl.col("ship").replace_strict(dict(enumerate(rules.ship_names)), default=None),
        hunting=(change.cum_sum().over("game") - change) == 0,
    )
