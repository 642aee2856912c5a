"""The game for two as a PettingZoo environment: `from sim.env.duel import env`."""

from pkgutil import resolve_name
from typing import Any

try:
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ModuleNotFoundError:
    raise ModuleNotFoundError("The duel needs PettingZoo. In your clone, run: pip install '.[gym]'") from None


def env(render_mode: str | None = None, **keys: Any) -> AECEnv:
    """Takes the keywords that the Gymnasium environment takes, and `salvo` and `again`."""
    # The pipeline reads the keys, so that rules and placements are named just as in a sweep.
    return OrderEnforcingWrapper(resolve_name("pipeline.environments:two")(render_mode, **keys))
