"""A sweep's findings in plain sentences."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from analysis.estimates import FEWEST_UNITS, Mean
from analysis.results import Result
from analysis.sequential import is_decided
from pipeline.cells import Cell
from pipeline.output.wording import evidence, relation
from pipeline.run import adversaries
from pipeline.studies.sweep.family import same_opponent
from pipeline.studies.sweep.fitting import FEWEST_GAMES_TO_FIT, FittedCurve
from pipeline.studies.sweep.layouts import IN_SERIES, too_few_layouts
from pipeline.studies.sweep.measure import Measurements, PairTest
from pipeline.studies.sweep.names import OPPONENT_KEYS, SHOOTER_KEYS
from pipeline.support.messages import counted, plural
from pipeline.support.spelling import show

_MOST_VERDICTS = 6


def shots(result: Result, unit: str, decimals: int = 2) -> str:
    over = "" if unit == "game" else f", over {counted(result.units, unit)}"
    error = "" if math.isnan(result.se) else f" (standard error {result.se:.2g}{over})"
    return f"{result.mean:.{3 if 0 < result.se < 0.01 else decimals}f} shots{error}"


def _side(measured: Measurements, cell: Cell, group: str) -> str:
    """A cell's strategy, or its placement and rules, with whatever tells it from others in the grid."""
    own = SHOOTER_KEYS if group == "strategy" else OPPONENT_KEYS
    keys = [key for key in measured.grid.swept if key.partition(".")[0] in own and key != group]
    detail = measured.grid.label(cell, keys)
    return f"{cell.keys[group]} ({detail})" if detail else cell.keys[group]


def shooter(measured: Measurements, cell: Cell) -> str:
    return _side(measured, cell, "strategy")


def opponent(measured: Measurements, cell: Cell) -> str:
    name, given = _side(measured, cell, "placement"), adversaries.given_decision(cell)
    if given is None or f"placement.{given}" in measured.grid.swept:
        return name
    return f"{name} with placement.{given} as given"


def optimum_sentence(fit: FittedCurve) -> str:
    scope = scope_of(fit.cells[0], "exponent" if fit.key == "exponent" else "value")
    return f"{fit.curve.label}{scope}: {_where_the_best_is(fit)}{_as_good(fit)}{_forecast(fit)}"


def _where_the_best_is(fit: FittedCurve) -> str:
    found, axis = fit.curve.optimum, fit.curve.axis
    if fit.key == "exponent":
        name, none = "exponent", "no optimum can be named."
    else:
        name = f"value of {axis.name} for the hider" if axis.seeks_highest else f"value of {axis.name}"
        none = f"no best {name} can be named."
    if found.status == "interior":
        interval = f"95% interval {show(found.low)} to {show(found.high)}"
        return f"the best {name} is {show(rounded_optimum(fit))} ({interval}), at a mean of {found.mean:.2f} shots."
    if found.status == "too_few_points":
        series = ", and two series" if fit.cells[0].series > 1 else ""
        return f"too few games to fit an optimum. That takes {FEWEST_GAMES_TO_FIT} in each cell{series}."
    best = "the best"
    if not found.one_valley:
        none = f"the curve has more than one {'peak' if axis.seeks_highest else 'valley'}, so {none}"
        best = "the best of those tried"
    if found.status == "flat":
        return f"{none} These games do not show where {best} lies."
    return f"{none} With 95% confidence, {best} is {found.bounds(show)}."


def rounded_optimum(fit: FittedCurve) -> float:
    """The estimate, with enough digits to place it in its interval. An exponent keeps at least one decimal."""
    found = fit.curve.optimum
    width = (found.high or 0) - (found.low or 0)
    decimals = 1 - math.floor(math.log10(width or 1))
    return round(found.exponent or 0.0, max(decimals, 1) if fit.key == "exponent" else decimals)


def _as_good(fit: FittedCurve) -> str:
    if (found := fit.curve.optimum).good_low is None:
        return ""
    low, high, one = show(found.good_low), show(found.good_high), "Exponent" if fit.key == "exponent" else "The value"
    which = f"{one} {low} is" if low == high else f"Those tried from {low} to {high} are"
    best = f"the best of the {len(np.asarray(fit.curve.exponents)):,} tried"
    return f" {which} within {show(found.margin)} shots of {best}, with 95% confidence."


def _forecast(fit: FittedCurve) -> str:
    """Says what it would take to name an optimum, where more games alone could."""
    found, cell = fit.curve.optimum, fit.cells[0]
    has_fixed_scoutings = adversaries.single_study(cell) or not cell.units.round_games
    if found.status not in ("edge", "flat") or not found.one_valley or has_fixed_scoutings:
        return ""
    if not found.forecast:
        return " More games are unlikely to name an optimum among these values."
    games, depth = (float(f"{each:.1g}") for each in (found.forecast.games, found.forecast.depth))
    shape = f"peak {show(depth)} shots high" if fit.curve.axis.seeks_highest else f"valley {show(depth)} shots deep"
    return f" If there is a {shape}, about {games:,.0f} games in each cell would name its optimum."


def scope_of(cell: Cell, each: str = "exponent") -> str:
    """A clause for a finding about several cells, where it would otherwise claim too much."""
    if study := adversaries.single_study(cell):
        return f", from one {study} for each {each}"
    return f", on {_these_layouts(cell)}" if cell.placement.layout_names else ""


def _these_layouts(cell: Cell) -> str:
    count = len(cell.placement.layout_names)
    return "this one layout" if count == 1 else f"these {count:,} layouts"


def _best(measured: Measurements, group: Sequence[Cell]) -> str:
    cell = min(group, key=lambda cell: measured.results[cell].mean)
    result = shots(measured.results[cell], cell.units.name)
    lowest = ", the lowest mean seen" if len(group) > 1 else ""
    start = f"Against {opponent(measured, cell)}, {shooter(measured, cell)} takes {result}"
    if study := adversaries.single_study(cell):
        return f"{start}{lowest}. That is for one {study}, and another may give a different mean."
    if cell not in measured.layouts:
        return f"{start}{lowest}."
    people = Mean.of(measured.layouts[cell].people)
    margin = f"the 95% interval is {people.interval[0]:.2f} to {people.interval[1]:.2f}"
    about_people = _too_few_layouts(measured, cell) or margin
    return f"{start} on {_these_layouts(cell)}{lowest}. For the people who drew them, {about_people}."


def _too_few_layouts(measured: Measurements, *cells: Cell) -> str | None:
    if any(cell.series > 1 for cell in cells):
        return IN_SERIES
    return too_few_layouts(int(np.all([~np.isnan(measured.layouts[cell].people) for cell in cells], axis=0).sum()))


def _verdict(measured: Measurements, test: PairTest) -> str:
    pair = test.pair
    a, b, against = shooter(measured, pair.a), shooter(measured, pair.b), f"Against {opponent(measured, pair.a)}"
    if not test.verdict.is_judged:
        units = counted(min(measured.histograms[cell].units for cell in (pair.a, pair.b)), pair.a.units.name)
        return f"{against}, there is too little to judge {a} against {b}: {units}, where it takes {FEWEST_UNITS}."
    verdict = f"{a} {relation(test.verdict, measured.margin)} {b}: difference {evidence(test.verdict)}."
    if study := adversaries.single_study(pair.a):
        return f"{against}, on one {study} each, {verdict} One {study} is too few to judge the strategies themselves."
    if not test.by_layout:
        return f"{against}, {verdict}"
    about_people = f"{a} {relation(test.people_verdict)} {b}: difference {evidence(test.people_verdict)}"
    about_people = _too_few_layouts(measured, pair.a, pair.b) or about_people
    return f"{against}, on {_these_layouts(pair.a)}, {verdict} For the people who drew them, {about_people}."


def _tallied(measured: Measurements, tests: Sequence[PairTest]) -> Iterator[str]:
    """A sentence for each kind of verdict, in place of one for each pair."""
    kinds: dict[tuple[bool, str | None, bool], list[PairTest]] = {}
    for test in tests:
        kind = not test.verdict.is_judged, adversaries.single_study(test.pair.a), test.by_layout is not None
        kinds.setdefault(kind, []).append(test)
    correction = "a correction for every pair and every look" if measured.margin else "Holm's correction"
    for (too_few, study, has_layouts), own in kinds.items():
        against = "Against " + " and ".join(dict.fromkeys(test.pair.a.placement.name for test in own))
        differing = sum(test.verdict.sign != 0 for test in own)
        first, *others = dict.fromkeys(shooter(measured, test.pair.b) for test in own)
        baseline = "their baseline" if others else f"the baseline, {first}"
        tally = (
            f"{differing:,} of {len(own):,} cells are shown to differ in mean from {baseline}, "
            f"at 5% after {correction}."
        )
        if too_few:
            yield f"{against}, {counted(len(own), 'cell')} had too few {plural(own[0].pair.a.units.name)} to be judged."
        elif study:
            yield f"{against}, on one {study} each, {tally} One {study} is too few to judge the strategies themselves."
        elif has_layouts:
            faults = [_too_few_layouts(measured, test.pair.a, test.pair.b) for test in own]
            differing = sum(test.people_verdict.sign != 0 for test in own)
            about_people = next(filter(None, faults), f"{differing:,} of them are shown to differ")
            yield f"{against}, on these layouts, {tally} For the people who drew them, {about_people}."
        else:
            yield f"{against}, {tally}"


def findings(measured: Measurements, on_regions: Sequence[str] = ()) -> list[str]:
    total = sum(histogram.games for histogram in measured.histograms.values())
    lines = [f"{counted(total, 'game')} in {counted(len(measured.histograms), 'cell')}."]
    # Where settings are tuned together, each of the many curves through them says little by itself.
    fits = [fit for fit in measured.fits if len(fit.cells) > 2 and (fit.key == "exponent" or not on_regions)]
    lines += [*on_regions, *map(optimum_sentence, fits)]
    lines += [_best(measured, group) for group in same_opponent(measured.grid.jobs)]
    tests = [test for test in measured.tests if test.pair.kind == "baseline"]
    lines += [_verdict(measured, test) for test in tests] if len(tests) <= _MOST_VERDICTS else _tallied(measured, tests)
    return [*lines, _decided(measured.tests, measured.margin)] if measured.margin and measured.tests else lines


def _decided(tests: Sequence[PairTest], margin: float) -> str:
    won = sum(test.verdict.sign != 0 for test in tests)
    still_open = sum(not is_decided(test.verdict, margin) for test in tests)
    return (
        f"Comparisons with a winner: {won:,}. Within {show(margin)} shots: {len(tests) - won - still_open:,}. "
        f"Still open: {still_open:,}."
        + (" Those need more games than the cap, or more scoutings." if still_open else "")
    )
