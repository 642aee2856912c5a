"""An explanation as tables."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from analysis.estimates import Mean
from analysis.proportion import share_interval
from analysis.verdicts import Verdict, judge
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.tables import frame, key_values
from pipeline.studies.explain.parts import Parts
from pipeline.studies.sweep.family import Pair
from sim.rules import square_name


class Difference(NamedTuple):
    """One cell less another."""

    parts: Mapping[str, Mean]
    verdict: Verdict
    """On the whole difference, which is the part called `mean`."""


Differences = Mapping[Pair, Difference]


def differences_of(parts: Mapping[Cell, Parts], pairs: Sequence[Pair]) -> Differences:
    def between(a: Parts, b: Parts) -> dict[str, Mean]:
        paired = a.cell.stream_name == b.cell.stream_name and a.cell.units == b.cell.units
        mine, theirs = (each.measures | (each.times if a.ships == b.ships else {}) for each in (a, b))
        return {name: mine[name].less(theirs[name], paired=paired) for name in mine}

    found = {pair: between(parts[pair.a], parts[pair.b]) for pair in pairs}
    wholes = [own["mean"].resting_on(min(parts[pair.a].units, parts[pair.b].units)) for pair, own in found.items()]
    return {pair: Difference(found[pair], verdict) for pair, verdict in zip(found, judge(wholes), strict=True)}


def as_savings(differences: Differences) -> Differences:
    """Turns each pair so that its second cell took fewer shots. The largest saving on a baseline comes first."""

    def turned(pair: Pair, found: Difference) -> tuple[Pair, Difference]:
        parts = {name: each._replace(mean=-each.mean) for name, each in found.parts.items()}
        return Pair(pair.b, pair.a, pair.kind), Difference(parts, found.verdict.turned())

    def interest(item: tuple[Pair, Difference]) -> tuple[bool, bool, int, float]:
        pair, found = item
        return pair.kind == "baseline", pair not in differences, found.verdict.sign, found.verdict.value

    savings = [turned(*item) if item[1].verdict.value < 0 else item for item in differences.items()]
    return dict(sorted(savings, key=interest, reverse=True))


def with_interval(name: str, found: Mean, prefix: str = "") -> dict[str, float]:
    return dict(zip((name, f"{prefix}low", f"{prefix}high"), (found.mean, *found.interval), strict=True))


def split(parts: Parts) -> dict[str, float]:
    found = (with_interval(name, each.mean(), f"{name}_") for name, each in parts.measures.items())
    return {name: value for each in found for name, value in each.items()} | {"hits": sum(parts.cell.rules.fleet)}


def tables(grid: Grid[Cell], parts: Mapping[Cell, Parts], differences: Differences) -> dict[str, pl.DataFrame]:
    labels = {cell: grid.label(cell) for cell in parts}
    rows: dict[str, list[dict[str, Any]]] = {"explain": [], "sinkings": [], "found_last": []}
    chances, squares = [], []
    for cell, own in parts.items():
        label, rules = {"cell": labels[cell]}, cell.rules
        rows["explain"].append(label | key_values(cell, grid.columns) | {"games": own.games} | split(own))
        for ship, name in enumerate(rules.ship_names):
            rows["sinkings"].append(label | {"sinking": ship + 1} | with_interval("shot", own.sinking(ship + 1).mean()))
            low, high = share_interval(share := own.found_last(ship).mean(), own.games)
            rows["found_last"].append(
                label | {"ship": name, "length": rules.fleet[ship], "share": share.mean, "low": low, "high": high}
            )
        shots = np.arange(1, len(own.still_playing) + 1)
        chances.append(pl.DataFrame(label | {"shot": shots, "games": own.still_playing, "chance": own.hit_chances}))
        maps = {name: each.ravel() for name, each in own.maps.items()}
        squares.append(pl.DataFrame(label | {"square": list(map(square_name, rules.squares())), **maps}))
    between = [
        (labels[pair.a], labels[pair.b], part, found.mean, *found.interval)
        + ((own.verdict.low, own.verdict.high) if part == "mean" else (None, None))
        for pair, own in differences.items()
        for part, found in own.parts.items()
    ]
    numbers = ("difference", "low", "high", "holm_low", "holm_high")
    schema = dict.fromkeys(("a", "b", "part"), pl.String) | dict.fromkeys(numbers, pl.Float64)
    return {name: frame(each) for name, each in rows.items()} | {
        "differences": pl.DataFrame(between, schema, orient="row").fill_nan(None),
        "hit_chance": pl.concat(chances),
        "squares": pl.concat(squares).fill_nan(None),
    }
