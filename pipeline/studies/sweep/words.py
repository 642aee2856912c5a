"""A sweep's findings in plain sentences."""

import math

from analysis.comparison import format_p
from analysis.figures import Curve
from analysis.histogram import Histogram
from pipeline.cells import Cell, show
from pipeline.studies.sweep.family import same_opponent
from pipeline.studies.sweep.measure import Measurements, PairTest
from pipeline.support.messages import counted

_MOST_VERDICTS = 6
_NONE = "no optimum can be named."


def shots(histogram: Histogram) -> str:
    return f"{histogram.mean:.2f} shots" + ("" if math.isnan(histogram.se) else f" (standard error {histogram.se:.2g})")


def _side(measured: Measurements, cell: Cell, group: str) -> str:
    """A cell's strategy, or its placement and rules, with whatever tells it from others in the grid."""
    own = ("strategy", "exponent") if group == "strategy" else ("placement", "rules", "seed")
    keys = [key for key in measured.grid.swept if key.partition(".")[0] in own and key != group]
    detail = measured.grid.label(cell, keys)
    return f"{cell.keys[group]} ({detail})" if detail else cell.keys[group]


def shooter(measured: Measurements, cell: Cell) -> str:
    return _side(measured, cell, "strategy")


def opponent(measured: Measurements, cell: Cell) -> str:
    return _side(measured, cell, "placement")


def optimum_sentence(curve: Curve) -> str:
    found = curve.optimum
    if found.status == "interior":
        interval = f"95% interval {show(found.low)} to {show(found.high)}"
        verdict = f"the best exponent is {found.exponent:.1f} ({interval}), at a mean of {found.mean:.2f} shots"
    elif found.status == "edge" and found.low is not None:
        verdict = f"{_NONE} The best is above {show(found.low)}, but the games show no sure rise beyond it"
    elif found.status == "edge":
        verdict = f"{_NONE} The best is below {show(found.high)}, but the games show no sure fall before it"
    elif found.status == "flat":
        verdict = f"{_NONE} These games show no sure slope in the mean"
    else:
        verdict = "too few exponents to fit an optimum. That takes three, other than 0 and inf"
    return f"{curve.label}: {verdict}."


def _verdict(measured: Measurements, test: PairTest) -> str:
    pair, found = test.pair, test.comparison
    floor = len(measured.tests) / (measured.redraws + 1)
    p = format_p(test.randomization_p_holm, floor)
    evidence = f"Holm p {p}" if p.startswith("<") else f"Holm p = {p}"
    if not math.isnan(found.low):
        evidence = (
            f"difference {found.mean_difference:+.2f}, 95% interval {found.low:+.2f} to {found.high:+.2f}, {evidence}"
        )
    relation = "takes fewer shots than" if found.mean_difference < 0 else "takes more shots than"
    relation = relation if test.randomization_p_holm <= 0.05 else "can't be told from"
    a, b = shooter(measured, pair.a), shooter(measured, pair.b)
    return f"Against {opponent(measured, pair.a)}, {a} {relation} {b}: {evidence}."


def findings(measured: Measurements) -> list[str]:
    histograms = measured.histograms
    total = sum(histogram.games for histogram in histograms.values())
    lines = [f"{counted(total, 'game')} in {counted(len(histograms), 'cell')}."]
    lines += [optimum_sentence(fit.curve) for fit in measured.fits if len(fit.cells) > 2]
    for group in same_opponent(measured.grid.jobs):
        best = min(group, key=lambda cell: histograms[cell].mean)
        lowest = ", the lowest mean seen" if len(group) > 1 else ""
        lines.append(
            f"Against {opponent(measured, best)}, {shooter(measured, best)} takes {shots(histograms[best])}{lowest}."
        )
    tests = [test for test in measured.tests if test.pair.kind == "baseline"]
    if len(tests) <= _MOST_VERDICTS:
        return lines + [_verdict(measured, test) for test in tests]
    differing = sum(test.randomization_p_holm <= 0.05 for test in tests)
    return [
        *lines,
        f"{differing:,} of {len(tests):,} cells differ in mean from their baseline, at 5% after Holm's correction.",
    ]
