"""A store's games as one lazy table, whatever the store is called."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

import polars as pl

from pipeline.errors import BadInput
from pipeline.store.paths import NULL
from pipeline.store.settings import keys_of_sides
from pipeline.store.shards import NUMBER
from pipeline.store.store import Store
from pipeline.support.paths import user_path
from pipeline.support.spelling import briefly, digest, show
from pipeline.support.waiting import in_threads

_SHARDS = f"strategy=*/**/games-{'[0-9]' * 6}.parquet"
_PARTITIONS: dict[str, Any] = {
    "strategy": pl.String,
    "exponent": pl.Float64,
    "placement": pl.String,
    "rules": pl.String,
    "seed": pl.Int64,
    "cell": pl.String,
    "code": pl.String,
}


def scan(store: str | os.PathLike[str], *, every_setting: bool = False) -> pl.LazyFrame:
    if "://" not in (location := os.fspath(store)):
        if not os.path.isdir(folder := user_path(location, "store").absolute()):
            raise BadInput(f"There is no store at {folder}. Give the folder that a sweep had as store=...")
        location = str(folder)
    location = (opened := Store(location)).location
    is_remote = "://" in location
    # polars has no escapes for a bucket's keys, so there a wildcard stands in, and other stores' files are left out.
    root = re.sub(r"[][*?]+", "*", location) if is_remote else glob.escape(location)
    pattern = f"{root}/{_SHARDS}"
    # Formats 1 and 2 have unsigned numbers, which are widened as they are read.
    widening = pl.ScanCastOptions(integer_cast="upcast")
    scan_shards = partial(pl.scan_parquet, pattern, schema={"shots": NUMBER}, cast_options=widening)
    # polars would take a name with = for a partition. Reading them from paths is slower, since no file is skipped.
    if "=" in location or (is_remote and "*" in root):
        games = scan_shards(hive_partitioning=False, include_file_paths="path")
        games = games.filter(pl.col("path").str.starts_with(f"{location}/")) if is_remote else games
        games = games.with_columns(_partition(name) for name in _PARTITIONS).drop("path")
    else:
        games = scan_shards(hive_partitioning=True, hive_schema=_PARTITIONS)
    try:
        games.collect_schema()
    except pl.exceptions.ComputeError as error:
        if "expanded paths were empty" not in str(error):
            raise BadInput(f"Can't read the games in {location}: {error}. The `store` command names damage.") from None
        return pl.LazyFrame(schema={"shots": NUMBER} | _PARTITIONS)
    return games.with_columns(_settings(opened, every_setting))


def _settings(store: Store, is_every: bool) -> Iterator[pl.Expr]:
    """A column for each setting. polars works out only those that a query uses."""
    folders = [folder for folder in store.folders() if folder.startswith("strategy=")]
    records = filter(None, in_threads(store.record, folders, store.threads))
    cells = {f"c{digest(record.identity)}": keys_of_sides(record.identity)[0] for record in records}
    for key in dict.fromkeys(key for keys in cells.values() for key in keys if key not in _PARTITIONS):
        texts = {cell: keys[key] for cell, keys in cells.items() if key in keys}
        # A setting that is null is not recorded, so cells of one name may differ by lacking it.
        side = key.partition(".")[0]
        owners = {cells[cell].get(side) for cell in texts}
        values = {keys.get(key) for keys in cells.values() if keys.get(side) in owners}
        if is_every or len(values) > 1:
            typed = _typed(list(texts.values()))
            yield pl.col("cell").replace_strict(list(texts), typed, default=None, return_dtype=typed.dtype).alias(key)


def _typed(texts: list[str]) -> pl.Series:
    series = pl.Series(map(briefly, texts), dtype=pl.String)
    if set(texts) <= {"true", "false"}:
        return series == "true"
    for kind in (pl.Int64, pl.Float64):
        with suppress(pl.exceptions.InvalidOperationError):
            if list(map(show, numbers := series.cast(kind))) == texts:
                return numbers
    return series


def _partition(name: str) -> pl.Expr:
    text = pl.col("path").str.extract(f"(?s)^.*/{name}=([^/]*)/")
    if name in ("strategy", "placement", "exponent"):
        text = text.map_batches(_unquoted, pl.String, is_elementwise=True)
    return text.cast(_PARTITIONS[name]).alias(name)


def _unquoted(texts: pl.Series) -> pl.Series:
    plain = {text: None if text == NULL else unquote(text) for text in texts.unique()}
    return texts.replace_strict(plain, return_dtype=pl.String) if plain else texts
