"""The ways in which an entrant forfeits a game."""

import json
from typing import NamedTuple

WHAT_IT_DID = {
    "start": "would not load",
    "crash": "crashed",
    "illegal": "made an illegal move",
    "time": "ran out of time",
    "withdrawn": "was withdrawn for running out of time so often",
    "memory": "ran out of memory",
}
"""By the kind of fault."""


class Fault(NamedTuple):
    kind: str
    detail: str = ""
    """The entrant's own words are among these."""

    def encode(self) -> str:
        return json.dumps(self)

    @classmethod
    def decode(cls, text: str) -> "Fault":
        return cls(*json.loads(text))


class Forfeit(Exception):
    def __init__(self, kind: str, detail: str, *, was_stopped: bool) -> None:
        """`was_stopped` says whether its process had to be ended, and so will have to be started again."""
        super().__init__(detail)
        self.fault, self.was_stopped = Fault(kind, detail), was_stopped
