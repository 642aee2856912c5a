"""How far each strategy is from the least mean and, on its hardest layout, from the value of the game."""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from analysis import figures
from analysis.histogram import Histogram
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame, key_values
from pipeline.studies.perfect import naming
from pipeline.studies.sweep import names, runs
from sim.rules import Rules
from sim.search.perfect import Solution

MOST_DRAWN, _MOST_PANELS, _MOST_TRACKED = 20, 4, 200


class Gaps:
    def __init__(
        self,
        grid: Grid[Cell],
        solutions: Mapping[Rules, Solution],
        histograms: Mapping[Cell, Histogram],
        layouts: Mapping[Cell, str],
    ) -> None:
        """`layouts` has the one that was found for each cell against `hardest`. The others are against `uniform`."""
        self._grid, self._histograms = grid, histograms
        self._keys = [key for key in grid.columns if key.partition(".")[0] in ("strategy", "exponent", "seed")]
        searched = {(cell.strategy, cell.rules, cell.seed): cell for cell in layouts}
        self._hardest = {cell: searched.get((cell.strategy, cell.rules, cell.seed)) for cell in grid.jobs}
        self._rows: dict[Cell, dict[str, Any]] = {}
        for cell in (cell for cell in grid.jobs if cell not in layouts):
            found, games = solutions[cell.rules], histograms[cell]
            row: dict[str, Any] = {"mean": games.mean, "se": games.se, "gap": games.mean - float(found.mean)}
            if found.value and (hardest := self._hardest[cell]):
                worst = histograms[hardest]
                row |= {"worst_case": worst.mean, "worst_case_se": worst.se}
                row |= {"worst_case_gap": worst.mean - float(found.value), "layout": layouts[hardest]}
            self._rows[cell] = row
        self.table = frame(
            [naming.as_keys(cell.rules) | key_values(cell, self._keys) | row for cell, row in self._rows.items()]
        )

    def findings(self) -> list[str]:
        lines = []
        for cell, row in self._rows.items():
            who = f"{naming.in_words(cell.rules)}: {self._grid.label(cell, self._keys)}"
            lines.append(
                f"{who} takes {row['mean']:.3f} shots, which is {row['gap']:+.3f} from the least mean "
                f"(standard error {row['se']:.2g})."
            )
            if "layout" in row:
                lines[-1] += (
                    f" On {row['layout']}, the hardest layout found for it, it takes {row['worst_case']:.3f}, "
                    f"which is {row['worst_case_gap']:+.3f} from the value (standard error {row['worst_case_se']:.2g})."
                )
        return lines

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
            cell: figures.Bar(labels[cell], row["gap"], self._histograms[cell].margin())
            for cell, row in self._rows.items()
        }
        caption = "Each strategy's mean less the least possible, with its 95% interval."
        pictures = [Picture("gaps", _figure(bars, "Shots more than perfect play takes"), caption)]
        worst = {
            cell: figures.Bar(labels[cell], row["worst_case_gap"], self._histograms[hardest].margin())
            for cell, row in self._rows.items()
            if (hardest := self._hardest[cell])
        }
        if worst:
            caption = "Each strategy's mean on the hardest layout found for it, less the value, with its 95% interval."
            pictures.append(Picture("worst-cases", _figure(worst, "Shots more than the value"), caption))
        shown = self.table.select(
            pl.Series("strategy", list(labels.values())),
            pl.Series("rules", [naming.in_words(cell.rules) for cell in labels]),
            *("gap", "worst_case_gap", "worst_case", "layout", "mean", "se") if worst else ("gap", "mean", "se"),
        )
        return Section("Strategies", [*pictures, Table("gaps", shown, lead=5 if worst else None)])


def _figure(bars: Mapping[Cell, figures.Bar], axis: str) -> Any:
    panels = {
        naming.in_words(rules): [bar for cell, bar in bars.items() if cell.rules == rules][:MOST_DRAWN]
        for rules in islice(dict.fromkeys(cell.rules for cell in bars), _MOST_PANELS)
    }
    return partial(figures.interval_figure, panels, axis, zero=0)
