"""Checks and copies a SQLite file. Nothing here loads MLflow, which takes seconds and may alter the file."""

import os
import shlex
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

_LOCKED_SECONDS = 20  # As long as MLflow waits.
_ROOM_BYTES = 1_000_000  # About what a new database takes.


class Unusable(Exception):
    """The database can't be used. The message gives the cause and the remedy."""


def opened(database: Path, seconds: float = _LOCKED_SECONDS) -> closing[sqlite3.Connection]:
    """Makes no file. It may write, since only so can SQLite undo what a killed writer left half done."""
    return closing(sqlite3.connect(f"{database.as_uri()}?mode=rw", timeout=seconds, uri=True))


def schema_of(database: Path, is_thorough: bool = False, seconds: float = _LOCKED_SECONDS) -> str | None:
    """The revision of MLflow's tables, or None if there are none yet. To be thorough is to read the whole file."""
    if not os.path.exists(database):
        return None
    if not database.is_file():
        raise Unusable("it is not a file. Name one, as in tracking.uri=sqlite:///results/mlflow.db.")
    try:
        with opened(database, seconds) as connection:
            if is_thorough and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _damaged(database)
            return _schema(connection)
    except sqlite3.DatabaseError as error:
        if has_code(error, sqlite3.SQLITE_CORRUPT) or has_code(error, sqlite3.SQLITE_NOTADB):
            raise _damaged(database) from None
        raise
    except UnicodeDecodeError:  # SQLite's own message quotes the damaged text.
        raise _damaged(database) from None


def _schema(connection: sqlite3.Connection) -> str | None:
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if not tables:
        return None
    if not {"alembic_version", "experiments", "experiment_tags", "runs", "tags"} <= tables:
        raise Unusable("it holds another program's tables. Choose another tracking.uri=...")
    return str(connection.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0])


def copy_database(source: Path, target: Path) -> None:
    """Replaces the target's content in one transaction. This is safe while other programs have either file open."""

    def stop_if_locked(status: int, remaining: int, total: int) -> None:
        if status == sqlite3.SQLITE_BUSY:  # Python would try again for ever.
            raise sqlite3.OperationalError("database is locked")

    with opened(source) as reader, closing(sqlite3.connect(target, timeout=_LOCKED_SECONDS)) as writer:
        reader.backup(writer, progress=stop_if_locked)


def is_writable(database: Path) -> bool:
    """SQLite needs the folder too, for its journal."""
    return all(os.access(path, os.W_OK) for path in (database, database.resolve().parent))


def is_disk_full(database: Path) -> bool:
    with suppress(OSError):
        usage = shutil.disk_usage(next(folder for folder in database.parents if folder.exists()))
        return usage.total > 0 and usage.free < _ROOM_BYTES  # Some mounts report no size at all.
    return False


def fault(database: Path, error: Exception) -> str | None:
    """The cause of a failure and its remedy, if they lie in the file or its disk."""
    if isinstance(error, Unusable):
        return str(error)
    words = str(error)
    if "disk is full" in words or "No space left" in words or "quota exceeded" in words or is_disk_full(database):
        return "its disk is full. Free some space; the runs that were logged before are unharmed."
    if "database is locked" in words:
        return "another program keeps it locked. Close that program."
    try:
        with suppress(sqlite3.Error, OSError):
            schema_of(database, is_thorough=True)
    except Unusable as unusable:
        return str(unusable)
    return None


def has_code(error: Exception, code: int) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == code


def unused_name(database: Path, word: str) -> Path:
    names = (database.with_name(f"{database.name}.{word}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def starting_afresh(database: Path, word: str) -> str:
    move = shlex.join(["mv", str(database), str(unused_name(database, word))])
    return f"set it aside with `{move}`, and a new one is made. No game is lost, and `analyze` logs any sweep again."


def _damaged(database: Path) -> Unusable:
    return Unusable(
        "the file is damaged or cut short, or is no database. Put a good copy in its place, or "
        + starting_afresh(database, "damaged")
    )
