"""The settings of `file`: the path, and how to read it, give way to the layouts that it holds."""

from typing import Any

from sim.rules import Rules
from sim.settling import Files, LayoutReading, Settled


def settle(rules: Rules, settings: dict[str, Any], files: Files) -> Settled:
    reading = LayoutReading.taken_from(settings)
    # Sorted, so that the order of a file's rows changes no game.
    layouts = sorted(files.layouts(str(settings.pop("path")), reading).items(), key=lambda named: named[::-1])
    return Settled(settings | {"layouts": "\n".join(text for _, text in layouts)}, tuple(name for name, _ in layouts))
