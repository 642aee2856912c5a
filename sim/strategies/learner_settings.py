"""The settings of `learner`: a path, and how to read it, give way to the layouts that it holds."""

from typing import Any

from sim.rules import Rules
from sim.settling import Files, LayoutReading, Settled


def settle(rules: Rules, settings: dict[str, Any], files: Files) -> Settled:
    path, reading = settings.pop("path"), LayoutReading.taken_from(settings)
    if path is None:
        return Settled(settings)
    return Settled(settings | {"layouts": "\n".join(sorted(files.layouts(str(path), reading).values()))})
