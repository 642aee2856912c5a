"""How often the optimum's interval and the as-good range hold, and how wide they are, on simulated curves."""

import argparse
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.optimize import isotonic_regression
from scipy.special import ndtr, ndtri

from analysis.optimum import Optimum, fit_optimum, next_exponents
from analysis.points import Floats

GAMES, GAME_SD, SCOUTINGS = 200_000, 8.7, 25
NOISES = ("plain", "paired", "scoutings", "paired scoutings", "one scouting")
GRIDS = {
    "dense": np.arange(1.0, 101),
    "middling": np.geomspace(1, 100, 16),
    "sparse": np.array([1.0, 2, 5, 10, 20, 25, 30, 50, 100]),
}


class Truth(NamedTuple):
    curve: Callable[[Floats], Floats]
    minimum: float | None  # None on a level curve


def through(exponents: Sequence[float], means: Sequence[float]) -> Truth:
    curve = PchipInterpolator(np.log(exponents), means)
    return Truth(lambda grid: curve(np.log(grid)), exponents[int(np.argmin(means))])


def vee(minimum: float, fall: float, rise: float) -> Truth:
    """Two straight lines, with slopes in shots for each unit of log exponent."""
    return Truth(lambda grid: 45 + np.maximum(-fall * np.log(grid / minimum), rise * np.log(grid / minimum)), minimum)


def trough(start: float, minimum: float, stop: float) -> Truth:
    """Steep walls around a floor that is all but level: the hardest shape to cover."""
    floor = vee(minimum, 1e-6, 1e-6).curve
    return Truth(lambda grid: floor(grid) + ((grid < start) | (grid > stop)), minimum)


TRUTHS = {
    # Smoothed from 3 million games and 120 scoutings at each of 18 exponents from 10 to 37, and a sweep for the rest.
    "avoid": through(
        [1, 5, 10, 13, 15, 17, 20, 24, 27, 29, 30, 31, 34, 41, 50, 100],
        [
            46 + each / 1e3
            for each in (3080, 1230, 640, 496, 430, 390, 372, 365, 372, 400, 425, 473, 680, 830, 1380, 2190)
        ],
    ),
    "random": through([1, 2, 5, 10, 23, 50, 100], [48.197, 47.160, 45.748, 45.062, 44.785, 44.757, 44.774]),
    "parabola": Truth(lambda grid: 46 + np.log(grid / 22.5) ** 2 / 2, 22.5),
    "falling": Truth(lambda grid: 44.7 + 3.5 / grid, math.inf),
    "rising": Truth(lambda grid: 45 + np.log(grid) / 20, 0),
    "level": Truth(lambda grid: np.full(grid.size, 45.0), None),
    "V, even": vee(22.5, 0.5, 0.5),
    "V, steep rise": vee(12, 0.25, 4.5),
    "V, steep rise, between": vee(40.2, 0.03, 3),
    "V, steep fall": vee(30, 3, 0.1),
    "V, steep fall, between": vee(19.8, 3, 0.03),
    "trough, at its start": trough(19.9, 19.9, 35),
    "trough, at its end": trough(15, 30.1, 30.1),
    "trough, inside": trough(15, 22.5, 35),
}


def _correlation(grid: Floats) -> Floats:
    """On shared boards, means are the more alike the closer their exponents are."""
    return 0.4 + 0.6 * np.exp(-np.abs(np.log(grid[:, None] / grid)))


def _scouting_sd(grid: Floats) -> Floats:
    return np.interp(grid, [5, 23, 45, 100], [0.02, 0.06, 0.16, 0.1])


def _scouting_effects(grid: Floats, normal: Floats) -> Floats:
    """What single scoutings add: skewed and two-valued, with the sd seen against `avoid`."""
    rare = 0.5 * math.erfc(1 / math.sqrt(2))
    standard = ((normal > 1) - rare) / math.sqrt(rare * (1 - rare))
    return standard * _scouting_sd(grid)


def simulate(
    truth: Truth, grid: Floats, noise: str, rng: np.random.Generator, games: float = GAMES, units: int = SCOUTINGS
) -> Optimum:
    """Fit one noisy copy of a truth."""
    paired, se = noise.startswith("paired"), GAME_SD / math.sqrt(games)

    def normal(count: int) -> Floats:
        draws = rng.standard_normal((count, grid.size))
        return draws @ np.linalg.cholesky(_correlation(grid)).T if paired else draws

    if noise.endswith("scoutings"):
        each = truth.curve(grid) + se * math.sqrt(units) * normal(units) + _scouting_effects(grid, normal(units))
        errors = np.cov(each.T) / units if paired else each.std(axis=0, ddof=1) / math.sqrt(units)
        return fit_optimum(grid, each.mean(axis=0), errors, degrees_of_freedom=units - 1)
    means = truth.curve(grid) + se * normal(1)[0]
    if paired:
        return fit_optimum(grid, means, se**2 * _correlation(grid))
    if scouted := noise == "one scouting":
        means += _scouting_effects(grid, normal(1)[0])
    return fit_optimum(grid, means, np.full(grid.size, se), scouted=scouted)


def simulate_narrowing(truth: Truth, rng: np.random.Generator, rounds: int = 4, units: int = 40) -> list[Optimum]:
    """The fit after each round of 50,000 games a scouting, played at `next_exponents` and pooled."""
    played: dict[float, list[float]] = defaultdict(list)
    grid, found = np.array([5.0, 10, 15, 20, 25, 32, 45, 70]), []
    for _ in range(rounds):
        luck, scouting = rng.standard_normal((2, units, grid.size))
        each = truth.curve(grid) + GAME_SD / math.sqrt(50_000) * luck + _scouting_effects(grid, scouting)
        for exponent, means in zip(grid.tolist(), each.T.tolist(), strict=True):
            played[exponent] += means
        pooled = [np.mean(means) for means in played.values()]
        errors = [np.std(means, ddof=1) / math.sqrt(len(means)) for means in played.values()]
        found.append(fit_optimum(list(played), pooled, errors, degrees_of_freedom=units - 1))
        grid = np.array(next_exponents(found[-1], 5, 70, 8))
    return found


def covers(found: Optimum, truth: Truth) -> bool:
    if truth.minimum is None:
        return found.status == "flat"
    return (found.low or 0) <= truth.minimum <= (found.high or math.inf)


def good_range_holds(found: Optimum, truth: Truth, grid: Floats) -> bool:
    if found.good_low is None or found.good_high is None:
        return True
    means = truth.curve(grid)
    return bool(means[(found.good_low <= grid) & (grid <= found.good_high)].max() <= means.min() + found.margin)


def print_coverage(trials: int, games: float) -> None:
    rng = np.random.default_rng(0)
    print("truth | covered, over all settings | in the worst | as-good range held, in the worst | interior | narrowing")
    for name, truth in TRUTHS.items():
        covered, held, statuses = {}, [], Counter[str]()
        for (grid_name, grid), noise in itertools.product(GRIDS.items(), NOISES):
            fits = [simulate(truth, grid, noise, rng, games) for _ in range(trials)]
            covered[f"{grid_name}, {noise}"] = float(np.mean([covers(found, truth) for found in fits]))
            held.append(np.mean([good_range_holds(found, truth, grid) for found in fits]))
            statuses.update(found.status for found in fits)
        worst = min(covered, key=covered.__getitem__)
        narrowing = np.mean([covers(simulate_narrowing(truth, rng)[-1], truth) for _ in range(trials)])
        print(
            f"{name} | {np.mean(list(covered.values())):.1%} | {covered[worst]:.1%} ({worst}) | {min(held):.1%}"
            f" | {statuses['interior'] / statuses.total():.2%} | {narrowing:.1%}",
            flush=True,
        )


def print_sharpness(trials: int) -> None:
    rng = np.random.default_rng(0)
    print("truth, noise, games | interior | median ends | high <= 1.75 low | has an as-good range | its median ends")
    for name, noise, times in [
        ("avoid", "scoutings", 1),
        ("avoid", "paired scoutings", 1),
        ("avoid", "scoutings", 5),
        ("avoid", "scoutings", 10),
        ("random", "plain", 1),
    ]:
        fits = [
            simulate(TRUTHS[name], GRIDS["dense"], noise, rng, times * GAMES, times * SCOUTINGS) for _ in range(trials)
        ]
        ends = np.array([(found.low or 0, found.high or math.inf) for found in fits])
        good = [(found.good_low, found.good_high) for found in fits if found.good_low and found.good_high]
        print(
            f"{name}, {noise}, {times * GAMES:,} | {np.mean([found.status == 'interior' for found in fits]):.1%}"
            f" | {np.median(ends, axis=0)} | {np.mean(ends[:, 1] <= 1.75 * ends[:, 0]):.0%}"
            f" | {len(good) / trials:.0%} | {np.median(good, axis=0)}",
            flush=True,
        )


def print_best_power() -> None:
    """Neyman and Pearson's limit on any 5% test, against the nearest valley whose minimum lies beyond an exponent."""
    truth, grid = TRUTHS["avoid"], GRIDS["dense"]
    weights = 1 / (GAME_SD**2 / GAMES + _scouting_sd(grid) ** 2 / SCOUTINGS)
    for end, rising in ((16, True), (17, True), (28, False), (29, False), (30, False)):
        side = grid >= end if rising else grid <= end
        means = truth.curve(grid[side])
        nearest = isotonic_regression(means, weights=weights[side], increasing=rising).x
        power = ndtr(math.sqrt(weights[side] @ (means - nearest) ** 2) - ndtri(0.95))
        print(
            f"against avoid, no method has {'low >=' if rising else 'high <='} {end} more than {power:.0%} of the time"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["coverage", "sharpness"])
    parser.add_argument("--trials", type=int, default=200, help="for each setting")
    parser.add_argument("--games", type=float, default=GAMES, help="in each cell, for the coverage")
    arguments = parser.parse_args()
    if arguments.table == "coverage":
        print_coverage(arguments.trials, arguments.games)
    else:
        print_sharpness(arguments.trials)
        print_best_power()


if __name__ == "__main__":
    main()
