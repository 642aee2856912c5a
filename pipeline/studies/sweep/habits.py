"""Measures where a sweep's placements put their ships, and finds the layouts that cost a shooter most and least."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, cast

import numpy as np

from analysis.habits import FEWEST_GAMES_TO_RANK, Rate, extremes, rates
from analysis.histogram import Histogram
from pipeline.cells import Cell, Confirmation, in_whole_series
from pipeline.config.grid import Grid
from pipeline.parts import Part
from pipeline.run import adversaries
from pipeline.run.games import play_games
from pipeline.run.players import decided_sampler, layout_stream, watches
from pipeline.run.session import Session
from pipeline.studies.sweep import names
from pipeline.studies.sweep.layouts import FEWEST_TO_JUDGE, NOBODY, by_layout, people_of
from pipeline.support.activity import counting
from sim.engine.coverage import covered
from sim.engine.layouts import Dealing, dealt, encode
from sim.engine.rng import stream
from sim.errors import SettingError
from sim.rules import Rules, layout_text

MOST_PLACEMENTS = 8
_FILE = "sim.placements.file"
_LAYOUTS, _SLOW_LAYOUTS, _RANKED_LAYOUTS, _EACH_END = 50_000, 2_000, 100, 3
_FEWEST_SERIES = 20
_UNIFORM_SAMPLES = ((200_000, 20), (_SLOW_LAYOUTS, 10_000))
"""Numbers of layouts, each with the tries that a layout may take on average."""


class Spread(NamedTuple):
    """Where the ships of some layouts lie."""

    layouts: int
    shares: np.ndarray
    """For each square, of the layouts that cover it."""
    rates: Mapping[str, Rate]
    people: int = 0
    """For a file, the number of different people who are taken to have drawn its layouts."""


class Extreme(NamedTuple):
    name: str
    ships: str
    games: int
    shots: Rate


@dataclass(frozen=True)
class Habit:
    cell: Cell
    """The first with this placement. An adversary hides from its shooter, who also ranks the layouts."""
    label: str
    shooter: str
    own: Spread
    uniform: Spread | None
    """None if the fleet is too crowded for it."""
    ranked: int = 0
    extremes: Sequence[Extreme] = ()
    """The hardest first, and as many of the easiest last."""


class Habits(NamedTuple):
    found: Sequence[Habit] = ()
    unshown: int = 0


def habits(session: Session, grid: Grid[Cell], histograms: Mapping[Cell, Histogram]) -> Habits:
    """Without a placement that hides as people do, a sweep is about its shooters, and this is done only if asked."""
    asked = session.settings.habits
    if asked is False or not (asked or any(cell.placement.traits.is_of_people for cell in grid.jobs)):
        return Habits()
    # Games that other code played may have had other layouts than this code would draw.
    borrowed = session.borrowed
    firsts: dict[tuple[Part, Rules], Cell] = {}
    for cell in sorted(grid.jobs, key=lambda cell: not cell.placement.layout_names):
        if cell.placement.layout_names or cell not in borrowed:
            firsts.setdefault((cell.placement, cell.rules), cell)
    cells = list(firsts.values())[:MOST_PLACEMENTS]
    played = {cell: histograms[cell].games for cell in cells}
    # In a series, what a layout costs depends on the games before it.
    alone = {cell: games for cell, games in played.items() if cell.series == 1}
    ranking = {cell: cell for cell in alone if cell.placement.layout_names}
    ranking |= _played_on_samples(session, grid, alone) if asked else {}
    found = []
    for cell in counting(cells, "Looking at where the ships lie"):
        shooter, label = _shooter(grid, cell), _label(grid, cell)
        habit = Habit(cell, label, shooter, _spread(session, cell, played[cell]), _uniform(cell.rules))
        found.append(_with_extremes(session, habit, ranking[cell], played[cell]) if cell in ranking else habit)
    return Habits(found, len(firsts) - len(cells))


def _shooter(grid: Grid[Cell], cell: Cell) -> str:
    return ", ".join([cell.strategy.name, *names.details(grid, cell, names.SHOOTER_KEYS)])


def _label(grid: Grid[Cell], cell: Cell) -> str:
    keys = (key for key in grid.swept if key.partition(".")[0] in ("placement", "rules") and key != "placement")
    label = ", ".join([cell.placement.name, *names.values_in_words(cell, keys)])
    return label + (f", against {_shooter(grid, cell)}" if adversaries.needs_study(cell) or watches(cell) else "")


def _spread(session: Session, cell: Cell, played: int) -> Spread:
    rules, placement = cell.rules, cell.placement
    if placement.layout_names:
        return _of_file(rules, placement)
    if cell.placement.traits.is_worst_case:
        return _described(rules, [(placement.options | dict(session.decisions(cell)[0]))["layout"]])
    layouts = _drawn(session, cell, _LAYOUTS, played)
    units = cell.units if watches(cell) else placement.units
    return _of_layouts(rules, layouts, None if units.are_games else units.of(np.arange(len(layouts))))


def _of_file(rules: Rules, placement: Part) -> Spread:
    """With enough people for intervals, each gives one layout. Otherwise all the layouts are described."""
    texts, firsts = placement.layouts, sorted(set(people_of(placement).tolist()) - {NOBODY})
    if len(firsts) < FEWEST_TO_JUDGE:
        return _described(rules, texts)._replace(people=len(firsts))
    layouts = encode([rules.parse_layout(texts[index]) for index in firsts])
    return _of_layouts(rules, layouts)._replace(people=len(firsts))


def _described(rules: Rules, texts: Sequence[str]) -> Spread:
    """Describes these very layouts, and so gives no intervals."""
    spread = _of_layouts(rules, encode([rules.parse_layout(text) for text in texts]))
    return spread._replace(rates={name: Rate(rate.value) for name, rate in spread.rates.items()})


def _drawn(session: Session, cell: Cell, count: int, played: int) -> np.ndarray:
    decision = session.decisions(cell)[0]
    if cell.placement.is_recorded:
        return play_games(cell, (decision,), 0, played)[0][0]
    if watches(cell):
        games = in_whole_series(cell, min(played, max(_SLOW_LAYOUTS, _FEWEST_SERIES * cell.series)))
        return play_games(cell, (decision,), 0, games)[0][0]
    if cell.placement.own:  # It may be slow, and it may fail in a game that was never played.
        return decided_sampler(cell, decision)(layout_stream(cell), 0, min(count, played, _SLOW_LAYOUTS))
    is_slow = (uniform := _uniform(cell.rules)) is None or uniform.layouts < _LAYOUTS
    return decided_sampler(cell, decision)(stream("habits"), 0, min(count, _SLOW_LAYOUTS) if is_slow else count)


def _of_layouts(rules: Rules, layouts: np.ndarray, units: np.ndarray | None = None) -> Spread:
    boards = covered(rules, layouts)
    return Spread(len(boards), np.count_nonzero(boards, axis=0) / len(boards), rates(boards, units))


@lru_cache(maxsize=MOST_PLACEMENTS)
def _uniform(rules: Rules) -> Spread | None:
    """A crowded fleet gets fewer layouts. The limit is on tries and not on time, so that any machine agrees."""
    for count, tries in _UNIFORM_SAMPLES:
        try:
            deal = cast(Dealing, dealt(rules, uniform=True))
            return _of_layouts(rules, deal(stream("habits", "uniform"), 0, count, tries=tries))
        except SettingError:
            continue
    return None


def _played_on_samples(session: Session, grid: Grid[Cell], played: Mapping[Cell, int]) -> dict[Cell, Cell]:
    """A drawn layout is met but once. So each shooter plays as many games again on a few of them, as if from a file."""
    samples: dict[Cell, Cell] = {}
    for cell, games in played.items():
        count = min(_RANKED_LAYOUTS, games // (2 * FEWEST_GAMES_TO_RANK))
        if count > 1 and not cell.placement.layout_names and not cell.placement.traits.is_worst_case:
            texts = sorted({layout_text(cell.rules.decode(each)) for each in _drawn(session, cell, count, games)})
            numbers = tuple(str(number + 1) for number in range(len(texts)))
            listed = Part(cell.placement.name, _FILE, (("layouts", "\n".join(texts)),), layout_names=numbers)
            samples[cell] = replace(Confirmation.of(cell), placement=listed, role="sample")
    games_of = session.fill_if_able(
        {sample: played[cell] for cell, sample in samples.items()},
        "Ranking a sample of each placement's layouts.",
        lambda job: f"{grid.label(job)}, on a sample of its layouts",
    )
    return {cell: sample for cell, sample in samples.items() if sample in games_of}


def _with_extremes(session: Session, habit: Habit, cell: Cell, played: int) -> Habit:
    results, ships = by_layout(session, cell, played), cell.placement.layouts
    found = [
        Extreme(cell.placement.layout_names[index], ships[index], int(results.games[index]), shots)
        for index, shots in extremes(results.games, results.means, results.errors, _EACH_END).items()
    ]
    return replace(habit, ranked=int((results.games >= FEWEST_GAMES_TO_RANK).sum()), extremes=found)
