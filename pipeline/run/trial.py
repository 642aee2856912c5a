"""Plays a job's fixed games on the driver, so that faulty settings or code show up before Ray starts."""

import math
from functools import cache, partial

from pipeline.cells import Job
from pipeline.errors import BadInput
from pipeline.run.fingerprint import fingerprint
from pipeline.support.messages import note
from pipeline.support.waiting import aside, finishes

MOST_SECONDS = 300
_QUIET_SECONDS = 3


@cache
def _say_compiling(name: str) -> None:
    note(f"Compiling {name}.")


def trial(job: Job) -> str:
    """The job's fingerprint."""
    parts = [part for side in job.sides for part in (side.strategy, side.placement)]
    if any(part.debug for part in parts):
        return fingerprint(job)  # A debugger wants the main thread, and all the time it needs.
    # Compiled code can't be interrupted, so it runs aside, and Ctrl-C still works on a user's endless loop.
    result = aside(partial(fingerprint, job))
    if not finishes(result, _QUIET_SECONDS):
        _say_compiling(" and ".join(dict.fromkeys(side.strategy.name for side in job.sides)))
    own_files = [part.module for part in parts if part.source is not None]
    if not finishes(result, MOST_SECONDS if own_files else math.inf):
        raise BadInput(
            f"{own_files[0]} did not finish a few trial games in {MOST_SECONDS} seconds. "
            "Look for a loop that never ends; with debug=true it runs as plain Python."
        )
    return result.result()
