"""Makes `sim.env`'s environments from the keys of the model, read just as a sweep reads them."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pipeline.cells import Cell
from pipeline.config.files.inputs import Inputs, reading
from pipeline.config.grid import turns
from pipeline.config.request import Request, read_request
from pipeline.errors import BadInput, translated
from pipeline.output.fallbacks import note_fallbacks
from pipeline.run import adversaries, players
from sim.engine.layouts import Sampler
from sim.env.single import METADATA, BattleshipEnv
from sim.env.vector import BattleshipVectorEnv
from sim.rules import Rules

if TYPE_CHECKING:
    from sim.env.two_players import DuelEnv


def one(render_mode: str | None = None, **keys: Any) -> BattleshipEnv:
    with translated():
        return BattleshipEnv(*_hider(_request("check", keys)), render_mode)


def many(
    num_envs: int = 1, render_mode: str | None = None, max_episode_steps: int | None = None, **keys: Any
) -> BattleshipVectorEnv:
    with translated():
        return BattleshipVectorEnv(*_hider(_request("check", keys)), num_envs, render_mode, max_episode_steps)


def two(render_mode: str | None = None, **keys: Any) -> "DuelEnv":
    from sim.env.two_players import DuelEnv  # Only this environment needs PettingZoo.

    with translated():
        request = _request("play", keys)  # It takes the keys of one game, and the rules of turns.
        if idle := request.given & {"series", "out"}:
            raise BadInput(f"An environment has no use for '{min(idle)}'. Leave the key out.")
        first, *others = turns(request.grids[0])
        if others:
            raise BadInput("An environment has one way of taking turns. Give salvo and again one value each.")
        return DuelEnv(*_hider(request), first, render_mode)


one.metadata = METADATA  # type: ignore[attr-defined]  # Gymnasium looks here for the render modes.


def _request(command: str, keys: dict[str, Any]) -> Request:
    overrides = keys.pop("overrides", ())
    if isinstance(rules := keys.get("rules"), Rules):
        keys["rules"] = asdict(rules)
    return read_request(command, [overrides] if isinstance(overrides, str) else overrides, keys)


def _hider(request: Request) -> tuple[Rules, Sampler]:
    with reading(Inputs(request.catalogue.own_folder, unwritten=request.catalogue.unwritten)):
        cell, *others = request.cells().jobs
    if others:
        raise BadInput(f"An environment is one cell, but this is a grid of {len(others) + 1}. Give each key one value.")
    sample = players.decided_sampler(cell, _decision(cell))
    sample(np.uint64(0), 0, 1)  # A faulty placement shows now.
    note_fallbacks([cell])
    return cell.rules, sample if cell.placement.units.are_games else partial(_from_any_scouting, sample)


def _from_any_scouting(sample: Sampler, key: np.uint64, first: int, games: int) -> np.ndarray:
    """A stream's games take the scoutings in turn. Without this, every seed would begin with the same scouting."""
    return sample(key, int(key) % 2**32 + first, games)


def _decision(cell: Cell) -> Any:
    if not (numbers := adversaries.studies_for(cell, 0)):
        return {}
    leads = [adversaries.find_lead(cell, restart) for restart in range(adversaries.leads_needed(cell))]
    return adversaries.as_decision(cell, adversaries.study(cell, numbers, leads))
