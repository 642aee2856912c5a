"""The game's values in the form that the pages draw."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from pipeline.config.reader.shots import answer_fields
from pipeline.studies.advice.deductions import deduce
from sim.rules import Answer, AnsweredShot, Layout, Position, Rules, Square


def of_rules(rules: Rules, names: Sequence[str] = ()) -> dict[str, Any]:
    """`names` may take the place of the ships' own."""
    ships = [{"name": name, "length": size} for name, size in zip(names or rules.ship_names, rules.fleet, strict=True)]
    return {"rows": rules.rows, "columns": rules.columns, "ships": ships}


def of_layout(layout: Layout) -> list[dict[str, Any]]:
    return list(map(asdict, layout))


def of_hunt(rules: Rules, shots: Sequence[AnsweredShot], layout: Layout | None = None) -> dict[str, Any]:
    """Describes the shots at one fleet. Without its layout, a ship is shown only if the answers prove where it sank."""
    said = [_of_shot(rules, square, answer) for square, answer in shots]
    if layout:
        return {"shots": said, "ships": [_of_ship(position, shots) for position in layout]}
    found = deduce(rules, shots)
    wrecks = {answer.ship: answer.wreck for _, answer in shots if answer.wreck}
    proved = [wrecks.get(ship) or found.sunk_position(ship) for ship in range(len(rules.fleet))]
    return {
        "shots": said,
        "ships": [position and _of_ship(position, shots) for position in proved],
        "wreckage": found.wreckage(),
        "dead": found.dead_water(),
    }


def _of_shot(rules: Rules, square: Square, answer: Answer) -> dict[str, Any]:
    if answer.wasted:
        return {"square": None, "mark": "wasted", "ship": None}
    return {"square": square, "mark": answer_fields(rules, answer)[0], "ship": answer.ship}


def _of_ship(position: Position, shots: Sequence[AnsweredShot]) -> dict[str, Any]:
    squares = position.squares
    hits = [number for number, (square, _) in enumerate(shots, 1) if square in squares]
    return asdict(position) | {"sunk_at": hits[-1] if len(hits) == position.length else None}


def shades(heat: np.ndarray, shots: Sequence[AnsweredShot] = ()) -> list[list[float]]:
    """Each open square's part of the highest, from 0 to 1."""
    kept = np.maximum(np.nan_to_num(np.array(heat, float)), 0)
    for square, answer in shots:
        if not answer.wasted:
            kept[square] = 0
    return (kept / (kept.max() or 1)).tolist()
