"""Which stored games a command drew on."""

from dataclasses import dataclass

from pipeline.cells import Job
from pipeline.store.timings import Timings


@dataclass(frozen=True)
class GamesUsed:
    job: Job
    label: str
    code: str
    games: int
    """The first so many."""
    played_by: str | None = None
    """If the running code did not play them, what did, in words."""
    timings: Timings = ()
