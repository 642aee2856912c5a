"""What every report states of how it was made: the board, fleet, rules, seed, baseline and players."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import polars as pl

from pipeline.cells import Cell, Duel
from pipeline.config.grid import seeds
from pipeline.config.request import Request
from pipeline.credentials import redact, redacted_values
from pipeline.output.report import Report, Section, Table
from pipeline.output.wording import fleet_in_words, rule_in_words, turns_in_words
from pipeline.support.spelling import show
from sim.rules import Rules

_MOST_LISTED = 30
_LONGEST_SETTING = 60


def setup(request: Request, report: Report) -> dict[str, str]:
    cells = [side for each in report.used for side in each.job.sides]
    rules = list(dict.fromkeys([*report.rules, *(cell.rules for cell in cells)]))
    duels, games = (
        [each.job for each in report.used if isinstance(each.job, Duel)],
        sum(each.games for each in report.used),
    )
    tracking = request.settings.tracking
    rows = {
        "Name": redact(tracking.name or ""),
        "Tags": "; ".join(f"{name}={value}" for name, value in redacted_values(tracking.tags).items()),
        "Board": _listed(each.size for each in rules),
        "Fleet": _listed(map(fleet_in_words, rules)),
        "Rules": _other_rules(rules),
        "Turns": _listed(turns_in_words(job.turns) for job in duels) if any(any(job.turns) for job in duels) else "",
        "Series": _listed(f"{cell.series} games" for cell in cells if cell.series > 1),
        "Ships hidden by": _listed(
            "entrants' placers" if side.placement.is_entrant else side.placement.name
            for job in duels
            for side in job.sides
        ),
        "Duels" if duels else "Games": f"{games:,}" if games else "",
        "Random seed": _seeds(request, {cell.seed for cell in cells}),
        "Baseline": _listed(report.baselines),
    }
    return {heading: text for heading, text in rows.items() if text}


def _other_rules(all_rules: Sequence[Rules]) -> str:
    keys = dict.fromkeys(
        key for rules in all_rules for key in rules.identity if key not in ("rows", "columns", "fleet")
    )
    values = {key: dict.fromkeys(getattr(rules, key) for rules in all_rules) for key in keys}
    said = (rule_in_words(key, *own) if len(own) == 1 else f"{key} is varied" for key, own in values.items() if own)
    return "; ".join(said)


def players_of(cells: Sequence[Cell], has_placements: bool) -> dict[tuple[str, str], list[Cell]]:
    """Returns the cells of each strategy and then of each placement, by its kind and its name."""
    found: dict[tuple[str, str], list[Cell]] = {}
    for kind in ("strategy", "placement") if has_placements else ("strategy",):
        for cell in cells:
            found.setdefault((kind, getattr(cell, kind).name), []).append(cell)
    return found


def fixed_settings(cells: Sequence[Cell], kind: str) -> dict[str, str]:
    """Words the settings of one strategy or placement that are the same in all its cells. Long texts are left out."""
    first, *others = (part.options for part in dict.fromkeys(getattr(cell, kind) for cell in cells))
    same = {
        key: show(value)
        for key, value in first.items()
        if value is not None and all(each.get(key) == value for each in others)
    }
    short = {key: value for key, value in same.items() if len(value) <= _LONGEST_SETTING and "\n" not in value}
    return {key: f"{key} {value}" for key, value in short.items()}


def settings_sections(report: Report) -> list[Section]:
    players = players_of(report.cells, has_placements=bool(report.used))
    players = {key: own for key, own in players.items() if not getattr(own[0], key[0]).is_entrant}
    rows = [
        (name, kind, ", ".join(fixed_settings(own, kind).values()) or "none") for (kind, name), own in players.items()
    ]
    table = Table(
        "players-settings", pl.DataFrame(rows, ["name", "kind", "settings that were not varied"], orient="row")
    )
    return [Section("Who played", [table])] if rows else []


def _seeds(request: Request, played: set[int]) -> str:
    given = {seed for grid in request.grids for seed in seeds(grid)}
    if not played:
        return (
            _spans(sorted(given)) if request.command in ("advise", "tournament") else "none, since no games were played"
        )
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
