"""Which cells are tested against which. The family follows from the request alone, never from the results."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, NamedTuple, TypeVar

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.keys.values import text_of
from pipeline.errors import BadInput, unknown
from pipeline.studies.sweep.names import has_value
from pipeline.support.activity import busy
from pipeline.support.messages import warn

T = TypeVar("T")
MAX_PAIRS = 50_000
MOST_PAIRED = 500
"""The cells on one curve whose covariances are worked out."""


@dataclass(frozen=True)
class Pair:
    a: Cell
    b: Cell
    kind: str
    """`baseline`, `placement`, `neighbour` or `other`."""


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def same_opponent(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Groups of cells that differ only in who shoots."""
    return grouped(cells, lambda cell: (cell.placement, cell.rules, cell.seed, cell.series))


def curves(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Groups of cells that differ only in their exponent, in rising order."""
    having = sorted((cell for cell in cells if cell.exponent is not None), key=lambda cell: cell.exponent or 0.0)
    return grouped(
        having,
        lambda cell: (
            cell.strategy.with_options({"exponent": None}),
            cell.placement,
            cell.rules,
            cell.seed,
            cell.series,
        ),
    )


def numeric_keys(grid: Grid[Cell]) -> list[str]:
    """The swept settings of strategies and placements that are numbers."""
    settings = (key for key in grid.swept if key == "exponent" or key.startswith(("strategy.", "placement.")))
    return [key for key in settings if any(is_number(cell.keys.get(key)) for cell in grid.jobs)]


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def alike_but_for(cells: Iterable[Cell], keys: Collection[str]) -> list[list[Cell]]:
    """Groups of cells that differ only in the numbers that they have for these keys."""

    def rest(cell: Cell) -> Hashable:
        return tuple((key, ... if key in keys and is_number(value) else value) for key, value in cell.keys.items())

    return grouped(cells, rest)


class Along(NamedTuple):
    """Cells that differ only in one setting, in its rising order."""

    key: str
    cells: Sequence[Cell]


def all_curves(grid: Grid[Cell]) -> list[Along]:
    """Lists the curves over exponents, however short, and then over any other setting with three values or more."""
    found = [Along("exponent", cells) for cells in curves(grid.jobs)]
    for key in (key for key in numeric_keys(grid) if key != "exponent"):
        having = sorted((cell for cell in grid.jobs if is_number(cell.keys.get(key))), key=lambda cell: cell.keys[key])
        found += [Along(key, cells) for cells in alike_but_for(having, [key]) if len(cells) > 2]
    return found


class Landscape(NamedTuple):
    """Cells that differ only in two or more numeric settings."""

    keys: Sequence[str]
    cells: Sequence[Cell]


def landscapes(grid: Grid[Cell]) -> list[Landscape]:
    keys = numeric_keys(grid)
    groups = alike_but_for(grid.jobs, keys) if len(keys) > 1 else []
    found = (
        Landscape([key for key in keys if len({cell.keys.get(key) for cell in each}) > 1], each) for each in groups
    )
    return [each for each in found if len(each.keys) > 1]


@busy("Choosing the pairs of cells to test")
def family(grid: Grid[Cell], compare: str, baseline: Mapping[str, Any]) -> list[Pair]:
    baselines = _baselines(grid, baseline)
    if compare == "none":
        return []
    pairs = [Pair(cell, base, "baseline") for cell, base in baselines.items() if cell != base]
    for group in grouped(
        grid.jobs, lambda cell: (cell.strategy, cell.rules, cell.seed, cell.series, cell.placement.keep)
    ):
        plain = [cell for cell in group if cell.placement.name == "random"]
        pairs += [Pair(cell, base, "placement") for base in plain for cell in group if cell != base]
    if compare == "neighbours":
        pairs += [Pair(b, a, "neighbour") for curve in curves(grid.jobs) for a, b in pairwise(curve)]
    if compare == "all":
        if (size := len(grid.jobs) * (len(grid.jobs) - 1) // 2) > MAX_PAIRS:
            raise BadInput(f"compare=all makes {size:,} pairs, and the limit is {MAX_PAIRS:,}. Use compare=neighbours.")
        pairs += [Pair(b, a, "other") for a, b in combinations(grid.jobs, 2)]
    distinct: dict[frozenset[Cell], Pair] = {}
    for pair in pairs:
        distinct.setdefault(frozenset((pair.a, pair.b)), pair)
    return list(distinct.values())


def _baselines(grid: Grid[Cell], baseline: Mapping[str, Any]) -> dict[Cell, Cell]:
    """Each cell's baseline, among the cells with its opponent.

    A baseline in one grid of an experiment holds for that grid's cells. The other cells with their opponent share it,
    unless the whole experiment names one.
    """
    known = {key for cell in grid.jobs for key in cell.keys if key.partition(".")[0] in ("strategy", "exponent")}
    found: dict[Cell, Cell] = {}
    asked: dict[str, list[bool]] = {}
    for group in same_opponent(grid.jobs):
        shared = baseline or next((grid.baselines[cell] for cell in group if cell in grid.baselines), {})
        for cells in grouped(group, lambda cell: repr(grid.baselines.get(cell))):
            wanted = _keyed(grid.baselines.get(cells[0], shared), known)
            base = next((cell for cell in group if all(has_value(cell, *item) for item in wanted.items())), None)
            found |= dict.fromkeys(cells, base) if base else {}
            asked.setdefault(" ".join(f"{key}={text_of(wanted[key])}" for key in wanted), []).append(base is not None)
    for name, outcomes in asked.items():
        if not any(outcomes):
            raise BadInput(
                f"The baseline, {name}, is not in the grid. Add it to the sweep, or choose a cell that is there."
            )
        if not all(outcomes):
            warn(
                f"The baseline, {name}, is not played against every opponent, so some cells are not tested against it."
            )
    return {cell: found[cell] for group in same_opponent(grid.jobs) for cell in group if cell in found}


def _keyed(baseline: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """A baseline's values, under the keys that cells have."""
    wanted = {}
    for name, value in baseline.items():
        key = next((key for key in (name, f"strategy.{name}", name.removeprefix("strategy.")) if key in known), None)
        if key is None:
            raise unknown("key", f"baseline.{name}", (f"baseline.{key}" for key in known))
        wanted[key] = value
    return wanted
