"""What a command leaves behind."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from pipeline.output.table_text import as_lines
from pipeline.support.messages import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_PRINTED = 12


@dataclass(frozen=True)
class Results:
    """The findings of a command. `print` it to read them."""

    findings: tuple[str, ...]
    """In words. The first is the answer."""
    tables: Mapping[str, pl.DataFrame] = field(repr=False)
    """Each CSV file in `out`, by its name without the suffix."""
    figures: Mapping[str, "Figure"] = field(repr=False)
    """Matplotlib figures, by name. `figure.savefig("curves.pdf")` saves one in any format."""
    out: Path
    """The folder that holds the tables, the figures and report.html."""
    run_id: str | None = None
    """The parent run in MLflow, if one was logged."""
    failure: str | None = None
    """Why the exit status is 1: MLflow was out of reach, `out` was taken, a regression, or a rerun differs."""
    same: bool | None = None
    """After `rerun`, whether every table is the same as the recorded one."""
    timing: pl.DataFrame = field(default_factory=pl.DataFrame, repr=False)
    """Each strategy's time for a move, on the workers that played."""
    _table: pl.DataFrame | None = field(default=None, repr=False)
    _first: tuple[str, ...] = field(default=(), repr=False)
    _more: tuple[str, ...] = field(default=(), repr=False)

    @property
    def summary(self) -> pl.DataFrame:
        """A row for each cell."""
        return self.tables["summary"]

    @property
    def histograms(self) -> pl.DataFrame:
        """A row for each cell and number of shots."""
        return self.tables["histograms"]

    @property
    def comparisons(self) -> pl.DataFrame:
        """A row for each pair of cells that was tested."""
        return self.tables["comparisons"]

    @property
    def optimum(self) -> pl.DataFrame:
        """A row for each curve over exponents."""
        return self.tables["optimum"]

    def __str__(self) -> str:
        lines = list(self.findings[:_MOST_PRINTED])
        if (more := len(self.findings) - _MOST_PRINTED) > 0:
            lines.append(f"The report has {counted(more, 'more finding')}.")
        if self._table is not None:
            lines += ["", *as_lines(self._table.head(_MOST_PRINTED))]
            if (more := self._table.height - _MOST_PRINTED) > 0:
                lines.append(f"The report has {counted(more, 'more row')}.")
        return "\n".join(
            [*self._first, *lines, "", f"Report: {self.out / 'report.html'}", f"Tables: {self.out}", *self._more]
        )
