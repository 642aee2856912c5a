"""The settings of `file`: the path, and how to read it, give way to the layouts that it holds."""

from typing import Any

from sim.rules import Rules
from sim.settling import Files, LayoutReading, Settled


def settle(rules: Rules, settings: dict[str, Any], files: Files) -> Settled:
    reading, path = LayoutReading.taken_from(settings), str(settings.pop("path"))
    layouts, owners = files.layouts(path, reading), files.owners(path, reading)
    # Sorted, so that the order of a file's rows changes no game.
    names = tuple(sorted(layouts, key=lambda name: (layouts[name], name)))
    texts = "\n".join(layouts[name] for name in names)
    return Settled(settings | {"layouts": texts}, names, tuple(map(owners.get, names)))
