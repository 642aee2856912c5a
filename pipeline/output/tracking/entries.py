"""A run's name, tags, params and metrics, within what MLflow accepts."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipeline.credentials import redact
from pipeline.support.spelling import show

if TYPE_CHECKING:
    from pipeline.output.report import TrackedRun

KEY, PARENT, NAME = "battleship.key", "mlflow.parentRunId", "mlflow.runName"
_LONGEST_NAME, _LONGEST_HEADING, _LONGEST_PARAM = 250, 200, 500


@dataclass(frozen=True)
class Labels:
    key: str
    """The same for the same results."""
    name: str | None
    """The user's name for the run, if any."""
    tags: Mapping[str, str]
    began: float | None = None
    """When the command did."""

    def missing_from(self, tags: Mapping[str, str]) -> dict[str, str]:
        wanted = {**self.tags, **({NAME: self.name} if self.name else {})}
        return {tag: value for tag, value in wanted.items() if tags.get(tag) != value}


def name_of(run: "TrackedRun") -> str:
    return run.name[:_LONGEST_NAME]


def params_of(run: "TrackedRun") -> dict[str, str]:
    given = {name: value for name, value in run.params.items() if value is not None}
    return {_safe_name(name): redact(show(value))[:_LONGEST_PARAM] for name, value in given.items()}


def points_of(run: "TrackedRun") -> list[tuple[str, int, float]]:
    """Lists each metric's name, step and value."""
    points = [(_safe_name(name), 0, value) for name, value in run.metrics.items()]
    for name, values in run.series.items():
        heading, slash, chart = name.rpartition("/")
        name = f"{_safe_name(heading)[:_LONGEST_HEADING]}{slash}{_safe_name(chart)}"[:_LONGEST_NAME]
        points += [(name, step, value) for step, value in values.items()]
    return [
        (name, int(step), float(value)) for name, step, value in points if value is not None and math.isfinite(value)
    ]


def _safe_name(name: str) -> str:
    return re.sub(r"\.\.+|[^\w.\- ]", "_", name)[:_LONGEST_NAME]
