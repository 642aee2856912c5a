"""What a command has found, in a form that the report and MLflow can both take."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Picture:
    name: str
    """The file's name, without a suffix."""
    figure: Figure
    caption: str


@dataclass(frozen=True)
class Section:
    title: str
    content: Sequence[str | Picture | pl.DataFrame]
    """Paragraphs of plain text, pictures and tables, in reading order."""


@dataclass(frozen=True)
class Run:
    """One run in MLflow."""

    name: str
    params: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, float | None] = field(default_factory=dict)
    series: Mapping[str, Mapping[int, float]] = field(default_factory=dict)
    """Metrics with a value for each step."""


@dataclass(frozen=True)
class Outcome:
    title: str
    findings: Sequence[str]
    tables: Mapping[str, pl.DataFrame]
    sections: Sequence[Section]
    run: Run
    children: Sequence[Run] = ()
    failure: str | None = None

    @property
    def pictures(self) -> list[Picture]:
        return [item for section in self.sections for item in section.content if isinstance(item, Picture)]
