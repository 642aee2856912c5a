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
from pipeline.output.report import Opening, Picture, Report, Section, Table, TrackedRun
from pipeline.output.results import Results
from pipeline.output.wording import left_out
from pipeline.studies.advice import grades
from pipeline.studies.advice.outlook import Outlook, percent, shots_left
from pipeline.studies.advice.stages import ABOUT, AMOUNT, CAPTION, chance_board, next_shots, squares_table
from pipeline.support.activity import counting
from pipeline.support.messages import counted

_MOST_BOARDS, _MOST_DRAWN = 6, 40
_NO_NAME = "the player"


class Played(NamedTuple):
    player: str
    name: str
    outlook: Outlook
    is_in_order: bool


def advise_on_several(request: Request, grid: Grid[Cell], games: Sequence[Played], volley: int | None) -> Results:
    """A game's loser never sinks the whole fleet, so unfinished games are graded too."""
    parts: dict[str, list[pl.DataFrame]] = {"advice": [], "next_shots": [], "grades": []}
    for game in counting(games, "Grading the games"):
        found = {"advice": squares_table(game.outlook)}
        if not game.outlook.is_over:
            found["next_shots"] = next_shots(grid, game.outlook, volley)[0]
        if game.is_in_order and game.outlook.calls:
            found["grades"] = grades.grades(game.outlook, request.settings.effort, grid.jobs[0].seed)
        whose = pl.lit(game.player or _NO_NAME).alias("player"), pl.lit(game.name).alias("game")
        for name, table in found.items():
            parts[name].append(table.select(*whose, pl.all()))
    tables = {name: pl.concat(each, how="vertical_relaxed") for name, each in parts.items() if each}
    tables["games"] = _games(games, tables.get("grades"))
    tables["players"] = players = _players(tables["games"])
    title = f"{counted(len(games), 'game')} by {counted(players.height, 'player')}"
    cautions = [grades.BLIND_CAUTION] if volley and "grades" in tables else []
    opening = Opening(ABOUT, [_leader(title, players)], list(map(_in_words, players.iter_rows(named=True))), cautions)
    sections = [
        Section("Players", [*_pictures(players), grades.CAVEAT, Table("players", _shown(players))]),
        Section("Games", [Table("games", _shown(tables["games"]))]),
    ]
    unfinished = [game for game in games if not game.outlook.is_over]
    if unfinished:
        boards = {
            f"{each.player or _NO_NAME}, game {each.name}": chance_board(each.outlook)
            for each in unfinished[:_MOST_BOARDS]
        }
        caption = CAPTION + left_out(len(boards), len(unfinished), "game", "advice.csv")
        picture = Picture("chances", partial(figures.board_figure, boards, AMOUNT), caption)
        sections.append(Section("Unfinished games", [picture, Table("next_shots", _shown(tables["next_shots"]))]))
    if "grades" in tables:
        sections.append(Section("Every shot", [Table("grades", _shown(tables["grades"]), lead=10)]))
    run = TrackedRun(f"Grades for {title}", metrics={"games": float(len(games))})
    rules, advisers = [games[0].outlook.rules], grid.jobs if unfinished else ()
    return publish(request, Report(run.name, opening, tables, sections, run, [], rules=rules, advisers=advisers))


def _games(games: Sequence[Played], graded: pl.DataFrame | None) -> pl.DataFrame:
    table = pl.DataFrame(
        {
            "player": [game.player or _NO_NAME for game in games],
            "game": [game.name for game in games],
            "shots": [len(game.outlook.calls) for game in games],
            "finished": [game.outlook.is_sunk for game in games],
        }
    )
    if (rules := games[0].outlook.rules).shot_limit:
        table = table.with_columns(pl.Series("shots_left", [shots_left(rules, game.outlook.calls) for game in games]))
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


def _graded(players: pl.DataFrame) -> list[dict[str, Any]]:
    """Lists the players whose shots have grades, the best first."""
    return players.drop_nulls("shortfall").sort("shortfall", maintain_order=True).to_dicts()


def _leader(title: str, players: pl.DataFrame) -> str:
    if len(graded := _graded(players)) < 2:
        return f"The log has {title}."
    best = graded[0]
    return (
        f"Of these {title}, those of {best['player']} kept closest to the likeliest squares. Their shots had a "
        f"{percent(best['chance'])} chance of a hit on average, when the best on offer had "
        f"{percent(best['best_chance'])}. "
        "That describes these games, and is no test of who is the better player."
    )


def _pictures(players: pl.DataFrame) -> list[Picture]:
    bars = [figures.Bar(row["player"], row["shortfall"]) for row in _graded(players)]
    figure = partial(
        figures.interval_figure, {"": bars[:_MOST_DRAWN]}, "Chance of a hit given up, for each shot", are_shares=True
    )
    caption = "How far each player's shots fell short of the likeliest square, on average. Less is better."
    return (
        [Picture("players", figure, caption + left_out(_MOST_DRAWN, len(bars), "player", "the table"))] if bars else []
    )


def _shown(table: pl.DataFrame) -> pl.DataFrame:
    """Writes the chances as percentages."""
    chances = (name for name in ("chance", "best_chance", "shortfall") if name in table.columns)
    return table.with_columns(pl.col(name).map_elements(percent, pl.String) for name in chances)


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
