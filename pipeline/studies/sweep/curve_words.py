"""Says where the optimum of a curve is."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from analysis.rounding import decimals_for
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.run import adversaries
from pipeline.studies.sweep import names, scope
from pipeline.studies.sweep.fitting import FEWEST_GAMES_TO_FIT, FittedCurve
from pipeline.support.spelling import show


def _sides(grid: Grid[Cell], fit: FittedCurve) -> tuple[str, str]:
    """Names the side whose setting it is, and then the other."""
    unsaid = [key for key in grid.swept if key not in fit.details]
    shooter, hider = names.shooter(grid, fit.cells[0], unsaid), scope.against(grid, fit.cells[0], unsaid)
    return (hider, shooter) if fit.curve.axis.seeks_highest else (shooter, hider)


def called(fit: FittedCurve) -> str:
    """Says what one point of the curve is called, as in "the best value of bans"."""
    return "exponent" if fit.key == "exponent" else f"value of {fit.curve.axis.name}"


def best_tried(fit: FittedCurve) -> tuple[str, str]:
    """Returns the value that did best, and the mean shots there or, if an optimum was found, at that."""
    curve = fit.curve
    means = np.asarray(curve.means)
    at = int(means.argmax() if curve.axis.seeks_highest else means.argmin())
    mean = means[at] if curve.optimum.mean is None else curve.optimum.mean
    return show(float(np.asarray(curve.exponents)[at])), f"{mean:.{decimals_for(2 * np.asarray(curve.errors)[at])}f}"


def where_the_best_is(grid: Grid[Cell], fit: FittedCurve) -> str:
    found, name, (owner, foe), (value, mean) = fit.curve.optimum, called(fit), _sides(grid, fit), best_tried(fit)
    start, tried = f"Against {foe},", f"Of those tried, {value} did best, with {mean} shots on average."
    if found.status == "too_few_points":
        needed = f"{FEWEST_GAMES_TO_FIT} games in each cell" + (", and two series" if fit.cells[0].series > 1 else "")
        return f"{start} there is too little to find the best {name} for {owner}. That takes {needed}."
    if found.status == "interior":
        interval = f"95% interval {show(found.low)} to {show(found.high)}"
        return (
            f"{start} the best {name} for {owner} is {found.in_words()} ({interval}). It gives {mean} shots on average."
        )
    if not found.one_valley:
        tried = f"The curve has more than one {'peak' if fit.curve.axis.seeks_highest else 'valley'}. {tried}"
        name = f"{name} tried"
    if found.status == "flat":
        return f"{start} these games don't show which {name} is best for {owner}. {tried}"
    return f"{start} the best {name} for {owner} is {found.bounds(show)}, with 95% confidence. {tried}"


def summed_up(fits: Sequence[FittedCurve]) -> str:
    """Is for more curves, along one setting, than can have a sentence each."""
    located = sorted((fit for fit in fits if fit.curve.optimum.exponent is not None), key=_estimate)
    limits = Counter(fit.curve.optimum.bounds() for fit in fits if fit.curve.optimum.status == "edge")
    sentences = [
        f"The best {called(fits[0])} was sought in {len(fits):,} cases, and found in {len(located) or 'none'}."
    ]
    if len(located) == 1:
        sentences.append(f"There it is {_located(located[0])}.")
    elif located:
        sentences.append(f"The lowest is {_located(located[0])}. The highest is {_located(located[-1])}.")
    for limit, _ in limits.most_common(1):
        sentences.append(f"In {limits.total():,} cases these games show only a limit, such as that it is {limit}.")
    return " ".join(sentences)


def _located(fit: FittedCurve) -> str:
    found, case = fit.curve.optimum, names.with_keys(fit.cells[0], fit.details)
    return f"{found.in_words()} (95% interval {show(found.low)} to {show(found.high)}), for {case}"


def _estimate(fit: FittedCurve) -> float:
    return fit.curve.optimum.exponent or 0.0


def more_detail(grid: Grid[Cell], fit: FittedCurve) -> list[str]:
    """Says which values are as good as the best, and what it would take to find an optimum that was not found."""
    clauses = _as_good(fit), _forecast(fit)
    owner, foe = _sides(grid, fit)
    subject = f"For {owner} against {foe}"
    return [f"{subject}, {clause}" for clause in clauses if clause]


def _as_good(fit: FittedCurve) -> str:
    if (found := fit.curve.optimum).good_low is None:
        return ""
    low, high, name = show(found.good_low), show(found.good_high), called(fit)
    near = f"within {show(found.margin)} shots of the best one tried, with 95% confidence."
    if low == high:
        return f"{low} is a safe choice of {fit.curve.axis.name}: it is {near}"
    return f"it matters little which {name} is chosen from {low} to {high}: each that was tried is {near}"


def _forecast(fit: FittedCurve) -> str:
    found, cell = fit.curve.optimum, fit.cells[0]
    has_fixed_scoutings = adversaries.single_study(cell) or not cell.units.round_games
    if found.status not in ("edge", "flat") or not found.one_valley or has_fixed_scoutings:
        return ""
    if not found.forecast:
        return f"more games alone are unlikely to pin down the best {called(fit)} among these values."
    games, depth = (float(f"{each:.1g}") for each in (found.forecast.games, found.forecast.depth))
    shape = f"peak {show(depth)} shots high" if fit.curve.axis.seeks_highest else f"valley {show(depth)} shots deep"
    return f"about {games:,.0f} games in each cell would pin down the best {called(fit)}, if the curve has a {shape}."
