"""From a log of several games to its report: grades for each game, and a summary of each player."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import polars as pl

from analysis import figures
from pipeline.cells import Cell
from pipeline.config.grid import Grid
from pipeline.config.request import Request
from pipeline.output.publish import publish
from pipeline.output.report import Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.studies.advice import grades
from pipeline.studies.advice.outlook import Outlook, percent
from pipeline.studies.advice.stages import CAPTION, chance_board, next_shots, squares_table
from pipeline.support.activity import counting
from pipeline.support.messages import counted

_MOST_BOARDS = 6
_NO_NAME = "the player"


class Played(NamedTuple):
    player: str
    name: str
    outlook: Outlook
    is_in_order: bool


def advise_on_several(request: Request, grid: Grid[Cell], games: Sequence[Played]) -> Results:
    """A game's loser never sinks the whole fleet, so unfinished games are graded too."""
    parts: dict[str, list[pl.DataFrame]] = {"advice": [], "next_shots": [], "grades": []}
    for game in counting(games, "Grading the games"):
        found = {"advice": squares_table(game.outlook)}
        if not game.outlook.is_over:
            found["next_shots"] = next_shots(grid, game.outlook)[0]
        if game.is_in_order and game.outlook.shots:
            found["grades"] = grades.grades(game.outlook, request.settings.effort, grid.jobs[0].seed)
        whose = pl.lit(game.player or _NO_NAME).alias("player"), pl.lit(game.name).alias("game")
        for name, table in found.items():
            parts[name].append(table.select(*whose, pl.all()))
    tables = {name: pl.concat(each, how="vertical_relaxed") for name, each in parts.items() if each}
    tables["games"] = _games(games, tables.get("grades"))
    tables["players"] = players = _players(tables["games"])
    title = f"{counted(len(games), 'game')} by {counted(players.height, 'player')}"
    findings = [f"The log has {title}.", *map(_in_words, players.iter_rows(named=True))]
    sections = [
        Section("Players", [grades.CAVEAT, Table("players", players)]),
        Section("Games", [Table("games", tables["games"])]),
    ]
    unfinished = [game for game in games if not game.outlook.is_over]
    if unfinished:
        boards = {
            f"{each.player or _NO_NAME}, game {each.name}": chance_board(each.outlook)
            for each in unfinished[:_MOST_BOARDS]
        }
        caption = CAPTION
        if len(unfinished) > _MOST_BOARDS:
            caption += f" These are the first {_MOST_BOARDS} of {len(unfinished):,} games, and advice.csv has all."
        picture = Picture("chances", partial(figures.board_figure, boards), caption)
        sections.append(Section("Unfinished games", [picture, Table("next_shots", tables["next_shots"])]))
    if "grades" in tables:
        sections.append(Section("Every shot", [Table("grades", tables["grades"], lead=10)]))
    run = TrackedRun(f"Grades for {title}", metrics={"games": float(len(games))})
    rules, advisers = [games[0].outlook.rules], grid.jobs if unfinished else ()
    return publish(request, Report(run.name, findings, tables, sections, run, [], rules=rules, advisers=advisers))


def _games(games: Sequence[Played], graded: pl.DataFrame | None) -> pl.DataFrame:
    table = pl.DataFrame(
        {
            "player": [game.player or _NO_NAME for game in games],
            "game": [game.name for game in games],
            "shots": [len(game.outlook.shots) for game in games],
            "finished": [game.outlook.is_over for game in games],
        }
    )
    columns = ("chance", "best_chance", "shortfall")
    if graded is None:
        return table.with_columns(pl.lit(None, pl.Float64).alias(name) for name in columns)
    means = graded.group_by("player", "game").agg(pl.mean(*columns))
    return table.join(means, on=["player", "game"], how="left", maintain_order="left")


def _players(games: pl.DataFrame) -> pl.DataFrame:
    """Each game counts once in a player's means."""
    return games.group_by("player", maintain_order=True).agg(
        pl.len().cast(pl.Int64).alias("games"),
        pl.sum("finished").cast(pl.Int64),
        pl.col("shots").filter("finished").mean().alias("mean_shots"),
        pl.mean("chance", "best_chance", "shortfall"),
    )


def _in_words(row: dict[str, Any]) -> str:
    name = row["player"] if row["player"] != _NO_NAME else _NO_NAME.capitalize()
    words = f"{name} played {counted(row['games'], 'game')}"
    if row["finished"]:
        words += f", and sank the whole fleet in {row['finished']:,}, with {row['mean_shots']:.3g} shots on average."
    else:
        words += ", and sank no whole fleet."
    if row["chance"] is None:
        return words
    taken, best = percent(row["chance"]), percent(row["best_chance"])
    return f"{words} On average, their shots' chance of a hit was {taken}, and the best on offer was {best}."
