"""The settings of `pattern`: a grid of group labels, written out or in a file."""

from typing import Any

from sim.errors import SettingError
from sim.rules import Rules, Square, square_name
from sim.settling import Files, Settled

NO_GROUP = "."


def settle(rules: Rules, settings: dict[str, Any], files: Files) -> Settled:
    path, corner = settings.pop("path", None), settings.pop("corner", None)
    grid = files.pattern(str(path), corner and str(corner)) if path else str(settings.get("grid"))
    grid = "\n".join(" ".join(row.split()) for row in grid.strip().splitlines())
    parse_groups(rules, grid)
    return Settled(settings | {"grid": grid})


def parse_groups(rules: Rules, grid: str) -> list[list[Square]]:
    """The groups in the order in which they take turns."""
    if grid == "all":
        return [rules.squares()]
    if grid == "even":
        return [[square for square in rules.squares() if sum(square) % 2 == 0]]
    rows = [line.split() for line in grid.splitlines() if line.strip()]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise SettingError(
                f"Row {number} of the pattern has {len(row)} squares, but row 1 has {len(rows[0])}. "
                f"Give every square a group number, or '{NO_GROUP}' for none."
            )
    size = f"{len(rows)}x{len(rows[0]) if rows else 0}"
    if size != rules.size:
        raise SettingError(
            f"The pattern is drawn for a {size} board, but the board is {rules.size}. "
            "Draw a grid of that size, or use strategy=checkerboard, which suits any board."
        )
    groups: dict[int, list[Square]] = {}
    for square in rules.squares():
        label = rows[square[0]][square[1]]
        if label.isdecimal():
            groups.setdefault(int(label), []).append(square)
        elif label != NO_GROUP:
            raise SettingError(
                f"The pattern has {label!r} at {square_name(square)}. Give a group number, or '{NO_GROUP}' for none."
            )
    return [groups[label] for label in sorted(groups)]
