"""A lane's process, which ends when the server does."""

import os
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from pipeline.browser.refusals import UNFORESEEN, Refusal
from pipeline.errors import BadInput, RunFailed, translated


def serve(descriptor: int) -> None:
    threading.Thread(target=_end_with_server, args=(os.getppid(),), daemon=True).start()
    with Connection(descriptor) as pipe, suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _end_with_server(server: int) -> None:
    """One that was killed can't end its lanes, and a job may have minutes to go."""
    while os.getppid() == server:
        time.sleep(1)
    os._exit(0)


def _outcome(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    try:
        with translated():
            return function(*arguments)
    except (BadInput, RunFailed) as error:
        return Refusal(422, str(error))
    except Exception:
        traceback.print_exc()
        return Refusal(500, UNFORESEEN)
