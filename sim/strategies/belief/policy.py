"""The numbers that make the shooter one strategy or another, and their form in JSON."""

import json
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib import resources
from typing import Any

import numpy as np

from sim.compiling.records import new_record
from sim.errors import SettingError
from sim.rules import CLASSIC_FLEET, TOUCHING, Position, Rules
from sim.strategies.belief.records import BASIC_FEATURES, FEATURES, GAP, MARGIN, PARAMS, STAGES, WIDEST_LATTICE, Params

Priors = dict[str, float]
"""A weight for each class of positions, by `class_name`, or for one position, by its text. The rest weigh 1."""

NEAR = ((0, 1), (1, 1), (0, 2), (1, 2), (2, 2))
CLASSIC = "the classic board and fleet with touching=allowed"
FIT_MAKES_OTHERS = "The command fit makes weights for any rules"
CROWDING = 0.75
"""Ships in one line that overlap share several cells, so the chances on a position's cells overstate a clash."""


@dataclass(frozen=True)
class Policy:
    weights: np.ndarray
    """One row for each stage, and one column for each feature."""
    priors: Priors = field(default_factory=dict)
    crowding: float = CROWDING
    near_hit: Sequence[float] = (1.0,) * len(NEAR)
    """What a hidden ship's weight is multiplied by, for each of its cells and each hit at each distance in NEAR."""

    def to_json(self) -> dict[str, Any]:
        columns = {name: column.tolist() for name, column in zip(FEATURES, self.weights.T, strict=True) if column.any()}
        return vars(self) | {"weights": columns, "near_hit": list(self.near_hit)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Policy":
        return replace(cls(**data), weights=weight_table(data["weights"]))

    def params(self, rules: Rules) -> Params:
        params, lengths = new_record(PARAMS), sorted(set(rules.fleet))
        stride = params.stride = rules.columns + GAP
        params.stop = MARGIN + rules.rows * stride - GAP
        params.kinds = len(lengths)
        params.length[: len(lengths)] = lengths
        params.kind_of[: len(rules.fleet)] = [lengths.index(length) for length in rules.fleet]
        params.weights[:] = self.weights
        params.features = len(FEATURES) if self.weights[:, BASIC_FEATURES:].any() else BASIC_FEATURES
        params.crowding = self.crowding
        forbidden = TOUCHING.index(rules.touching)
        near = dict(zip(NEAR, [0.0] * forbidden + list(self.near_hit[forbidden:]), strict=True))
        gaps = np.abs(np.arange(-GAP, GAP + 1))
        params.near_hit[:] = [[near.get((min(a, b), max(a, b)), 0) for a in gaps] for b in gaps]
        names, slots = _classes(rules)
        params.prior[slots] = [self.priors.get(own, self.priors.get(name, 1)) for own, name in names]
        row, column = np.indices((rules.rows, rules.columns))
        for length in range(2, WIDEST_LATTICE + 1):
            for slope, diagonal in enumerate((row + column, row - column)):
                params.lattices[length, slope * length + diagonal % length, MARGIN + row * stride + column] = 1
        return params


def weight_table(columns: dict[str, Any]) -> np.ndarray:
    """Takes each feature's weight, or its weight for each stage. Features that are left out weigh nothing."""
    weights = np.zeros((STAGES, len(FEATURES)))
    for name, column in columns.items():
        weights[:, FEATURES.index(name)] = column
    return weights


def class_name(rules: Rules, position: Position) -> str:
    """The same for positions that the board's symmetries exchange: length, gap to the side, gap to the end."""
    above, before = position.row, position.column
    last_row, last_column = position.squares[-1]
    gaps = min(above, rules.rows - 1 - last_row), min(before, rules.columns - 1 - last_column)
    side, end = sorted(gaps) if position.length == 1 else gaps[::-1] if position.vertical else gaps
    return f"{position.length}:{side}:{end}"


def even_priors(rules: Rules) -> Priors:
    """Weights that cover all cells nearly alike, with a mean of 1 for each length."""
    priors: Priors = {}
    for length in set(rules.fleet):
        positions = list(rules.positions(length))
        counts = Counter(square for position in positions for square in position.squares)
        weights = [1 / sum(counts[square] for square in position.squares) for position in positions]
        mean = math.fsum(weights) / len(weights)
        priors |= {class_name(rules, p): weight / mean for p, weight in zip(positions, weights, strict=True)}
    return priors


@lru_cache(maxsize=8)
def _classes(rules: Rules) -> tuple[list[tuple[str, str]], tuple[np.ndarray, ...]]:
    """Every position's text and class, and its index in `prior`."""
    kinds = enumerate(sorted(set(rules.fleet)))
    positions = [(kind, position) for kind, length in kinds for position in rules.positions(length)]
    slots = [(kind, p.vertical, MARGIN + p.row * (rules.columns + GAP) + p.column) for kind, p in positions]
    return [(str(p), class_name(rules, p)) for _, p in positions], tuple(np.array(slots).T)


def departure_from_classic(rules: Rules) -> str | None:
    """Puts in words the first way in which these rules differ from those that priors are fitted for."""
    if rules.size != "10x10":
        return f"on the {rules.size} board"
    if sorted(rules.fleet) != sorted(CLASSIC_FLEET):
        return f"with the fleet {list(rules.fleet)}"
    if rules.touching != "allowed":
        return f"under touching={rules.touching}"
    return None


def require_classic(rules: Rules, fitted: str, otherwise: str) -> None:
    if departure_from_classic(rules):
        raise SettingError(
            f"{fitted} was fitted for a 10x10 board, the fleet {list(CLASSIC_FLEET)} and touching=allowed, "
            f"not for {rules.size}, {list(rules.fleet)} and touching={rules.touching}. Use those rules, or {otherwise}."
        )


def shipped_weights(name: str) -> dict[str, Any]:
    return json.loads((resources.files("sim.strategies") / "weights" / f"{name}.json").read_text())
