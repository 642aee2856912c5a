"""What `tune` searches: the settings that were given an interval or several values, all of one player."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pipeline.config.keys.values import Interval
from pipeline.config.request import Request
from pipeline.config.syntax.grammar import Wildcard
from pipeline.config.syntax.overrides import Overrides
from pipeline.errors import BadInput
from pipeline.support.messages import listed

MOST_SETTINGS = 30
STRATEGY, PLACEMENT, DUELLIST = "strategy", "placement", "a"
_STEPS = 1000
"""A real setting is rounded to at least so many steps across its interval, so that it can be read and typed."""

Point = Mapping[str, Any]
"""A value for each searched key."""


@dataclass(frozen=True)
class Dimension:
    """One searched setting. Unless it is named, its values lie along a scale that runs from 0 to 1."""

    key: str
    interval: Interval | None = None
    is_whole: bool = False
    values: tuple[Any, ...] = ()
    """Those to choose from, if it has no interval. Numbers are in order."""

    @property
    def is_named(self) -> bool:
        return not self.interval and not all(map(_is_number, self.values))

    @property
    def ends(self) -> tuple[Any, ...]:
        """Its lowest and highest values, or all its names."""
        return self.values if self.is_named else (self.at(0), self.at(1))

    def at(self, place: float) -> Any:
        """Returns the value at a place on the scale.

        >>> Dimension("exponent", Interval(1, 100, is_log=True)).at(0.75), Dimension("k", values=(2, 4, 8)).at(0.5)
        (31.6, 4)
        """
        if not self.interval:
            return self.values[min(int(place * len(self.values)), len(self.values) - 1)]
        low, high = self.interval.low, self.interval.high + self.is_whole
        value = low * (high / low) ** place if self.interval.is_log else low + place * (high - low)
        if self.is_whole:
            return int(min(math.floor(value), self.interval.high))
        size = min(value, high - low) / 100 if self.interval.is_log else (high - low) / _STEPS
        return min(max(round(value, -math.floor(math.log10(size))), low), high) + 0.0 if 0 < place < 1 else value


@dataclass(frozen=True)
class Space:
    side: str
    """Whose settings they are: STRATEGY, PLACEMENT or DUELLIST."""
    dimensions: tuple[Dimension, ...]

    @property
    def keys(self) -> list[str]:
        return [each.key for each in self.dimensions]


def as_overrides(point: Point) -> Overrides:
    return {key: [value] for key, value in point.items()}


def space_of(request: Request) -> Space:
    """Also checks the ends of each setting's range. Any other key with several values gives several opponents."""
    grid, *others = request.grids
    if others:
        raise BadInput("`tune` takes one grid, and this experiment has several. Give the keys on the command line.")
    varied = [key for key, values in grid.items() if isinstance(values, Wildcard) or len(values) > 1 or _span(values)]
    spans = [key for key in varied if _span(grid[key])]
    sides = [side for key in spans or varied if (side := _side_of(key))]
    if not sides:
        raise BadInput(
            "`tune` has no setting to search. Give some of a strategy's or a placement's, as in "
            "'exponent=interval(0,100)' 'strategy.finish=choice(axis,room)'. In duels, they are a's."
        )
    side = min(sides, key=[DUELLIST, STRATEGY, PLACEMENT].index)
    if strays := [key for key in spans if _side_of(key) != side]:
        raise BadInput(f"`tune` searches the settings of one player, so give {listed(strays)} a value or a list.")
    if side in varied:
        raise BadInput(f"`tune` searches the settings of one player. Give {side} one name.")
    keys = [key for key in varied if _side_of(key) == side]
    if len(keys) > MOST_SETTINGS:
        raise BadInput(f"`tune` searches up to {MOST_SETTINGS} settings, and this is {len(keys)}. Fix some of them.")
    first = {key: _first(grid[key]) for key in keys}
    return Space(side, tuple(_dimension(request, key, first) for key in keys))


def _side_of(key: str) -> str | None:
    found = re.match(r"(strategy|placement|a)\.", "strategy.exponent" if key == "exponent" else key)
    return found[1] if found else None


def _span(values: list[Any] | Wildcard) -> Interval | None:
    return next((each for each in values if isinstance(each, Interval)), None) if isinstance(values, list) else None


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _first(values: list[Any] | Wildcard) -> list[Any] | Wildcard:
    if isinstance(values, Wildcard):
        return values
    return [span.low] if (span := _span(values)) else values[:1]


def _dimension(request: Request, key: str, first: Overrides) -> Dimension:
    def as_read(values: list[Any] | Wildcard) -> list[Any]:
        jobs = request.with_values(first | {key: values}).stored_grid().jobs
        return list(dict.fromkeys(job.keys[key] for job in jobs))

    given = request.grids[0][key]
    if span := _span(given):
        if not isinstance(given, list) or len(given) > 1:
            raise BadInput(f"{key} has an interval among other values. Give the interval alone.")
        low, _ = as_read([span.low, span.high])
        if not _is_number(low):
            raise BadInput(f"{key} does not take numbers. Give its values as choice(...).")
        return Dimension(key, span, span.is_whole or isinstance(low, int))
    values = as_read(given)
    return Dimension(key, values=tuple(sorted(values) if all(map(_is_number, values)) else values))
