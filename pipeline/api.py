"""The commands as Python functions, for notebooks and scripts."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

import polars as pl

from pipeline.cli.commands import execute, prepared
from pipeline.errors import BadInput, RunFailed
from pipeline.output.results import Results
from pipeline.store.scanning import scan
from pipeline.support.messages import warn

__all__ = [
    "BadInput",
    "Results",
    "RunFailed",
    "advise",
    "analyze",
    "duel",
    "explain",
    "exploit",
    "fit",
    "nash",
    "rerun",
    "scan_games",
    "shots",
    "solve",
    "sweep",
    "tournament",
    "tune",
    "web",
]


def sweep(*overrides: str, **keys: object) -> Results:
    """Plays a grid's missing games, analyses them, writes the report and logs to MLflow.

    Args:
        overrides: Texts, as on the command line, such as `"strategy=glob(*spiral)"`.
        keys: The same keys as values. A list, a range or an array sweeps a key, and a dict gives dotted keys.

    Returns:
        The findings, tables and figures. If only MLflow fails, this warns and sets `Results.failure`.

    Raises:
        BadInput: The request can't be carried out as given.
        RunFailed: The run could not go on. Finished games are kept.

    Example:
        >>> small = {"rows": 6, "columns": 6, "fleet": [3, 2]}
        >>> results = sweep("placement=uniform", exponent=[0, 10], rules=small, games=2000, cluster="inline")
        >>> results.summary["exponent"].to_list()
        [0.0, 10.0]
        >>> results.comparisons["high"].item() < 0
        True
    """
    return _run("sweep", overrides, keys)


def analyze(*overrides: str, **keys: object) -> Results:
    """The same as `sweep`, from stored games alone. Missing games raise BadInput."""
    return _run("analyze", overrides, keys)


def explain(*overrides: str, **keys: object) -> Results:
    """Splits each mean, and each difference, into hunting and finishing misses. Arguments are as for `sweep`.

    Example:
        >>> results = explain(strategy="density", placement="ring", games=200, cluster="inline")
        >>> row = results.tables["explain"].row(0, named=True)
        >>> round(row["mean"] - row["hunting_misses"] - row["finishing_misses"], 9)
        17.0
    """
    return _run("explain", overrides, keys)


def shots(*overrides: str, game: int | str | Iterable[int] | None = None, **keys: object) -> pl.DataFrame:
    """A row for each shot of stored games, which are played again for it in this process.

    Args:
        overrides: Texts that name cells, as for `sweep`, or duels, as for `duel`. `games` takes the first so many.
        game: Instead, a number, several, `"longest"` or `"shortest"`.
        keys: The same keys as values.

    Returns:
        `cell`, `game`, a duel's `player`, `shot`, `square`, `row`, `column`, `hit`, `sunk`, `ship`, and `hunting`:
        whether no ship afloat had been hit before it. These are what happened, whatever the shooter was told.

    Example:
        >>> _ = sweep(strategy="density", placement="ring", games=50, cluster="inline")
        >>> rows = shots(strategy="density", placement="ring", game=[3, 7])
        >>> rows.group_by("game").agg(pl.sum("hit"))["hit"].to_list()
        [17, 17]
    """
    from pipeline.studies.shots import shots as rows_of

    with prepared("replay", overrides, keys) as request:
        return rows_of(request, list(game) if isinstance(game, Iterator) else game)


def duel(*overrides: str, **keys: object) -> Results:
    """Plays `a` against `b`. The win rates are in `tables["duel"]`. Arguments are as for `sweep`.

    Example:
        >>> duel(a="density", b="random", games=100, cluster="inline").tables["duel"]["a_wins"].item()
        1.0
    """
    return _run("duel", overrides, keys)


def tournament(*overrides: str, **keys: object) -> Results:
    """Plays the entrants in the folder `entrants` against one another. The leaderboard is `tables["standings"]`."""
    return _run("tournament", overrides, keys)


def exploit(*overrides: str, **keys: object) -> Results:
    """Searches for each strategy's hardest layout. They are in `tables["exploit"]`."""
    return _run("exploit", overrides, keys)


def tune(*overrides: str, **keys: object) -> Results:
    """Searches the settings that are given an interval or several values. The best are in `tables["winner"]`.

    Example:
        >>> small = {"rows": 6, "columns": 6, "fleet": [3, 2]}
        >>> results = tune(exponent="interval(0,30)", rules=small, trials=10, games=500, cluster="inline")
        >>> results.tables["trials"].height
        10
    """
    return _run("tune", overrides, keys)


def fit(*overrides: str, **keys: object) -> Results:
    """Fits a strategy's weights, and writes them to `out` as STRATEGY.json. What they gain is in `tables["fit"]`."""
    return _run("fit", overrides, keys)


def nash(*overrides: str, **keys: object) -> Results:
    """Finds the mix of the strategies that is hardest to exploit. Their shares are in `tables["mix"]`."""
    return _run("nash", overrides, keys)


def solve(*overrides: str, **keys: object) -> Results:
    """Works out exact play on a small board. The least mean, and with `minimax` the value, are in `tables["solve"]`.

    Example:
        >>> solve(rules={"rows": 2, "columns": 3, "fleet": [2]}, minimax=True).tables["solve"]["value_exact"].item()
        '25/7'
    """
    return _run("solve", overrides, keys)


def advise(*overrides: str, **keys: object) -> Results:
    """Counts the layouts that agree with the shots in the file `position`. Arguments are as for `sweep`.

    Returns:
        Each square's chance in `tables["advice"]`, and each strategy's shot in `tables["next_shots"]`. A whole game
        has `tables["grades"]` in place of that. A log of several games also has `tables["games"]` and
        `tables["players"]`.

    Example:
        >>> with open("game.csv", "w") as file:
        ...     print("A2,hit", file=file)
        >>> line = {"rows": 1, "columns": 4, "fleet": [2]}
        >>> advise(position="game.csv", rules=line, strategy="random").tables["advice"]["layouts"].to_list()
        [1, 2, 1, 0]
    """
    if keys.get("position") is None and not any(str(word).lstrip("+").startswith("position=") for word in overrides):
        raise BadInput("`advise` needs position=FILE. For a conversation, run: python -m pipeline advise")
    return _run("advise", overrides, keys)


def rerun(folder: str | os.PathLike[str], *overrides: str, **keys: object) -> Results:
    """Does again what an output folder records, from that folder alone. This runs the Python that is in it.

    Args:
        folder: The `out` of an earlier command.
        overrides: Texts for the keys `store`, `cluster`, `time_limit`, `out`, `figures` and `tracking`.
        keys: The same keys as values.

    Returns:
        The new results. `same` says whether the tables are as recorded. If not, this warns, and the findings say why.

    Example:
        >>> first = sweep(strategy="random", placement="uniform", games=50, cluster="inline")
        >>> rerun(first.out, cluster="inline").same
        True
    """
    return _run("rerun", [f"from='{os.fspath(folder)}'", *overrides], keys)


def web(*overrides: str, **keys: object) -> None:
    """Serves the game's pages on loopback, prints their address, and returns when it is interrupted.

    Args:
        overrides: Texts for the keys `port`, `collection`, `store`, `effort`, `conf` and `time_limit`.
        keys: The same keys as values.
    """
    with suppress(KeyboardInterrupt):
        execute("web", overrides, keys)


def scan_games(store: str | os.PathLike[str] = "results/games", *, every_setting: bool = False) -> pl.LazyFrame:
    """Every stored game: `shots`, with `strategy`, `exponent`, `placement`, `rules`, `seed`, `cell` and `code`.

    Each other setting that differs between stored cells has a column too, such as `placement.bans`. With
    `every_setting`, all have.
    `cell` and `code` match `id` and `code` in a summary. Group by both, so that unlike games are never pooled.
    A folder that doesn't exist raises BadInput, and a store with no games gives no rows.

    Example:
        >>> _ = sweep(strategy="random", placement="uniform", games=50, cluster="inline")
        >>> scan_games().filter(strategy="random").group_by("strategy", "placement").len().collect().rows()
        [('random', 'uniform', 50)]
    """
    return scan(store, every_setting=every_setting)


def _run(command: str, overrides: Sequence[str], keys: Mapping[str, object]) -> Results:
    results = execute(command, overrides, keys)
    if results is None:
        raise BadInput("A preview has no results to return. Use preview=true on the command line.")
    if results.failure:
        warn(results.failure)
    return results
