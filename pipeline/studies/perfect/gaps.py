"""How far each strategy is from the least mean and, on its hardest layout, from the value of the game."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from analysis import figures
from analysis.estimates import Mean
from analysis.results import Result
from analysis.verdicts import Verdict, judge
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import both_means, frame, key_values, reported_means
from pipeline.output.wording import VERDICT_RULE, evidence
from pipeline.studies.perfect import naming
from pipeline.studies.sweep import luck_report, names, runs
from pipeline.studies.sweep.allocator import Allocator
from sim.rules import Rules
from sim.search.perfect import Solution

MOST_DRAWN, _MOST_PANELS, _MOST_TRACKED = 20, 4, 200


class Gaps:
    def __init__(
        self,
        grid: Grid[Cell],
        solutions: Mapping[Rules, Solution],
        played: Allocator,
        layouts: Mapping[Cell, str],
    ) -> None:
        """`layouts` has the one that was found for each cell against `hardest`. The others are against `uniform`."""
        self._grid, self._played = grid, played
        self._keys = [key for key in grid.columns if key.partition(".")[0] in ("strategy", "exponent", "seed")]
        searched = {(cell.strategy, cell.rules, cell.seed): cell for cell in layouts}
        self._hardest = {cell: searched.get((cell.strategy, cell.rules, cell.seed)) for cell in grid.jobs}
        self._rows: dict[Cell, dict[str, Any]] = {}
        gaps: dict[Cell, Mean] = {}
        for cell in (cell for cell in grid.jobs if cell not in layouts):
            found, games = solutions[cell.rules], played.results[cell]
            row: dict[str, Any] = both_means(played.histograms[cell], games) | {"gap": games.mean - float(found.mean)}
            gaps[cell] = _gap(games, row["gap"])
            if found.value and (hardest := self._hardest[cell]):
                worst = played.results[hardest]
                row |= {"worst_case": worst.mean, "worst_case_se": worst.se}
                row |= {"worst_case_gap": worst.mean - float(found.value), "layout": layouts[hardest]}
                gaps[hardest] = _gap(worst, row["worst_case_gap"])
            self._rows[cell] = row
        self._verdicts = dict(zip(gaps, judge(list(gaps.values())), strict=True))
        for cell in self._rows:
            # No strategy beats the least mean, so an interval that lies below it by luck is stretched to reach it.
            if (verdict := self._verdicts[cell]).sign < 0:
                self._verdicts[cell] = verdict._replace(high=0.0)
        self.table = frame(
            [naming.as_keys(cell.rules) | key_values(cell, self._keys) | row for cell, row in self._rows.items()]
        )

    def findings(self) -> list[str]:
        lines = []
        for cell, row in self._rows.items():
            who = f"{naming.in_words(cell.rules)}: {self._grid.label(cell, self._keys)}"
            mean = self._played.results[cell].mean
            line = f"{who} takes {mean:.3f} shots, {_compared(self._verdicts[cell], 'the least mean')}."
            if "layout" in row and (hardest := self._hardest[cell]):
                line += (
                    f" On {row['layout']}, the hardest layout found for it, it takes {row['worst_case']:.3f}, "
                    f"{_compared(self._verdicts[hardest], 'the value')}."
                )
            lines.append(line)
        return lines + luck_report.findings(self._played.histograms, self._played.results)

    def metrics(self) -> dict[str, float]:
        return {
            f"{name}.{runs.lasting_name(cell, 'strategy')}": row[name]
            for cell, row in islice(self._rows.items(), _MOST_TRACKED)
            for name in ("gap", "worst_case")
            if name in row
        }

    def section(self) -> Section:
        labels = {cell: names.shooter(self._grid, cell) for cell in self._rows}
        bars = {
            cell: figures.Bar(labels[cell], row["gap"], self._verdicts[cell].margin) for cell, row in self._rows.items()
        }
        caption = "Each strategy's mean less the least possible, with its 95% interval."
        pictures = [Picture("gaps", _figure(bars, "Shots more than perfect play takes"), caption)]
        worst = {
            cell: figures.Bar(labels[cell], row["worst_case_gap"], self._verdicts[hardest].margin)
            for cell, row in self._rows.items()
            if (hardest := self._hardest[cell])
        }
        if worst:
            caption = "Each strategy's mean on the hardest layout found for it, less the value, with its 95% interval."
            pictures.append(Picture("worst-cases", _figure(worst, "Shots more than the value"), caption))
        shown = self.table.select(
            pl.Series("strategy", list(labels.values())),
            pl.Series("rules", [naming.in_words(cell.rules) for cell in labels]),
            *("gap", "worst_case_gap", "worst_case", "layout") if worst else ("gap",),
            *reported_means(),
        )
        return Section("Strategies", [*pictures, Table("gaps", shown, lead=5 if worst else None), VERDICT_RULE])


def _gap(results: Result, gap: float) -> Mean:
    return Mean(gap, results.se, results.degrees_of_freedom).resting_on(results.units)


def _compared(verdict: Verdict, exact: str) -> str:
    if not verdict.is_judged:
        return f"from too few games to compare with {exact}"
    relation = {-1: "is less than", 0: "can't be told from", 1: "is more than"}[verdict.sign]
    return f"which {relation} {exact}: difference {evidence(verdict, 3)}"


def _figure(bars: Mapping[Cell, figures.Bar], axis: str) -> Any:
    panels = {
        naming.in_words(rules): [bar for cell, bar in bars.items() if cell.rules == rules][:MOST_DRAWN]
        for rules in islice(dict.fromkeys(cell.rules for cell in bars), _MOST_PANELS)
    }
    return partial(figures.interval_figure, panels, axis, zero=0)
