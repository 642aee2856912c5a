"""What every report states near its top: the board, fleet, rules, seed and baseline, and the run's name and tags."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from itertools import groupby

from pipeline.config.grid import seeds
from pipeline.config.request import Request
from pipeline.credentials import redact, redacted_values
from pipeline.output.report import Report
from pipeline.support.spelling import show
from sim.rules import Rules

_MOST_LISTED = 30


def setup(request: Request, report: Report) -> dict[str, str]:
    cells = [side for each in report.used for side in each.job.sides]
    rules = list(dict.fromkeys([*report.rules, *(cell.rules for cell in cells)]))
    tracking = request.settings.tracking
    rows = {
        "Name": redact(tracking.name or ""),
        "Tags": "; ".join(f"{name}={value}" for name, value in redacted_values(tracking.tags).items()),
        "Board": _listed(each.size for each in rules),
        "Fleet": _listed(show(each.fleet) for each in rules),
        "Rules": _listed(map(_other_rules, rules)),
        "Series": _listed(f"{cell.series} games" for cell in cells if cell.series > 1),
        "Seed": _seeds(request, {cell.seed for cell in cells}),
        "Baseline": _listed(report.baselines) or "none",
    }
    return {heading: text for heading, text in rows.items() if text}


def _other_rules(rules: Rules) -> str:
    others = {key: value for key, value in asdict(rules).items() if key not in ("rows", "columns", "fleet")}
    return " ".join(f"{key}={show(value)}" for key, value in others.items())


def _seeds(request: Request, played: set[int]) -> str:
    given = {seed for grid in request.grids for seed in seeds(grid)}
    if not played:
        return _spans(sorted(given)) if request.command == "advise" else "none, since no games were played"
    if played == given:
        return _spans(sorted(given))
    return f"{_spans(sorted(given))} (the cells' seeds follow from it: {_spans(sorted(played))})"


def _spans(numbers: Sequence[int]) -> str:
    """
    >>> _spans([0, 1, 2, 3, 7, 8])
    '0 to 3; 7; 8'
    """
    texts = []
    for _, group in groupby(enumerate(numbers), lambda each: each[1] - each[0]):
        run = [str(number) for _, number in group]
        texts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else run
    return _listed(texts)


def _listed(texts: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    more = len(distinct) - _MOST_LISTED
    return "; ".join(distinct[:_MOST_LISTED]) + (f"; and {more:,} more" if more > 0 else "")
