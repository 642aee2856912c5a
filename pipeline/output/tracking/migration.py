"""Gives a database the installed MLflow's tables.

MLflow's migrations are not atomic, and one that is cut off can't be run again. So they work on a draft, which then
replaces the database's content in one transaction.
"""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pipeline.config.keys.tracking_uri import SQLITE
from pipeline.output.tracking.addresses import engine_uri
from pipeline.output.tracking.client import brief, loaded, on_connecting
from pipeline.output.tracking.database import State, Unusable, fault, opened, starting_afresh, state_of, unused_name
from pipeline.support.activity import busy
from sim.compiling.source import cache_home


def bring_up_to_date(database: Path) -> Path | None:
    """Returns the backup, if there was anything to back up. The caller holds the database's lock."""
    if (state := state_of(database)) is State.CURRENT:
        return None
    is_older = state is State.OLDER
    with busy(f"{'Upgrading' if is_older else 'Making'} MLflow's database"), _draft(database, "new") as draft:
        if is_older:
            copy_database(database, draft)
        try:
            _migrate(draft) if is_older else _make_empty(draft)
        except Exception as error:
            if not is_older or fault(database, error):
                raise
            raise Unusable(
                f"an older MLflow wrote it, and the upgrade failed ({brief(error)}). The file is as it was. "
                f"Go back to that MLflow, or {starting_afresh(database, 'old')}"
            ) from None
        backup = _back_up(database) if database.exists() and database.stat().st_size else None
        copy_database(draft, database)
    return backup


def copy_database(source: Path, target: Path) -> None:
    """Unlike a copy or a renaming of the file, this is safe while other programs have either open."""

    def stop_if_locked(status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_BUSY:  # Python would try again for ever.
            raise sqlite3.OperationalError("database is locked")

    with opened(source) as reader, closing(sqlite3.connect(target, timeout=20)) as writer:
        reader.backup(writer, progress=stop_if_locked)


def _make_empty(draft: Path) -> None:
    """The migrations take over a second, so their result is kept for the next project."""
    kept = cache_home() / f"mlflow-{version('mlflow')}.db"
    with suppress(Unusable, sqlite3.Error, OSError):
        if state_of(kept, is_thorough=True, seconds=0) is State.CURRENT:
            return copy_database(kept, draft)
    _migrate(draft)
    with suppress(OSError), tempfile.TemporaryDirectory(dir=kept.parent) as scratch:
        os.replace(shutil.copy(draft, scratch), kept)


def _migrate(draft: Path) -> None:
    def skip_syncing(connection: Any) -> None:
        connection.connection.cursor().execute("PRAGMA synchronous = OFF")  # A crash loses only the draft.

    with loaded(uri := f"{SQLITE}{draft}"), on_connecting(draft, skip_syncing):
        from mlflow.db import upgrade

        upgrade.callback(engine_uri(uri))  # `mlflow db upgrade`, whose own `main` would swallow Ctrl-C.


def _back_up(database: Path) -> Path:
    with _draft(database, "copy") as draft:
        copy_database(database, draft)
        draft.chmod(database.stat().st_mode)
        return draft.rename(unused_name(database, "backup"))


@contextmanager
def _draft(database: Path, word: str) -> Iterator[Path]:
    """A hidden file beside the database. One that a killed command left is cleared away first."""
    draft = database.with_name(f".{database.name}.{word}")

    def clear() -> None:
        for suffix in ("", "-journal", "-wal", "-shm"):
            Path(f"{draft}{suffix}").unlink(missing_ok=True)

    clear()
    try:
        yield draft
    finally:
        clear()
