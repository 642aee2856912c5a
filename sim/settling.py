"""How a built-in strategy or placement has its settings checked and completed before any game.

A module `NAME` that needs this has a companion, `NAME_settings`, with a function `settle(rules, settings, files)`. It
is apart from the module so that bad input is refused without waiting for Numba to load.
"""

from typing import Any, NamedTuple, Protocol

from sim.units import GAMES, Units


class LayoutReading(NamedTuple):
    """The settings of `file` that say how to read its path. conf/placement/file.yaml explains them."""

    skip_faulty: bool | None = None
    count_from: int | None = None
    x: str | None = None
    letters: str | None = None
    corner: str | None = None
    split: str | None = None
    owner: str | None = None

    @classmethod
    def taken_from(cls, settings: dict[str, Any]) -> "LayoutReading":
        return cls(*(settings.pop(key, None) for key in cls._fields))


class Files(Protocol):
    """Reads a user's data files. They travel as text, so a cell's identity follows their content and not their path."""

    def layouts(self, path: str, reading: LayoutReading) -> dict[str, str]:
        """Each layout's name, and its ships as text."""

    def owners(self, path: str, reading: LayoutReading) -> dict[str, str]:
        """Who drew each layout, by the layout's name, where the file says. An empty text means nobody who is known."""

    def pattern(self, path: str, corner: str | None) -> str: ...


class Settled(NamedTuple):
    settings: dict[str, Any]
    layout_names: tuple[str, ...] = ()
    layout_owners: tuple[str | None, ...] = ()
    """For each layout, as `Files.owners` has it, or None where the file doesn't say."""
    units: Units = GAMES
