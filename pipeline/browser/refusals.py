"""Why a request gets no answer, in words for the page."""

import traceback
from collections.abc import Callable, Sequence
from typing import Any

from pipeline.errors import BadInput, RunFailed, translated
from sim.rules import Square


class Refusal(Exception):
    def __init__(self, status: int, message: str, squares: Sequence[Square] = ()) -> None:
        """`squares` are those that the page should point to."""
        super().__init__(status, message)
        self.status, self.message, self.squares = status, message, squares


class Waiting(Exception):
    """The work has begun, and nothing has changed yet. The page shows the message, and sends the request again."""


UNFORESEEN = "Something went wrong in the server, and the game is as it was. The terminal that runs it has the details."


def result_or_refusal(function: Callable[..., Any], *arguments: Any) -> Any:
    """Runs a job in a worker's process, from which a failure must come back as a value."""
    try:
        with translated():
            return function(*arguments)
    except Refusal as refusal:
        return refusal
    except (BadInput, RunFailed) as error:
        return Refusal(422, str(error))
    except Exception:
        traceback.print_exc()
        return Refusal(500, UNFORESEEN)
