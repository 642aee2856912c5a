"""What a study has found, in a form that the output folder and MLflow can both take."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl
from matplotlib.figure import Figure

from pipeline.cells import Cell
from pipeline.store.ledger import GamesUsed
from sim.rules import Rules


@dataclass(frozen=True)
class Picture:
    name: str
    """The file's name, without a suffix."""
    figure: Callable[[], Figure]
    """It is called for each width of page."""
    caption: str


@dataclass(frozen=True)
class Table:
    """A table for reading. Its first column names the row."""

    name: str
    """Of its files as LaTeX or Markdown, without a suffix."""
    rows: pl.DataFrame
    lead: int | None = None
    """How many of its columns answer the question, if not all. The rest are shown on request, and in print."""
    first_rows: int = 15
    """How many rows are shown until the reader asks for all."""
    links: Collection[str] = ()
    """The columns that hold titles of sections."""


@dataclass(frozen=True)
class Section:
    title: str
    content: Sequence[str | Picture | Table]
    """Paragraphs of plain text, pictures and tables, in reading order."""


@dataclass(frozen=True)
class TrackedRun:
    """One run in MLflow."""

    name: str
    params: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, float | None] = field(default_factory=dict)
    series: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    """Metrics with a value for each step."""


@dataclass(frozen=True)
class Report:
    title: str
    findings: Sequence[str]
    tables: Mapping[str, pl.DataFrame]
    sections: Sequence[Section]
    run: TrackedRun
    used: Sequence[GamesUsed]
    children: Sequence[TrackedRun] = ()
    failure: str | None = None
    baselines: Sequence[str] = ()
    """The labels of what the cells were tested against."""
    rules: Sequence[Rules] = ()
    """Those that were studied with no games, and so are not in `used`."""
    advisers: Sequence[Cell] = ()
    """The cells whose strategies gave advice. They played no games either."""

    @property
    def pictures(self) -> list[Picture]:
        return [item for section in self.sections for item in section.content if isinstance(item, Picture)]

    @property
    def shown_tables(self) -> list[Table]:
        return [item for section in self.sections for item in section.content if isinstance(item, Table)]
