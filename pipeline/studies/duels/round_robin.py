"""Standings, and the table of who beats whom."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np
import polars as pl

from analysis import figures
from analysis.estimates import FEWEST_UNITS, Mean
from analysis.proportion import share_interval
from analysis.ranking import tied_shares
from analysis.rounding import rounded
from pipeline.output.report import Content, Method, Picture, Section, Table
from pipeline.output.tables import frame
from pipeline.output.wording import left_out, place_label
from pipeline.studies.duels.pairings import Pairing
from pipeline.support.messages import warn

_MOST_DRAWN, _MOST_TABLES = 24, 4
_MOST_SHARES = 5_000_000
_METHOD = (
    "A player's share is its average over the others that it met, with duels against itself left out. Its place is "
    "one more than the number whose shares are surely higher, with a correction for every pair of players. It beats "
    "another, or loses to it, if their interval under Head to head leaves out 50%."
)


@dataclass(frozen=True)
class Standings:
    table: str
    rows: list[dict[str, Any]]
    level_with_leader: Collection[str]
    """The players that are too close to call with the first."""
    top_two: Pairing
    """The leader's meeting with the best of those that it met."""


def standings(met: Iterable[Pairing], margin: float | None = None) -> list[Standings]:
    """Ranks the players of each table at which more than two met. The meetings must have been `judged`."""
    tables: dict[str, dict[str, list[Pairing]]] = {}
    for each in (each for each in met if each.a != each.b):
        for side in (each, each.turned()):
            tables.setdefault(each.table, {}).setdefault(side.a, []).append(side)
    return [ranked(table, players, margin=margin) for table, players in tables.items() if len(players) > 2]


def ranked(
    table: str, players: dict[str, list[Pairing]], level: float = 0.95, margin: float | None = None
) -> Standings:
    """`players` has each one's meetings, from its own side. `level` is that of the intervals of their shares.

    Give a `margin` if play stopped on the results.
    """

    def row(player: str, own: Sequence[Pairing]) -> dict[str, Any]:
        share = Mean.average([each.a_wins for each in own], [1] * len(own))
        low, high = share_interval(
            share._replace(mean=min(share.mean, 1)), sum(each.results["games"] for each in own), level
        )
        beats, loses = sum(each.verdict.sign > 0 for each in own), sum(each.verdict.sign < 0 for each in own)
        return {"player": player, "share": share.mean, "low": low, "high": high} | {
            "beats": beats,
            "loses_to": loses,
            "opponents": len(own),
        }

    rows = sorted((row(*each) for each in players.items()), key=lambda each: -each["share"])
    at = {each["player"]: index for index, each in enumerate(rows)}
    # Wilson's intervals give a player that won every duel an error above 0.
    z = NormalDist().inv_cdf((1 + level) / 2)
    shares = [Mean(each["share"], (each["high"] - each["low"]) / 2 / z, math.inf) for each in rows]
    between = [{at[each.b]: each.a_wins.se**2 for each in players[name]} for name in at]
    rivals: set[str] = set()
    if any(sum(each.results["units"] for each in own) < FEWEST_UNITS for own in players.values()):
        shares = [share._replace(se=math.inf) for share in shares]  # There is too little to part any of them.
    for index, tied in enumerate(tied_shares(shares, between, margin)):
        if index == 0:
            rivals = {rows[other]["player"] for other in tied}
        place = index + 1 - int((tied < index).sum())
        rows[index] = {"rank": index + 1, **rows[index], "place": place, "tied": len(tied)}
    top_two = min(players[rows[0]["player"]], key=lambda each: at[each.b])
    return Standings(table, rows, rivals, top_two)


def standings_table(found: Sequence[Standings]) -> pl.DataFrame:
    return frame([{"table": each.table} | row if each.table else row for each in found for row in each.rows])


def standings_rows(found: Sequence[Standings]) -> list[dict[str, Any]]:
    def shown(table: str, row: dict[str, Any]) -> dict[str, Any]:
        share = rounded(row["share"], row["low"], row["high"], is_share=True)
        return (
            {"player": row["player"], "place": place_label(row["place"], row["tied"] > 0)}
            | {"duels won": share.value, "95% interval": share.interval}
            | {name: row[name] for name in ("beats", "loses_to", "opponents")}
            | {"with": table}
        )

    return [shown(each.table, row) for each in found for row in each.rows]


def standings_sections(found: Sequence[Standings]) -> list[Section]:
    if not found:
        return []
    return [
        Section(
            "Standings", (standings_picture(found), Table("standings", frame(standings_rows(found))), Method(_METHOD))
        )
    ]


def standings_picture(found: Sequence[Standings]) -> Picture:
    def bar(row: dict[str, Any]) -> figures.Bar:
        return figures.Bar(row["player"], row["share"], row["low"], row["high"], stands_out=row["place"] == 1)

    panels = {each.table: list(map(bar, each.rows[:_MOST_DRAWN])) for each in found[:_MOST_TABLES]}
    figure = partial(figures.interval_figure, panels, "Share of duels won", level=0.5, are_shares=True)
    rows = standings_rows(found)
    caption = (
        "Each dot is a player's share of duels won, and its line is the 95% interval. Blue marks first place, which "
        "may be shared. Many pairs are compared, so it takes more than a gap between two lines to part them."
    )
    caption += left_out(sum(map(len, panels.values())), len(rows), "player", "the table")
    return Picture("standings", figure, caption)


def matrix(met: Sequence[Pairing]) -> tuple[dict[str, pl.DataFrame], list[Section]]:
    """`met` has each meeting from both sides."""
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
        shares[tables[each.table], names[each.a], names[each.b]] = each.a_wins.mean
    columns: dict[str, Any] = {"table": [table or None for table in tables for _ in names]} if any(tables) else {}
    columns["player"] = list(names) * len(tables)
    columns |= {f"against {name}": pl.Series(shares[:, :, names[name]].ravel(), nan_to_null=True) for name in names}
    pictures: list[Content] = []
    for number, (table, won) in enumerate(zip(tables, shares[:_MOST_TABLES], strict=False), 1):
        figure = partial(figures.win_matrix_figure, list(names), np.where(np.eye(len(names)), math.nan, won))
        caption = "The percentage of duels that the player in each row wins against the one in each column"
        pictures.append(Picture(f"round-robin-{number}", figure, caption + (f", with {table}." if table else ".")))
    if len(names) > _MOST_DRAWN:
        pictures = [f"There are too many players to draw. round_robin.csv has all {len(names):,}."]
    elif missing := left_out(len(pictures), len(tables), "round robin", "round_robin.csv"):
        pictures.append(missing.strip())
    sections = [Section("Who beats whom", pictures)] if len(names) > 2 else []
    return {"round_robin": pl.DataFrame(columns)}, sections


def _numbered(texts: Iterable[str]) -> dict[str, int]:
    return {text: number for number, text in enumerate(dict.fromkeys(texts))}
