"""From stored games to a sweep's statistics."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import mode
from typing import Any

from analysis.comparison import Comparison, holm, redraws_for
from analysis.estimates import Mean
from analysis.histogram import Histogram
from analysis.results import Result
from analysis.sequential import judge_at_any_time
from analysis.verdicts import UNJUDGED, Verdict, judge
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.comparing import Comparing
from pipeline.studies.sweep.family import Along, Pair
from pipeline.studies.sweep.fitting import FittedCurve, fit_along
from pipeline.studies.sweep.layouts import LayoutResults, by_layout
from pipeline.support.activity import busy, counting
from pipeline.support.environment import temporary_environment


@dataclass(frozen=True)
class PairTest:
    pair: Pair
    comparison: Comparison
    ks_p_holm: float
    randomization_p_holm: float
    adjusted: Mean | None = None
    """The difference with the luck taken out, if it is out of either mean."""
    verdict: Verdict = UNJUDGED
    """On the difference of the means. Every sentence and ranking takes it from here."""
    by_layout: Mean | None = None
    """Where a cell plays a file of layouts: the difference with the person as the unit."""
    layouts_p_holm: float = math.nan
    people_verdict: Verdict = UNJUDGED
    """On `by_layout`."""


@dataclass(frozen=True)
class Measurements:
    grid: Grid[Cell]
    histograms: Mapping[Cell, Histogram]
    results: Mapping[Cell, Result]
    """The means that the report gives."""
    decisions: Mapping[Cell, Mapping[str, Any]]
    codes: Mapping[Cell, str]
    tests: Sequence[PairTest]
    fits: Sequence[FittedCurve]
    redraws: int
    layouts: Mapping[Cell, LayoutResults] = field(default_factory=dict)
    margin: float | None = None
    """With `until=decided`, the difference within which a comparison needs no winner."""

    def decided(self, cell: Cell) -> dict[str, str]:
        """What a cell's adversary decided. Of a round of scoutings, this is the commonest result."""
        return {key: mode(value) if isinstance(value, list) else value for key, value in self.decisions[cell].items()}


@busy("Working out the statistics")
def measure(played: Allocator, grid: Grid[Cell], pairs: Sequence[Pair], curves: Sequence[Along]) -> Measurements:
    session, settings, histograms, results = played.session, played.session.settings, played.histograms, played.results
    redraws = redraws_for(len(pairs), settings.redraws) if pairs else settings.redraws
    comparing = Comparing(session, histograms, results)
    comparisons = _compared(comparing, pairs, redraws)
    corrected = holm([each.ks_p for each in comparisons]), holm([each.randomization_p for each in comparisons])
    differences = [comparing.difference(pair.a, pair.b, each) for pair, each in zip(pairs, comparisons, strict=True)]
    verdicts = judge_at_any_time(differences, settings.margin) if settings.until else judge(differences)
    adjusted = [
        difference if results[pair.a].is_adjusted or results[pair.b].is_adjusted else None
        for pair, difference in zip(pairs, differences, strict=True)
    ]
    columns = pairs, comparisons, *(p.tolist() for p in corrected), adjusted, verdicts
    tests = [PairTest(*each) for each in zip(*columns, strict=True)]
    on_layouts = counting([cell for cell in grid.jobs if cell.placement.layout_names], "Tallying cells by layout")
    layouts = {cell: by_layout(session, cell, histograms[cell].games) for cell in on_layouts}
    return Measurements(
        grid,
        histograms,
        results,
        decisions={cell: session.decisions(cell)[0] for cell in grid.jobs},
        codes={cell: session.code(cell) for cell in grid.jobs},
        tests=_with_layouts_as_units(tests, results, layouts),
        fits=[
            fit_along(session, grid, curve, results, settings.margin) for curve in counting(curves, "Fitting curves")
        ],
        redraws=redraws,
        layouts=layouts,
        margin=settings.margin if settings.until else None,
    )


def _compared(comparing: Comparing, pairs: Sequence[Pair], redraws: int) -> list[Comparison]:
    with temporary_environment({}):  # The import sets a variable.
        from threadpoolctl import threadpool_limits
    with threadpool_limits(1, "blas"):  # On matrices this small, more threads spend their time waiting for each other.
        return [comparing.compare(pair.a, pair.b, redraws) for pair in counting(pairs, "Testing pairs of cells")]


def _with_layouts_as_units(
    tests: Sequence[PairTest], results: Mapping[Cell, Result], layouts: Mapping[Cell, LayoutResults]
) -> list[PairTest]:
    def difference(a: Cell, b: Cell) -> Mean:
        if max(a.series, b.series) > 1:
            return Mean(math.nan, math.nan, 1)
        if a.placement.options.get("layouts") == b.placement.options.get("layouts"):
            return Mean.of(layouts[a].people - layouts[b].people)
        return Mean.difference(*(Mean.of(layouts[c].people) if c in layouts else results[c] for c in (a, b)))

    pairs = (test.pair for test in tests)
    found = {pair: difference(pair.a, pair.b) for pair in pairs if pair.a in layouts or pair.b in layouts}
    adjusted = dict(zip(found, holm([each.p for each in found.values()]).tolist(), strict=True))
    verdicts = dict(zip(found, judge(list(found.values())), strict=True))
    return [
        replace(test, by_layout=found[pair], layouts_p_holm=adjusted[pair], people_verdict=verdicts[pair])
        if (pair := test.pair) in found
        else test
        for test in tests
    ]
