"""Picks the test that suits a pair of cells: by games or by units, and paired if they shared their boards."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from analysis.comparison import Comparison, compare, compare_paired, compare_units
from analysis.estimates import Mean
from analysis.histogram import Histogram
from analysis.units import UnitHistogram
from pipeline.cells import Cell
from pipeline.run.session import Session
from pipeline.studies.sweep.pairing import joint_tallies
from pipeline.support.spelling import digest
from sim.units import Units

_REGROUPED_KEPT = 256


class Comparing:
    def __init__(self, session: Session, histograms: Mapping[Cell, Histogram], redraws: int) -> None:
        self._session, self._histograms, self._redraws = session, histograms, redraws
        self._regrouped = lru_cache(_REGROUPED_KEPT)(session.by_units)

    def compare(self, a: Cell, b: Cell) -> Comparison:
        of_a, of_b, seed = self._histograms[a], self._histograms[b], int(digest([a.id, b.id]), 16)
        units, games = a.units.joined(b.units), min(of_a.games, of_b.games)
        if a.stream_name == b.stream_name:
            if units.are_games:
                return compare_paired(joint_tallies(self._session, a, b, games), redraws=self._redraws, seed=seed)
            in_pairs = self._by_units(a, games, units), self._by_units(b, games, units)
            return compare_units(*in_pairs, paired=True, redraws=self._redraws)
        if units.are_games:
            return compare(of_a, of_b, redraws=self._redraws, seed=seed)
        # For relabelling, independent games are grouped like the other cell's. Their own error is known better.
        grouped = [
            self._by_units(cell, results.games, units if cell.units.are_games else cell.units)
            for cell, results in ((a, of_a), (b, of_b))
        ]
        return replace(compare_units(*grouped, redraws=self._redraws), difference=Mean.difference(of_a, of_b))

    def _by_units(self, cell: Cell, games: int, units: Units) -> UnitHistogram:
        own = self._histograms[cell]
        if isinstance(own, UnitHistogram) and (own.games, cell.units) == (games, units):
            return own
        return self._regrouped(cell, games, units)
