"""Says which shooter is best, and how the others compare with the baseline."""

from collections import Counter
from collections.abc import Collection, Sequence

from analysis.estimates import FEWEST_UNITS
from analysis.rounding import rounded_mean, rounded_verdict
from analysis.sequential import is_decided
from pipeline.cells import Cell
from pipeline.output.wording import TOO_CLOSE, comparison, shots
from pipeline.studies.sweep import names, scope
from pipeline.studies.sweep.judging import Judge
from pipeline.studies.sweep.measure import Measurements, PairTest
from pipeline.studies.sweep.ranking import MOST_SAID, Ranking
from pipeline.support.messages import capitalized, counted, listed, plural
from pipeline.support.spelling import show

_MOST_VERDICTS = 4


def who_is_best(measured: Measurements, judge: Judge, ranked: Sequence[Ranking]) -> list[str]:
    if len(ranked) > 1 and all(len(places) == 1 for places in ranked):
        return _hardest_opponent(measured, judge)
    if len(ranked) > MOST_SAID:
        return _summed_up(measured, ranked)
    return [_best(measured, judge, places) for places in ranked]


def _best(measured: Measurements, judge: Judge, places: Ranking) -> str:
    grid, first = measured.grid, places[0]
    name, mean = names.shooter(grid, first.cell), measured.results[first.cell].estimate
    against = f"Against {scope.against(grid, first.cell)}"
    if len(places) == 1:
        return f"{against}, {name} takes {shots(mean)}."
    rival = first.some_tied[0] if first.tied else places[1].cell
    verdict, other = judge.verdict(rival, first.cell), names.shooter(grid, rival)
    if not first.tied:
        lead, next_best = rounded_verdict(verdict), other if len(places) == 2 else f"the next best, {other}"
        return (
            f"{against}, {name} is best, with {rounded_mean(mean).value} shots on average. That is {lead.value} fewer "
            f"than {next_best}, with a 95% interval of {lead.interval}."
        )
    if verdict.low == verdict.high:
        return f"{against}, {comparison(name, other, verdict)}."
    lowest = f"The lowest mean, {rounded_mean(mean).value} shots, is that of {name}"
    if not verdict.is_judged:
        units = f"{FEWEST_UNITS} {plural(first.cell.units.name)}"
        return f"{against}, there is too little to name a winner, which takes {units}. {lowest}."
    rivals = other if first.tied == 1 else counted(first.tied, "other")
    return f"{against}, there is no clear winner. {lowest}, but it is {TOO_CLOSE} with {rivals}."


def _summed_up(measured: Measurements, ranked: Sequence[Ranking]) -> list[str]:
    grid, beaten = measured.grid, dict[str, list[str]]()
    for cell in (places[0].cell for places in ranked if len(places) > 1 and not places[0].tied):
        beaten.setdefault(names.shooter(grid, cell), []).append(scope.against(grid, cell))
    undecided = len(ranked) - sum(map(len, beaten.values()))
    if len(beaten) == 1 and not undecided:
        return [f"Against all {len(ranked):,} opponents, {next(iter(beaten))} is best, each time with 95% confidence."]
    winners = sorted(beaten, key=lambda name: -len(beaten[name]))[:MOST_SAID]
    lines = ["Which strategy is best depends on the opponent."] if len(beaten) > 1 else []
    lines += [f"{name} is best against {listed(beaten[name], most=2)}." for name in winners]
    lines += ["Each of those wins holds with 95% confidence."] if beaten else []
    if undecided:
        lines.append(f"Against {undecided:,} of the {len(ranked):,} opponents, there is no clear winner.")
    return lines


def _hardest_opponent(measured: Measurements, judge: Judge) -> list[str]:
    """Is for a sweep in which no two shooters meet the same opponent."""
    grid = measured.grid
    easiest, *_, hardest = sorted(grid.jobs, key=lambda cell: measured.results[cell].mean)
    ends = [f"{names.shooter(grid, cell)} against {scope.against(grid, cell)}" for cell in (easiest, hardest)]
    lines = [
        f"The {end} games were those of {name}, with {shots(measured.results[cell].estimate)}."
        for end, name, cell in zip(("shortest", "longest"), ends, (easiest, hardest), strict=True)
    ]
    return [*lines, f"{capitalized(comparison('the first', 'the second', judge.verdict(easiest, hardest)))}."]


def verdicts(measured: Measurements, judge: Judge, ranked: Sequence[Ranking], is_lead_said: bool) -> list[str]:
    """Words the close calls for first place and the tests against the baseline. A sure lead is in `who_is_best`."""
    tests = [test for test in measured.tests if test.pair.kind == "baseline"]
    contested = [places for places in ranked if len(places) > 1] if is_lead_said and len(ranked) <= MOST_SAID else []
    pairs = [(places[0].cell, places[0].some_tied[0]) for places in contested if places[0].tied]
    said = [{places[0].cell, places[1].cell} for places in contested if not places[0].tied] + list(map(set, pairs))
    if len(tests) <= _MOST_VERDICTS:
        pairs += [(test.pair.a, test.pair.b) for test in tests if {test.pair.a, test.pair.b} not in said]
    lines = [_verdict(measured, judge, *pair) for pair in pairs]
    return lines if len(tests) <= _MOST_VERDICTS else [*lines, _tallied(measured, tests)]


def _verdict(measured: Measurements, judge: Judge, a: Cell, b: Cell) -> str:
    grid = measured.grid
    clause = comparison(names.shooter(grid, a), names.shooter(grid, b), judge.verdict(a, b), measured.margin)
    return f"Against {scope.against(grid, a)}, {clause}."


def _tallied(measured: Measurements, tests: Sequence[PairTest]) -> str:
    first, *others = dict.fromkeys(names.shooter(measured.grid, test.pair.b) for test in tests)
    baseline = "the baseline, which differs between them" if others else f"the baseline, {first}"
    signs = Counter(test.verdict.sign if test.verdict.is_judged else None for test in tests)
    outcomes = {-1: "did better", 1: "did worse", 0: f"came {TOO_CLOSE}", None: "had too little to judge by"}
    if len(signs) == 1:
        return f"All {len(tests):,} cells that were tested against {baseline}, {outcomes[next(iter(signs))]}."
    tallies = (f"{signs[sign]:,} {outcome}" for sign, outcome in outcomes.items() if signs[sign])
    return f"Of the {len(tests):,} cells that were tested against {baseline}, {listed(tallies)}."


def still_open(tests: Collection[PairTest], margin: float) -> str:
    """Says how far `until=decided` got."""
    open_count = sum(not is_decided(test.verdict, margin) for test in tests)
    if not open_count:
        return f"Every comparison was decided: it has a winner, or the two are within {show(margin)} shots."
    return (
        f"Play ended with {open_count:,} of {counted(len(tests), 'comparison')} still open. To decide more, raise "
        "games, which is the cap, or allow more scoutings."
    )
