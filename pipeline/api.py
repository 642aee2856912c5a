"""The commands as Python functions, for notebooks and scripts."""

import os
from collections.abc import Iterable, Iterator, Mapping

import polars as pl

from pipeline.cells import show
from pipeline.dispatch import execute
from pipeline.errors import BadInput, RunFailed
from pipeline.progress import warn
from pipeline.results import Results
from pipeline.store.store import Store

__all__ = ["BadInput", "Results", "RunFailed", "analyze", "duel", "exploit", "scan_games", "sweep"]

_LIST_KEYS = ("rules.fleet", "placement.banned")


def sweep(*overrides: str, **keys: object) -> Results:
    """Plays a grid's missing games, analyses them, writes the report and logs to MLflow.

    Overrides are as on the command line. As keywords, a list or a range sweeps a key, and a dict gives dotted keys:

        sweep("strategy=glob(*spiral)", placement="uniform", games=10_000)
        sweep(exponent=range(1, 101), rules={"rows": 8, "fleet": [4, 3, 2]})

    Raises BadInput or RunFailed. If only MLflow fails, it warns and sets `Results.failure`.
    """
    return _run("sweep", overrides, keys)


def analyze(*overrides: str, **keys: object) -> Results:
    """The same as `sweep`, from stored games alone. Missing games raise BadInput."""
    return _run("analyze", overrides, keys)


def duel(*overrides: str, **keys: object) -> Results:
    """Plays `a` against `b`. The win rates are in `tables["duel"]`."""
    return _run("duel", overrides, keys)


def exploit(*overrides: str, **keys: object) -> Results:
    """Searches for each strategy's hardest layout. They are in `tables["exploit"]`."""
    return _run("exploit", overrides, keys)


def scan_games(store: str | os.PathLike[str] = "results/games") -> pl.LazyFrame:
    """Every stored game: `shots`, with `strategy`, `exponent`, `placement`, `rules`, `seed`, `cell` and `code`.

    `cell` and `code` match `id` and `code` in a summary. Group by both, so that unlike games are never pooled.
    """
    location = Store(os.path.expanduser(store)).location
    partitions = {"exponent": pl.Float64, "seed": pl.Int64} | dict.fromkeys(
        ("strategy", "placement", "rules", "cell", "code"), pl.String
    )
    return pl.scan_parquet(
        f"{location}/strategy=*/**/games-{'[0-9]' * 6}.parquet", hive_partitioning=True, hive_schema=partitions
    )


def _run(command: str, overrides: Iterable[str], keys: Mapping[str, object]) -> Results:
    results = execute(command, [*overrides, *_as_overrides("", keys)])
    if results is None:
        raise BadInput("A preview has no results to return. Use preview=true on the command line.")
    if results.failure:
        warn(results.failure)
    return results


def _as_overrides(prefix: str, keys: Mapping[str, object]) -> Iterator[str]:
    for name, value in keys.items():
        key = prefix + name
        if isinstance(value, Mapping):
            yield from _as_overrides(f"{key}.", value)
        elif isinstance(value, Iterable) and not isinstance(value, str):
            values = value.tolist() if hasattr(value, "tolist") else list(value)
            is_one_list = key in _LIST_KEYS and not any(isinstance(item, list | tuple) for item in values)
            yield f"{key}={show(values) if is_one_list else ','.join(map(show, values))}"
        else:
            yield f"{key}={show(value)}"
