"""What is played: cells and duels, as frozen values with an identity."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

from sim.rules import Rules


def digest(value: object, length: int = 16) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def show(value: object) -> str:
    """A value as it would be typed. `1` and `1.0` look the same."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(float(value))
    if isinstance(value, tuple | list):
        return f"[{','.join(map(show, value))}]"
    return "null" if value is None else str(value)


@dataclass(frozen=True)
class Part:
    """A strategy or a placement, with its settings."""

    name: str
    module: str
    """One of our modules, or the path of a user's file."""
    settings: tuple[tuple[str, Any], ...] = ()
    source: str | None = field(default=None, repr=False)
    """The text of a user's file."""
    debug: bool = False
    layout_names: tuple[str, ...] = field(default=(), repr=False, compare=False)

    @property
    def options(self) -> dict[str, Any]:
        return dict(self.settings)

    def with_options(self, options: Mapping[str, Any]) -> "Part":
        return replace(self, settings=tuple(sorted((self.options | dict(options)).items())))

    @cached_property
    def identity(self) -> dict[str, Any]:
        # Null settings are left out, so that a setting added later, with null as its default, changes no identity.
        return {"name": self.name, "settings": {key: show(value) for key, value in self.settings if value is not None}}


@dataclass(frozen=True)
class Cell:
    """One strategy against one placement. Game i depends on the cell's identity and on i alone."""

    strategy: Part
    placement: Part
    rules: Rules
    seed: int = 0
    paired: bool = False
    role: str = ""
    """Keeps the two sides of a duel independent of each other and of solo games."""
    keys: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The value of every key of the model, as the user would give it."""

    @property
    def sides(self) -> tuple["Cell", ...]:
        return (self,)

    @property
    def kind(self) -> object:
        """Jobs of one kind play at much the same rate."""
        return self.strategy.name, self.placement.name, self.rules

    @property
    def exponent(self) -> float | None:
        value = self.strategy.options.get("exponent")
        return float(value) if isinstance(value, int | float) else None

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {
            "strategy": self.strategy.identity,
            "placement": self.placement.identity,
            "rules": asdict(self.rules),
            "seed": self.seed,
            "paired": self.paired,
            "role": self.role,
        }

    @cached_property
    def id(self) -> str:
        return digest(self.identity)

    @property
    def stream_name(self) -> str:
        """Paired cells share their boards and their random draws."""
        return f"paired {self.seed}" if self.paired else self.id


@dataclass(frozen=True)
class Duel:
    """Two players. `a` is a's strategy firing at b's placement, and `b` the reverse. a starts the even games."""

    a: Cell
    b: Cell
    salvo: bool
    keys: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def between(cls, a: Cell, b: Cell, salvo: bool, keys: Mapping[str, Any]) -> "Duel":
        """A duel of two players, each given as a cell with its own strategy and its own placement."""
        pairing = digest([a.identity, b.identity, salvo])
        a_fires = replace(a, placement=b.placement, role=f"a of {pairing}")
        b_fires = replace(b, placement=a.placement, role=f"b of {pairing}")
        return cls(a_fires, b_fires, salvo, keys)

    @property
    def sides(self) -> tuple[Cell, ...]:
        return self.a, self.b

    @property
    def kind(self) -> object:
        return self.a.kind, self.b.kind

    @cached_property
    def identity(self) -> dict[str, Any]:
        return {"a": self.a.identity, "b": self.b.identity, "salvo": self.salvo}

    @cached_property
    def id(self) -> str:
        return digest(self.identity)


Job = Cell | Duel

Studies = tuple[Mapping[str, Any], ...]
"""For each side of a job, what its adversary decided, as settings of the placement."""
