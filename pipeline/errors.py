"""The two ways in which a command fails. Each message gives the cause and the remedy."""

import difflib
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sim.errors import PlayerError, SettingError

_SECRET_VARIABLES = re.compile(r"^(AWS|MLFLOW|RAY)_.*(SECRET_ACCESS_KEY|ACCESS_KEY_ID|TOKEN|PASSWORD)$")
_CREDENTIALS = re.compile(
    r"""(?<=://) [^\s/:@\[]* : (?!\d+(?:[/\s'",.:)\]]|$)) [^\n@]* @ (?:[^\s'"]*@)?  # A password may hold anything.
      | (?<=://) (?!/) [^\s'"]* @
      | (?<=uri=) [^\s/:]* : (?!//) \S* @  # The scheme was forgotten.
    """,
    re.VERBOSE,
)
_SECRET_OPTIONS = re.compile(r"(?i)([?&][\w-]*(token|key|secret|passw|pwd|signature|odbc_connect)[\w-]*=)[^\s&'\"]+")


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


def redact(text: str) -> str:
    """Hides the credentials in addresses, and the values of the environment's secrets."""
    text = _SECRET_OPTIONS.sub(r"\1***", _CREDENTIALS.sub("***@", text))
    for name in filter(_SECRET_VARIABLES.match, os.environ):
        if len(value := os.environ.get(name, "")) >= 8:
            text = text.replace(value, "***")
    return text


def without_credentials(address: str) -> str:
    """An address that is safe to print, and that still works as a link."""
    return redact(address).replace("***@", "")
