"""A sweep's printed findings, on made-up curves with known means, are false no more often than they say."""

import math
import re
from collections import defaultdict
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from analysis.histogram import Histogram
from analysis.results import Result
from analysis.units import UnitHistogram
from pipeline.config.request import read_request
from pipeline.studies.sweep.family import all_curves, family
from pipeline.studies.sweep.judging import Judge
from pipeline.studies.sweep.measure import measure
from pipeline.studies.sweep.opening import opening
from pipeline.studies.sweep.ranking import rankings

SWEEPS = (
    "placement=random exponent=1,2,3,inf",
    "placement=random exponent=0,1,2,3",
    "placement=random exponent=0,5,inf",
    "placement=random exponent=0,1,5,23,50,inf",
    "placement=random exponent=10,20,25,30,50",
    "placement=random exponent=0,logrange(1,100,9),inf",
    "placement=random exponent=range(0,41),inf compare=none",
    "placement=avoid exponent=0,2,10,23,100,inf",
    "placement=avoid exponent=0,logrange(1,100,16),inf compare=none",
    "placement=avoid placement.bans=0,2,5,10,15,20",
)

# Each gives heights from 0 to about 1, for places from 0 to 1 along the grid and a random place `at`.
SHAPES = {
    "flat": lambda x, at: 0 * x,
    "a smooth valley": lambda x, at: 4 * (x - at) ** 2,
    "a lopsided V": lambda x, at: np.maximum(4 * (at - x), (x - at) / 5),
    "a level floor": lambda x, at: (np.abs(x - at) > 0.25) + x / 1e6,
    "best at the start": lambda x, at: x ** (2 * at),
    "best at the end": lambda x, at: (1 - x) ** (2 * at),
    "a dip at the start alone": lambda x, at: 1.0 * (x > 0),
    "a dip at the end alone": lambda x, at: 1.0 * (x < 1),
    "a valley, and lower still at the end": lambda x, at: np.where(x < 1, np.abs(x - at / 2), -0.1 * at),
    "a valley, and lower still at the start": lambda x, at: np.where(x > 0, np.abs(1 - x - at / 2), -0.1 * at),
    "two valleys": lambda x, at: (1 + np.cos(4 * np.pi * x)) / 2 + (at - 0.5) * x / 5,
}

NUMBER = r"([-+]?(?:inf|\d+(?:\.\d+)?))"
_ROUNDING = 0.005
SHOTS = np.array([36, 44, 52, 70])


def shares(mean):
    """A skewed distribution over `SHOTS` with exactly this mean."""
    short, long = np.array([0.6, 0.3, 0.1, 0]), np.array([0.1, 0.3, 0.4, 0.2])
    weight = (mean - short @ SHOTS) / (long @ SHOTS - short @ SHOTS)
    return (1 - weight) * short + weight * long


def made_up_games(cell, mean, games, rng):
    """Against `avoid`, one scouting in five is harder than the rest."""
    if cell.units.are_games:
        return Histogram(np.bincount(SHOTS, rng.multinomial(games, shares(mean))).astype(np.int64))
    groups = np.zeros((25, SHOTS[-1] + 1), np.int64)
    effects = 0.2 * ((rng.random(25) < 0.2) - 0.2)
    groups[:, SHOTS] = rng.multinomial(games // 25, [shares(mean + effect) for effect in effects])
    return UnitHistogram.from_groups(groups)


@cache
def planned(sweep):
    request = read_request("sweep", sweep.split())
    grid = request.cells()
    session = SimpleNamespace(
        settings=request.settings, by_units=lambda *_: None, decisions=lambda cell: ({},), code=lambda cell: ""
    )
    return session, grid, family(grid, request.settings.compare, request.baseline)


def made_up_sweep(shape, rng):
    """The findings, the true mean at each value tried, and the true costs, of which the lowest is the best."""
    session, grid, pairs = planned(SWEEPS[rng.integers(len(SWEEPS))])
    (key,) = grid.swept
    games = int(rng.choice([2_000, 20_000, 200_000]))
    # From well within the noise to far beyond it, so that many findings are near their thresholds.
    depth = min(9 / math.sqrt(games) * 2 ** rng.uniform(0, 6), 1.2)
    heights = depth * SHAPES[shape](np.linspace(0, 1, len(grid.jobs)), rng.uniform(0.2, 0.8))
    means = 46 + heights if key == "exponent" else 46 - heights
    histograms = {cell: made_up_games(cell, mean, games, rng) for cell, mean in zip(grid.jobs, means, strict=True)}
    values = [float(cell.keys[key]) for cell in grid.jobs]
    results = {cell: Result.as_played(each) for cell, each in histograms.items()}
    played = SimpleNamespace(session=session, histograms=histograms, results=results)
    measured = measure(played, grid, pairs, all_curves(grid))
    findings = opening(measured, judge := Judge(measured), rankings(measured, judge)).findings
    return " ".join(findings), dict(zip(values, means, strict=True)), dict(zip(values, heights, strict=True))


def numbers(pattern, text):
    return [tuple(map(float, found.groups())) for found in re.finditer(pattern.replace("#", NUMBER), text)]


def claims_on_the_curve(text, costs):
    """Yields the kind of each claim, and whether it is true."""
    least, steps = min(costs.values()), np.diff(list(costs.values()))
    best = [value for value, cost in costs.items() if cost == least]
    for estimate, low, high in numbers(r"the best [a-z ]+ is about # \(95% interval # to #\)", text):
        assert low <= estimate <= high
        yield "where the best is", any(low < value < high for value in best) and len(best) < len(costs)
    for low, high in numbers(r"best[a-z ]* is between # and #", text):
        yield "where the best is", any(low < value < high for value in best)
    for (low,) in numbers(r"best[a-z ]* is above #", text):
        yield "where the best is", max(best) > low
    for (high,) in numbers(r"best[a-z ]* is below #", text):
        yield "where the best is", min(best) < high
    alone = [
        (value, value, margin) for value, margin in numbers(r"# is a safe choice of \w+: it is within # shots", text)
    ]
    for low, high, margin in alone + numbers(r"from # to #: each that was tried is within # shots", text):
        yield "as good as the best", all(cost <= least + margin for at, cost in costs.items() if low <= at <= high)
    if "more than one" in text:
        yield "more than one valley", (np.maximum.accumulate(steps > 0) & (steps < 0)).any()


def claims_on_comparisons(text, means):
    """All the verdicts of one report count as one claim, since the correction is for all of them."""
    verdicts, name = [], r"weighted \(exponent #\)"
    sure = numbers(rf"{name} takes # fewer shots than {name} \(95% interval # to #\)", text)
    best = numbers(
        rf"{name} is best, [^,]* That is # fewer than the next best, {name}, with a 95% interval of # to #", text
    )
    for winner, _, loser, low, high in sure + best:
        yield "a verdict agrees with its interval", low > 0
        yield "the interval of a difference", low - _ROUNDING <= means[loser] - means[winner] <= high + _ROUNDING
        verdicts.append(means[winner] < means[loser])
    verdicts += [means[winner] == min(means.values()) for winner, *_ in best]
    for a, b, fewer, more in numbers(
        rf"{name} and {name} are too close to call: .*? from # fewer shots to # more", text
    ):
        yield "a verdict agrees with its interval", min(fewer, more) >= 0
        yield "the interval of a difference", -more - _ROUNDING <= means[b] - means[a] <= fewer + _ROUNDING
        verdicts.append(True)
    baseline, *others = means.values()
    for outcome, sign in (("better", -1), ("worse", 1)):
        for (count,) in numbers(rf"# did {outcome}\b", text) + numbers(rf"All # cells [^.]*, did {outcome}", text):
            verdicts.append(count <= sum(np.sign(mean - baseline) == sign for mean in others))
    if verdicts:
        yield "the verdicts", all(verdicts)


@pytest.mark.parametrize("sweeps", [25, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("shape", SHAPES)
def test_findings_are_false_no_more_often_than_they_say(shape, sweeps):
    rng, truths = np.random.default_rng([sweeps, *shape.encode()]), defaultdict(list)
    for _ in range(sweeps):
        text, means, costs = made_up_sweep(shape, rng)
        on_curve = list(claims_on_the_curve(text, costs))
        claims = [*on_curve, *claims_on_comparisons(text, means)]
        judged = [kind for kind, _ in claims if kind not in ("the verdicts", "a verdict agrees with its interval")]
        assert len(re.findall(r"95% confidence|\(95% interval", text)) <= len(judged), f"Not judged: {text}"
        for kind, is_true in claims:
            truths[kind].append(bool(is_true))
    print(shape, {kind: f"{found.count(False)} false of {len(found)}" for kind, found in sorted(truths.items())})
    agreement = truths.pop("a verdict agrees with its interval")
    assert len(truths["the verdicts"]) > sweeps / 3
    assert shape == "flat" or len(truths["where the best is"]) + len(truths["as good as the best"]) > sweeps / 5
    for kind, found in truths.items():
        # A claim that is false exactly 5% of the time fails this once in 1,000.
        assert found.count(False) <= stats.binom.isf(0.001, len(found), 0.05), kind
    assert all(agreement)
