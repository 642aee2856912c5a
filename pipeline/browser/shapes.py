"""The game's values in the form that the pages draw."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from pipeline.config.reader.shots import answer_fields, spoken
from sim.rules import AnsweredShot, Layout, Rules


def of_rules(rules: Rules) -> dict[str, Any]:
    ships = [{"name": name, "length": length} for name, length in zip(rules.ship_names, rules.fleet, strict=True)]
    return {"rows": rules.rows, "columns": rules.columns, "ships": ships}


def of_layout(layout: Layout) -> list[dict[str, Any]]:
    return list(map(asdict, layout))


def of_shots(rules: Rules, shots: Iterable[AnsweredShot]) -> list[dict[str, Any]]:
    """Describes shots for a page, with no more than was said aloud."""
    return [
        {"square": square, "mark": answer_fields(rules, answer)[0], "ship": answer.ship, "words": spoken(rules, answer)}
        for square, answer in shots
    ]


def shades(heat: np.ndarray, shots: Sequence[AnsweredShot] = ()) -> list[list[float]]:
    """Each open square's part of the highest, from 0 to 1."""
    kept = np.maximum(np.nan_to_num(np.array(heat, float)), 0)
    for square, _ in shots:
        kept[square] = 0
    return (kept / (kept.max() or 1)).tolist()
