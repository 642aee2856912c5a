"""The two ways in which a command fails. Each message gives the cause and the remedy."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pipeline.credentials import redact
from sim.errors import PlayerError, SettingError


class _Redacted(Exception):
    """In Python the message is shown as it is, by a traceback."""

    def __init__(self, *arguments: object) -> None:
        super().__init__(*(redact(each) if isinstance(each, str) else each for each in arguments))


class BadInput(_Redacted, ValueError):
    """The request can't be carried out as given. Commands exit with status 2."""


class RunFailed(_Redacted, RuntimeError):
    """The run could not go on. Finished games are kept. Commands exit with status 1."""


@contextmanager
def translated() -> Iterator[None]:
    """Turns the game's errors into ours."""
    try:
        yield
    except (SettingError, PlayerError) as error:
        raise BadInput(str(error)) from error


def unknown(what: str, name: object, known: Iterable[str]) -> BadInput:
    names = sorted(known)
    close = [other for other in names if other.endswith(f".{name}")]
    close = close or difflib.get_close_matches(str(name).lower(), names, n=1)
    hint = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(names)}."
    return BadInput(f"Unknown {what} '{name}'. {hint}")
