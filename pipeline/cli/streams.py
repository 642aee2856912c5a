"""Standard output and error, guarded so that a full disk or a closed pipe is never a traceback or a false success."""

import errno
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from pipeline.errors import RunFailed


class ReaderLeft(Exception):
    """The reader of standard output has all that it wants, as in `... | head`."""


class _Guarded:
    def __init__(self, stream: TextIO, *, is_needed: bool) -> None:
        self._stream, self._is_needed = stream, is_needed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._watched():
            try:
                self._stream.write(text)
            except UnicodeEncodeError:
                encoding = self._stream.encoding
                self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        return len(text)

    def flush(self) -> None:
        with self._watched():
            self._stream.flush()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Or what is still in the buffer would fail once more, as Python exits.
            with suppress(OSError), open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._is_needed and error.errno == errno.EPIPE:
                raise ReaderLeft from None
            if self._is_needed:
                raise _failure(error.strerror) from None


def _failure(cause: str | None) -> RunFailed:
    return RunFailed(f"Can't write to standard output: {cause}. Send it elsewhere. Any games and reports are kept.")


@contextmanager
def guarded_output() -> Iterator[None]:
    if sys.stdout is None:
        raise _failure("it is closed")
    stream: Any = _Guarded(sys.stdout, is_needed=True)
    with redirect_stdout(stream):
        try:
            yield
        except BaseException:
            with suppress(RunFailed, ReaderLeft):  # The first fault is the one to tell.
                stream.flush()
            raise
        stream.flush()


@contextmanager
def guarded_messages() -> Iterator[None]:
    """A run goes on when its progress can't be shown."""
    with open(os.devnull, "w") as nowhere:
        stream: Any = _Guarded(sys.stderr or nowhere, is_needed=False)
        with redirect_stderr(stream):
            yield


def read_line() -> str:
    """Reads a line from a terminal. It is empty once the input has ended."""
    select.select([sys.stdin], [], [])  # Unlike reading, this gives way to Ctrl-C once polars is loaded.
    return sys.stdin.readline()
