"""The keys that say how a command runs, as opposed to what it plays."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.config.values import checked
from pipeline.errors import BadInput

MAX_GAMES = 10_000_000_000
SEEDS = {"min": 0, "max": 2**63 - 1}

# For each key, a value of its type, and what is allowed. The defaults are in conf/.
KINDS: dict[str, tuple[Any, Any]] = {
    "games": (0, {"min": 1, "max": MAX_GAMES}),
    "precision": (0.0, {"min": 0.0001, "max": 100}),
    "paired": (False, None),
    "compare": ("", ["baseline", "neighbours", "all", "none"]),
    "redraws": (0, {"min": 100, "max": 10_000_000}),
    "code": ("", None),
    "store": ("", None),
    "out": ("", None),
    "figures": (["png", "svg", "pdf"], None),
    "tracking.uri": ("", None),
    "tracking.experiment": ("", None),
    "tracking.enabled": (False, None),
    "cluster.kind": ("", ["local", "remote", "inline"]),
    "cluster.workers": (0, {"min": 1, "max": 1024}),
    "cluster.address": ("", None),
    "cluster.patience": (0.0, {"min": 1, "max": 604_800}),
    "cluster.task_games": (0, {"min": 1, "max": MAX_GAMES}),
    "debug": (False, None),
    "preview": (False, None),
    "narrow.rounds": (0, {"min": 0, "max": 20}),
    "narrow.scoutings": (0, {"min": 4, "max": 1000}),
    "regress.baseline": ("", None),
    "regress.update": (False, None),
    "regress.false_alarm_rate": (0.0, {"min": 0.000001, "max": 0.5}),
    "game": ("", None),
    "shot": (0, {"min": 1, "max": 676}),
    "port": (0, {"min": 1, "max": 65535}),
    "effort": (0.0, {"min": 0.001, "max": 1000}),
}


@dataclass(frozen=True)
class Cluster:
    kind: str
    workers: int | None
    address: str | None
    patience: float
    task_games: int | None


@dataclass(frozen=True)
class Tracking:
    uri: str
    experiment: str | None
    enabled: bool


@dataclass(frozen=True)
class Narrow:
    rounds: int
    scoutings: int


@dataclass(frozen=True)
class Regress:
    baseline: str | None
    update: bool
    false_alarm_rate: float


@dataclass(frozen=True)
class Settings:
    games: int
    precision: float | None
    paired: bool
    compare: str
    redraws: int
    code: str | None
    store: str
    out: str | None
    figures: tuple[str, ...]
    debug: bool
    preview: bool
    game: str
    shot: int | None
    port: int
    effort: float
    cluster: Cluster
    tracking: Tracking
    narrow: Narrow
    regress: Regress


def build_settings(defaults: Mapping[str, Any], given: Mapping[str, list[Any]]) -> Settings:
    flat: dict[str, Any] = {}
    for key, (like, allowed) in KINDS.items():
        section, _, name = key.rpartition(".")
        default = (defaults[section] if section else defaults).get(name)
        values = given.get(key, [default])
        if key == "figures":
            names = values[0] if isinstance(values[0], list) else values
            flat[key] = tuple(checked(key, name, "", like) for name in names)
        elif len(values) > 1:
            raise BadInput(f"{key} takes one value, and can't be swept. Write thousands as 10000, 10_000 or 1e4.")
        else:
            flat[key] = None if values[0] is None and default is None else checked(key, values[0], like, allowed)
    flat["tracking.uri"] = _tracking_uri(flat["tracking.uri"] or os.environ.get("MLFLOW_TRACKING_URI"))
    if flat["debug"]:
        flat["cluster.kind"] = "inline"

    def within(section: str) -> dict[str, Any]:
        return {key.rpartition(".")[2]: value for key, value in flat.items() if key.rpartition(".")[0] == section}

    return Settings(
        **within(""),
        cluster=Cluster(**within("cluster")),
        tracking=Tracking(**within("tracking")),
        narrow=Narrow(**within("narrow")),
        regress=Regress(**within("regress")),
    )


def _tracking_uri(uri: str | None) -> str:
    uri = uri or "sqlite:///results/mlflow.db"
    if uri.startswith("sqlite:///") and len(uri) > len("sqlite:///"):
        return f"sqlite:///{Path(uri.removeprefix('sqlite:///')).expanduser().absolute()}"
    if not uri.startswith(("http://", "https://")):
        raise BadInput(f"tracking.uri is '{uri}'. Give sqlite:///path/to/mlflow.db, or a server's http(s):// address.")
    return uri
