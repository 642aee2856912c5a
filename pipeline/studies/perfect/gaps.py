"""How far each strategy is from the least mean and, on its hardest layout, from the value of the game."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from analysis import figures
from analysis.estimates import Mean
from analysis.results import Result
from analysis.rounding import rounded_mean, rounded_verdict
from analysis.verdicts import Verdict, judge
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Method, Opening, Picture, Section, Table
from pipeline.output.tables import both_means, frame, key_values
from pipeline.output.wording import TOO_CLOSE, VERDICT_RULE, left_out
from pipeline.studies.perfect import naming
from pipeline.studies.sweep import luck_report, names, runs
from pipeline.studies.sweep.allocator import Allocator
from pipeline.studies.sweep.family import grouped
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

    def added_to(self, opening: Opening) -> Opening:
        """Adds the strategy that came closest under the first rules, and a table of them all."""
        first_rules = next(iter(self._rows)).rules
        rivals = [cell for cell in self._rows if cell.rules == first_rules]
        closest = min(rivals, key=lambda cell: self._rows[cell]["gap"])
        name, reasons = names.shooter(self._grid, closest), list(opening.reasons)
        subject = (
            f"Of the {len(rivals):,} strategies, {name} came closest in these games. It" if len(rivals) > 1 else name
        )
        line = f"{subject} {_compared(self._verdicts[closest], 'perfect play')}."
        if hardest := self._hardest[closest]:
            reasons.append(
                f"On the hardest layout found for it, {name} "
                f"{_compared(self._verdicts[hardest], 'the value of the game')}."
            )
        reasons += luck_report.findings(self._played.histograms, self._played.results)
        first, *others = opening.answer
        return replace(opening, answer=[first, line], reasons=[*others, *reasons], table=self._shown()[:, :4])

    def metrics(self) -> dict[str, float]:
        return {
            f"{name}.{runs.lasting_name(cell, 'strategy')}": row[name]
            for cell, row in islice(self._rows.items(), _MOST_TRACKED)
            for name in ("gap", "worst_case")
            if name in row
        }

    def section(self) -> Section:
        on_hardest = {cell: self._verdicts[hardest] for cell in self._rows if (hardest := self._hardest[cell])}
        caption = "How many more shots each strategy takes than perfect play. Lines are 95% intervals."
        pictures = [self._picture("gaps", self._verdicts, "Shots more than perfect play", caption)]
        if on_hardest:
            caption = (
                "How many more shots each strategy takes than the value of the game, on the hardest layout that was "
                "found for it. Lines are 95% intervals."
            )
            pictures.append(self._picture("worst-cases", on_hardest, "Shots more than the value of the game", caption))
        return Section("Strategies", [*pictures, Table("gaps", self._shown()), Method(VERDICT_RULE)])

    def _picture(self, name: str, gaps: Mapping[Cell, Verdict], axis: str, caption: str) -> Picture:
        cells = sorted((cell for cell in self._rows if cell in gaps), key=lambda cell: gaps[cell].value)
        panels = {
            f"On {naming.in_words(rules)}": [
                figures.Bar(names.shooter(self._grid, cell), *gaps[cell][:3]) for cell in cells if cell.rules == rules
            ][:MOST_DRAWN]
            for rules in islice(dict.fromkeys(cell.rules for cell in self._rows), _MOST_PANELS)
        }
        caption += left_out(sum(map(len, panels.values())), len(cells), "cell", "the table")
        return Picture(name, partial(figures.interval_figure, panels, axis, level=0), caption)

    def _shown(self) -> pl.DataFrame:
        has_several_rules = len({cell.rules for cell in self._rows}) > 1

        def row(cell: Cell) -> dict[str, Any]:
            hardest = self._hardest[cell]
            return {
                "strategy": names.shooter(self._grid, cell),
                "rules": naming.in_words(cell.rules) if has_several_rules else None,
                "mean shots": rounded_mean(self._played.results[cell].estimate).value,
                "more than perfect play (95% interval)": str(rounded_verdict(self._verdicts[cell])),
                "on its hardest layout": hardest and rounded_mean(self._played.results[hardest].estimate).value,
                "more than the value (95% interval)": hardest and str(rounded_verdict(self._verdicts[hardest])),
                "that layout": self._rows[cell].get("layout"),
            }

        groups = grouped(self._rows, lambda cell: cell.rules)
        return frame(
            [row(cell) for group in groups for cell in sorted(group, key=lambda cell: self._rows[cell]["gap"])]
        )


def _gap(results: Result, gap: float) -> Mean:
    return Mean(gap, results.se, results.degrees_of_freedom).resting_on(results.units)


def _compared(verdict: Verdict, exact: str) -> str:
    if not verdict.is_judged:
        return f"played too few games to be compared with {exact}"
    gap = rounded_verdict(verdict.turned() if verdict.sign < 0 else verdict)
    if verdict.sign:
        return f"takes {gap.value} {'more' if verdict.sign > 0 else 'fewer'} shots than {exact}{gap.in_brackets}"
    return f"is {TOO_CLOSE} with {exact}: it takes at most {gap.high} shots more, with 95% confidence"
