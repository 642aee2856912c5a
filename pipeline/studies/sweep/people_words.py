"""Says what a file of layouts shows about the people who drew them. These claims count people, and not games."""

from collections.abc import Sequence

import numpy as np

from analysis.estimates import Mean
from pipeline.cells import Cell
from pipeline.output.wording import comparison, shots
from pipeline.studies.sweep import names
from pipeline.studies.sweep.layouts import IN_SERIES, too_few_layouts
from pipeline.studies.sweep.measure import Measurements, PairTest
from pipeline.studies.sweep.ranking import Ranking

_MOST_SAID = 4
_START = "For people like those who drew the layouts"


def findings(measured: Measurements, ranked: Sequence[Ranking]) -> list[str]:
    leaders = [places[0].cell for places in ranked if places[0].cell in measured.layouts]
    clauses = [_mean(measured, cell) for cell in leaders[:_MOST_SAID]]
    tests = [test for test in measured.tests if test.pair.kind == "baseline" and test.by_layout]
    if len(tests) <= _MOST_SAID:
        clauses += [_verdict(measured, test) for test in tests]
    else:
        judged = [test for test in tests if not _why_nothing(measured, test.pair.a, test.pair.b)]
        differing = sum(test.people_verdict.sign != 0 for test in judged)
        clauses += [f"{differing:,} of {len(judged):,} cells are shown to differ from the baseline"] if judged else []
    return [f"{_START}, {clause}." for clause in dict.fromkeys(clauses)]


def _why_nothing(measured: Measurements, *cells: Cell) -> str | None:
    if any(cell.series > 1 for cell in cells):
        return IN_SERIES
    return too_few_layouts(int(np.all([~np.isnan(measured.layouts[cell].people) for cell in cells], axis=0).sum()))


def _mean(measured: Measurements, cell: Cell) -> str:
    mean = Mean.of(measured.layouts[cell].people)
    return _why_nothing(measured, cell) or f"{names.full(measured.grid, cell)} takes {shots(mean)}"


def _verdict(measured: Measurements, test: PairTest) -> str:
    a, b = (names.full(measured.grid, cell) for cell in (test.pair.a, test.pair.b))
    return _why_nothing(measured, test.pair.a, test.pair.b) or comparison(a, b, test.people_verdict)
