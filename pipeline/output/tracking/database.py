"""Tells what state a SQLite file is in, without loading MLflow."""

import os
import shlex
import shutil
import sqlite3
from contextlib import closing, suppress
from enum import Enum, auto
from importlib.metadata import version
from itertools import count
from pathlib import Path

from pipeline.errors import BadInput
from pipeline.output.tracking import schema
from pipeline.support.messages import warn

_LOCKED_SECONDS = 20  # As long as MLflow waits.
_QUICKLY_READ_BYTES = 32_000_000
_ROOM_BYTES = 2_000_000  # About what a new database takes, with the copy from which it is made.


class State(Enum):
    EMPTY = auto()
    """There is no file, or its tables were never finished, so it has never held a run."""
    OLDER = auto()
    CURRENT = auto()


class Unusable(Exception):
    """Its message gives the cause and the remedy."""


def opened(database: Path, seconds: float = _LOCKED_SECONDS) -> closing[sqlite3.Connection]:
    """Makes no file. It may write, since only so can SQLite undo what a killed writer left half done."""
    return closing(sqlite3.connect(f"{database.as_uri()}?mode=rw", timeout=seconds, uri=True))


def is_writable(database: Path) -> bool:
    """SQLite needs the folder too, for its journal."""
    return all(os.access(path, os.W_OK) for path in (database, database.resolve().parent))


def unused_name(database: Path, word: str) -> Path:
    names = (database.with_name(f"{database.name}.{word}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def check_database(database: Path, will_log: bool) -> None:
    """Refuses a file that can't be used. A large one is not read through, so damage deep in it shows only later."""
    try:
        is_small = os.path.isfile(database) and database.stat().st_size < _QUICKLY_READ_BYTES
        state_of(database, is_thorough=is_small, seconds=1)
    except Unusable as error:
        raise BadInput(f"Can't use MLflow's database {database}: {error}") from None
    except sqlite3.Error as error:
        if not _is(error, sqlite3.SQLITE_BUSY):  # Another command may be logging just now.
            raise BadInput(
                f"Can't open MLflow's database {database}: {error}. "
                "Mend its permissions, or choose another tracking.uri=..."
            ) from None
    if not will_log:
        return
    if os.path.exists(database) and not is_writable(database):
        raise BadInput(f"Can't write to MLflow's database {database}. Mend that, or choose another tracking.uri=...")
    if _is_disk_full(database):
        warn(f"The disk of {database} is nearly full. The games and the report will be kept even if MLflow fails.")


def state_of(database: Path, is_thorough: bool = False, seconds: float = _LOCKED_SECONDS) -> State:
    if not os.path.exists(database):
        return State.EMPTY
    if not database.is_file():
        raise Unusable("it is not a file. Name one, as in tracking.uri=sqlite:///results/mlflow.db.")
    try:
        with opened(database, seconds) as connection:
            if is_thorough and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _damaged(database)
            return _state(connection)
    except sqlite3.DatabaseError as error:
        if _is(error, sqlite3.SQLITE_CORRUPT) or _is(error, sqlite3.SQLITE_NOTADB):
            raise _damaged(database) from None
        raise
    except UnicodeDecodeError:  # SQLite's own message quotes the damaged text.
        raise _damaged(database) from None


def fault(database: Path, error: Exception) -> str | None:
    """The cause of a failure and its remedy, if they lie in the file or its disk."""
    if isinstance(error, Unusable):
        return str(error)
    words = str(error)
    if "disk is full" in words or "No space left" in words or "quota exceeded" in words or _is_disk_full(database):
        return "its disk is full. Free some space; the runs that were logged before are unharmed."
    if "database is locked" in words:
        return "another program keeps it locked. Close that program."
    try:
        with suppress(sqlite3.Error, OSError):
            state_of(database, is_thorough=True)
    except Unusable as unusable:
        return str(unusable)
    return None


def starting_afresh(database: Path, word: str) -> str:
    move = shlex.join(["mv", str(database), str(unused_name(database, word))])
    return f"set it aside with `{move}`, and a new one is made. No game is lost, and `analyze` logs any sweep again."


def _state(connection: sqlite3.Connection) -> State:
    tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if not tables:
        return State.EMPTY
    if "artifact_location" not in {column[1] for column in connection.execute("PRAGMA table_info(experiments)")}:
        raise Unusable("it holds another program's tables. Choose another tracking.uri=...")
    row = (
        connection.execute("SELECT version_num FROM alembic_version").fetchone() if "alembic_version" in tables else ()
    )
    revision = row[0] if row else None
    if schema.is_newer(revision):
        raise Unusable(
            f"a newer MLflow than this one, {version('mlflow')}, has written it (schema {revision}). "
            "Upgrade MLflow, or choose another tracking.uri=..."
        )
    if not schema.is_older(revision):
        return State.CURRENT
    return State.OLDER if connection.execute("SELECT 1 FROM experiments").fetchone() else State.EMPTY


def _damaged(database: Path) -> Unusable:
    return Unusable(
        "the file is damaged or cut short, or is no database. Put a good copy in its place, or "
        + starting_afresh(database, "damaged")
    )


def _is(error: sqlite3.Error, code: int) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF == code


def _is_disk_full(database: Path) -> bool:
    with suppress(OSError):
        usage = shutil.disk_usage(next(folder for folder in database.parents if folder.exists()))
        return usage.total > 0 and usage.free < _ROOM_BYTES  # Some mounts report no size at all.
    return False
