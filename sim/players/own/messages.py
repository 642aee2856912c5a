"""What passes between the supervisor and the host that runs a user's code."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from sim.own_code import OwnCode
from sim.players.own.dependencies import Expected
from sim.rules import Rules

Settings = tuple[tuple[str, Any], ...]


@dataclass(frozen=True)
class Subject:
    """The code that a request is about."""

    is_strategy: bool
    """False for a placement."""
    code: OwnCode
    rules: Rules
    settings: Settings = field(repr=False)
    expected: Expected | None = None
    """This is None until a trial game has shown what the code depends on."""


class Activity(Enum):
    """What the code is doing, in the words of a message. Each has a time limit of its own."""

    NOTHING = "nothing"
    PREPARING = "getting ready"
    COMPILING = "compiling"
    PLAYING = "a move"


class Progress(NamedTuple):
    """The host sends this to say what it has begun. Any message starts the clock again."""

    activity: Activity = Activity.NOTHING
    game: int | None = None


class BuiltInWanted(NamedTuple):
    """The host asks for one of our strategies. The reply is its module and settings, or else a message of refusal."""

    name: str
    settings: Settings


class Effort(NamedTuple):
    """What some games or layouts cost."""

    own_seconds: float
    seconds: float
    """This includes the time spent waiting for answers."""
    drew_globally: bool = False
    """Whether games that were played side by side drew on the generators that they all share."""


class Outcome(NamedTuple):
    """The last message of each request."""

    result: Any = None
    fault: Exception | None = None
