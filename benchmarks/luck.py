"""What taking the luck out gains, and whether the intervals stay true.

python -m benchmarks.luck [coverage] [gain] [speed]
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import product
from operator import add
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from analysis.estimates import Mean
from analysis.histogram import Histogram
from analysis.luck import adjust
from analysis.results import Result
from pipeline.cells import Cell
from pipeline.config.request import read_request
from pipeline.run import worker
from pipeline.run.fingerprint import fingerprint
from pipeline.run.luck import play_with_luck
from sim.rules import TOUCHING

SMALL = "rules.rows=5 rules.columns=6 rules.fleet=[3,2,2]"
BANNED = "placement=avoid placement.banned=[D4,D5,D7,E5,E6,F5,F6,G4,G6,G7]"


def cell_of(keys: str) -> Cell:
    return read_request("sweep", [*keys.split(), f"conf={Path(__file__).with_name('shooters')}"]).cell()


def adjusted(cell: Cell, games: int) -> tuple[Histogram, Result]:
    played, piece = play_with_luck(cell, {}, 0, games)
    histogram = Histogram.of(played.shots)
    return histogram, adjust(histogram, **piece.tallies.unpack())


def plain_mean(cell: Cell, games: int) -> Histogram:
    """Plays other games, and measures none of their luck."""
    cell, step = replace(cell, role="truth"), min(games, 500_000)
    batches = (worker.play(cell, fingerprint(cell), ({},), first, step) for first in range(0, games, step))
    return reduce(add, (Histogram.of(each.columns["shots"]) for each in batches))


class Coverage(NamedTuple):
    covered: float
    """The share of the seeds' 95% intervals that hold the truth."""
    bias: float
    """The mean over all seeds less the truth, in standard errors."""
    gain: float
    """The variance of the plain means over that of the adjusted ones."""


def coverage(cell: Cell, truth: Mean, games: int, seeds: int) -> Coverage:
    """The truth's own error widens the intervals, so it should be far the smaller."""
    played, results = zip(*(adjusted(replace(cell, seed=seed), games) for seed in range(seeds)), strict=True)
    misses = [Mean.difference(result, truth) for result in results]
    means = np.array([result.mean for result in results])
    bias = Mean.difference(Mean.of(means), truth)
    gain = np.var([each.mean for each in played]) / means.var()
    return Coverage(float(np.mean([abs(each.mean) <= each.margin() for each in misses])), bias.mean / bias.se, gain)


def _coverage_cells() -> Iterator[str]:
    for number, (feedback, touching) in enumerate(product(("named", "sunk", "silent"), TOUCHING)):
        rules, placement = f"rules.feedback={feedback} rules.touching={touching}", ("random", "uniform")[number % 2]
        yield f"strategy=density placement={placement} {rules}"
        weak = ("hunt_target", "random", "contrary")[(number + number // 3) % 3]
        yield f"strategy={weak} placement=random {SMALL} {rules}"
    yield from (f"strategy=weighted {placement}" for placement in ("placement=random", BANNED, "placement=human"))
    yield from (f"strategy=checkerboard placement={placement}" for placement in ("edges", "ring", "apart"))
    yield from ("strategy=posterior placement=uniform", "strategy=spiral placement=random")
    yield "strategy=density placement=random rules=sea_battle"
    yield "strategy=weighted placement=random rules.rows=14 rules.columns=12 rules.fleet=[6,5,4,3,3,2]"
    yield "strategy=density placement=random rules.rows=1 rules.columns=12 rules.fleet=[3,2]"


def _coverage_table() -> None:
    print("| Cell | Covered, 100 games | 1,000 games | Bias in standard errors | Gain, 100 games | 1,000 games |")
    rows = []
    for keys in _coverage_cells():
        is_slow = "posterior" in keys or "contrary" in keys
        plain = plain_mean(cell := cell_of(keys), 500_000 if is_slow else 3_000_000)
        few, many = (coverage(cell, Result.as_played(plain).estimate, games, 300) for games in (100, 1000))
        rows.append((few.covered, many.covered, many.bias, few.gain, many.gain))
        print("| {} | {:.1%} | {:.1%} | {:+.1f} | {:.1f} | {:.1f} |".format(keys, *rows[-1]), flush=True)
    for name, summary in (("mean", np.mean), ("least", np.min), ("most", np.max)):
        print("| {} | {:.1%} | {:.1%} | {:+.1f} | {:.2f} | {:.2f} |".format(name, *summary(rows, axis=0)))


GAINS = (
    "strategy=weighted placement=random",
    "strategy=posterior placement=uniform",
    f"strategy=weighted {BANNED}",
    "strategy=density placement=random rules=silent",
    "strategy=hunt_target placement=random",
    "strategy=middling placement=random",
    "strategy=weighted placement=human",
    "strategy=density placement=random rules=sea_battle",
    "strategy=random placement=random",
)


def _gain_table() -> None:
    print("| Cell | Gain with 100 games, over 300 seeds | With 30,000 games |")
    for keys in GAINS:
        played, result = adjusted(cell := replace(cell_of(keys), role="many"), 30_000)
        few = coverage(replace(cell, role=""), result.estimate, 100, 300)
        print(f"| {keys} | {few.gain:.1f} | {(played.se / result.se) ** 2:.1f} |", flush=True)


def _speed_table() -> None:
    """Precision for each second of a core is 1 over the variance of a game times its seconds. The two take turns."""
    print("| Cell | µs a game, as played | With its luck | Times less processor time for the same error |")
    for keys in GAINS[:3]:
        cell = cell_of(keys)
        games, code = 40_000 if "posterior" in keys else 250_000, fingerprint(cell)
        played, result = adjusted(cell, games)
        rounds = [[worker.play(cell, code, ({},), 0, games, each).seconds for each in (False, True)] for _ in range(7)]
        plain, with_luck = (median(each) / games * 1e6 for each in zip(*rounds, strict=True))
        saving = (played.se / result.se) ** 2 * plain / with_luck
        print(f"| {keys} | {plain:.2f} | {with_luck:.2f} | {saving:.0f} |", flush=True)


if __name__ == "__main__":
    for name, table in (("coverage", _coverage_table), ("gain", _gain_table), ("speed", _speed_table)):
        if name in sys.argv[1:] or len(sys.argv) == 1:
            table()
