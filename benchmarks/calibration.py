"""Whether errors, tests and intervals hold on real games: `python -m benchmarks.calibration [TABLE ...]`."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analysis.verdicts import SIGNIFICANCE
from pipeline.cells import Cell
from pipeline.config.request import read_request
from pipeline.run import players
from pipeline.run.adjusting import results_of
from pipeline.run.session import Session
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.comparing import Comparing
from pipeline.studies.sweep.family import Pair
from pipeline.studies.sweep.measure import measure
from sim.rules import square_name

CLASS_SIZE = 30


class Rates(NamedTuple):
    """Of cells that differ only in their seed."""

    spread: float
    """The sd of their means."""
    stated: float
    """The root mean square of their standard errors."""
    by_games: float
    """What that would be if games were counted."""
    ks: float
    randomization: float
    interval: float
    """The share of intervals of a difference that miss 0."""


def equal_cells(keys: Sequence[str], sizes: Sequence[int], trials: int) -> Iterator[Rates]:
    """For each number of games. A trial is a pair of cells, and no cell is in two."""
    request = read_request("sweep", [*keys, f"seed=1..{2 * trials}", "cluster=inline"])
    grid = request.cells()
    with Session(request.settings) as session:
        session.fill(grid.games(max(sizes)), grid.label)
    for games in sizes:
        results = session.histograms(grid.games(games))
        comparing = Comparing(session, results, results_of(session, results))
        found = [
            comparing.compare(a, b, request.settings.redraws)
            for a, b in zip(grid.jobs[::2], grid.jobs[1::2], strict=True)
        ]
        rejections = [
            (f.ks_p <= SIGNIFICANCE, f.randomization_p <= SIGNIFICANCE, not f.low <= 0 <= f.high) for f in found
        ]
        means, errors, sds = np.array([(each.mean, each.se, each.sd) for each in results.values()]).T
        spreads = means.std(ddof=1), np.sqrt((errors**2).mean()), np.sqrt((sds**2).mean() / games)
        yield Rates(*spreads, *np.mean(rejections, axis=0))


def _hand_in(population: Cell, number: int) -> None:
    rules, rows = population.rules, ["layout,ship,start,end"]
    for person, codes in enumerate(players.layouts_of(population, {}, number * CLASS_SIZE, CLASS_SIZE)):
        for ship, position in enumerate(rules.decode(codes), 1):
            rows.append(f"{person},{ship},{square_name(position.squares[0])},{square_name(position.squares[-1])}")
    Path(f"class-{number}.csv").write_text("\n".join(rows))


def classes(strategies: str, people: str, count: int, games: int, truth_games: int) -> tuple[float, float]:
    """How often a class's interval holds the difference in its population: by layouts, and by games."""
    request = read_request("sweep", [f"strategy={strategies}", f"placement={people}", "cluster=inline"])
    everyone, covered = request.cells(), []
    with Session(request.settings) as session:
        session.fill(everyone.games(truth_games), everyone.label)
        a, b = session.histograms(everyone.games(truth_games)).values()
        for number in range(count):
            _hand_in(everyone.jobs[0], number)
            grid = request.cells({"placement": ["file"], "placement.path": [f"class-{number}.csv"]})
            played = Allocator(session, grid.label)
            played.play(grid.games(games))
            pairs = [Pair(grid.jobs[0], grid.jobs[1], "baseline")]
            (test,) = measure(played, grid, pairs, []).tests
            assert test.by_layout
            intervals = test.by_layout.interval, (test.comparison.low, test.comparison.high)
            covered.append([low <= a.mean - b.mean <= high for low, high in intervals])
    by_layouts, by_games = np.mean(covered, axis=0).tolist()
    return by_layouts, by_games


def _scoutings_table() -> None:
    print("| Exponent | Games | Spread of means | Stated error | Counting games | KS | Randomization | Interval |")
    for exponent in (23, 32, 46):
        sizes = (2_000, 20_000, 200_000)
        for games, rates in zip(
            sizes, equal_cells([f"exponent={exponent}", "placement=avoid"], sizes, 300), strict=True
        ):
            print(f"| {exponent} | {games:,} | {_columns(rates)} |", flush=True)


def _series_table() -> None:
    print("| Placement | Series | Spread of means | Stated error | Counting games | KS | Randomization | Interval |")
    for keys in (["placement=watcher"], ["placement=watcher", "placement.keep=10"]):
        sizes = (400, 5_000)
        for games, rates in zip(sizes, equal_cells([*keys, "series=20"], sizes, 300), strict=True):
            print(f"| `{' '.join(keys)}` | {games // 20:,} | {_columns(rates)} |", flush=True)


def _columns(rates: Rates) -> str:
    return " | ".join([f"{value:.4f}" for value in rates[:3]] + [f"{value:.1%}" for value in rates[3:]])


def _classes_table() -> None:
    print("| Strategies | Population | Covered, by layouts | By games |")
    for strategies, people in (("weighted,checkerboard", "uniform"), ("weighted,density", "edges")):
        by_layouts, by_games = classes(strategies, people, 1_000, 12_000, 4_000_000)
        print(f"| `{strategies}` | `{people}` | {by_layouts:.1%} | {by_games:.1%} |", flush=True)


if __name__ == "__main__":
    for name, table in (("scoutings", _scoutings_table), ("classes", _classes_table), ("series", _series_table)):
        if name in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                table()
