"""Why a request gets no answer, in words for the page."""

import traceback
from collections.abc import Callable
from typing import Any

from pipeline.errors import BadInput, RunFailed, translated


class Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message


class Waiting(Exception):
    """The work has begun, and nothing has changed yet. The page shows the message, and sends the request again."""


UNFORESEEN = "Something went wrong in the server, and the game is as it was. The terminal that runs it has the details."


def result_or_refusal(function: Callable[..., Any], *arguments: Any) -> Any:
    """Runs a job in a worker's process, from which a failure must come back as a value."""
    try:
        with translated():
            return function(*arguments)
    except (BadInput, RunFailed) as error:
        return Refusal(422, str(error))
    except Exception:
        traceback.print_exc()
        return Refusal(500, UNFORESEEN)
