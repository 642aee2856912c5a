"""How a built-in strategy or placement says that it is not playing as its name promises.

Its module has a function `fallback(rules, series, **settings)`, which returns a `Fallback`, or None if it plays as
itself. `series` is the number of games in a series. Reports repeat what it says.
"""

from typing import NamedTuple


class Fallback(NamedTuple):
    """The parts of a sentence: "NAME plays `how` `when`, because `why`"."""

    how: str
    """Such as "as posterior"."""
    when: str
    """Such as "on the 8x8 board"."""
    why: str
