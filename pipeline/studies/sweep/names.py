"""What cells are called in a report's tables and figures: in words, and with no more than tells them apart."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.keys.declaring import checked
from pipeline.errors import BadInput, unknown
from pipeline.support.messages import listed
from pipeline.support.spelling import show

SHOOTER_KEYS, OPPONENT_KEYS = ("strategy", "exponent", "code"), ("placement", "rules", "seed", "series")
_LONGEST_LIST = 40


def setting_name(key: str) -> str:
    """
    >>> setting_name("placement.scout_games")
    'scout games'
    """
    return key.rpartition(".")[2].replace("_", " ")


def values_in_words(cell: Cell, keys: Iterable[str]) -> list[str]:
    return [f"{setting_name(key)} {show(cell.keys[key])}" for key in keys if cell.keys.get(key) is not None]


def swept_keys(grid: Grid[Cell], side: Sequence[str]) -> list[str]:
    """Lists the swept keys of one side, apart from that which names it."""
    return [key for key in grid.swept if key.partition(".")[0] in side and key != side[0]]


def details(grid: Grid[Cell], cell: Cell, side: Sequence[str], but: Collection[str] = ()) -> list[str]:
    return values_in_words(cell, (key for key in swept_keys(grid, side) if key not in but))


def with_details(name: str, texts: Sequence[str]) -> str:
    return f"{name} ({', '.join(texts)})" if texts else name


def shooter(grid: Grid[Cell], cell: Cell, but: Collection[str] = ()) -> str:
    return with_details(cell.strategy.name, details(grid, cell, SHOOTER_KEYS, but))


def opponent(grid: Grid[Cell], cell: Cell) -> str:
    return with_details(cell.placement.name, details(grid, cell, OPPONENT_KEYS))


def meeting(grid: Grid[Cell], cell: Cell) -> str:
    return f"{shooter(grid, cell)} vs {opponent(grid, cell)}"


def full(grid: Grid[Cell], cell: Cell) -> str:
    """The opponent is left out where all cells have the same."""
    has_others = any(key.partition(".")[0] in OPPONENT_KEYS for key in grid.swept)
    return meeting(grid, cell) if has_others else shooter(grid, cell)


def with_keys(cell: Cell, keys: Iterable[str]) -> str:
    texts = values_in_words(cell, (key for key in keys if key not in ("strategy", "placement")))
    return with_details(f"{cell.strategy.name} vs {cell.placement.name}", texts)


def title(grid: Grid[Cell], *, has_placements: bool = True) -> str:
    """Says what was compared, as in "weighted vs the random and avoid placements, with exponent 1 to 100"."""
    players = listed((cell.strategy.name for cell in grid.jobs), most=5)
    if has_placements:
        placements = dict.fromkeys(cell.placement.name for cell in grid.jobs)
        players += f" vs the {listed(placements, most=3)} placement{'s' if len(placements) > 1 else ''}"
    if (series := grid.jobs[0].series) > 1 and "series" not in grid.swept:
        players += f", in series of {series:,} games"
    varied = "; ".join(_values_of(grid, key) for key in grid.swept if key not in ("strategy", "placement"))
    return f"{players}, with {varied}" if varied else players


def _values_of(grid: Grid[Cell], key: str) -> str:
    values = list(dict.fromkeys(cell.keys[key] for cell in grid.jobs if cell.keys.get(key) is not None))
    if len(values) > 3 and all(isinstance(value, int | float) for value in values):
        return f"{setting_name(key)} {show(min(values))} to {show(max(values))}"
    texts = listed(map(show, values), joined_by="or")
    return (
        f"{setting_name(key)} {texts}"
        if len(texts) <= _LONGEST_LIST
        else f"{len(values):,} values of {setting_name(key)}"
    )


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
