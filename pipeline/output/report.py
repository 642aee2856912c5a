"""What a study has found, in a form that the output folder and MLflow can both take."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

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
    """The columns that hold titles of sections, or the names of other pages."""


@dataclass(frozen=True)
class Method:
    """Fine print, which the page folds away until the reader asks for it."""

    text: str


@dataclass(frozen=True)
class Quote:
    """A command or a program's output, which is shown line for line."""

    text: str


@dataclass(frozen=True)
class Picker:
    """Lets the reader pick any two cells and see whether they differ. `page/picker.js` reads it."""

    cells: Sequence[Mapping[str, object]]
    """Each has its `name`, `mean` and `se`, the number of its `opponent`, and two multipliers of `analysis.ranking`:
    `near` for a cell with the same opponent, and `far` for any other."""
    tested: Mapping[str, tuple[float, float, float]]
    """The difference and the interval of each pair that has a test of its own, by their two indices, as in "3 0"."""
    first_pair: tuple[int, int]


Content = str | Picture | Table | Method | Quote | Picker


@dataclass(frozen=True)
class Section:
    title: str
    content: Sequence[Content]
    """In reading order. A text is a paragraph."""


@dataclass(frozen=True)
class Opening:
    """What a report says first. The terminal prints the same lines."""

    about: str
    """Tells a stranger what was measured."""
    answer: Sequence[str]
    """Who is best, or where the optimum is, with the figure to quote."""
    reasons: Sequence[str] = ()
    cautions: Sequence[str] = ()
    """What a reader must know so as not to misread the answer."""
    table: pl.DataFrame | None = None
    """A few rows that take the place of the picture in the terminal."""
    picture: str | None = None
    """The name of the picture that shows the answer, if that is not the report's first."""

    @property
    def findings(self) -> list[str]:
        return [*self.answer, *self.cautions, *self.reasons]


@dataclass(frozen=True)
class TrackedRun:
    """One run in MLflow."""

    name: str
    params: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, float | None] = field(default_factory=dict)
    series: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    """Metrics with a value for each step. Each is named as HEADING/CHART."""


@dataclass(frozen=True)
class Report:
    title: str
    """Says what was compared."""
    opening: Opening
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
    pages: Mapping[str, "Report"] = field(default_factory=dict)
    """More pages, by the names of their files."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """Any other files for the output folder."""

    def with_findings(self, *, cautions: Sequence[str] = (), reasons: Sequence[str] = ()) -> "Report":
        """Returns the report with these cautions and reasons before its own."""
        old = self.opening
        return replace(
            self, opening=replace(old, cautions=[*cautions, *old.cautions], reasons=[*reasons, *old.reasons])
        )

    @property
    def cells(self) -> list[Cell]:
        return [*(side for each in self.used for side in each.job.sides), *self.advisers]

    @property
    def pictures(self) -> list[Picture]:
        """The one that shows the answer is first."""
        found = (item for section in self.sections for item in section.content if isinstance(item, Picture))
        return sorted(found, key=lambda picture: picture.name != self.opening.picture)

    @property
    def shown_tables(self) -> list[Table]:
        return [item for section in self.sections for item in section.content if isinstance(item, Table)]
