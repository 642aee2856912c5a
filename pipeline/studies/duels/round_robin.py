"""Standings, and the table of who beats whom."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from analysis import figures
from analysis.proportion import share_interval
from pipeline.output.report import Picture, Section, Table
from pipeline.output.tables import frame, interval_text
from pipeline.run import adversaries
from pipeline.studies.duels.pairings import Pairing, averaged
from pipeline.support.messages import warn

_MOST_DRAWN, _MOST_TABLES, _MOST_SAID = 24, 4, 8
_MOST_SHARES = 5_000_000
_METHOD = (
    "A player's share is its average over the others that it met, with duels against itself left out. It beats one, or "
    "loses to it, if their interval under Head to head leaves out 50%."
)


@dataclass(frozen=True)
class Standings:
    table: str
    rows: list[dict[str, Any]]
    scope: str
    """What the shares hold for, if that needs saying."""

    @property
    def finding(self) -> str:
        players = "; ".join(f"{row['rank']}. {row['player']}, {row['share']:.1%}" for row in self.rows[:_MOST_SAID])
        is_even = all(row["opponents"] == len(self.rows) - 1 for row in self.rows)
        against = "the others" if is_even else "those that each met, who differ"
        where = f" ({self.table})" if self.table else ""
        more = f"; and {len(self.rows) - _MOST_SAID:,} more" if len(self.rows) > _MOST_SAID else ""
        return f"Standings{where}{self.scope}, by the share of duels won against {against}: {players}{more}."


def standings(met: Iterable[Pairing]) -> list[Standings]:
    """Ranks the players of each table at which more than two met. The meetings must have been `judged`."""
    tables: dict[str, dict[str, list[Pairing]]] = {}
    for each in (each for each in met if each.a != each.b):
        for side in (each, each.turned()):
            tables.setdefault(each.table, {}).setdefault(side.a, []).append(side)
    return [_standings(table, players) for table, players in tables.items() if len(players) > 2]


def _standings(table: str, players: dict[str, list[Pairing]]) -> Standings:
    def row(player: str, own: Sequence[Pairing]) -> dict[str, Any]:
        share = averaged([each.a_wins for each in own], [1] * len(own))
        low, high = share_interval(share._replace(mean=min(share.mean, 1)), sum(each.results["games"] for each in own))
        beats, loses = sum(each.verdict.sign > 0 for each in own), sum(each.verdict.sign < 0 for each in own)
        return {"player": player, "share": share.mean, "low": low, "high": high} | {
            "beats": beats,
            "loses_to": loses,
            "opponents": len(own),
        }

    rows = sorted((row(*each) for each in players.items()), key=lambda each: -each["share"])
    sides = [side for own in players.values() for each in own for side in each.duel.sides]
    studies = dict.fromkeys(filter(None, map(adversaries.single_study, sides)))
    scope = "".join(f", on one {study} for each pairing" for study in studies)
    if any(side.placement.layout_names for side in sides):
        scope += ", on these layouts"
    return Standings(table, [{"rank": rank, **each} for rank, each in enumerate(rows, 1)], scope)


def standings_table(found: Sequence[Standings]) -> pl.DataFrame:
    return frame([{"table": each.table} | row if each.table else row for each in found for row in each.rows])


def standings_sections(found: Sequence[Standings]) -> list[Section]:
    def bar(row: dict[str, Any]) -> figures.Bar:
        return figures.Bar(
            row["player"], 100 * row["share"], 100 * max(row["high"] - row["share"], row["share"] - row["low"])
        )

    def shown(row: dict[str, Any]) -> dict[str, Any]:
        won = {"duels won": f"{row['share']:.2%}", "95% interval": interval_text(row["low"], row["high"], ".2%")}
        return (
            {"player": row["player"], "rank": row["rank"]}
            | won
            | {name: row[name] for name in ("beats", "loses_to", "opponents")}
        )

    if not found:
        return []
    panels = {each.table: list(map(bar, each.rows[:_MOST_DRAWN])) for each in found[:_MOST_TABLES]}
    figure = partial(figures.interval_figure, panels, "Duels won, in %", zero=50)
    rows = [shown(row) | {"at": each.table} for each in found for row in each.rows]
    picture = Picture("standings", figure, "Each player's share of duels won, with its 95% interval.")
    return [Section("Standings", [picture, Table("standings", frame(rows)), _METHOD])]


def matrix(met: Sequence[Pairing]) -> tuple[dict[str, pl.DataFrame], list[Section]]:
    names = _numbered(name for each in met for name in (each.a, each.b))
    tables = _numbered(each.table for each in met)
    if (size := len(tables) * len(names) ** 2) > _MOST_SHARES:
        warn(
            f"round_robin.csv is left out: for {len(names):,} players it would have {size:,} entries, and the limit "
            f"is {_MOST_SHARES:,}. duel.csv has every pairing."
        )
        return {}, []
    shares = np.full((len(tables), len(names), len(names)), np.nan)
    for each in met:
        shares[tables[each.table], names[each.b], names[each.a]] = 1 - each.results["a_wins"]
        shares[tables[each.table], names[each.a], names[each.b]] = each.results["a_wins"]
    columns: dict[str, Any] = {"table": [table or None for table in tables for _ in names]} if any(tables) else {}
    columns["player"] = list(names) * len(tables)
    columns |= {f"against {name}": pl.Series(shares[:, :, names[name]].ravel(), nan_to_null=True) for name in names}
    sections = []
    for number, (table, won) in enumerate(zip(tables, shares[:_MOST_TABLES], strict=False), 1):
        if 2 < len(names) <= _MOST_DRAWN:
            figure = partial(figures.win_matrix_figure, list(names), np.where(np.eye(len(names)), math.nan, won))
            picture = Picture(f"round-robin-{number}", figure, "The share of duels that the row wins.")
            sections.append(Section(f"Round robin {table}".strip(), [picture]))
    return {"round_robin": pl.DataFrame(columns)}, sections


def _numbered(texts: Iterable[str]) -> dict[str, int]:
    return {text: number for number, text in enumerate(dict.fromkeys(texts))}
