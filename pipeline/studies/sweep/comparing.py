"""Picks the test that suits a pair of cells: by games or by units, and paired if they shared their boards."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from analysis.comparison import Comparison, compare, compare_paired, compare_units
from analysis.estimates import Mean
from analysis.histogram import Histogram
from analysis.results import Result
from analysis.units import UnitHistogram
from pipeline.cells import Cell
from pipeline.run.session import Session
from pipeline.run.tallying import grouping
from pipeline.studies.sweep.pairing import joint_tallies
from pipeline.support.spelling import digest
from sim.units import Units

_REGROUPED_KEPT = 256


class Comparing:
    def __init__(self, session: Session, histograms: Mapping[Cell, Histogram], results: Mapping[Cell, Result]) -> None:
        self._session, self._histograms, self._results = session, histograms, results
        self._regrouped = lru_cache(_REGROUPED_KEPT)(session.by_units)

    def difference(self, a: Cell, b: Cell, tested: Comparison | None = None) -> Mean:
        """Returns the difference of the reported means. It has no error if there is too little to judge by.

        `tested` is what `compare` gave, if it has been called. Paired games are then not read a second time.
        """
        of_a, of_b = self._results[a], self._results[b]
        if a.stream_name != b.stream_name:
            found = Mean.difference(of_a, of_b)
        elif of_a.groups and of_b.groups and grouping(a) == grouping(b):
            found = of_a.groups.less(of_b.groups, paired=True)
        elif of_a.is_adjusted or of_b.is_adjusted:
            found = Mean.difference(of_a, of_b)
        else:
            found = (tested or self.compare(a, b, redraws=1)).difference
        return found.resting_on(min(of_a.units, of_b.units))

    def compare(self, a: Cell, b: Cell, redraws: int) -> Comparison:
        """Tests the games as they were played."""
        of_a, of_b, seed = self._histograms[a], self._histograms[b], int(digest([a.id, b.id]), 16)
        units, games = a.units.joined(b.units), min(of_a.games, of_b.games)
        if a.stream_name == b.stream_name:
            if units.are_games:
                return compare_paired(joint_tallies(self._session, a, b, games), redraws=redraws, seed=seed)
            in_pairs = self._by_units(a, games, units), self._by_units(b, games, units)
            return compare_units(*in_pairs, paired=True, redraws=redraws)
        if units.are_games:
            return compare(of_a, of_b, redraws=redraws, seed=seed)
        # For relabelling, independent games are grouped like the other cell's. Their own error is known better.
        grouped = [
            self._by_units(cell, results.games, units if cell.units.are_games else cell.units)
            for cell, results in ((a, of_a), (b, of_b))
        ]
        return replace(compare_units(*grouped, redraws=redraws), difference=Mean.difference(of_a, of_b))

    def _by_units(self, cell: Cell, games: int, units: Units) -> UnitHistogram:
        own = self._histograms[cell]
        if isinstance(own, UnitHistogram) and (own.games, cell.units) == (games, units):
            return own
        return self._regrouped(cell, games, units)
