"""A store's games as one lazy table, whatever the store is called."""

import glob
import os
import re
from typing import Any
from urllib.parse import unquote

import polars as pl

from pipeline.errors import BadInput
from pipeline.store.paths import NULL
from pipeline.store.store import Store
from pipeline.support.paths import user_path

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


def scan(store: str | os.PathLike[str]) -> pl.LazyFrame:
    if "://" not in (location := os.fspath(store)):
        if not os.path.isdir(folder := user_path(location, "store").absolute()):
            raise BadInput(f"There is no store at {folder}. Give the folder that a sweep had as store=...")
        location = str(folder)
    location = Store(location).location
    is_remote = "://" in location
    # polars has no escapes for a bucket's keys, so there a wildcard stands in, and other stores' files are left out.
    root = re.sub(r"[][*?]+", "*", location) if is_remote else glob.escape(location)
    pattern = f"{root}/{_SHARDS}"
    # polars would take a name with = for a partition. Reading them from paths is slower, since no file is skipped.
    if "=" in location or (is_remote and "*" in root):
        games = pl.scan_parquet(pattern, hive_partitioning=False, include_file_paths="path")
        games = games.filter(pl.col("path").str.starts_with(f"{location}/")) if is_remote else games
        games = games.with_columns(_partition(name) for name in _PARTITIONS).drop("path")
    else:
        games = pl.scan_parquet(pattern, hive_partitioning=True, hive_schema=_PARTITIONS)
    try:
        games.collect_schema()
    except pl.exceptions.ComputeError as error:
        if "expanded paths were empty" not in str(error):
            raise BadInput(f"Can't read the games in {location}: {error}. The `store` command names damage.") from None
        return pl.LazyFrame(schema={"shots": pl.UInt16} | _PARTITIONS)
    return games


def _partition(name: str) -> pl.Expr:
    text = pl.col("path").str.extract(f"(?s)^.*/{name}=([^/]*)/")
    if name in ("strategy", "placement", "exponent"):
        text = text.map_batches(_unquoted, pl.String, is_elementwise=True)
    return text.cast(_PARTITIONS[name]).alias(name)


def _unquoted(texts: pl.Series) -> pl.Series:
    plain = {text: None if text == NULL else unquote(text) for text in texts.unique()}
    return texts.replace_strict(plain, return_dtype=pl.String) if plain else texts
