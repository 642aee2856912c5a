"""What cells are called in a report's tables and figures: in words, and with no more than tells them apart."""

from collections.abc import Iterable, Mapping, Sequence

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.keys.declaring import checked
from pipeline.errors import BadInput, unknown
from pipeline.support.spelling import show

SHOOTER_KEYS, OPPONENT_KEYS = ("strategy", "exponent", "code"), ("placement", "rules", "seed", "series")


def setting_name(key: str) -> str:
    """
    >>> setting_name("placement.scout_games")
    'scout games'
    """
    return key.rpartition(".")[2].replace("_", " ")


def values_in_words(cell: Cell, keys: Iterable[str]) -> list[str]:
    return [f"{setting_name(key)} {show(cell.keys[key])}" for key in keys if cell.keys.get(key) is not None]


def _side(grid: Grid[Cell], cell: Cell, own: Sequence[str]) -> str:
    keys = (key for key in grid.swept if key.partition(".")[0] in own and key != own[0])
    return ", ".join([cell.keys[own[0]], *values_in_words(cell, keys)])


def shooter(grid: Grid[Cell], cell: Cell) -> str:
    return _side(grid, cell, SHOOTER_KEYS)


def opponent(grid: Grid[Cell], cell: Cell) -> str:
    return _side(grid, cell, OPPONENT_KEYS)


def meeting(grid: Grid[Cell], cell: Cell) -> str:
    return f"{shooter(grid, cell)} against {opponent(grid, cell)}"


def full(grid: Grid[Cell], cell: Cell) -> str:
    """The opponent is left out where all cells have the same."""
    has_others = any(key.partition(".")[0] in OPPONENT_KEYS for key in grid.swept)
    return meeting(grid, cell) if has_others else shooter(grid, cell)


def with_keys(cell: Cell, keys: Iterable[str]) -> str:
    details = values_in_words(cell, (key for key in keys if key not in ("strategy", "placement")))
    return ", ".join([f"{cell.strategy.name} against {cell.placement.name}", *details])


def has_value(cell: Cell, key: str, value: object) -> bool:
    own = cell.keys.get(key)
    try:
        return show(checked(key, value, own)) == show(own)
    except BadInput:
        return False


def plotted(grid: Grid[Cell], plot: Mapping[str, str]) -> dict[str, list[Cell]]:
    """Returns the cells that each label under the key `plot` stands for."""
    chosen = {}
    for label, text in plot.items():
        terms = [term.partition("=") for term in text.split()]
        if not all(equals for _, equals, _ in terms):
            raise BadInput(f"plot.{label} is '{text}'. Give keys and values, as in 'plot.{label}=placement=avoid'.")
        known = {key for cell in grid.jobs for key in cell.keys}
        for key in (key for key, _, _ in terms if key not in known):
            raise unknown(f"key in plot.{label}:", key, known)
        chosen[label] = [cell for cell in grid.jobs if all(has_value(cell, key, value) for key, _, value in terms)]
        if not chosen[label]:
            raise BadInput(f"plot.{label} asks for {text}, which is not in the grid. Add it, or choose another.")
    return chosen
