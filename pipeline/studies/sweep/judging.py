"""Gives a verdict on any two cells of a sweep, whether or not they were tested against each other."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from analysis.estimates import Mean
from analysis.ranking import holm_multipliers, multipliers, ties
from analysis.verdicts import Verdict
from pipeline.cells import Cell
from pipeline.output.report import Picker
from pipeline.studies.sweep import names
from pipeline.studies.sweep.family import same_opponent
from pipeline.studies.sweep.measure import Measurements


class Judge:
    """A tested pair keeps its verdict. Any other is judged as two independent means.

    The correction for such a pair is for all the pairs against its opponent or, if it has two, for all in the grid.
    """

    def __init__(self, measured: Measurements) -> None:
        self._grid, cells, margin = measured.grid, measured.grid.jobs, measured.margin
        self._means = {cell: each.estimate.resting_on(each.units) for cell, each in measured.results.items()}
        self._tested: dict[Cell, dict[Cell, Verdict]] = {cell: {} for cell in cells}
        for test in measured.tests:
            self._tested[test.pair.a][test.pair.b] = test.verdict
        self._far = dict(zip(cells, multipliers(self._means_of(cells), margin).tolist(), strict=True))
        self._near: dict[Cell, float] = {}
        self._opponent: dict[Cell, int] = {}
        for number, group in enumerate(same_opponent(cells)):
            means = self._means_of(group)
            near = multipliers(means, margin) if margin else holm_multipliers(means)
            self._near |= zip(group, near.tolist(), strict=True)
            self._opponent |= dict.fromkeys(group, number)

    def _means_of(self, cells: Sequence[Cell]) -> list[Mean]:
        return [self._means[cell] for cell in cells]

    def verdict(self, a: Cell, b: Cell) -> Verdict:
        """Judges a's shots less b's."""
        if b in self._tested[a]:
            return self._tested[a][b]
        if a in self._tested[b]:
            return self._tested[b][a].turned()
        each = self._near if self._opponent[a] == self._opponent[b] else self._far
        difference = self._means[a].mean - self._means[b].mean
        margin = max(each[a], each[b]) * math.hypot(self._means[a].se, self._means[b].se)
        return Verdict(difference, difference - margin, difference + margin)

    def ties(self, cells: Sequence[Cell]) -> Iterator[np.ndarray]:
        """Yields, for each of the cells against one opponent, the indices of those too close to call with it."""
        at = {cell: index for index, cell in enumerate(cells)}
        tested = {(at[a], at[b]): each.sign != 0 for a in cells for b, each in self._tested[a].items() if b in at}
        return ties(self._means_of(cells), np.array([self._near[cell] for cell in cells]), tested)

    def picker(self, first: Cell, second: Cell) -> Picker:
        """The page starts with these two cells picked."""
        at = {cell: index for index, cell in enumerate(self._grid.jobs)}
        cells = [
            {"name": names.full(self._grid, cell), "mean": self._means[cell].mean, "se": self._means[cell].se}
            | {"opponent": self._opponent[cell], "near": self._near[cell], "far": self._far[cell]}
            for cell in at
        ]
        tested = {
            f"{at[a]} {at[b]}": (verdict.value, verdict.low, verdict.high)
            for a, own in self._tested.items()
            for b, verdict in own.items()
        }
        return Picker(cells, tested, (at[first], at[second]))
