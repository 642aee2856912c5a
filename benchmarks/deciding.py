"""How often `until=decided` errs, and how many games it saves, on made-up cells whose true means are known.

python -m benchmarks.deciding [TRIALS]
"""

import math
import sys
from collections.abc import Mapping, Sequence
from itertools import product
from types import SimpleNamespace
from typing import NamedTuple, cast

import numpy as np
from scipy import special

from analysis.estimates import Mean
from analysis.results import Result
from analysis.sequential import is_decided, judge_at_any_time
from analysis.verdicts import SIGNIFICANCE
from benchmarks.optimum import TRUTHS, Truth, covers, good_range_holds
from pipeline.cells import Cell
from pipeline.config.request import Request, read_request
from pipeline.run.session import Session
from pipeline.studies.sweep import undecided
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.family import all_curves, family
from pipeline.studies.sweep.fitting import fit_along

SD, MARGIN = 1.1, 0.1
"""An adjusted game has about this standard deviation."""


class MadeUp(Allocator):
    """Its games are normal. Their mean and their spread are drawn as they would be, without drawing each game."""

    def __init__(self, request: Request, truths: Mapping[Cell, float], rng: np.random.Generator) -> None:
        super().__init__(
            cast(Session, SimpleNamespace(settings=request.settings, by_units=lambda *_: None)), str, request.cap
        )
        self._truths, self._rng = truths, rng
        self.play(dict.fromkeys(truths, undecided.FIRST_GAMES))

    def play(self, games: Mapping[Cell, int]) -> bool:
        before = sum(each.games for each in self.results.values())
        for cell, wanted in games.items():
            old, count = self.results.get(cell, Result(0, 0, 0, 0, 0, 0)), min(wanted, self.cap)
            if (more := count - old.games) > 0:
                total = old.mean * old.games + self._rng.normal(self._truths[cell] * more, SD * math.sqrt(more))
                sd = math.sqrt((old.sd**2 * old.games + SD**2 * self._rng.chisquare(more)) / count)
                self.results[cell] = Result(total / count, sd / math.sqrt(count), count - 1, sd, count, count)
        return sum(each.games for each in self.results.values()) > before


class Outcome(NamedTuple):
    erred: float
    """The share of sweeps with a false winner, or a false claim to be within the margin."""
    missed: float
    """The share in which any printed interval missed its true difference."""
    decided: float
    """The share in which every comparison was decided."""
    games: float
    even_games: float
    """Those of the smallest even grid that, with one look, decides every comparison in 19 sweeps of 20."""


def comparisons(differences: Sequence[float], trials: int, rng: np.random.Generator) -> Outcome:
    """Each cell lies so far from a baseline."""
    request = read_request("sweep", [f"exponent=0..{len(differences)}", "placement=random", "until=decided"])
    pairs = family(grid := request.cells(), "baseline", {})
    truths, rows = dict(zip(grid.jobs, [0, *differences], strict=True)), []
    for _ in range(trials):
        played = MadeUp(request, truths, rng)
        while played.ask(undecided.comparisons(played, pairs)):
            pass
        found = [Mean.difference(played.results[pair.a], played.results[pair.b]) for pair in pairs]
        judged = list(zip(judge_at_any_time(found, MARGIN), differences, strict=True))
        erred = any(
            each.sign != np.sign(true) if each.sign else is_decided(each, MARGIN) and abs(true) >= MARGIN
            for each, true in judged
        )
        missed = any(not each.low <= true <= each.high for each, true in judged)
        decided = all(is_decided(each, MARGIN) for each, _ in judged)
        rows.append((erred, missed, decided, sum(map(played.games, truths))))
    return Outcome._make([*np.mean(rows, axis=0), _even_games(np.array([0, *differences]), rng)])


def _even_games(truths: np.ndarray, rng: np.random.Generator) -> float:
    """The even grid is told its size in advance, which no user could be, and pays nothing for looking."""
    noise, games = rng.normal(size=(4000, len(truths))), 100.0
    score = -special.ndtri(SIGNIFICANCE / 2 / (len(truths) - 1))
    while True:
        means = truths + noise * SD / math.sqrt(games)
        apart, reach = np.abs(means[:, 1:] - means[:, :1]), score * SD * math.sqrt(2 / games)
        if ((apart > reach) | (apart + reach < MARGIN)).all(axis=1).mean() >= 0.95:
            return games * len(truths)
        games *= 1.02


def optima(truth: Truth, exponents: str, trials: int, rng: np.random.Generator) -> Outcome:
    """Follows one curve. It errs if its interval misses, and `missed` counts the false ranges of those as good."""
    request = read_request("sweep", [f"exponent={exponents}", "placement=random", "until=decided", "games=2e6"])
    grid = request.cells()
    values, (curve,), rows = np.array([cell.exponent for cell in grid.jobs]), all_curves(grid), []
    for _ in range(trials):
        played = MadeUp(request, dict(zip(grid.jobs, truth.curve(values).tolist(), strict=True)), rng)
        while played.ask(undecided.optima(played, grid, has_own_cap=True)):
            pass
        found = fit_along(played.session, grid, curve, played.results, MARGIN).curve.optimum
        erred, missed = not covers(found, truth), not good_range_holds(found, truth, values)
        rows.append((erred, missed, found.is_decided(request.cap), sum(map(played.games, grid.jobs))))
    return Outcome._make([*np.mean(rows, axis=0), request.cap * len(values)])


def mix(equal: int, close: int, distant: int) -> list[float]:
    """Close cells are 0.02 to 0.2 shots from the baseline, and distant ones 0.3 to 5."""
    return [*[0.0] * equal, *np.linspace(0.02, 0.2, close).tolist(), *np.geomspace(0.3, 5, distant).tolist()]


MIXES = {
    "3 equal, 6 close, 20 distant": mix(3, 6, 20),
    "10 equal, 10 close, 10 distant": mix(10, 10, 10),
    "2 equal, 4 close, 4 distant": mix(2, 4, 4),
    "20 equal": mix(20, 0, 0),
    "20 exactly at the margin": [MARGIN] * 20,
    "1 exactly at the margin": [MARGIN],
}


def main(trials: int) -> None:
    rng = np.random.default_rng(0)
    print("| Cells beside the baseline | Erred | An interval missed | All decided | Games | Over an even grid's |")
    for name, differences in MIXES.items():
        found = comparisons(differences, trials, rng)
        shares = f"{found.erred:.1%} | {found.missed:.1%} | {found.decided:.0%}"
        print(f"| {name} | {shares} | {found.games:,.0f} | {found.games / found.even_games:.2f} |", flush=True)
    print("| Curve | Exponents | Its interval missed | Its as-good range was false | Games over the cap's |")
    for (name, truth), exponents in product(TRUTHS.items(), ("logrange(1,100,16)", "1..100")):
        found = optima(truth, exponents, trials // 5, rng)
        shares = f"{found.erred:.1%} | {found.missed:.1%} | {found.games / found.even_games:.2f}"
        print(f"| {name} | {exponents} | {shares} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
